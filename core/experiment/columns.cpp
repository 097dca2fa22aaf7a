#include "experiment/columns.h"

#include "model/binding.h"
#include "model/response_text.h"
#include "script/expression.h"
#include "script/tokens.h"
#include "trace/selection.h"
#include "trace/statistics.h"

#include <cmath>
#include <numeric>
#include <set>

namespace devs::experiment {

namespace {

constexpr std::size_t mostGroups = 200;

struct GroupOrder {
  bool operator()(const Value& one, const Value& other) const {
    const auto rank = [](const Value& value) { return std::tuple(value.isText(), levelOf(value), toText(value)); };
    return rank(one) < rank(other);
  }
};
using Groups = std::set<Value, GroupOrder>;

/// The values that a response's key has in the first replications, as far as a few million transitions go.
void findGroups(const PreparedRun& run, const std::string& address, const Expression& key, Groups& groups) {
  constexpr std::uint64_t mostTransitions = 2'000'000;
  constexpr std::uint64_t mostReplications = 5;
  const Network& network = *run.network;
  trace::Probe probe = trace::resolveProbe(network, address);
  if (probe.port && !network.carriesLevels(*probe.port)) {
    probe.fields.clear();
  }
  trace::Sampler sampler({probe}, [&](std::size_t /*key*/, Moment moment, const Value& value) {
    if (!value.isNone()) {
      groups.insert(key({trace::subjectOf(value), moment.time, network.resolution(), network.calendar()}));
    }
  });
  RunOptions options = run.options;
  std::uint64_t spent = 0;
  for (options.replication = 0; options.replication < mostReplications && spent < mostTransitions;
       ++options.replication) {
    Simulator simulator = run.startWith(options);
    sampler.attach(simulator);
    while (spent + simulator.counts().transitions() < mostTransitions && groups.size() <= mostGroups &&
           !simulator.finished()) {
      simulator.step();
    }
    spent += simulator.counts().transitions();
  }
}

std::vector<Value> wholeNumbers(int first, int count) {
  std::vector<Value> numbers(static_cast<std::size_t>(count));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

class ColumnMaker {
public:
  ColumnMaker(Columns& columns, const std::function<std::vector<PreparedRun>()>& corners)
      : columns_(columns), makeCorners_(corners) {}

  void add(const std::string& response) {
    const model::ResponseText parts(response);
    const std::string name(parts.name);
    if (!parts.formula.empty()) {
      columns_.all.push_back({.heading = name, .formula = std::string(parts.formula), .name = name});
      return;
    }
    const std::vector<std::string> members = membersOf(response, std::string(parts.address));
    if (members.size() > 1 && !parts.key.empty()) {
      throw std::invalid_argument("'" + response + "' has both members and groups. Name one member");
    }
    const std::string clauses(parts.measure().end(), std::string_view(response).end());
    for (std::size_t number = 1; number <= members.size(); ++number) {
      const std::string measure = members[number - 1] + ':' + std::string(parts.statistic);
      const Value key = members.front() != parts.address ? Value(number) : Value();
      if (parts.key.empty()) {
        addMeasure(name, key, measure + clauses);
      } else {
        addGroups(response, parts, members.front());
      }
    }
  }

private:
  const std::vector<PreparedRun>& corners() {
    if (!corners_) {
      corners_ = makeCorners_();
    }
    return *corners_;
  }

  std::vector<std::string> membersOf(const std::string& response, const std::string& address) {
    const std::optional<model::Address> parsed = model::Address::parse(address);
    std::vector<std::string> members;
    for (const PreparedRun& run :
         parsed && !parsed->name.empty() ? std::span(corners()) : std::span<const PreparedRun>()) {
      std::vector<std::string> own = trace::expandAddress(*run.network, address);
      if (!members.empty() && own != members) {
        throw std::invalid_argument("'" + response + "' names other members in each scenario. Write sum(…), " +
                                    "mean(…), min(…) or max(…) around its address");
      }
      members = std::move(own);
    }
    return members.empty() ? std::vector{address} : members;
  }

  void addMeasure(const std::string& name, const Value& key, const std::string& measure) {
    const std::string named = key.isNone() ? name : name + '[' + toText(key) + ']';
    columns_.all.push_back({.heading = name.empty() ? measure : named, .measure = measure, .name = name, .key = key});
  }

  std::vector<Value> groupsOf(const model::ResponseText& parts, const std::string& address) {
    if (!parts.groups.empty()) {
      const Expression list(parts.groups);
      if (list.draws()) {
        throw std::invalid_argument("its groups cannot be drawn");
      }
      const Value values = list({Value(), 0, Resolution(), Calendar()});
      const Groups distinct(values.items().begin(), values.items().end());
      return {distinct.begin(), distinct.end()};
    }
    if (parts.key.starts_with("hour(") && parts.key.find(')') + 1 == parts.key.size()) {
      return wholeNumbers(0, 24);
    }
    if (parts.key.starts_with("weekday(") && parts.key.find(')') + 1 == parts.key.size()) {
      return wholeNumbers(1, 7);
    }
    Groups groups;
    for (const PreparedRun& run : corners()) {
      const Expression key(model::bindExpression(parts.key, run.network->calendar(), run.rootParameters));
      if (key.draws()) {
        throw std::invalid_argument("its key cannot draw random numbers");
      }
      findGroups(run, address, key, groups);
    }
    wereFoundByTrial_ = true;
    return {groups.begin(), groups.end()};
  }

  void addGroups(const std::string& response, const model::ResponseText& parts, const std::string& address) {
    std::vector<Value> groups;
    wereFoundByTrial_ = false;
    try {
      groups = groupsOf(parts, address);
    } catch (const std::exception& error) {
      throw std::invalid_argument("'" + response + "': " + error.what());
    }
    if ((groups.empty() && !corners().empty()) || groups.size() > mostGroups) {
      throw std::invalid_argument("'" + response + "' needs from 1 to " + std::to_string(mostGroups) +
                                  " groups, and has " + (groups.empty() ? "none" : "more") +
                                  ". List them, as in: by size in [1, 2, 3]");
    }
    const bool isSimple = parts.key.find_first_of(" <>=") == std::string_view::npos;
    const std::string key = isSimple ? std::string(parts.key) : '(' + std::string(parts.key) + ')';
    const std::string measure = address + ':' + std::string(parts.statistic) + " where ";
    std::string inNone = "true";
    for (const Value& group : groups) {
      const std::string isMember = key + " == " + Syntax::spellValue(group);
      addMeasure(std::string(parts.name), group, measure + withinGroup(parts, isMember));
      inNone.append(" and not ").append(isMember);
    }
    if (wereFoundByTrial_) {
      columns_.strays.push_back({.heading = response, .measure = address + ":share where " + inNone});
    }
  }

  /// A share keeps its own condition apart, as that is what it counts.
  static std::string withinGroup(const model::ResponseText& parts, const std::string& isMember) {
    const std::string condition(parts.condition);
    if (condition.empty()) {
      return isMember;
    }
    if (parts.statistic != "share") {
      return '(' + condition + ") and " + isMember;
    }
    return condition + " among " + (parts.among.empty() ? "" : '(' + std::string(parts.among) + ") and ") + isMember;
  }

  Columns& columns_;
  const std::function<std::vector<PreparedRun>()>& makeCorners_;
  std::optional<std::vector<PreparedRun>> corners_;
  bool wereFoundByTrial_ = false;
};

/// Gives a name its number, or adds that to its table.
void setName(std::vector<Field>& names, const Column& column, double value) {
  auto named = std::ranges::find(names, column.name, &Field::name);
  if (named == names.end()) {
    named = names.insert(named, {column.name, Value()});
  }
  if (column.key.isNone()) {
    named->value = value;
    return;
  }
  std::vector<Field> entries = named->value.isRecord() ? named->value.fields() : std::vector<Field>();
  const bool isWhole = column.key.isNumber() && column.key.number() == std::floor(column.key.number());
  entries.push_back({toText(column.key), value, isWhole});
  named->value = Value::record(std::move(entries));
}

} // namespace

Columns::Columns(std::span<const std::string> responses, const std::function<std::vector<PreparedRun>()>& corners) {
  ColumnMaker maker(*this, corners);
  for (const std::string& response : responses) {
    maker.add(response);
  }
}

std::string boundMeasure(const Column& column, const PreparedRun& run) {
  const model::ResponseText parts(column.measure);
  std::string bound(parts.measure());
  try {
    for (const auto& [word, text] : {std::pair(" where ", parts.condition), std::pair(" among ", parts.among)}) {
      if (!text.empty()) {
        bound.append(word).append(model::bindExpression(text, run.network->calendar(), run.rootParameters));
      }
    }
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("the condition of '" + column.heading + "' " + error.what());
  }
  return bound;
}

std::string computeFormulas(std::span<const Column> columns, std::span<const Field> parameters,
                            const script::Limits& limits, std::span<double> values) {
  if (std::ranges::all_of(columns, &std::string::empty, &Column::formula)) {
    return {};
  }
  script::Evaluator evaluator(limits);
  std::vector<Field> names(parameters.begin(), parameters.end());
  std::set<std::string_view> unknown;
  std::string failures;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    const auto isUnknown = [&](std::string_view name) { return unknown.contains(name); };
    try {
      if (!column.formula.empty() && std::ranges::any_of(script::variablesIn(column.formula), isUnknown)) {
        values[index] = std::numeric_limits<double>::quiet_NaN();
      } else if (!column.formula.empty()) {
        const Value value = evaluator.evaluate(column.formula, names);
        if (!levelOf(value)) {
          throw ScriptError("it gives " + toJson(value) + ", which is no number", 0);
        }
        values[index] = *levelOf(value);
      }
    } catch (const ScriptError& error) {
      values[index] = std::numeric_limits<double>::quiet_NaN();
      failures.append(failures.empty() ? "" : "; ").append(column.heading).append(" has failed: ").append(error.what());
    }
    if (!column.name.empty()) {
      setName(names, column, values[index]);
    }
    if (std::isnan(values[index]) && column.key.isNone()) {
      unknown.insert(column.name);
    }
  }
  return failures;
}

} // namespace devs::experiment
