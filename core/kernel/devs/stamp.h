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
      const auto [payload, tag] = learn(record, copyOf(values));
      return {payload, tag};
    }
    Value::Payload* const payload = record.widened(plan->widening);
    write(*plan, values, payload);
    return Value::adopting(payload, plan->widening.tag, record.depth() > 0);
  }

  /// A record that has these fields, and no other owner, is changed in place.
  [[nodiscard, gnu::always_inline]] Value onto(Value&& record, const Values& values) const {
    const Plan* plan = plans_[record.layout()].load(std::memory_order_acquire);
    if (plan == nullptr || !plan->addsNone || holdPayloads(values) || !mayOverwrite(*plan, record)) {
      return onto(record, values);
    }
    write(*plan, values, record.data_.shared);
    return std::move(record);
  }

private:
  struct Plan {
    Value::Widening widening{};
    std::array<std::uint8_t, Count> positions{};
    bool addsNone = false;
  };

  /// Calls `work` with every field's index. Loops would keep the caller's values out of registers.
  [[gnu::always_inline]] static auto withIndices(const auto& work) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return work(Index...);
    }(std::make_index_sequence<Count>());
  }
  [[gnu::always_inline]] static bool anyField(const auto& test) {
    return withIndices([&](auto... index) { return (test(index) || ...); });
  }
  [[gnu::always_inline]] static Values copyOf(const Values& values) {
    return withIndices([&](auto... index) { return Values{values[index]...}; });
  }
  [[gnu::always_inline]] static bool holdPayloads(const Values& values) {
    return anyField([&](std::size_t index) { return values[index].isShared(); });
  }
  [[gnu::always_inline]] static bool mayOverwrite(const Plan& plan, const Value& record) {
    return record.data_.shared->owners.load(std::memory_order_acquire) == 1 &&
           !anyField([&](std::size_t index) { return record.parts()[plan.positions[index]].isShared(); });
  }
  [[gnu::always_inline]] static void write(const Plan& plan, const Values& values, Value::Payload* record) {
    withIndices([&](auto... index) { (values[index].copyBitsTo(record->parts() + plan.positions[index]), ...); });
  }

  /// It takes a copy and returns the record's bits, so that the caller's values can stay in registers.
  [[gnu::noinline]] std::pair<Value::Payload*, Value::Tag> learn(const Value& record, Values values) const {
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
    return {stamped.data_.shared, std::exchange(stamped.tag_, 0)};
  }

  std::array<FieldName, Count> names_;
  /// By the record's layout.
  mutable std::array<std::atomic<const Plan*>, detail::mostLayouts> plans_{};
};

template <class... Names> Stamp(Names...) -> Stamp<sizeof...(Names)>;

} // namespace devs
