#include "experiment/choices.h"

#include "base/background.h"
#include "document/document.h"
#include "model/build.h"
#include "plots/quantities.h"
#include "script/stuck.h"
#include "trace/probe.h"

#include <QDeadlineTimer>

#include <deque>

namespace devs::gui {

namespace {

using Source = Quantities::Source;

void offerParameters(std::vector<Choice>& choices, const std::string& path,
                     const std::vector<model::Parameter>& defaults, const std::vector<model::Parameter>& given) {
  for (const model::Parameter& parameter : defaults) {
    const auto found = std::ranges::find(given, parameter.name, &model::Parameter::name);
    const std::string value = toText(found == given.end() ? parameter.value : found->value);
    std::string entry = path.empty() ? "" : path + '.';
    // An expression is no value to start a list from.
    entry.append(parameter.name).append("=").append(value.starts_with('=') ? "" : value);
    choices.push_back({path, parameter.name, entry});
  }
}

std::vector<model::Parameter> defaultsOf(const Document& document, const std::string& typeName) {
  if (const model::Type* type = document.model().findType(typeName)) {
    return type->parameters;
  }
  std::vector<model::Parameter> defaults;
  if (const AtomicTypePtr native = document.library()->find(typeName)) {
    for (const ParameterSpec& spec : native->info().parameters) {
      defaults.push_back({spec.name, spec.defaultValue});
    }
  }
  return defaults;
}

std::vector<ComponentId> nearestComponents(const Network& network) {
  std::vector<ComponentId> components{rootComponent};
  for (std::size_t next = 0; next < components.size() && components.size() < mostOfferedComponents; ++next) {
    std::ranges::copy(network.children(components[next]), std::back_inserter(components));
  }
  components.resize(std::min(components.size(), mostOfferedComponents));
  return components;
}

/// Watches the first rounds of a run, or as many as come before a failure.
void learnFromRun(const model::Runnable& runnable, const std::vector<trace::Probe>& outputs,
                  std::map<ComponentId, Quantities>& quantities) {
  trace::Sampler sampler(outputs, [&](std::size_t index, Moment /*moment*/, const Value& value) {
    quantities[outputs[index].component].learn(Source::Output, outputs[index].name, value);
  });
  std::vector<Variable> state;
  try {
    Simulator simulator(runnable.network, runnable.options);
    sampler.attach(simulator);
    const auto learnStates = [&] {
      for (auto& [component, known] : quantities) {
        if (runnable.network->type(component) != nullptr) {
          simulator.readState(component, state);
          for (const Variable& variable : state) {
            known.learn(Source::State, std::string(variable.name), variable.value);
          }
        }
      }
    };
    learnStates();
    const QDeadlineTimer patience(250);
    // A busy machine still gets through the first rounds.
    for (int round = 0; round < 2000 && (round < 100 || !patience.hasExpired()) && simulator.round(); ++round) {
      learnStates();
    }
  } catch (const RunError&) { // NOLINT(bugprone-empty-catch): the experiment itself will report it
  }
}

std::vector<Choice> responseChoices(const model::Runnable& runnable) {
  const Network& network = *runnable.network;
  std::map<ComponentId, Quantities> quantities;
  std::vector<trace::Probe> outputs;
  for (const ComponentId component : nearestComponents(network)) {
    Quantities& known = quantities[component];
    for (const std::string& port : network.ports(component).outputs) {
      known.declare(Source::Output, port);
      outputs.push_back(
          {.component = component, .name = port, .port = network.findPort(component, Side::Output, port)});
    }
  }
  learnFromRun(runnable, outputs, quantities);

  std::vector<Choice> choices;
  for (const auto& [component, known] : quantities) {
    const std::string path = network.path(component);
    for (const auto& [source, names] : known.names()) {
      for (const std::string& name : names) {
        const bool isPort = source == Source::Output && name.find('.') == std::string::npos;
        choices.push_back({path, name, std::string(path).append(".").append(name).append(isPort ? ":count" : ":mean")});
      }
    }
  }
  return choices;
}

} // namespace

std::vector<Choice> factorChoices(const Document& document) {
  const model::Model& model = document.model();
  std::vector<Choice> choices;
  offerParameters(choices, "", defaultsOf(document, model.root), {});
  std::size_t offered = 0;
  for (std::deque<std::pair<std::string, const model::Type*>> levels{{"", model.findType(model.root)}}; !levels.empty();
       levels.pop_front()) {
    const auto& [levelPath, level] = levels.front();
    for (std::size_t index = 0; level != nullptr && index < level->components.size(); ++index) {
      if (++offered > mostOfferedComponents) {
        return choices;
      }
      const model::Component& component = level->components[index];
      const std::string path = levelPath + '/' + component.name;
      offerParameters(choices, path, defaultsOf(document, component.type), component.parameters);
      levels.emplace_back(path, model.findType(component.type));
    }
  }
  return choices;
}

ResponseFinder::ResponseFinder(Document& document, QObject* parent) : QObject(parent), document_(document) {
  connect(&document, &Document::wasReset, this, &ResponseFinder::forget);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.outdatesRun) {
      forget();
    }
  });
}

ResponseFinder::~ResponseFinder() { forget(); }

void ResponseFinder::forget() {
  if (channel_) {
    std::exchange(channel_, nullptr)->close();
  }
  choices_.clear();
}

void ResponseFinder::search() {
  if (channel_) {
    return;
  }
  channel_ = std::make_shared<Channel>();
  remark_ = tr("Looking…");
  const auto report = [this, channel = channel_](const std::vector<Choice>& choices, const QString& remark) {
    channel->post([this, choices, remark] {
      choices_ = choices;
      remark_ = remark;
      Q_EMIT found();
    });
  };
  channel_->start(
      [report, model = document_.snapshot(), library = document_.library(), limits = document_.scriptLimits()] {
        const script::StuckHandler stuck(
            [&](const std::string& /*message*/, const std::string& /*path*/) { report({}, tr("A script is stuck")); });
        try {
          report(responseChoices(model::buildModel(*model, *library, {.scriptLimits = limits})),
                 tr("The model has nothing to measure"));
        } catch (const std::exception&) {
          report({}, tr("Mend the model's problems first"));
        }
      });
}

} // namespace devs::gui
