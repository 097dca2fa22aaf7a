#include "instance.h"

#include <devs/plugin.h>
#include <devs/wiring.h>

#include <cmath>
#include <set>

namespace devs::fmi {
namespace {

/// It starts after the blocks that feed it have decided, and before those that wait for a queue or for it.
constexpr std::uint32_t startingStages = 1024;
constexpr std::uint32_t firstStartingStage = (3U << 30) - startingStages;
constexpr Ticks steppingStage = settledStage(lastStage - 1);

/// An FMU that feeds another starts first.
void orderStarts(Wiring& wiring) {
  const Network& network = wiring.network();
  std::vector<Edge> edges;
  std::vector<bool> isUnit(network.componentCount());
  for (ComponentId id = 0; id < network.componentCount(); ++id) {
    const AtomicType* type = network.type(id);
    isUnit[id] = type != nullptr && type->info().wire == orderStarts;
    for (PortIndex port = 0; type != nullptr && port < network.ports(id).outputs.size(); ++port) {
      for (const Endpoint receiver : network.receiversOf({id, Side::Output, port})) {
        edges.emplace_back(id, receiver.component);
      }
    }
  }
  const std::vector<std::size_t> depths = depthsIn(std::move(edges), isUnit);
  for (ComponentId id = 0; id < network.componentCount(); ++id) {
    if (isUnit[id]) {
      wiring.setPlan(id, settledStage(firstStartingStage + std::min<std::size_t>(depths[id], startingStages - 1)));
    }
  }
}

/// A port's name has no dots or slashes.
std::vector<std::string> portNames(const std::vector<FmuVariable>& variables, std::set<std::string> taken) {
  std::vector<std::string> names;
  for (const FmuVariable& variable : variables) {
    std::string name = variable.name;
    std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '/'; }, '_');
    while (name.empty() || !taken.insert(name).second) {
      name += '_';
    }
    names.push_back(std::move(name));
  }
  return names;
}

std::string firstNames(std::span<const FmuVariable> parameters) {
  constexpr std::size_t mostNamed = 20;
  std::string names;
  for (const FmuVariable& parameter : parameters.first(std::min(parameters.size(), mostNamed))) {
    names.append(names.empty() ? ". Among its parameters are " : ", ").append(parameter.name);
  }
  return names;
}

Settings chosenValues(const Description& description, const Value& chosen) {
  Settings settings;
  for (const Field& field : chosen.fields()) {
    const FmuVariable* variable = nullptr;
    for (const auto* group : {&description.parameters, &description.states, &description.inputs}) {
      const auto found = std::ranges::find(*group, field.name, &FmuVariable::name);
      variable = found != group->end() ? &*found : variable;
    }
    if (variable == nullptr) {
      throw ParameterError("parameters", "has '" + field.name + "', which the FMU lacks or does not let be set" +
                                             firstNames(description.parameters));
    }
    try {
      settings.emplace_back(variable, variable->fitted(field.value));
    } catch (const std::invalid_argument& error) {
      throw ParameterError("parameters", "has '" + field.name + "', which " + error.what());
    }
  }
  return settings;
}

double stepOf(const Parameters& parameters, const Description& description) {
  const std::optional<double> step = parameters["step"].isNumber() ? parameters["step"].number() : description.step;
  if (!step || !std::isfinite(*step)) {
    throw ParameterError("step", step ? "must be finite" : "needs a number, as the FMU suggests none");
  }
  return *step;
}

/// An instance, or in a copy that has not run yet only its saved state.
struct CopyableInstance {
  CopyableInstance() = default;
  CopyableInstance(const CopyableInstance& other)
      : saved(other.live ? std::make_shared<const std::string>(other.live->saveState()) : other.saved) {}
  CopyableInstance& operator=(const CopyableInstance&) = delete;

  std::unique_ptr<Instance> live;
  std::shared_ptr<const std::string> saved;
};

