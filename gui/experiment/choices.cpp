#include "experiment/choices.h"

#include "base/background.h"
#include "document/document.h"
#include "experiment/sweep.h"
#include "model/address.h"
#include "parameters/distribution_expression.h"
#include "plots/quantities.h"
#include "script/stuck.h"
#include "session/setup.h"

#include <deque>

namespace devs::gui {

namespace {

using Source = Quantities::Source;

void offerSetting(std::vector<Choice>& choices, const std::string& path, const model::Address& address,
                  const Value& value) {
  // An expression is no value to start a list from.
  const std::string first = model::isExpression(value) ? "" : experiment::formatSweptValue(value);
  choices.push_back({path, address.formatQuantity(), address.formatForSetting() + '=' + first});
}

void offerParameters(std::vector<Choice>& choices, const std::string& path,
                     const std::vector<model::Parameter>& defaults, const std::vector<model::Parameter>& given) {
  for (const model::Parameter& parameter : defaults) {
    const auto found = std::ranges::find(given, parameter.name, &model::Parameter::name);
    const Value& written = found == given.end() ? parameter.value : found->value;
    const Value value = splitDistribution(written).value_or(written);
    model::Address address = model::Address::of(path, parameter.name);
    if (value.find("distribution") == nullptr) {
      offerSetting(choices, path, address, value);
      continue;
    }
    for (const Field& argument : value.fields()) {
      if (argument.name != "distribution") {
        address.fields = {argument.name};
        offerSetting(choices, path, address, argument.value);
      }
    }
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

std::vector<Choice> responseChoices(const PreparedRun& run) {
  Simulator simulator = run.start();
  std::vector<Choice> choices;
  for (const auto& [component, known] : discoverQuantities(simulator, nearestComponents(*run.network))) {
    const std::string path = run.network->path(component);
    if (const AtomicType* type = run.network->type(component)) {
      for (const Measure& measure : type->info().measures) {
        choices.push_back({path, measure.label, model::Address::of(path).format() + ':' + measure.label, false, true});
      }
    }
    for (const auto& [source, names] : known.names()) {
      // An input repeats an output that is offered already.
      if (source == Source::Input) {
        continue;
      }
      for (const std::string& name : names) {
        model::Address address = model::Address::of(path);
        address.source = known.qualifier(source, name);
        choices.push_back({path, name, address.format() + '.' + name, source == Source::Output});
      }
    }
  }
  return choices;
}

std::vector<Choice> parameterChoices(const Document& document) {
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

} // namespace

std::vector<Choice> factorChoices(const Document& document, const std::vector<std::string>& factors) {
  std::vector<Choice> choices = parameterChoices(document);
  for (const std::string& sweep : factors) {
    const std::string name = model::overrideName(model::splitSetting(sweep).address) + '=';
    std::erase_if(choices, [&](const Choice& choice) { return choice.entry.starts_with(name); });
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
          report(responseChoices(prepareRun(*model, library->forLookingOnly(), {.build = {.scriptLimits = limits}})),
                 tr("The model has nothing to measure"));
        } catch (const std::exception&) {
          report({}, tr("Mend the model's problems first"));
        }
      });
}

} // namespace devs::gui
