#pragma once

#include <devs/bag.h>
#include <devs/parameter.h>
#include <devs/random.h>
#include <devs/time.h>
#include <devs/value.h>

#include <cstdint>
#include <string>
#include <vector>

// In a Qt program, `emit` is a macro.
#pragma push_macro("emit")
#undef emit

namespace devs {

class Network;

namespace detail {
class Engine;

/// The atomic whose function is running.
struct Caller {
  ComponentId id;
  std::uint32_t firstOutput;
  std::uint32_t outputCount : 24;
  /// A bit for each of the first outputs, which is set if nothing receives or samples its messages.
  std::uint32_t unheard : 8 = 0;
};

/// Of an atomic's durations: their sum, and how far rounding to ticks has changed it.
struct DurationSums {
  double asked = 0;
  double error = 0;
  std::uint64_t count = 0;
};

struct Emission {
  /// Numbered across the whole network.
  std::uint32_t output;
  ComponentId sender;
  Value value;
};
} // namespace detail

/// What every function of an atomic may ask of the run.
class Environment {
public:
  [[nodiscard]] Ticks now() const { return moment_.time; }
  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  /// As `Resolution::ticks`, for a duration that this atomic will wait. It counts towards `RunOptions::limitsRounding`.
  [[nodiscard]] Ticks duration(double units) const {
    const Ticks plain = resolution_.plainTicks(units);
    if (plain < longDuration || component() >= plainSums_.size()) [[unlikely]] {
      return durationWithCare(units, plain);
    }
    plainSums_[component()].asked += units;
    ++plainSums_[component()].count;
    return plain;
  }
  /// Whether the user asked for checks that are too slow to make in every run.
  [[nodiscard]] bool strict() const { return strict_; }
  [[nodiscard]] ComponentId component() const { return caller_->id; }
  /// Outlives the run and never changes, so any thread may ask it for `path(component())`.
  [[nodiscard]] const Network& network() const;
  /// A further random stream of this run, which leaves the atomic's own draws alone. `stream` is a `Random::substream`
  /// of `Network::stream`.
  [[nodiscard]] Random randomFor(std::uint64_t stream) const;
  /// Adds a line to the log, with the time and this atomic's path.
  void print(std::string_view line) const;

private:
  friend class detail::Engine;
  friend class Output;
  friend class Context;
  Environment() = default;
  [[nodiscard]] Ticks durationWithCare(double units, Ticks plain) const;

  /// Most durations are so long that rounding them is far within the tolerance.
  static constexpr Ticks longDuration = 100'000;

  const detail::Caller* caller_ = nullptr;
  detail::Engine* engine_ = nullptr;
  Moment moment_;
  Resolution resolution_;
  /// By atomic. Empty while any is distorted, as each duration may then change that.
  std::span<detail::DurationSums> plainSums_;
  bool strict_ = false;
};

/// What `output` may do.
class Output : public Environment {
public:
  /// Sets an output, which leaves at the next delivery.
  void emit(PortIndex port, Value value = true) {
    if (value.isNone() || !skips(port)) {
      post(port, std::move(value));
    }
  }
  /// The same for the value that `make` returns, which may not be called if nobody would see that. So it must have no
  /// other effect, and must not fail.
  void emitLazily(PortIndex port, const auto& make) {
    if (!skips(port)) {
      post(port, make());
    }
  }
  /// The same, for code in which Qt's keyword hides `emit`.
  void send(PortIndex port, Value value = true) { emit(port, std::move(value)); }

private:
  friend class detail::Engine;
  friend class Context;
  Output() = default;
  void validateAndGrow(PortIndex port, bool noValue);

  void post(PortIndex port, Value&& value) {
    if (port >= caller_->outputCount || value.isNone() || outbox_.size() == outbox_.capacity()) [[unlikely]] {
      validateAndGrow(port, value.isNone());
    }
    // This spares every call a copy of the vector's own growth.
    if (outbox_.size() == outbox_.capacity()) {
      __builtin_unreachable();
    }
    outbox_.push_back({caller_->firstOutput + port, caller_->id, std::move(value)});
  }
  bool skips(PortIndex port) {
    constexpr PortIndex portsWithABit = 8;
    if (port >= portsWithABit || (caller_->unheard >> port & 1) == 0 || skipped_ >= mostSkipped_) {
      return false;
    }
    ++skipped_;
    return true;
  }

  std::vector<detail::Emission> outbox_;
  /// The messages that were left out of the outbox. They still take their round, so nothing depends on who watches.
  std::uint32_t skipped_ = 0;
  std::uint32_t mostSkipped_ = 0;
};

/// Asks for changes that take effect at the end of the round. Names are those of the coupled component that holds the
/// caller, and one that it lacks throws std::invalid_argument.
class Structure {
public:
  /// Returns the new member's name, such as "worker[7]". `parameters` override the population's.
  std::string add(std::string_view population, std::vector<Field> parameters = {});
  void remove(std::string_view member);
  /// The member that is or holds the caller.
  void remove();
  /// Ends are as in a model file: "door.tick", or a bare port of the coupled component itself.
  void couple(std::string_view from, std::string_view to);
  void decouple(std::string_view from, std::string_view to);

private:
  friend class Context;
  explicit Structure(detail::Engine& engine) : engine_(engine) {}

  detail::Engine& engine_;
};

/// What a transition may do.
class Context : public Output {
public:
  Random& random() {
    if (component() < streamCount_) [[likely]] {
      return streams_[component()];
    }
    return memberRandom();
  }
  /// Ends the run after this step.
  void stop();
  /// Only for a type that `changesStructure`.
  Structure structure();

private:
  friend class detail::Engine;
  Context() = default;
  Random& memberRandom();

  Random* streams_ = nullptr;
  ComponentId streamCount_ = 0;
};

/// What an atomic is made from, before time 0 or as it joins a population.
struct Setup {
  Parameters parameters;
  const Environment& environment;
  Random& random;
};

} // namespace devs

#pragma pop_macro("emit")
