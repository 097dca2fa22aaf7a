#pragma once

#include "plan.h"

#include <devs/distribution.h>
#include <devs/expression.h>

#include <optional>

namespace devs::queueing {

/// How a Router picks an output.
class RoutingRule {
public:
  enum class Kind : std::uint8_t { Probability, Condition, RoundRobin, ShortestLine, FreeServer, Route };
  /// In that order.
  static std::vector<std::string> names();

  /// Throws ParameterError.
  explicit RoutingRule(const Parameters& parameters);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] PortIndex outputs() const { return outputs_; }
  /// For these rules the Router itself picks.
  [[nodiscard]] bool byLoad() const { return kind_ == Kind::ShortestLine || kind_ == Kind::FreeServer; }
  PortIndex pick(const Value& job, Context& context);
  /// The job as it leaves, which is with one step less on its route.
  [[nodiscard]] Value onward(const Value& job) const { return kind_ == Kind::Route ? withoutFirstStep(job) : job; }
  /// Fails the run if a job was changed on its way from a blocked Station, so that it was sent the wrong way.
  void confirm(const Value& finished, const Value& arrived, const Environment& environment) const;

private:
  void readWeights(const Value& weights);
  void readConditions(std::span<const Value> texts);
  [[nodiscard]] PortIndex byJob(const Value& job, Random& random, const Environment& environment) const;
  [[nodiscard]] Value routeOf(const Value& job) const;
  [[nodiscard]] PortIndex firstStep(const Value& job, const Plan& plan) const;
  [[nodiscard]] Value withoutFirstStep(const Value& job) const;

  Kind kind_;
  PortIndex outputs_;
  std::optional<Distribution> chance_;
  std::vector<Expression> conditions_;
  FieldName routeAttribute_;
  PortIndex turn_ = 0;
};

} // namespace devs::queueing
