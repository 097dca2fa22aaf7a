#include "routing_rule.h"

#include "job.h"

#include <devs/network.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <ranges>

namespace devs::queueing {

namespace {

/// Of a route as a cell of a table holds it: "saw, drill".
Value stepsIn(std::string_view text) {
  constexpr std::string_view padding = " []\"'";
  std::vector<Value> steps;
  for (const auto cell : std::views::split(text, ',')) {
    std::string step(cell.begin(), cell.end());
    step.erase(step.find_last_not_of(padding) + 1);
    step.erase(0, step.find_first_not_of(padding));
    std::int64_t number = 0;
    if (!step.empty()) {
      const bool isNumber =
          std::from_chars(step.data(), step.data() + step.size(), number).ptr == step.data() + step.size();
      steps.push_back(isNumber ? Value(number) : Value(step));
    }
  }
  return Value::list(std::move(steps));
}

} // namespace

std::vector<std::string> RoutingRule::names() {
  return {"probability", "condition", "round_robin", "shortest_line", "free_server", "route"};
}

RoutingRule::RoutingRule(const Parameters& parameters)
    : outputs_(static_cast<PortIndex>(parameters["outputs"].integer())),
      routeAttribute_(parameters["route_attribute"].text()) {
  static const std::vector<std::string> rules = names();
  kind_ = static_cast<Kind>(std::ranges::find(rules, parameters["rule"].text()) - rules.begin());
  if (kind_ == Kind::Probability) {
    readWeights(parameters["weights"]);
  } else if (kind_ == Kind::Condition) {
    readConditions(parameters["conditions"].items());
  }
}

void RoutingRule::readWeights(const Value& weights) {
  if (!weights.items().empty() && weights.items().size() != outputs_) {
    throw ParameterError("weights", "needs a number for each of the " + std::to_string(outputs_) + " outputs, not " +
                                        toJson(weights));
  }
  std::vector<Value> indices(outputs_);
  std::iota(indices.begin(), indices.end(), 0);
  try {
    chance_ = Distribution::of("empirical", std::vector{Value::list(std::move(indices)), weights});
  } catch (const std::invalid_argument&) {
    throw ParameterError("weights", "needs numbers of at least 0 with a finite sum above 0, not " + toJson(weights));
  }
}

void RoutingRule::readConditions(std::span<const Value> texts) {
  if (texts.size() + 1 != outputs_) {
    throw ParameterError("conditions", "needs one for each output but the last: " + std::to_string(outputs_ - 1) +
                                           ", not " + std::to_string(texts.size()));
  }
  for (const Value& text : texts) {
    try {
      conditions_.emplace_back(toText(text));
    } catch (const std::invalid_argument& error) {
      throw ParameterError("conditions", "has " + toJson(text) + ", which " + error.what());
    }
  }
}

PortIndex RoutingRule::pick(const Value& job, Context& context) {
  if (chance_) {
    return static_cast<PortIndex>(chance_->draw(context.random()).integer());
  }
  if (kind_ != Kind::RoundRobin) {
    return byJob(job, context.random(), context);
  }
  const PortIndex output = turn_;
  turn_ = (turn_ + 1) % outputs_;
  return output;
}

PortIndex RoutingRule::byJob(const Value& job, Random& random, const Environment& environment) const {
  if (kind_ == Kind::Route) {
    return firstStep(job, planOf(environment));
  }
  const Expression::Scope scope{job, environment.now(), environment.resolution(), environment.network().calendar(),
                                &random};
  const auto holds = [&](const Expression& condition) { return condition.holds(scope); };
  return static_cast<PortIndex>(std::ranges::find_if(conditions_, holds) - conditions_.begin());
}

Value RoutingRule::routeOf(const Value& job) const {
  const Value& route = attributeOf(job, routeAttribute_);
  if (route.isText()) {
    return stepsIn(route.text());
  }
  if (!route.isList()) {
    throw std::runtime_error("a route is a list such as [2, 1] or [\"saw\", \"drill\"], but the attribute '" +
                             routeAttribute_.text() + "' is " + toJson(route));
  }
  return route;
}

PortIndex RoutingRule::firstStep(const Value& job, const Plan& plan) const {
  const Value route = routeOf(job);
  if (route.items().empty()) {
    return outputs_ - 1;
  }
  const Value& step = route.items().front();
  if (step.isNumber() && isCount(step) && step.integer() >= 1 && step.integer() <= outputs_) {
    return static_cast<PortIndex>(step.integer() - 1);
  }
  const auto named = step.isText() ? plan.destinations.find(step.text()) : plan.destinations.end();
  if (named == plan.destinations.end()) {
    throw std::runtime_error("the route of the job " + toJson(job) + " goes on to " + toJson(step) +
                             ", which is neither an output's number nor a block that just one output leads to");
  }
  return named->second;
}

Value RoutingRule::withoutFirstStep(const Value& job) const {
  const Value steps = routeOf(job);
  const std::span<const Value> route = steps.items();
  return route.empty() ? job : job.with({{routeAttribute_, Value::list(std::vector(route.begin() + 1, route.end()))}});
}

void RoutingRule::confirm(const Value& finished, const Value& arrived, const Environment& environment) const {
  if (kind_ != Kind::Condition && kind_ != Kind::Route) {
    return;
  }
  // Being blocked adds to this stamp, and the choice stands all the same.
  const Value* stamp = finished.find("time_in_system");
  const Value unaged = stamp != nullptr && arrived.isRecord() ? arrived.with("time_in_system", *stamp) : arrived;
  const auto wayOf = [&](const Value& job) {
    Random sameForBoth;
    return byJob(job, sameForBoth, environment);
  };
  if (wayOf(unaged) != wayOf(finished)) {
    throw std::runtime_error("a place was reserved for the job " + toJson(finished) + ", but it came as " +
                             toJson(arrived) +
                             " and goes another way. Set the attribute before the Station that "
                             "blocks, or with an Assign");
  }
}

} // namespace devs::queueing
