#include "scripting/trial.h"

#include "editing/lua_text.h"
#include "model/json.h"
#include "model/literals.h"
#include "parameters/value_text.h"
#include "session/bench.h"
#include "trace/rows.h"

#include <array>

namespace devs::gui {

namespace {

bool isBlank(const Trial::Input& input) { return input.time.empty() && input.value.empty(); }

/// With no input and no expectation yet. Of an array it tries the first member.
model::Test testFor(const Trial& trial) {
  std::unordered_map<std::string, Value> enclosing;
  for (const model::Parameter& parameter : trial.enclosingParameters) {
    enclosing[parameter.name] = parameter.value;
  }
  for (const std::string_view index :
       std::span(model::indexNames).first(std::min(trial.component.sizes().size(), model::indexNames.size()))) {
    enclosing[std::string(index)] = 1;
  }
  model::Test test{
      .type = trial.component.type, .parameters = trial.component.parameters, .confluence = trial.component.confluence};
  for (model::Parameter& parameter : test.parameters) {
    parameter.value = substitute(parameter.value, enclosing);
  }
  return test;
}

/// What `read` gives, or its refusal with `place` in front.
auto readAt(const std::string& place, const auto& read) {
  try {
    return read();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(place + ": " + error.what());
  }
}

Ticks timeIn(const std::string& cell, const Network& network, const std::string& place) {
  const Ticks time = readAt(
      place, [&] { return readTypedTime(QString::fromStdString(cell), network.resolution(), network.calendar()); });
  if (time >= tooFar) {
    throw std::invalid_argument(place + " is too far off for the model's resolution");
  }
  return time;
}

Input inputIn(const Trial::Input& row, std::size_t number, const Network& network, ComponentId component) {
  const std::string place = "Input " + std::to_string(number);
  const Ticks time = timeIn(row.time, network, place + "'s time");
  const std::optional<Endpoint> port = network.findPort(component, Side::Input, row.port);
  if (!port) {
    throw std::invalid_argument(place + ": there is no input '" + row.port + "'");
  }
  const auto readValue = [&] { return readTypedMessage(QString::fromStdString(row.value)); };
  return {{time, 1}, *port, readAt(place + "'s value", readValue)};
}

class TrialRun {
public:
  TrialRun(const Trial& trial, const Bench& bench, const Network& network, TrialResult& result)
      : trial_(trial), network_(network), result_(result), test_(bench.test),
        path_(bench.path == "/" ? "" : bench.path), component_(*network.find(bench.path)),
        sender_(bench.senderIn(network)) {}

  void run(PreparedRun prepared, const std::stop_token& stop) {
    prepared.options.until = timeIn(trial_.until, network_, "The end time");
    prepared.options.log = [this](Moment moment, const std::string& path, std::string_view line) {
      add(moment, path, "print", "", std::string(line));
    };
    std::vector<Value> given;
    for (std::size_t row = 0; row < trial_.inputs.size(); ++row) {
      if (!isBlank(trial_.inputs[row])) {
        const Input& input = prepared.inputs.emplace_back(inputIn(trial_.inputs[row], row + 1, network_, component_));
        given.push_back(Value::list({timeValue(input.moment.time), trial_.inputs[row].port, input.value}));
      }
    }
    trace::RowObserver rows([this](const trace::Row& row) { addTraceRow(row); });
    Simulator simulator = prepared.start();
    rows.attach(simulator);
    bool hasMore = true;
    while (hasMore && !result_.truncated && !stop.stop_requested()) {
      hasMore = simulator.round();
    }
    test_.until = network_.resolution().units(prepared.options.until);
    test_.input = given.empty() ? Value() : Value::list(std::move(given));
    test_.expect = Value::list(std::move(sent_));
    if (!hasMore && model::fitsJson(test_.input)) {
      result_.test = test_;
    }
  }

private:
  [[nodiscard]] Value timeValue(Ticks time) const { return model::readCell(network_.resolution().format(time)); }

  void addTraceRow(const trace::Row& row) {
    // The root's outputs stand for those of a coupled component, which has no rows of its own.
    const bool isOutput = row.model == sender_ && row.event == trace::Event::Output;
    if (isOutput) {
      const Value time = timeValue(row.moment.time);
      sent_.push_back(model::fitsJson(row.value) ? Value::list({time, row.name, row.value})
                                                 : Value::list({time, row.name}));
    }
    if (row.model != rootComponent || isOutput) {
      add(row.moment, isOutput ? path_ : network_.path(row.model), trace::eventName(row.event), row.name,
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
  model::Test test_;
  std::string path_;
  ComponentId component_;
  ComponentId sender_;
  std::vector<Value> sent_;
};

} // namespace

TrialResult runTrial(const Trial& trial, const model::Model& model, const Library& library,
                     const script::Limits& limits, const std::stop_token& stop) {
  TrialResult result;
  NetworkPtr network;
  try {
    const Bench bench(model, testFor(trial));
    const PreparedRun prepared = bench.prepare(library, limits);
    network = prepared.network;
    TrialRun(trial, bench, *network, result).run(prepared, stop);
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
