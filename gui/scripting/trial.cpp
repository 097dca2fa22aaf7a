#include "scripting/trial.h"

#include "editing/names.h"
#include "editing/types.h"
#include "model/build.h"
#include "parameters/value_text.h"
#include "trace/rows.h"

#include <array>

namespace devs::gui {

namespace {

bool isBlank(const Trial::Input& input) { return input.time.empty() && input.value.empty(); }

/// A root that holds the component alone, with a port for each of its outputs.
model::Model benchFor(const Trial& trial, const model::Model& model) {
  const std::string& name = trial.component.name;
  model::Type bench{.name = FreshNames::forTypes(model).take("Trial"),
                    .outputs = trial.outputs,
                    .parameters = trial.enclosingParameters,
                    .components = {trial.component}};
  for (const std::string& port : trial.outputs) {
    bench.couplings.push_back({.from = {name, port}, .to = {"", port}});
  }
  model::Model alone{.root = bench.name, .simulation = model.simulation};
  alone.simulation.until.reset();
  for (const model::Type* type : typesWithin(model, std::array{trial.component.type})) {
    alone.types.push_back(*type);
  }
  alone.types.push_back(std::move(bench));
  return alone;
}

/// What `read` gives, or its refusal with `place` in front.
auto readAt(const std::string& place, const auto& read) {
  try {
    return read();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(place + ": " + error.what());
  }
}

Ticks timeIn(const std::string& cell, const Resolution& resolution, const std::string& place) {
  const Ticks time = readAt(place, [&] { return readTypedTime(QString::fromStdString(cell), resolution); });
  if (time >= tooFar) {
    throw std::invalid_argument(place + " is too far off for the model's resolution");
  }
  return time;
}

Input inputIn(const Trial::Input& row, std::size_t number, const Network& network, ComponentId component) {
  const std::string place = "Input " + std::to_string(number);
  const Ticks time = timeIn(row.time, network.resolution(), place + "'s time");
  const std::optional<Endpoint> port = network.findPort(component, Side::Input, row.port);
  if (!port) {
    throw std::invalid_argument(place + ": there is no input '" + row.port + "'");
  }
  const auto readValue = [&] { return readTypedMessage(QString::fromStdString(row.value)); };
  return {{time, 1}, *port, readAt(place + "'s value", readValue)};
}

class TrialRun {
public:
  TrialRun(const Trial& trial, const Network& network, TrialResult& result)
      : trial_(trial), network_(network), result_(result), path_('/' + trial.component.name),
        component_(*network.find(path_)) {}

  void run(model::Runnable runnable, const std::stop_token& stop) {
    runnable.options.strict = true;
    runnable.options.until = timeIn(trial_.until, network_.resolution(), "The end time");
    runnable.options.log = [this](Moment moment, const std::string& path, std::string_view line) {
      add(moment, path, "print", "", std::string(line));
    };
    std::vector<Input> inputs;
    for (std::size_t row = 0; row < trial_.inputs.size(); ++row) {
      if (!isBlank(trial_.inputs[row])) {
        inputs.push_back(inputIn(trial_.inputs[row], row + 1, network_, component_));
      }
    }
    trace::RowObserver rows([this](const trace::Row& row) { addTraceRow(row); });
    Simulator simulator(runnable.network, runnable.options);
    for (Input& input : inputs) {
      simulator.inject(std::move(input));
    }
    rows.attach(simulator);
    while (!result_.truncated && !stop.stop_requested() && simulator.round()) {
    }
  }

private:
  void addTraceRow(const trace::Row& row) {
    // The root's outputs stand for those of a coupled component, which has no rows of its own.
    const bool isRoot = row.model == rootComponent;
    if (!isRoot || (row.event == trace::Event::Output && network_.type(component_) == nullptr)) {
      add(row.moment, isRoot ? path_ : network_.path(row.model), trace::eventName(row.event), row.name,
          toText(row.value));
    }
  }

  void add(Moment moment, const std::string& path, std::string_view event, std::string_view name,
           const std::string& value) {
    constexpr std::size_t longestValue = 1000;
    if (result_.rows.size() == TrialResult::maxRows) {
      result_.truncated = true;
      return;
    }
    result_.rows.push_back({network_.resolution().format(moment.time),
                            path.substr(std::min(path_.size() + 1, path.size())), std::string(event), std::string(name),
                            value.size() > longestValue ? value.substr(0, longestValue) + "…" : value});
  }

  const Trial& trial_;
  const Network& network_;
  TrialResult& result_;
  std::string path_;
  ComponentId component_;
};

} // namespace

TrialResult runTrial(const Trial& trial, const model::Model& model, const Library& library,
                     const script::Limits& limits, const std::stop_token& stop) {
  TrialResult result;
  NetworkPtr network;
  try {
    const model::Runnable runnable = model::buildModel(benchFor(trial, model), library, {.scriptLimits = limits});
    network = runnable.network;
    TrialRun(trial, *network, result).run(runnable, stop);
  } catch (const model::ModelError& error) {
    const model::Fault& fault =
        *std::ranges::find(error.faults(), model::Fault::Severity::Error, &model::Fault::severity);
    result = {.error = fault.message, .errorType = fault.type, .errorLine = fault.line};
  } catch (const RunError& error) {
    result.error = error.what();
    if (error.line() > 0 && !error.culprits().empty()) {
      result.errorType = network->type(error.culprits().front())->info().name;
      result.errorLine = error.line();
    }
  } catch (const std::exception& error) {
    result.error = error.what();
  }
  return result;
}

} // namespace devs::gui
