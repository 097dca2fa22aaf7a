#include "simulation/run_controller.h"

#include "base/background.h"
#include "simulation/worker.h"

#include <algorithm>
#include <set>

namespace devs::gui {

struct RunController::Private {
  explicit Private(RunController& owner) : controller(owner) {}

  void start();
  void startWorker(std::optional<StuckRound> inherited);
  void stopWorker();
  void post(Move move);
  void postStarting(Move move);
  void configure();
  void receive(Report report);
  void takeSeries(const Report& report);
  void fillSeries();

  RunController& controller;
  std::function<RunSource()> source;
  RunVariant variant;
  WorkerSettings settings;

  std::shared_ptr<History> history;
  std::shared_ptr<Worker> worker;
  std::shared_ptr<Channel> channel;
  std::uint64_t movesPosted = 0;
  std::uint64_t movesDone = 0;
  bool outdated = false;
  Frame frame;
  std::vector<Input> journal;

  Recording series;
  /// Series whose past is missing, and the version of the settings from which the worker records them all.
  std::vector<SeriesKey> unfilled;
  std::uint64_t unfilledSince = 0;
  std::unique_ptr<ReplayTask> filling;
};

void RunController::Private::start() {
  controller.reset();
  RunSource made = source();
  settings.until = made.model->simulation.until;
  settings.limits = made.limits;
  history = std::make_shared<History>(std::move(made), variant);
  startWorker(std::nullopt);
}

void RunController::Private::startWorker(std::optional<StuckRound> inherited) {
  channel = std::make_shared<Channel>();
  worker = std::make_shared<Worker>(history, settings, [this, to = channel](Report report) {
    to->post([this, shared = std::make_shared<Report>(std::move(report))] { receive(std::move(*shared)); });
  });
  startDetached([started = worker, inherited = std::move(inherited)] { started->work(inherited); });
}

void RunController::Private::stopWorker() {
  if (worker) {
    channel->close();
    std::exchange(worker, nullptr)->abandon();
  }
  movesDone = movesPosted;
}

void RunController::Private::post(Move move) {
  if (worker) {
    const RunState before = controller.state();
    move.number = ++movesPosted;
    worker->post(std::move(move));
    if (before != RunState::Running) {
      Q_EMIT controller.stateChanged();
    }
  }
}

void RunController::Private::postStarting(Move move) {
  if (!worker) {
    start();
  }
  post(std::move(move));
}

void RunController::Private::configure() {
  ++settings.version;
  if (worker) {
    worker->configure(settings);
  }
}

void RunController::Private::receive(Report report) {
  if (report.last) {
    stopWorker();
  }
  if (report.stuck) {
    report.stuck->head = frame.head;
    startWorker(report.stuck);
    post({.kind = Move::Kind::Seek, .target = report.stuck->moment});
    return;
  }
  const RunState before = controller.state();
  const bool hadFailed = frame.failure && frame.state != RunState::Running;
  movesDone = std::max(movesDone, report.move);
  if (!report.frame.network) {
    report.frame.network = frame.network; // What the views hold of the run so far still refers to it.
  }
  frame = std::move(report.frame);
  if (report.journal) {
    journal = std::move(*report.journal);
  }
  takeSeries(report);
  if (report.outdated) {
    controller.outdate();
  }

  // A slot may reset the run or start another.
  const auto current = history;
  if (report.discardedAfter) {
    Q_EMIT controller.futureDiscarded(*report.discardedAfter);
  }
  Q_EMIT controller.frameReady(frame);
  if (controller.state() != before || report.last) {
    Q_EMIT controller.stateChanged();
  }
  if (frame.state == RunState::Failed && !hadFailed) {
    Q_EMIT controller.failed();
  }
  if (worker && history == current) {
    worker->acknowledge();
  }
}

void RunController::Private::takeSeries(const Report& report) {
  if (report.discardedAfter) {
    series.truncate(*report.discardedAfter);
    filling.reset();
  }
  for (const Recording& chunk : report.series) {
    series.append(chunk);
  }
  series.keepOnly(settings.series);
  if (!unfilled.empty() && !filling && report.settings >= unfilledSince) {
    fillSeries();
  }
}

void RunController::Private::fillSeries() {
  filling = controller.replay(
      [keys = unfilled](Replay& replay) {
        SeriesRecorder recorder(replay.network(), keys);
        recorder.attach(replay.start(), SeriesRecorder::nothing);
        replay.runToEnd();
        return recorder.take();
      },
      [this](Recording past) {
        series.adopt(std::move(past));
        series.keepOnly(settings.series);
        unfilled.clear();
        filling.reset();
        Q_EMIT controller.seriesFilled();
      });
}

RunController::RunController(QObject* parent) : QObject(parent), private_(std::make_unique<Private>(*this)) {}

RunController::~RunController() { private_->stopWorker(); }

void RunController::setSource(std::function<RunSource()> source) { private_->source = std::move(source); }

void RunController::setVariant(RunVariant variant) {
  private_->variant = std::move(variant);
  reset();
}

const RunVariant& RunController::variant() const { return private_->variant; }

void RunController::outdate() {
  Private& run = *private_;
  if (run.outdated || !run.history) {
    return;
  }
  if (!run.frame.network) {
    reset();
    return;
  }
  run.stopWorker();
  run.outdated = true;
  if (run.frame.state == RunState::Running) {
    run.frame.state = RunState::Paused;
  }
  Q_EMIT stateChanged();
}

bool RunController::outdated() const { return private_->outdated; }

void RunController::setLevel(const std::string& path) {
  if (std::exchange(private_->settings.level, path) != path) {
    private_->configure();
  }
}

void RunController::setPlots(const std::vector<model::Plot>& plots) {
  Private& run = *private_;
  std::set<SeriesKey> keys;
  for (const model::Plot& plot : plots) {
    for (const model::Series& series : plot.series) {
      if (plot.kind != "sequence") {
        keys.insert({.address = series.address, .source = series.source});
      }
    }
  }
  if (std::ranges::equal(keys, run.settings.series)) {
    return;
  }
  const std::vector<SeriesKey> old = std::exchange(run.settings.series, {keys.begin(), keys.end()});
  run.configure();
  // An outdated run keeps its series as they were: the edit may have renamed what they name.
  if (run.worker) {
    run.series.keepOnly(run.settings.series);
    std::ranges::set_difference(keys, old, std::back_inserter(run.unfilled));
    std::erase_if(run.unfilled, [&](const SeriesKey& key) { return !keys.contains(key); });
    run.unfilledSince = run.settings.version;
    run.filling.reset();
  }
}

void RunController::setBreakpoints(const std::vector<model::Breakpoint>& breakpoints) {
  private_->settings.breakpoints.clear();
  std::ranges::copy_if(breakpoints, std::back_inserter(private_->settings.breakpoints), &model::Breakpoint::enabled);
  private_->configure();
}

void RunController::setUntil(std::optional<double> until) {
  if (std::exchange(private_->settings.until, until) == until) {
    return;
  }
  if (!private_->worker) {
    outdate();
  }
  private_->configure();
}

void RunController::setPace(Pace pace) {
  private_->settings.pace = pace;
  private_->configure();
}

void RunController::run() {
  if (state() == RunState::Finished || state() == RunState::Failed) {
    if (private_->journal.empty()) {
      reset();
    } else {
      private_->post({.kind = Move::Kind::Seek});
    }
  }
  private_->postStarting({.kind = Move::Kind::Run});
}

void RunController::step() { private_->postStarting({.kind = Move::Kind::Step}); }

void RunController::stepRound() { private_->postStarting({.kind = Move::Kind::Round}); }

void RunController::seek(Moment moment) { private_->postStarting({.kind = Move::Kind::Seek, .target = moment}); }

void RunController::pause() {
  if (state() == RunState::Running) {
    private_->post({.kind = Move::Kind::Pause});
  }
}

void RunController::stepBack() { private_->post({.kind = Move::Kind::StepBack}); }

void RunController::stepRoundBack() { private_->post({.kind = Move::Kind::RoundBack}); }

void RunController::reset() {
  Private& run = *private_;
  run.stopWorker();
  run.filling.reset();
  run.unfilled.clear();
  run.outdated = false;
  run.frame = {};
  run.journal.clear();
  run.series = Recording();
  if (run.history) {
    // Freeing hundreds of checkpoints takes a while.
    startDetached([old = std::move(run.history)] {});
    Q_EMIT cleared();
    Q_EMIT frameReady(run.frame);
  }
  Q_EMIT stateChanged();
}

void RunController::inject(Input input) { private_->post({.kind = Move::Kind::Inject, .input = std::move(input)}); }

RunState RunController::state() const {
  return private_->movesDone < private_->movesPosted ? RunState::Running : private_->frame.state;
}

const Frame& RunController::frame() const { return private_->frame; }

const Recording& RunController::series() const { return private_->series; }

const std::vector<Input>& RunController::journal() const { return private_->journal; }

std::unique_ptr<ReplayTask> RunController::startReplay(bool afresh, ReplayTask::Job job) {
  const Private& run = *private_;
  if (run.history && !afresh) {
    return std::make_unique<ReplayTask>(run.history, run.frame.head, std::move(job));
  }
  return std::make_unique<ReplayTask>(std::make_shared<History>(run.source(), run.variant), endOfStep(never),
                                      std::move(job));
}

} // namespace devs::gui
