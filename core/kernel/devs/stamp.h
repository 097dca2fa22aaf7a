#pragma once

#include <devs/value.h>

namespace devs {

/// Some fields that a block sets in one record after another. It does as `Value::with` does, but remembers where they
/// go. It is large, and keeps what it learns for good, so make it a static object.
template <std::size_t Count> class Stamp {
public:
  using Values = std::array<Value, Count>;

  explicit Stamp(std::same_as<FieldName> auto... names) : names_{names...} {}

  [[nodiscard, gnu::always_inline]] Value onto(const Value& record, const Values& values) const {
    const Plan* plan = plans_[record.layout()].load(std::memory_order_acquire);
    if (plan == nullptr || holdPayloads(values)) [[unlikely]] {
      return learn(record, values);
    }
    Value stamped = record.widened(plan->widening);
    write(*plan, values, stamped);
    if (record.depth() > 0) {
      stamped.ownParts();
    }
    return stamped;
  }

  /// A record that has these fields, and no other owner, is changed in place.
  [[nodiscard, gnu::always_inline]] Value onto(Value&& record, const Values& values) const {
    const Plan* plan = plans_[record.layout()].load(std::memory_order_acquire);
    if (plan == nullptr || !plan->addsNone || holdPayloads(values) || !mayOverwrite(*plan, record)) {
      return onto(record, values);
    }
    write(*plan, values, record);
    return std::move(record);
  }

private:
  struct Plan {
    Value::Widening widening{};
    std::array<std::uint8_t, Count> positions{};
    bool addsNone = false;
  };

  [[gnu::always_inline]] static bool anyField(const auto& test) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return (test(Index) || ...);
    }(std::make_index_sequence<Count>());
  }
  [[gnu::always_inline]] static bool holdPayloads(const Values& values) {
    return anyField([&](std::size_t index) { return values[index].isShared(); });
  }
  [[gnu::always_inline]] static bool mayOverwrite(const Plan& plan, const Value& record) {
    return record.data_.shared->owners.load(std::memory_order_acquire) == 1 &&
           !anyField([&](std::size_t index) { return record.parts()[plan.positions[index]].isShared(); });
  }
  [[gnu::always_inline]] static void write(const Plan& plan, const Values& values, Value& record) {
#pragma GCC unroll 4
    for (std::size_t index = 0; index < Count; ++index) {
      values[index].copyBitsTo(record.parts().data() + plan.positions[index]);
    }
  }

  /// It takes a copy, so that the caller's values can stay in registers.
  [[gnu::noinline]] Value learn(const Value& record, Values values) const {
    std::vector<FieldChange> changes;
    changes.reserve(Count);
    for (std::size_t index = 0; index < Count; ++index) {
      changes.push_back({names_[index], std::move(values[index])});
    }
    Value stamped = record.with(changes);
    Plan plan;
    const std::optional<Value::Widening> widening = record.widening(changes, plan.positions.data());
    const Plan* known = plans_[record.layout()].load(std::memory_order_acquire);
    if (widening && known == nullptr) {
      plan.widening = *widening;
      plan.addsNone = stamped.layout() == record.layout();
      const auto* kept = new Plan(plan);
      if (!plans_[record.layout()].compare_exchange_strong(known, kept)) {
        delete kept;
      }
    }
    return stamped;
  }

  std::array<FieldName, Count> names_;
  /// By the record's layout.
  mutable std::array<std::atomic<const Plan*>, detail::mostLayouts> plans_{};
};

template <class... Names> Stamp(Names...) -> Stamp<sizeof...(Names)>;

} // namespace devs
