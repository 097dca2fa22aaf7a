#include "model/address.h"
#include "model/binding.h"
#include "model/response_text.h"
#include "sheet/sheet.h"
#include "trace/selection.h"
#include "trace/statistics.h"

#include <algorithm>
#include <set>

namespace devs::trace {
namespace {

/// "/station:mean wait".
Response resolveResult(const Network& network, const model::Address& address, std::string_view label) {
  const Selection selection = Selection::of(network, address);
  const AtomicType* type = selection.components.empty() ? nullptr : network.type(selection.components.front());
  const std::span<const Measure> measures = type != nullptr ? type->info().measures : std::span<const Measure>();
  const auto measure =
      std::ranges::find(measures, lowerCase(label), [](const Measure& each) { return lowerCase(each.label); });
  if (measure == measures.end()) {
    std::string labels;
    for (const Measure& each : measures) {
      labels += (labels.empty() ? "; it has " : ", ") + each.label;
    }
    throw std::invalid_argument(address.path() + " has no result '" + std::string(label) + "'" + labels +
                                ". A statistic needs a variable or a port, as in /station.waiting:mean");
  }
  if (selection.shape.sizes.empty() && !network.isPrototype(selection.components.front())) {
    return responseFor(network, selection.components.front(), *measure);
  }
  std::optional<Response> total = totalFor(network, selection.components, *measure);
  if (!total) {
    throw std::invalid_argument("an array has no total for that. Name one member");
  }
  return std::move(*total);
}

void validateStatistic(const Network& network, const Response& response) {
  using enum Statistic::Kind;
  const Statistic::Kind kind = response.statistic.kind;
  const std::optional<Endpoint>& port = response.probe.port;
  if (!port && (kind == Count || kind == Percentile || kind == Sum || kind == Rate)) {
    throw std::invalid_argument("'" + response.probe.name +
                                "' is not a port, and a state variable has no count and no percentiles, sum or rate");
  }
  if (port && network.carriesLevels(*port) && (kind == Sum || kind == Rate)) {
    throw std::invalid_argument("this port carries a level, which has an integral over time, but no sum or rate");
  }
  if (kind == Share && !response.success) {
    throw std::invalid_argument("a share needs a condition, as in :share where wait <= 5");
  }
  if (response.condition && (kind == Final || kind == Increase)) {
    throw std::invalid_argument("'final' and 'increase' take no condition");
  }
  const bool isLevel = !port || network.carriesLevels(*port);
  for (const std::optional<Expression>& test : {response.condition, response.success}) {
    if (test && test->draws()) {
      throw std::invalid_argument("a response's condition cannot draw random numbers");
    }
    if (test && isLevel && (test->calls("time") || kind == Count)) {
      throw std::invalid_argument(
          "the condition on a level can read its 'value', hour() and weekday(), but not time(), and it has no count");
    }
  }
}

/// With every operator in brackets.
std::string spellOut(const Syntax& node) {
  if (node.kind == Syntax::Kind::Constant) {
    return Syntax::spellValue(node.value);
  }
  std::vector<std::string> operands(node.operands.size());
  std::ranges::transform(node.operands, operands.begin(), spellOut);
  const bool isOperator = node.name.size() <= 2 ? node.name != "if" : node.name == "and";
  std::string text = isOperator ? "(" : node.name + '(';
  for (const std::string& operand : operands) {
    text += &operand == operands.data() ? operand : (isOperator ? ' ' + node.name + ' ' : ", ") + operand;
  }
  return text + ')';
}

/// Those of a condition's parts, joined by `and`, that read only the clock. Empty if there is none.
std::string clockPartOf(const Syntax& condition) {
  if (condition.kind == Syntax::Kind::Call && condition.name == "and") {
    const std::string left = clockPartOf(condition.operands[0]);
    const std::string right = clockPartOf(condition.operands[1]);
    return left.empty() || right.empty() ? left + right : left + " and " + right;
  }
  std::set<std::string> calls;
  bool readsJob = false;
  condition.forEach([&](const Syntax& node) {
    calls.insert(node.kind == Syntax::Kind::Call ? node.name : "");
    readsJob = readsJob || node.kind == Syntax::Kind::Name;
  });
  const bool readsHours = calls.contains("hour") || calls.contains("weekday");
  if ((readsHours && readsJob) || (calls.contains("time") && !readsJob)) {
    throw std::invalid_argument(
        "a rate can be taken over the hours that hour() and weekday() pick, but it is not clear "
        "over what time this one is. Use a count");
  }
  return readsHours ? spellOut(condition) : "";
}

Response resolveStatistic(const Network& network, const model::ResponseText& parts, Probe probe) {
  Response response{std::move(probe), Statistic::parse(parts.statistic)};
  const auto compile = [&](std::string_view text) {
    return text.empty()
               ? std::nullopt
               : std::optional(Expression(model::bindExpression(text, network.calendar(), std::span<const Field>())));
  };
  if (response.statistic.kind == Statistic::Kind::Share) {
    response.success = compile(parts.condition);
    response.condition = compile(parts.among);
  } else if (parts.among.empty()) {
    response.condition = compile(parts.condition);
  } else {
    throw std::invalid_argument("'among' is for a share. Join other conditions with 'and'");
  }
  validateStatistic(network, response);
  if (response.statistic.kind == Statistic::Kind::Rate && response.condition) {
    response.hours = compile(clockPartOf(Syntax::parse(response.condition->text())));
  }
  if (const AtomicType* type = network.type(response.probe.component);
      type != nullptr && response.probe.fields.empty() && response.probe.members.empty() && !response.condition) {
    const std::string asked = response.probe.name + ':' + std::string(parts.statistic);
    const std::vector<Measure>& measures = type->info().measures;
    if (const auto found = std::ranges::find(measures, asked, &Measure::answers); found != measures.end()) {
      return responseFor(network, response.probe.component, *found);
    }
  }
  return response;
}

} // namespace

Response responseFor(const Network& network, ComponentId atomic, const Measure& measure) {
  const auto resolve = [&](std::string_view text) {
    const auto [quantity, statistic] = model::splitResponse(text);
    return Response{resolveProbeOf(network, atomic, quantity), Statistic::parse(statistic.value_or(""))};
  };
  Response response = resolve(measure.response);
  if (!measure.per.empty()) {
    response.divisor = std::make_shared<const Response>(resolve(measure.per));
  }
  return response;
}

std::optional<Response> totalFor(const Network& network, const std::vector<ComponentId>& members,
                                 const Measure& measure) {
  const ComponentId first = members.front();
  const auto total = [&](Response response) {
    spreadOver(response.probe, network, members, response.probe.port ? Aggregate::None : Aggregate::Sum);
    return response;
  };
  // A sum over the members that exist forgets what those that left had counted.
  const auto addsUp = [&](const Response& response) {
    if (response.probe.port) {
      return !network.carriesLevels(*response.probe.port);
    }
    return std::ranges::count(network.type(first)->info().additiveVariables, response.probe.name) > 0 &&
           (!network.isPrototype(first) || response.statistic.kind != Statistic::Kind::Increase);
  };
  const Response one = responseFor(network, first, measure);
  if (!addsUp(one) || (one.divisor && !addsUp(*one.divisor))) {
    return std::nullopt;
  }
  Response all = total(one);
  all.divisor = one.divisor ? std::make_shared<const Response>(total(*one.divisor)) : nullptr;
  return all;
}

Response resolveResponse(const Network& network, std::string_view text) {
  const model::ResponseText parts(text);
  if (parts.statistic.empty()) {
    throw std::invalid_argument("'" + std::string(text) + "' names no statistic, as in /station.waiting:mean");
  }
  const std::optional<model::Address> address = model::Address::parse(parts.address);
  const bool isResult = address && address->hasPath && address->name.empty() && address->aggregate.empty();
  Probe probe = isResult ? Probe() : resolveProbe(network, parts.address);
  try {
    return isResult ? resolveResult(network, *address, parts.statistic)
                    : resolveStatistic(network, parts, std::move(probe));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("'" + std::string(text) + "': " + error.what());
  }
}

} // namespace devs::trace
