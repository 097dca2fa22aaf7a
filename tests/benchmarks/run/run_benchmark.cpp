// Prints the figures of a run in the real window, with the canvas, the log and two plots open.
// Exits with 1 if a target is missed. An argument such as 0.1 shortens every run to that fraction. A second one, such
// as QSS2 or M/M/1, picks the real models whose names start with it, and leaves out all else.

#include "debugger/log_panel.h"
#include "document/document.h"
#include "model/build.h"
#include "support/paths.h"
#include "trace/csv_trace.h"
#include "window_fixture/window_fixture.h"

#include <QApplication>
#include <QDockWidget>
#include <QEventLoop>
#include <QLabel>
#include <QUndoStack>

#include <QElapsedTimer>
#include <algorithm>
#include <cstdio>
#include <set>

using namespace devs;
using namespace devs::gui;
using devs::test::WindowFixture;

namespace {

constexpr int pholdAtomics = 1000;
/// Each of its tokens hops every 500,000 units of time, when it is not waiting, and a hop is two transitions.
constexpr double pholdTimePerTransition = 500;

constexpr auto scriptedPhold = R"(
  local outputs = { 'out0', 'out1', 'out2', 'out3' }
  function init() return { tokens = 1, sigma = random.integer(1, 1000000) } end
  function ta(s) return s.sigma end
  function internal(s)
    emit(outputs[random.integer(1, 4)], 1)
    s.tokens = s.tokens - 1
    s.sigma = s.tokens > 0 and random.integer(1, 1000000) or inf
  end
  function external(s, e, bag)
    s.sigma = s.tokens > 0 and s.sigma - e or random.integer(1, 1000000)
    s.tokens = s.tokens + #bag
  end)";

model::Model phold(double transitions, bool scripted) {
  const auto name = [](int index) { return "n" + std::to_string(index % pholdAtomics); };
  model::Type top{.name = "Top"};
  for (int index = 0; index < pholdAtomics; ++index) {
    const auto [row, column] = std::div(index, 32);
    top.components.push_back({.name = name(index),
                              .type = scripted ? "Phold" : "benchmark.Phold",
                              .parameters = {{"seed", index + 1}},
                              .position = model::Point{220.0 * column, 200.0 * row}});
    for (int port = 0; port < 4; ++port) {
      const int target = 7 * index + port * (pholdAtomics / 4 + 3) + 1;
      top.couplings.push_back({.from = {name(index), "out" + std::to_string(port)}, .to = {name(target), "in"}});
    }
  }
  const model::Type script{.name = "Phold",
                           .inputs = {"in"},
                           .outputs = {"out0", "out1", "out2", "out3"},
                           .parameters = {{"seed", 1}},
                           .script = scriptedPhold};
  return {.root = "Top",
          .simulation = {.until = transitions * pholdTimePerTransition, .resolution = 1},
          .types = {top, script},
          .plots = {{.series = {{"/n0.tokens"}}}, {.series = {{"/n1.tokens"}}}}};
}

