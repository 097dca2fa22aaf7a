#pragma once

#include "library/library.h"
#include "model/build.h"
#include "model/json.h"
#include "session/recording.h"
#include "simulation/run_controller.h"
#include "trace/csv_trace.h"

#include <QTest>

namespace devs::test {

inline constexpr int patience = 60'000;
inline constexpr Ticks unit = 1'000'000'000;

/// A clock that ticks 1, 2, 3, … at those times, and inside /box a relay that answers a round later with a sum.
inline constexpr auto clockModel = R"json({
  "format": "devs-studio", "version": 1, "root": "Top", "simulation": { "until": 10 },
  "types": {
    "Clock": { "outputs": ["tick"], "parameters": { "period": 1 }, "script": [
      "function init() print('wound') return { n = 0 } end",
      "function ta(s, p) return p.period end",
      "function internal(s) s.n = s.n + 1; emit('tick', s.n) end" ] },
    "Adder": { "inputs": ["in"], "outputs": ["out"], "script": [
      "function init() return { sum = 0 } end",
      "function external(s, e, bag)",
      "  for _, v in bag:each() do print('got', v) s.sum = s.sum + v end",
      "  emit('out', s.sum)",
      "end" ] },
    "Box": { "inputs": ["in"], "outputs": ["out"], "components": [ { "name": "adder", "type": "Adder" } ],
      "couplings": [ { "from": "in", "to": "adder.in" }, { "from": "adder.out", "to": "out" } ] },
    "Top": { "outputs": ["total"],
      "components": [ { "name": "clock", "type": "Clock" }, { "name": "box", "type": "Box" } ],
      "couplings": [ { "from": "clock.tick", "to": "box.in" }, { "from": "box.out", "to": "total" } ] }
  } })json";

/// A controller with a model of its own, and no window.
struct Rig {
  explicit Rig(std::string_view json) : model(model::readModel(json)) {
    run.setSource([this] {
      return RunSource{.model = std::make_shared<const model::Model>(model), .library = library, .limits = limits};
    });
  }

  [[nodiscard]] bool settle() {
    return QTest::qWaitFor([this] { return run.state() != RunState::Running; }, patience);
  }
  [[nodiscard]] const Frame& frame() const { return run.frame(); }
  [[nodiscard]] ComponentId id(std::string_view path) const { return frame().network->find(path).value(); }
  [[nodiscard]] Endpoint input(std::string_view path, std::string_view port) const {
    return frame().network->findPort(id(path), Side::Input, port).value();
  }

  /// Waits for the result of a job on the run's replay, and throws if it fails.
  template <class Job> auto replayed(Job job) {
    std::optional<std::invoke_result_t<Job, Replay&>> result;
    QString failure;
    const auto task = run.replay(std::move(job), [&](auto value) { result = std::move(value); });
    QObject::connect(task.get(), &gui::ReplayTask::failed, [&](const QString& message) { failure = message; });
    if (!QTest::qWaitFor([&] { return result || !failure.isEmpty(); }, patience) || !result) {
      throw std::runtime_error(failure.toStdString());
    }
    return std::move(*result);
  }

  /// The kernel alone, with the run's journal: it owes nothing to the worker or to checkpoints.
  [[nodiscard]] Simulator straight() const {
    model::Runnable runnable = model::buildModel(model, *library);
    Simulator simulator(runnable.network, runnable.options);
    for (const Input& entry : run.journal()) {
      simulator.inject(entry);
    }
    return simulator;
  }

  model::Model model;
  std::shared_ptr<Library> library = std::make_shared<Library>();
  script::Limits limits;
  gui::RunController run;
};

inline void runThrough(Simulator& simulator, Moment last) {
  while (simulator.now() < last && simulator.round()) {
  }
}

inline std::string traceThrough(Simulator simulator, Moment last) {
  std::string bytes;
  trace::CsvWriter writer([&](std::string_view piece) { bytes += piece; });
  trace::CsvTrace csv(simulator.network(), writer);
  trace::RowObserver rows([&](const trace::Row& row) { csv.write(row); });
  rows.attach(simulator);
  runThrough(simulator, last);
  writer.flush();
  return bytes;
}

using Samples = std::vector<std::pair<Moment, double>>;

inline Samples recordedSamples(const gui::RunController& run, const std::string& address) {
  Samples samples;
  const Series* series = run.series().find({.address = address});
  for (std::size_t index = 0; series != nullptr && index < series->size(); ++index) {
    samples.emplace_back((*series)[index].moment(), (*series)[index].level);
  }
  return samples;
}

inline model::Plot plotOf(const std::string& address) { return {.series = {{.address = address}}}; }

} // namespace devs::test
