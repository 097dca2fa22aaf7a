#include "simulation/run_controller.h"

#include "base/background.h"
#include "session/plotted.h"
#include "simulation/kept_runs.h"
#include "simulation/worker.h"

#include <algorithm>
#include <set>

namespace devs::gui {

struct RunController::Private {
  explicit Private(RunController& owner) : controller(owner) {}

  void start();
  /// Resets the run, but keeps the input for the next.
  void forgetRun();
  [[nodiscard]] KeptRun asKept(const QString& name, Recording recording) const;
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
  /// Set until the user goes elsewhere, so that several reruns aim at one moment.
  std::optional<Moment> returning;
  /// The input for the next run, until one has taken it up.
  CarriedInput carried;
  /// As it was set. Each run of the model as saved starts with it.
  CarriedInput standing;
  KeptRuns kept;
  std::vector<model::Plot> plots;
  /// How far this run had gone, and with how many injections, when it was kept under a name.
  std::optional<std::pair<Moment, std::size_t>> named;

  Recording series;
  /// Series whose past is missing, and the version of the settings from which the worker records them all.
  std::vector<SeriesKey> unfilled;
  std::uint64_t unfilledSince = 0;
  std::unique_ptr<ReplayTask> filling;
};

void RunController::Private::forgetRun() {
  CarriedInput input = std::move(carried);
  controller.reset();
  carried = std::move(input);
}

void RunController::Private::start() {
  forgetRun();
  RunSource made = source();
  settings.limits = made.limits;
  history = std::make_shared<History>(std::move(made), variant);
  history->startWith(carried);
  settings.until = history->until();
  startWorker(std::nullopt);
}

KeptRun RunController::Private::asKept(const QString& name, Recording recording) const {
  recording.truncate(frame.head);
  // A series whose past is still missing is recorded afresh.
  if (!unfilled.empty()) {
    std::vector<SeriesKey> whole = settings.series;
    std::erase_if(whole, [&](const SeriesKey& key) { return std::ranges::count(unfilled, key) > 0; });
    recording.keepOnly(whole);
  }
  return {.name = name,
          .history = history->withoutCheckpoints(),
          .network = frame.network,
          .head = frame.head,
          .end = frame.knownUntil(),
          .isComplete = frame.complete || frame.failure.has_value(),
          .series = std::move(recording)};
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
  returning.reset();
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
  const bool isNewNetwork = report.frame.network != frame.network;
  frame = std::move(report.frame);
  if (isNewNetwork) {
    controller.setPlots(std::vector(plots)); // Only now is it known which members the arrays have.
    kept.follow(frame.network.get(), settings.series);
  }
  if (report.journal) {
    journal = std::move(*report.journal);
    if (std::exchange(carried, {}).network && !history->inputRemarks().empty()) {
      Q_EMIT controller.inputLeftOut(history->inputRemarks());
    }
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
  filling = controller.replay([keys = unfilled](Replay& replay) { return recordSeries(replay, keys); },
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
  if (variant != private_->variant) {
    outdate();
  }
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
    const std::optional<Moment> returning = run.returning;
    run.forgetRun();
    run.returning = returning;
    return;
  }
  run.stopWorker();
  if (!run.journal.empty()) {
    run.carried = {run.frame.network, run.journal};
  }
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
  run.plots = plots;
  std::set<SeriesKey> keys;
  std::vector<MemberKey> members;
  for (const model::Plot& plot : plots) {
    if (const std::optional<MemberKey> key = memberKeyOf(plot)) {
      members.push_back(*key);
    }
    for (const model::Series& series : seriesToRecord(plot, run.frame.network.get())) {
      keys.insert({.address = series.address, .source = series.source});
    }
  }
  if (std::exchange(run.settings.members, members) != members) {
    run.configure();
  }
  if (std::ranges::equal(keys, run.settings.series)) {
    return;
  }
  const std::vector<SeriesKey> old = std::exchange(run.settings.series, {keys.begin(), keys.end()});
  run.configure();
  run.kept.follow(run.outdated ? nullptr : run.frame.network.get(), run.settings.series);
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
  if (private_->variant.test || std::exchange(private_->settings.until, until) == until) {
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
      private_->forgetRun();
    } else {
      private_->post({.kind = Move::Kind::Seek});
    }
  }
  private_->postStarting({.kind = Move::Kind::Run});
}

void RunController::step() { private_->postStarting({.kind = Move::Kind::Step}); }

void RunController::stepRound() { private_->postStarting({.kind = Move::Kind::Round}); }

void RunController::seek(Moment moment) { private_->postStarting({.kind = Move::Kind::Seek, .target = moment}); }

void RunController::goTo(Moment moment) { private_->postStarting({.kind = Move::Kind::GoTo, .target = moment}); }

void RunController::rerun(bool keepsPrevious) {
  Private& run = *private_;
  const Frame& frame = run.frame;
  Moment target = frame.inStep || frame.cursor == Moment{} ? frame.cursor : endOfStep(frame.cursor.time);
  if (!frame.network || frame.state == RunState::Finished || frame.state == RunState::Failed) {
    target = endOfStep(never);
  }
  const Moment returning = run.returning.value_or(target);
  if (!run.journal.empty()) {
    run.carried = {frame.network, run.journal};
  }
  run.outdated = run.outdated && !keepsPrevious;
  run.start();
  goTo(returning);
  run.returning = returning;
}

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
  if (run.outdated && run.named == std::pair(run.frame.head, run.journal.size())) {
    run.kept.forgetPrevious();
  } else if (run.outdated && run.frame.head > Moment{}) {
    run.kept.add(run.asKept({}, std::move(run.series)));
  }
  run.named.reset();
  run.returning.reset();
  run.carried = run.variant == RunVariant() ? run.standing : CarriedInput();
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

void RunController::setInput(NetworkPtr network, std::vector<Input> inputs) {
  private_->standing = {std::move(network), std::move(inputs)};
  private_->carried = private_->standing;
  private_->start();
  seek({});
}

void RunController::forgetInput() {
  private_->standing = {};
  private_->carried = {};
}

RunState RunController::state() const {
  return private_->movesDone < private_->movesPosted ? RunState::Running : private_->frame.state;
}

const Frame& RunController::frame() const { return private_->frame; }

std::size_t RunController::memoryLimit() const { return private_->history ? private_->history->memoryLimit() : 0; }
const Recording& RunController::series() const { return private_->series; }

const std::vector<Input>& RunController::journal() const { return private_->journal; }

KeptRuns& RunController::kept() const { return private_->kept; }

void RunController::keep(const QString& name) {
  Private& run = *private_;
  if (!run.frame.network) {
    throw std::invalid_argument(tr("There is no run to keep.").toStdString());
  }
  run.kept.add(run.asKept(name, run.series));
  run.named = {run.frame.head, run.journal.size()};
  run.kept.follow(run.outdated ? nullptr : run.frame.network.get(), run.settings.series);
}

std::pair<std::shared_ptr<History>, Moment> RunController::replayed(bool afresh) const {
  const Private& run = *private_;
  if (run.history && !afresh) {
    return {run.history, run.frame.head};
  }
  const auto fresh = std::make_shared<History>(run.source(), run.variant);
  fresh->startWith(run.carried);
  return {fresh, endOfStep(never)};
}

} // namespace devs::gui