double millisecondsOf(const std::function<void()>& work) {
  QElapsedTimer timer;
  timer.start();
  work();
  return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// Handles events until `done`, which is asked at each `signal`. Polling would blur the times.
template <class Sender> void waitFor(Sender& sender, void (Sender::*signal)(), const std::function<bool()>& done) {
  QEventLoop loop;
  QObject::connect(&sender, signal, &loop, &QEventLoop::quit);
  while (!done()) {
    loop.exec();
  }
}

void idle(int milliseconds) {
  QEventLoop loop;
  QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
  loop.exec();
}

double millisecondsOfMove(RunController& run, void (RunController::*move)()) {
  return millisecondsOf([&] {
    (run.*move)();
    waitFor(run, &RunController::stateChanged, [&] { return run.state() != RunState::Running; });
  });
}

bool missedTarget = false;

void expect(bool met, const char* target) {
  if (!met) {
    missedTarget = true;
    std::printf("  MISSED: %s\n", target);
  }
}

void printTimes(const char* what, std::vector<double> times) {
  std::ranges::sort(times);
  std::printf("  %s: median %.0f ms, worst %.0f ms of %zu\n", what, times[times.size() / 2], times.back(),
              times.size());
  expect(times.back() < 100, "100 ms");
}

/// Not from getrusage, which counts the peak of the process that started this one.
void printPeakMemory() {
  const QByteArray status = test::readFile("/proc/self/status");
  const int mebibytes = status.mid(status.indexOf("VmHWM:")).simplified().split(' ').value(1).toInt() / 1024;
  std::printf("  peak memory of the program so far: %d MiB\n", mebibytes);
  expect(mebibytes > 0 && mebibytes < 1024, "1 GiB");
}

/// Returns at once if the panel is not in sight.
void waitForResults(WindowFixture& window) {
  const auto* status = window.find<QLabel>("resultsStatus");
  while (status->isVisible() && status->text().startsWith("Measuring")) {
    idle(1);
  }
}

/// The median of several pairs of runs, as the machine's speed may change between any two.
void measureThroughput(WindowFixture& window, const char* name, std::size_t pairs = 1) {
  const model::Runnable runnable = model::buildModel(window.document().model(), *window.document().library());
  std::vector<double> shares;
  std::vector<double> sharesWithResults;
  double transitions = 0;
  double leastTime = std::numeric_limits<double>::infinity();
  while (shares.size() < pairs) {
    window.run().reset();
    Simulator bare(runnable.network, runnable.options);
    idle(500);
    const double bareTime = millisecondsOf([&] { bare.run(); });
    const double windowTime = millisecondsOfMove(window.run(), &RunController::run);
    sharesWithResults.push_back(100 * bareTime / (windowTime + millisecondsOf([&] { waitForResults(window); })));
    if (window.run().frame().counts != bare.counts()) {
      throw std::runtime_error("The window's run differs from the bare one");
    }
    shares.push_back(100 * bareTime / windowTime);
    transitions = static_cast<double>(bare.counts().transitions());
    leastTime = std::min(leastTime, windowTime);
  }
  std::ranges::sort(shares);
  std::printf(
      "%s, %.1f million transitions\n  %.1f million a second in the window, %.0f%% of a bare run (%.0f to %.0f)\n",
      name, transitions / 1e6, transitions / leastTime / 1e3, shares[pairs / 2], shares.front(), shares.back());
  std::ranges::sort(sharesWithResults);
  std::printf("  %.0f%% with the wait for any results\n", sharesWithResults[pairs / 2]);
  expect(shares[pairs / 2] >= 50, "half the throughput");
}

void measureStepsBack(RunController& run) {
  std::vector<double> times(15);
  std::ranges::generate(times, [&] {
    idle(100);
    return millisecondsOfMove(run, &RunController::stepBack);
  });
  printTimes("step back from its end", times);
}

void measurePauses(RunController& run) {
  run.reset();
  std::vector<double> times;
  while (times.size() < 15 && run.state() != RunState::Finished) {
    run.run();
    idle(100);
    times.push_back(millisecondsOfMove(run, &RunController::pause));
  }
  printTimes("pause", times);
}

struct RealModel {
  const char* name;
  const char* example;
  double until;
  std::vector<model::Parameter> values;
};

/// With the example's own two plots.
void measureExample(WindowFixture& window, const RealModel& real, double scale) {
  constexpr std::size_t pairs = 9;
  window.openExample(real.example);
  window.document().edit("Set up", [&](model::Model& model) {
    model.simulation.until = real.until * scale;
    std::vector<model::Parameter>& parameters = model.types.front().parameters;
    for (const model::Parameter& value : real.values) {
      *std::ranges::find(parameters, value.name, &model::Parameter::name) = value;
    }
  });
  measureThroughput(window, real.name, pairs);
  for (const char* dock : {"plotsDock", "resultsDock"}) {
    expect(!window.find<QDockWidget>(dock)->widget()->visibleRegion().isEmpty(), "plots and Results in sight");
  }
  window.document().undoStack().setClean();
}

void measureRealModels(WindowFixture& window, double scale, std::string_view startOfName = {}) {
  const std::vector<RealModel> models{{"QSS1", "lotka-volterra", 300, {{"method", "QSS1"}, {"quantum", 1e-5}}},
                                      {"QSS2", "lotka-volterra", 300, {{"method", "QSS2"}, {"quantum", 1e-10}}},
                                      {"QSS3", "lotka-volterra", 2000, {{"method", "QSS3"}, {"quantum", 1e-12}}},
                                      {"M/M/1", "mmc", 4e6, {{"arrival_mean", 1 / 0.9}, {"service_mean", 1}}}};
  // Results take the log's place beside the plots. As a tab they would hide them, and so spare their drawing.
  auto* log = window.find<QDockWidget>("log");
  auto* results = window.find<QDockWidget>("resultsDock");
  log->hide();
  window.window().addDockWidget(Qt::BottomDockWidgetArea, results);
  results->show();
  for (const RealModel& real : models) {
    if (std::string_view(real.name).starts_with(startOfName)) {
      measureExample(window, real, scale);
    }
  }
  results->hide();
  log->show();
}

void measureRealTime(WindowFixture& window) {
  window.openExample("gpt");
  window.run().setPace({.kind = Pace::Kind::SecondsPerUnit, .rate = 0.05});
  const double seconds = millisecondsOfMove(window.run(), &RunController::run) / 1e3;
  std::printf("real time: 100 units at 0.05 s each take %.3f s\n", seconds);
  expect(std::abs(seconds - 5) < 0.1, "no drift");
}

/// The whole trace would fill a disk, so it is counted in place of being written.
void measureExport(RunController& run) {
  struct Totals {
    std::uint64_t transitions = 0;
    std::uint64_t bytes = 0;
  };
  const auto job = [](Replay& replay) {
    Totals totals;
    trace::CsvWriter writer([&](std::string_view bytes) { totals.bytes += bytes.size(); });
    trace::CsvTrace csv(replay.network(), writer);
    trace::RowObserver rows([&](const trace::Row& row) {
      csv.write(row);
      totals.transitions += row.name.empty() ? 1 : 0;
    });
    rows.attach(replay.start());
    replay.runToEnd();
    writer.flush();
    return totals;
  };
  QEventLoop loop;
  Totals totals;
  const auto task = run.replay(job, [&](Totals counted) {
    totals = counted;
    loop.quit();
  });
  const double time = millisecondsOf([&] { loop.exec(); });
  if (totals.transitions != run.frame().headCounts.transitions()) {
    throw std::runtime_error("The export is not complete");
  }
  std::printf("  export: every transition, %.1f GB of CSV in %.0f s, counted but not stored\n",
              static_cast<double>(totals.bytes) / 1e9, time / 1e3);
}

void measureLog(EventLog& log) {
  const double counting = millisecondsOf([&] { waitFor(log, &EventLog::changed, [&] { return log.isComplete(); }); });
  const EventLog::Row rows = log.endRow() - log.firstRow();
  std::printf("  log: %.1f million rows, counted in %.1f s\n", static_cast<double>(rows) / 1e6, counting / 1e3);
  std::vector<double> times;
  for (int page = 1; page < 16; ++page) {
    const EventLog::Row row = log.firstRow() + rows * page / 16;
    times.push_back(millisecondsOf([&] {
      waitFor(log, &EventLog::changed, [&] {
        log.load(row, row + 1);
        return log.entry(row) != nullptr;
      });
    }));
  }
  printTimes("a page of it", times);
}

void measureGrowingList(WindowFixture& window, EventLog& log) {
  std::vector<double> times;
  for (const double length : {1e4, 1e5}) {
    window.openJson(test::readFile(test::sourcePath("tests/cases/strain/growing-list.devs.json")));
    window.document().edit("Lengthen", [&](model::Model& model) {
      model.simulation.until = length;
      model.plots = {{.series = {{"/a.queue.length"}}}};
    });
    times.push_back(millisecondsOfMove(window.run(), &RunController::run) +
                    millisecondsOf([&] { waitFor(log, &EventLog::changed, [&] { return log.isComplete(); }); }));
    window.document().undoStack().setClean();
  }
  std::printf("a list that grows to 10,000, plotted and logged: %.2f s, and %.1f times that at ten times the size\n",
              times[0] / 1e3, times[1] / times[0]);
  expect(times[1] < 20 * times[0], "linear growth");
}

void measureLife(WindowFixture& window) {
  constexpr int generations = 200;
  window.openExample("life");
  const double opening = millisecondsOf([&] {
    window.document().edit("Enlarge", [&](model::Model& model) {
      model.types.front().parameters.front().value = 300;
      model.simulation.until = generations;
    });
    WindowFixture::settle();
  });
  idle(3000);
  window.run().setPace({.kind = Pace::Kind::SecondsPerUnit, .rate = 0.025});
  std::set<Ticks> shown;
  QObject counter;
  QElapsedTimer playing;
  QObject::connect(&window.run(), &RunController::frameReady, &counter, [&](const Frame& frame) {
    if (frame.cursor.time > 0 && shown.insert(frame.cursor.time).second && !playing.isValid()) {
      playing.start();
    }
  });
  const double seconds = millisecondsOfMove(window.run(), &RunController::run) / 1e3;
  const double played = static_cast<double>(playing.elapsed()) / 1e3;
  const double rate = static_cast<double>(shown.size()) / played;
  std::printf(
      "scripted Life, 300 x 300: the window waits %.0f ms; a run starts in %.1f s, and shows %.0f frames a second\n",
      opening, seconds - played, rate);
  expect(rate >= 20, "20 frames a second");
  window.run().setPace({});
  window.document().undoStack().setClean();
}

} // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const QApplication application(argc, argv);
  const double scale = argc > 1 ? QString(argv[1]).toDouble() : 1;
  WindowFixture window;
  RunController& run = window.run();
  if (argc <= 2) {
    measureLife(window);
  }
  window.window().addDockWidget(Qt::BottomDockWidgetArea, window.find<QDockWidget>("log"));
  if (argc > 2) {
    measureRealModels(window, scale, argv[2]);
    return missedTarget ? 1 : 0;
  }
  EventLog& log = window.find<LogPanel>()->log();

  window.document().reset(phold(2.5e6 * scale, false));
  measureThroughput(window, "phold, 1,000 atomics");
  measureLog(log);

  measureGrowingList(window, log);

  measureRealModels(window, scale);
  measurePauses(run);

  window.document().reset(phold(1e7 * scale, true));
  measureThroughput(window, "phold in Lua, 1,000 atomics");
  measureStepsBack(run);
  measurePauses(run);

  window.document().reset(phold(1e8 * scale, false));
  measureThroughput(window, "phold, 1,000 atomics");
  measureStepsBack(run);
  measureExport(run);
  measurePauses(run);
  printPeakMemory();

  measureRealTime(window);
  return missedTarget ? 1 : 0;
}
