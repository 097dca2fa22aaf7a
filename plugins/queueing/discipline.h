#pragma once

#include <devs/parameter.h>

#include <compare>

namespace devs::queueing {

/// A job's place in a line, which it keeps for the whole of its stay.
struct Place {
  /// The priority, negated.
  double rank = 0;
  /// Counts from 1.
  std::int64_t arrival = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

/// Gives each arrival its place, as the parameter `discipline` asks.
class Discipline {
public:
  /// Whether one place is ahead of another.
  struct Order {
    bool newestFirst = false;

    bool operator()(const Place& one, const Place& other) const { return newestFirst ? other < one : one < other; }
  };

  static ParameterSpec parameter();
  static ParameterSpec priorityParameter();
  static ParameterSpec capacityParameter();

  Discipline(const Parameters& parameters, std::string_view priorityAttribute);
  /// First come, first served, after so many arrivals.
  explicit Discipline(std::int64_t arrivals) : priorityAttribute_("priority"), arrivals_(arrivals) {}

  [[nodiscard]] bool byPriority() const { return rule_ == Rule::Priority; }
  [[nodiscard]] Order order() const { return {.newestFirst = rule_ == Rule::Lifo}; }
  [[nodiscard]] std::int64_t arrivals() const { return arrivals_; }
  Place placeOf(const Value& job);

private:
  enum class Rule : std::uint8_t { Fifo, Lifo, Priority };

  Rule rule_ = Rule::Fifo;
  FieldName priorityAttribute_;
  std::int64_t arrivals_ = 0;
};

/// 0 for a job without that attribute.
double priorityOf(const Value& job, FieldName attribute);

} // namespace devs::queueing
