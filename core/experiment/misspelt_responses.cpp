#include "experiment/misspelt_responses.h"

#include "model/address.h"
#include "model/diagram_code.h"
#include "model/nearest.h"

#include <QRegularExpression>

#include <algorithm>
#include <deque>
#include <set>

namespace devs::experiment {

namespace {

/// The texts from which the names of fields and variables can come.
class Vocabulary {
public:
  Vocabulary(const model::Model& model, const Design& design, const Network& network, std::span<const Input> inputs) {
    for (const model::Type& type : model.types) {
      addCode(model::luaOf(model, type));
      addParameters(type.parameters);
      for (const model::Component& component : type.components) {
        addParameters(component.parameters);
      }
    }
    addParameters(design.setup.build.overrides);
    addTableColumns(network);
    for (const Sweep& sweep : design.sweeps) {
      addCode(toJson(Value::list(sweep.values)));
    }
    for (const Input& input : inputs) {
      add(input.value.isNumber() ? "" : toJson(input.value));
    }
    std::set<const AtomicType*> types{nullptr};
    for (ComponentId id = 0; id < network.componentCount(); ++id) {
      if (types.insert(network.type(id)).second) {
        addBlock(network.type(id)->info());
      }
    }
  }

  [[nodiscard]] bool mentions(const std::string& name) const {
    static const QRegularExpression letters("[A-Za-z]+");
    const QString word = QString::fromStdString(name);
    if (!composesNames_ && word.contains(letters)) {
      return holds(word, "A-Za-z0-9_");
    }
    for (const QRegularExpressionMatch& part : letters.globalMatch(word)) {
      if (!holds(part.captured(), "A-Za-z")) {
        return false;
      }
    }
    return true;
  }

private:
  void add(const std::string& text) { text_ += QString::fromStdString(text) + '\n'; }

  void addCode(const std::string& lua) {
    add(lua);
    composesNames_ = composesNames_ || lua.find("..") != std::string::npos || lua.find("format") != std::string::npos;
  }

  void addParameters(std::span<const model::Parameter> parameters) {
    for (const model::Parameter& parameter : parameters) {
      addCode(toJson(parameter.value));
    }
  }

  void addTableColumns(const Network& network) {
    for (ComponentId id = 0; id < network.componentCount(); ++id) {
      for (const Value& value :
           network.type(id) != nullptr ? network.parameters(id).values() : std::span<const Value>()) {
        if (const Value* columns = value.find("columns"); columns != nullptr && columns->isRecord()) {
          std::ranges::for_each(columns->keys(), [this](const FieldKey& column) { add(column.name); });
        }
      }
    }
  }

  /// A block's help quotes the fields that it adds.
  void addBlock(const TypeInfo& info) {
    static const QRegularExpression quoted(R"('\w+')");
    std::string help = info.help;
    for (const ParameterSpec& spec : info.parameters) {
      help += ' ' + spec.help;
      add(toJson(spec.defaultValue));
    }
    for (const QRegularExpressionMatch& word : quoted.globalMatch(QString::fromStdString(help))) {
      add(word.captured().toStdString());
    }
    for (const Measure& measure : info.measures) {
      for (const std::string& field : model::Address::require(model::splitResponse(measure.response).address).fields) {
        add(field);
      }
    }
  }

  [[nodiscard]] bool holds(const QString& word, const QString& wordCharacters) const {
    return text_.contains(
        QRegularExpression(QString("(?<![%1])%2(?![%1])").arg(wordCharacters, QRegularExpression::escape(word))));
  }

  QString text_;
  /// Whether Lua may put a name together, as in `s["line" .. n]`.
  bool composesNames_ = false;
};

/// A name of a response that nothing spells, and what a trial run shows in its place.
struct Suspect {
  std::size_t response;
  std::string name;
  /// Leads to what should hold the name, or is the script's variable itself.
  trace::Probe probe;
  bool isVariable = false;
  bool sawValue = false;
  bool sawName = false;
  std::set<std::string> otherNames{};

