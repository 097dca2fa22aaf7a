#pragma once

#include <devs/parameter.h>

#include <compare>

namespace devs::queueing {

/// A job's place in a line. The least is served first.
struct Place {
  double rank = 0;
  std::int64_t sequence = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

/// Gives each arrival its place, as the parameter `discipline` asks.
class Discipline {
public:
  static ParameterSpec parameter();
  static ParameterSpec priorityParameter();
  static ParameterSpec capacityParameter();

  Discipline(const Parameters& parameters, std::string priorityAttribute);

  [[nodiscard]] bool byPriority() const { return rule_ == Rule::Priority; }
  Place placeOf(const Value& job);

private:
  enum class Rule : std::uint8_t { Fifo, Lifo, Priority };

  Rule rule_ = Rule::Fifo;
  std::string priorityAttribute_;
  std::int64_t arrivals_ = 0;
};

/// 0 for a job without that attribute.
double priorityOf(const Value& job, const std::string& attribute);

} // namespace devs::queueing