/// As its inputs are held, the FMU takes each step as that begins. The results wait until the run has got there.
class Unit {
public:
  static void describe(Block<Unit>& block) {
    block.help = "Runs an FMI 2 or 3 co-simulation FMU, and has its ports. Drop the file on the canvas to make one.";
    block.icon =
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9" fill="none" stroke="currentColor" stroke-width="1.8" stroke-linejoin="round"/></svg>)";
    block.group = "Other tools";
    block.parameters = {
        {.name = "file",
         .defaultValue = "",
         .help = "The FMU, in the model's folder or below it.",
         .meaning = Meaning::NativeCode},
        {.name = "step",
         .kind = ParameterKind::Real,
         .defaultValue = "auto",
         .help = "The time between communication points. With auto it is the one that the FMU suggests.",
         .minimum = std::numeric_limits<double>::min()},
        {.name = "parameters",
         .kind = ParameterKind::Record,
         .defaultValue = Value::record({}),
         .help = "The FMU's parameters and first values, by its own names."}};
    block.holdsOutputs = true;
    block.holdsInput = [](std::string_view /*input*/) { return true; };
    block.decidesInStages = true;
    block.wire = orderStarts;
    block.isCopyable = [](const Parameters& parameters) {
      return Package::open(parameters["file"])->description().savesState;
    };
    block.fileSuffix = ".fmu";
    block.parametersFromFile = suggestedParameters;
    block.show("steps", &Unit::steps_);
  }
  static Ports ports(const Parameters& parameters) {
    const std::shared_ptr<const Package> package = Package::open(parameters["file"]);
    const Description& description = package->description();
    stepOf(parameters, description);
    chosenValues(description, parameters["parameters"]);
    return {portNames(description.inputs, {"file", "step", "parameters"}), portNames(description.outputs, {})};
  }

  explicit Unit(const Setup& setup)
      : file_(setup.parameters["file"]), package_(Package::open(file_)),
        parameters_(chosenValues(description(), setup.parameters["parameters"])),
        step_(setup.environment.duration(stepOf(setup.parameters, description()))), start_(setup.environment.now()),
        due_(std::any_cast<Ticks>(setup.environment.network().plan(setup.environment.component()))),
        inputs_(description().inputs.size()), outputs_(description().outputs.size()), sent_(outputs_.size()) {
    if (step_ == 0) {
      throw ParameterError("step", "is shorter than a tick. Give the model a finer resolution");
    }
  }

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    return isSettled(due_) ? due_ : remaining(due_, environment.now());
  }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      inputs_[message.port].message = message.value;
      inputs_[message.port].since = context.now();
    }
  }
  void internal(Context& context) {
    if (due_ == steppingStage) {
      takeStep(context);
      return;
    }
    if (isSettled(due_)) {
      begin(context);
      readOutputs();
    }
    if (!failure_.empty()) {
      throw std::runtime_error(failure_);
    }
    for (const std::string& message : std::exchange(messages_, {})) {
      context.print(message);
    }
    for (PortIndex port = 0; port < outputs_.size(); ++port) {
      if (std::exchange(sent_[port], outputs_[port]) != outputs_[port]) {
        context.emit(port, outputs_[port]);
      }
    }
    due_ = progress_.asksToEnd ? never : steppingStage;
    if (progress_.asksToEnd) {
      context.stop();
    }
  }
  [[nodiscard]] std::size_t bytes() const { return instance_.saved ? instance_.saved->size() : 0; }