  void notice(const Value& value) {
    sawValue = sawValue || !value.isNone();
    sawName = sawName || (isVariable ? !value.isNone() : value.find(name) != nullptr);
    for (const FieldKey& field : value.isRecord() ? value.keys() : std::span<const FieldKey>()) {
      otherNames.insert(field.name);
    }
  }
};

std::vector<Suspect> suspectsAmong(std::span<const trace::Response> responses, const Network& network,
                                   const Vocabulary& vocabulary) {
  std::vector<Suspect> suspects;
  for (std::size_t index = 0; index < responses.size(); ++index) {
    trace::Probe probe = responses[index].probe;
    const std::vector<std::string> fields = std::exchange(probe.fields, {});
    if (probe.aggregate != trace::Aggregate::None) {
      if (probe.members.empty() || probe.aggregatedSide) {
        continue;
      }
      probe = {.component = probe.component, .name = probe.name};
    }
    if (!probe.port && network.type(probe.component)->info().hasOpenState && !vocabulary.mentions(probe.name)) {
      suspects.push_back({.response = index, .name = probe.name, .probe = probe, .isVariable = true});
    }
    for (const std::string& field : fields) {
      if (field != "length" && !vocabulary.mentions(field)) {
        suspects.push_back({.response = index, .name = field, .probe = probe});
      }
      probe.fields.push_back(field);
    }
  }
  return suspects;
}

/// Goes on until every name is seen, the run ends or enough work is done. Throws RunError.
void runTrial(const PreparedRun& run, std::vector<Suspect>& suspects) {
  constexpr std::uint64_t mostTransitions = 1'000'000;
  Simulator simulator = run.start();
  // Each has a sampler of its own, since a population's samples come under its members' keys.
  std::deque<trace::Sampler> samplers;
  for (Suspect& suspect : suspects) {
    const auto notice = [&suspect](std::size_t /*key*/, Moment /*moment*/, const Value& value) {
      suspect.notice(value);
    };
    samplers.emplace_back(std::vector{suspect.probe}, notice).attach(simulator);
  }
  while (!simulator.finished() && simulator.counts().transitions() < mostTransitions &&
         !std::ranges::all_of(suspects, &Suspect::sawName)) {
    simulator.round();
  }
  for (Suspect& suspect : suspects) {
    if (suspect.isVariable) {
      std::vector<Variable> variables;
      simulator.readState(suspect.probe.component, variables);
      for (const Variable& variable : variables) {
        suspect.otherNames.emplace(variable.name);
      }
    }
  }
}

std::string rejectionOf(const Suspect& suspect) {
  constexpr std::size_t mostListed = 12;
  model::NearestName nearest(suspect.name);
  std::string list;
  for (const std::string& name : suspect.otherNames) {
    nearest.offer(name);
    list += (list.empty() ? "; it has " : ", ") + name;
  }
  const bool listHelps = nearest.best().empty() && suspect.otherNames.size() <= mostListed;
  return (suspect.isVariable ? "the script has no variable '" : "what it measures has no field '") + suspect.name +
         "'" + (listHelps ? list : nearest.hint());
}

} // namespace

void validateResponseNames(const model::Model& model, const Design& design, const PreparedRun& run,
                           std::span<const trace::Response> responses) {
  const Network& network = *run.network;
  std::vector<Suspect> suspects = suspectsAmong(responses, network, Vocabulary(model, design, network, run.inputs));
  if (suspects.empty()) {
    return;
  }
  try {
    runTrial(run, suspects);
  } catch (const RunError&) {
    return; // The runs themselves report it.
  }
  for (const Suspect& suspect : suspects) {
    if (!suspect.sawName && (suspect.sawValue || suspect.isVariable)) {
      throw std::invalid_argument("'" + design.responses[suspect.response] + "': " + rejectionOf(suspect));
    }
  }
}

void validateAggregates(const model::Model& model, const RunSetup& setup, const PreparedRun& run,
                        std::span<const std::string> addresses) {
  Design design{.setup = setup};
  std::vector<trace::Response> responses;
  for (const std::string& text : addresses) {
    if (const auto address = model::Address::parse(text); address && !address->aggregate.empty()) {
      design.responses.push_back(text);
      responses.push_back({trace::resolveProbe(*run.network, text), {}});
    }
  }
  if (!responses.empty()) {
    validateResponseNames(model, design, run, responses);
  }
}

} // namespace devs::experiment
