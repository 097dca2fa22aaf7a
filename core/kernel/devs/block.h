#pragma once

#include <devs/atomic_type.h>

#include <algorithm>
#include <functional>
#include <new>
#include <type_traits>

namespace devs {

namespace detail {

template <class T, class Read> class NativeReader final : public VariableReader {
public:
  NativeReader(Read function, std::int64_t T::* revision) : read_(std::move(function)), revision_(revision) {}

  [[nodiscard]] Value read(const void* state, [[maybe_unused]] const Resolution& resolution) const override {
    if constexpr (std::is_invocable_v<Read, const T&>) {
      return Value(std::invoke(read_, self(state)));
    } else if constexpr (updatesInPlace) {
      Value value;
      std::invoke(read_, self(state), value);
      return value;
    } else {
      return std::invoke(read_, self(state), resolution);
    }
  }
  bool refresh(const void* state, [[maybe_unused]] const Resolution& resolution, Value& last) const override {
    if constexpr (updatesInPlace) {
      return std::invoke(read_, self(state), last);
    } else {
      return last.update(read(state, resolution));
    }
  }
  [[nodiscard]] Marker markerIn(const void* state) const override {
    if constexpr (std::is_same_v<Read, std::int64_t T::*>) {
      return {.count = &(self(state).*read_), .isTheVariable = true};
    } else {
      return {.count = revision_ != nullptr ? &(self(state).*revision_) : nullptr};
    }
  }

private:
  /// Asked in this order, as a generic function need not compile with the later arguments.
  static constexpr bool updatesInPlace =
      std::conjunction_v<std::negation<std::is_invocable<Read, const T&>>,
                         std::negation<std::is_invocable<Read, const T&, const Resolution&>>,
                         std::is_invocable_r<bool, Read, const T&, Value&>>;

  static const T& self(const void* state) { return *std::launder(static_cast<const T*>(state)); }

  mutable Read read_;
  std::int64_t T::* revision_;
};

} // namespace detail

/// The description of a native atomic. `T` is a struct with a static `describe(Block<T>&)` and any of these, public:
///
///     explicit T(const Setup&);
///     Ticks ta() const;                  // or ta(const Environment&)
///     void output(Output&) const;
///     void internal(Context&);
///     void external(Context&, Ticks elapsed, const Bag&);
///     void confluent(Context&, Ticks elapsed, const Bag&);
///     void setParameter(const Environment&, PortIndex, const Value&);   // for live parameters
///     Value contents() const;
///     std::size_t bytes() const;               // roughly what it has allocated
///     static Ports ports(const Parameters&);   // when ports follow parameters
///     static void check(const Parameters&);    // throws ParameterError
///     static constexpr bool inlinesAll = true; // makes each transition one function, but for what is `noinline`
template <class T> struct Block : TypeInfo {
  Ports ports{};
  std::vector<std::shared_ptr<const VariableReader>> readers{};

  /// Shows a state variable. `read` is a member, or a function of the atomic and optionally the resolution. Or it takes
  /// the atomic and the last Value, and returns what `update` of that does. A `revision` saves reading the variable
  /// after each transition: it must change whenever the variable may, also in `setParameter`.
  template <class Read> void show(std::string variable, Read read, std::int64_t T::* revision = nullptr) {
    variables.push_back(std::move(variable));
    readers.push_back(std::make_shared<detail::NativeReader<T, Read>>(std::move(read), revision));
  }

  /// Shows a count of ticks in the model's units of time.
  void showTime(std::string variable, Ticks T::* member) {
    show(std::move(variable),
         [member](const T& atomic, const Resolution& resolution) { return Value(resolution.units(atomic.*member)); });
  }
};

namespace detail {

/// A function is found by its name, so that a wrong signature is a compile error and not a silent omission, or by a
/// call, which finds templates and overloads.
template <class T> class NativeBehaviour : public Behaviour {
public:
  explicit NativeBehaviour(const Block<T>& block) : block_(block) {}

  void construct(void* state, const Setup& setup) override {
    if constexpr (!std::is_aggregate_v<T> && std::is_constructible_v<T, const Setup&>) {
      new (state) T(setup);
    } else {
      new (state) T();
    }
  }
  void copy(void* state, const void* original) override {
    if constexpr (std::is_copy_constructible_v<T>) {
      new (state) T(self(original));
    } else {
      throw std::logic_error("atomics of type '" + block_.name + "' cannot be copied");
    }
  }
  void destroy(void* state) noexcept override { self(state).~T(); }

  Ticks ta(const void* state, const Environment& environment) final {
    if constexpr (requires { self(state).ta(environment); }) {
      return onlyTicks(self(state).ta(environment));
    } else if constexpr (requires { &T::ta; }) {
      return onlyTicks(self(state).ta());
    } else {
      return never;
    }
  }
  void output(const void* state, Output& output) final {
    if constexpr (requires { &T::output; } || requires { self(state).output(output); }) {
      self(state).output(output);
    }
  }
  void internal(void* state, Context& context) final {
    if constexpr (requires { &T::internal; } || requires { self(state).internal(context); }) {
      self(state).internal(context);
    }
  }
  void external(void* state, Context& context, Ticks elapsed, const Bag& bag) final {
    if constexpr (requires { &T::external; } || requires { self(state).external(context, elapsed, bag); }) {
      self(state).external(context, elapsed, bag);
    }
  }
  void confluent(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    if constexpr (requires { &T::confluent; } || requires { self(state).confluent(context, elapsed, bag); }) {
      self(state).confluent(context, elapsed, bag);
    }
  }
  void setParameter(void* state, const Environment& environment, PortIndex parameter, const Value& value) override {
    if constexpr (
        requires { &T::setParameter; } || requires { self(state).setParameter(environment, parameter, value); }) {
      self(state).setParameter(environment, parameter, value);
    }
  }
  void outputThenInternal(void* state, Context& context) override {
    output(state, context);
    internal(state, context);
  }
  Ticks outputThenInternalThenTa(void* state, Context& context) override {
    output(state, context);
    internal(state, context);
    return ta(state, context);
  }
  Ticks externalThenTa(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    external(state, context, elapsed, bag);
    return ta(state, context);
  }

  void readState(const void* state, const Resolution& resolution, std::vector<Variable>& into,
                 Detail /*detail*/) override {
    for (std::size_t index = 0; index < block_.readers.size(); ++index) {
      if (Value value = block_.readers[index]->read(state, resolution); !value.isNone()) {
        into.push_back({block_.variables[index], std::move(value)});
      }
    }
  }
  int variableIndex(std::string_view name) override {
    const auto found = std::ranges::find(block_.variables, name);
    return found == block_.variables.end() ? -1 : static_cast<int>(found - block_.variables.begin());
  }
  Value readVariable(const void* state, const Resolution& resolution, int index) override {
    return readerOf(index)->read(state, resolution);
  }
  const VariableReader* readerOf(int index) override {
    return block_.readers.at(static_cast<std::size_t>(index)).get();
  }
  std::size_t bytes(const void* state) override {
    // Any other member of that name is the block's own affair.
    if constexpr (requires {
                    { self(state).bytes() } -> std::same_as<std::size_t>;
                  }) {
      return self(state).bytes();
    } else {
      return 0;
    }
  }
  Value contents(const void* state, const Resolution& /*resolution*/) override {
    if constexpr (requires { &T::contents; } || requires { self(state).contents(); }) {
      return self(state).contents();
    } else {
      return {};
    }
  }

private:
  static T& self(void* state) { return *std::launder(static_cast<T*>(state)); }
  static const T& self(const void* state) { return *std::launder(static_cast<const T*>(state)); }
  /// Refuses a `ta` that returns a double, which would be cut to a count of ticks.
  static Ticks onlyTicks(std::integral auto ticks) { return ticks; }

  const Block<T>& block_;
};

/// For a block that `inlinesAll`.
template <class T> class FlatBehaviour final : public NativeBehaviour<T> {
public:
  using NativeBehaviour<T>::NativeBehaviour;

  void outputThenInternal(void* state, Context& context) override { outputThenInternalThenTa(state, context); }
  [[gnu::flatten, gnu::noinline]] Ticks outputThenInternalThenTa(void* state, Context& context) override {
    return NativeBehaviour<T>::outputThenInternalThenTa(state, context);
  }
  [[gnu::flatten]] Ticks externalThenTa(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    return NativeBehaviour<T>::externalThenTa(state, context, elapsed, bag);
  }
};

template <class T> class NativeType final : public AtomicType {
public:
  explicit NativeType(std::string name) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    block_.hasConfluent = requires { &T::confluent; } || requires(T& atomic, Context& context, const Bag& bag) {
      atomic.confluent(context, Ticks{}, bag);
    };
    block_.confluence = block_.hasConfluent ? Confluence::Custom : Confluence::InternalFirst;
    block_.copyable = std::is_copy_constructible_v<T>;
    block_.stateSize = sizeof(T);
    block_.name = std::move(name);
    T::describe(block_);
  }

  [[nodiscard]] const TypeInfo& info() const override { return block_; }
  [[nodiscard]] Ports ports(const Parameters& parameters) const override {
    if constexpr (requires { &T::check; } || requires { T::check(parameters); }) {
      T::check(parameters);
    }
    if constexpr (requires { &T::ports; } || requires { T::ports(parameters); }) {
      return T::ports(parameters);
    } else {
      return block_.ports;
    }
  }
  [[nodiscard]] std::unique_ptr<Behaviour> behaviour(Workspace& /*workspace*/) const override {
    constexpr bool isFlat = requires { requires T::inlinesAll; };
    return std::make_unique<std::conditional_t<isFlat, FlatBehaviour<T>, NativeBehaviour<T>>>(block_);
  }

private:
  Block<T> block_{};
};

} // namespace detail

/// The type of the native atomic `T`: see `Block`.
template <class T> AtomicTypePtr makeType(std::string name) {
  return std::make_shared<detail::NativeType<T>>(std::move(name));
}

} // namespace devs