private:
  struct HeldInput {
    Value message;
    Ticks since = 0;
    /// What the FMU was last given.
    Value given;
  };

  static std::vector<Field> suggestedParameters(const Value& file) {
    constexpr double usualStep = 0.01;
    constexpr std::size_t mostListed = 50;
    const std::shared_ptr<const Package> package = Package::open(file);
    std::vector<Field> values;
    for (const FmuVariable& parameter : package->description().parameters) {
      if (!parameter.start.isNone() && values.size() < mostListed) {
        values.push_back({parameter.name, parameter.start});
      }
    }
    return {{"step", package->description().step.value_or(usualStep)},
            {"parameters", Value::record(std::move(values))}};
  }

  [[nodiscard]] const Description& description() const { return package_->description(); }

  Settings changedInputs(const Context& context) {
    Settings changed;
    for (std::size_t port = 0; port < inputs_.size(); ++port) {
      HeldInput& input = inputs_[port];
      const FmuVariable& variable = description().inputs[port];
      const bool isCurve = !signalCoefficients(input.message).empty();
      const Value level =
          isCurve ? *levelOf(input.message, context.resolution().units(context.now() - input.since)) : input.message;
      try {
        if (std::exchange(input.given, level) != level) {
          changed.emplace_back(&variable, variable.fitted(level));
        }
      } catch (const std::invalid_argument& error) {
        throw std::invalid_argument("its input '" + variable.name + "' " + error.what());
      }
    }
    return changed;
  }

  /// Also for a copy, which then takes on its saved state.
  void makeInstance(const Context& context) {
    binary_ = package_->load(file_);
    instance_.live = std::make_unique<Instance>(binary_, description(), context.network().path(context.component()));
    Progress atStart{.time = context.resolution().units(start_)};
    instance_.live->initialise(parameters_, firstInputs_, atStart);
    if (instance_.saved) {
      instance_.live->restoreState(*std::exchange(instance_.saved, nullptr));
      instance_.live->takeMessages();
    } else {
      progress_ = atStart;
    }
  }
  void begin(const Context& context) {
    // An input may be set only once initialisation has begun.
    const auto isParameter = [this](const auto& setting) {
      return std::ranges::count(description().inputs, setting.first->name, &FmuVariable::name) == 0;
    };
    const auto inputs = std::ranges::stable_partition(parameters_, isParameter);
    firstInputs_.assign(inputs.begin(), inputs.end());
    parameters_.erase(inputs.begin(), inputs.end());
    std::ranges::copy(changedInputs(context), std::back_inserter(firstInputs_));
    makeInstance(context);
  }
  void readOutputs() {
    std::ranges::transform(description().outputs, outputs_.begin(),
                           [this](const FmuVariable& output) { return instance_.live->get(output); });
    messages_ = instance_.live->takeMessages();
  }

  /// Steps towards the next communication point, and stops at the first tick after an event.
  void advance(const Context& context) {
    constexpr int mostEventsInATick = 10'000;
    const Resolution& resolution = context.resolution();
    const double point = resolution.units(due_);
    const double nearly = std::max(resolution.tick() / 2, 1e-15 * point);
    for (int event = 0; !progress_.asksToEnd && progress_.time < resolution.units(context.now()) + nearly; ++event) {
      if (event == mostEventsInATick) {
        throw std::runtime_error("the FMU has event after event, and its time does not pass");
      }
      const bool stopsAtEvent = progress_.nextEvent > progress_.time && progress_.nextEvent < point - nearly;
      const double target = stopsAtEvent ? progress_.nextEvent : point;
      instance_.live->stepTo(target, description().variesSteps ? target - progress_.time : resolution.units(step_),
                             progress_);
      ++steps_;
    }
    if (progress_.time < point - nearly) {
      due_ = std::max(resolution.ticks(std::max(progress_.time, 0.0)), context.now());
    }
  }
  void takeStep(const Context& context) {
    const Settings inputs = changedInputs(context);
    due_ = later(context.now(), step_ - (context.now() - start_) % step_);
    if (!instance_.live) {
      makeInstance(context);
    }
    try {
      instance_.live->setInputs(inputs, progress_);
      advance(context);
      readOutputs();
    } catch (const std::runtime_error& error) {
      // The run may end before this step does.
      failure_ = error.what();
      instance_.live.reset();
    }
  }

  Value file_;
  std::shared_ptr<const Package> package_;
  /// Keeps the code loaded for the copies.
  std::shared_ptr<const Binary> binary_;
  Settings parameters_;
  Settings firstInputs_;
  Ticks step_;
  Ticks start_;
  /// An instant, or a stage of this one.
  Ticks due_;
  CopyableInstance instance_;
  Progress progress_;
  std::vector<HeldInput> inputs_;
  std::vector<Value> outputs_;
  std::vector<Value> sent_;
  std::vector<std::string> messages_;
  std::string failure_;
  std::uint64_t steps_ = 0;
};

} // namespace
} // namespace devs::fmi

DEVS_PLUGIN(fmi, plugin) { plugin.add<devs::fmi::Unit>("Unit"); }
