#include "simulation/worker.h"

#include "base/background.h"
#include "script/interrupt.h"
#include "script/stuck.h"
#include "session/ticker.h"

#include <algorithm>

namespace devs::gui {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::chrono::milliseconds framePeriod(33);
/// A seek that is over sooner shows nothing of its way.
constexpr std::chrono::milliseconds quietSeek(250);
constexpr double secondsPerSteppedRound = 0.4;
constexpr double secondsPerLongStep = 1.6;
constexpr Moment endOfTime = endOfStep(never);

} // namespace

Worker::Worker(std::shared_ptr<History> history, WorkerSettings settings, std::function<void(Report)> send)
    : history_(std::move(history)), send_(std::move(send)), settings_(std::move(settings)) {}

void Worker::post(Move move) {
  const std::scoped_lock lock(mutex_);
  if (move.kind == Move::Kind::Pause) {
    std::erase_if(moves_, [](const Move& waiting) { return waiting.kind != Move::Kind::Inject; });
  }
  moves_.push_back(std::move(move));
  interrupt_ = true;
  wake_.notify_one();
}

void Worker::configure(WorkerSettings settings) {
  const std::scoped_lock lock(mutex_);
  newSettings_ = std::move(settings);
  interrupt_ = true;
  wake_.notify_one();
}

void Worker::acknowledge() {
  const std::scoped_lock lock(mutex_);
  acknowledged_ = true;
  wake_.notify_one();
}

void Worker::abandon() {
  stopScripts_.request_stop();
  const std::scoped_lock lock(mutex_);
  abandoned_ = true;
  interrupt_ = true;
  wake_.notify_one();
}

void Worker::work(std::optional<StuckRound> inherited) {
  const script::StuckHandler stuck(std::bind_front(&Worker::reportStuck, this));
  const script::InterruptScope interruptible(stopScripts_.get_token());
  try {
    timeline_.emplace(history_, interrupt_, settings_.series);
    timeline_->setLevel(settings_.level);
    timeline_->setMemberViews(settings_.members);
    pending_.journal = history_->journal();
    if (inherited) {
      timeline_->inherit(std::move(inherited->failure), inherited->moment, inherited->head);
    }
    serve();
  } catch (const model::ModelError& error) {
    const model::Fault& first = *std::ranges::min_element(error.faults(), {}, &model::Fault::severity);
    // A script's fault names its type and line, which say more than its key in the file.
    reportEnd({.message = first.line > 0 ? first.message : error.what(),
               .type = first.type,
               .item = first.item,
               .line = first.line},
              nullptr);
  } catch (const RunError& error) {
    reportEnd(failureOf(error, *history_->network()), history_->network());
  } catch (const std::exception& error) {
    reportEnd({.message = error.what()}, nullptr);
  }
  timeline_.reset();
}

void Worker::serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return abandoned_ || newSettings_ || !moves_.empty() || (unreported_ && acknowledged_); });
    if (abandoned_) {
      return;
    }
    std::optional<Move> move;
    if (!moves_.empty()) {
      move = std::move(moves_.front());
      moves_.pop_front();
    }
    const bool canReport = acknowledged_;
    lock.unlock();

    applySettings();
    if (move) {
      perform(*move);
    } else if (canReport) {
      report(false);
    }
  }
}

void Worker::perform(const Move& move) {
  doing_ = move.kind;
  hit_.reset();
  const Moment cursor = timeline_->cursor();
  switch (move.kind) {
  case Move::Kind::Run:
    run();
    break;
  case Move::Kind::Pause:
    break;
  case Move::Kind::Step:
    stepTo(endOfStep(timeline_->simulator().nextTime()));
    break;
  case Move::Kind::Round:
    stepTo(nextRound(timeline_->simulator()));
    break;
  case Move::Kind::StepBack:
    seek(justBefore({.time = cursor.time, .round = 1}));
    break;
  case Move::Kind::RoundBack:
    seek(justBefore(cursor));
    break;
  case Move::Kind::Seek:
    seek(move.target);
    break;
  case Move::Kind::GoTo:
    seek(move.target, false);
    break;
  case Move::Kind::Inject:
    if (timeline_->inject(move.input)) {
      pending_.discardedAfter = std::min(cursor, pending_.discardedAfter.value_or(cursor));
      seek(cursor);
    }
    pending_.journal = history_->journal();
    break;
  }
  breakAfter_.reset();
  timeline_->setBreakpoints({}, {}, settings_.limits);
  timeline_->setWatched(false);
  timeline_->setStrict(false);
  pending_.move = move.number;
  unreported_ = true;
}

void Worker::run() {
  breakAfter_ = timeline_->cursor();
  timeline_->setBreakpoints(settings_.breakpoints, *breakAfter_, settings_.limits);
  bool paceChanged = true;
  while (paceChanged && handleRequests() && !timeline_->atEnd()) {
    paceChanged = settings_.pace.kind == Pace::Kind::FullSpeed ? runAtFullSpeed() : runPaced();
  }
  if (hit_) {
    showRound();
  }
}

/// Returns true if the pace changed, as does `runPaced`.
bool Worker::runAtFullSpeed() {
  constexpr int sampledRounds = 200;
  constexpr std::chrono::microseconds sampledTime(500);
  const Pace pace = settings_.pace;
  animationSeconds_ = 0;
  timeline_->setWatched(false);
  travel(endOfTime, [&] {
    if (isReportDue()) {
      // Watching every round would cost more than running it, so the wires' traffic comes from a few.
      timeline_->setWatched(true);
      const auto enough = WallClock::now() + sampledTime;
      for (int round = 0; round < sampledRounds && !timeline_->atEnd() && WallClock::now() < enough; ++round) {
        if (!timeline_->advance(nextRound(timeline_->simulator()))) {
          break;
        }
      }
      timeline_->setWatched(false);
      report(true);
    }
    return settings_.pace == pace;
  });
  return settings_.pace != pace;
}

bool Worker::runPaced() {
  constexpr double mostLag = 0.25;
  const Pace pace = settings_.pace;
  const bool realTime = pace.kind == Pace::Kind::SecondsPerUnit;
  const Resolution resolution = timeline_->simulator().network().resolution();
  const Ticks firstTime = timeline_->cursor().time;
  // Each wait is reckoned from the start, so that errors do not add up.
  auto start = WallClock::now();
  const auto secondsAt = [&](Ticks time) { return resolution.units(time - firstTime) * pace.rate; };
  const auto after = [&](double seconds) {
    constexpr double year = 3e7;
    return start + std::chrono::duration_cast<WallClock::duration>(Seconds(std::min(seconds, year)));
  };

  for (std::uint64_t rounds = 0; !timeline_->atEnd(); ++rounds) {
    const Moment next = nextRound(timeline_->simulator());
    const double due = realTime ? secondsAt(next.time) : static_cast<double>(rounds) / pace.rate;
    if (!realTime && WallClock::now() > after(due + mostLag)) {
      start += WallClock::now() - after(due);
    }
    if (!sleepUntil(after(due))) {
      return settings_.pace != pace;
    }
    timeline_->setWatched(true);
    const Moment target = realTime ? endOfStep(next.time) : next;
    if (!timeline_->advance(target) && !travel(target)) {
      return false;
    }
    unreported_ = true;
    animationSeconds_ =
        realTime ? std::min(secondsAt(timeline_->simulator().nextTime()) - due, secondsPerLongStep / 2) : 1 / pace.rate;
  }
  return false;
}

void Worker::stepTo(Moment target) {
  const Moment from = timeline_->cursor();
  timeline_->setStrict(true);
  timeline_->setWatched(true);
  travel(target);
  const Moment to = timeline_->cursor();
  const std::uint32_t rounds = to.time == from.time ? to.round - from.round : to.round;
  animationSeconds_ = std::min(rounds * secondsPerSteppedRound, secondsPerLongStep);
}

void Worker::seek(Moment target, bool heedsBreakpoints) {
  nextReport_ = WallClock::now() + quietSeek;
  timeline_->approach(target);
  if (target > timeline_->head()) {
    if (heedsBreakpoints) {
      breakAfter_ = timeline_->head();
      timeline_->setBreakpoints(settings_.breakpoints, *breakAfter_, settings_.limits);
    }
  } else if (const Moment near = timeline_->shortlyBefore(target); near > timeline_->cursor()) {
    // Showing the round, and any further steps back, then have little to replay.
    if (!travel(near)) {
      return;
    }
    timeline_->keepCheckpoint();
  }
  if (travel(target) || hit_) {
    showRound();
  }
}

/// Which round is the last is known only on arrival, so the canvas gets to see it by running it again.
void Worker::showRound() {
  const Moment round = timeline_->cursor();
  if (round.round == 0 || !timeline_->isQuickToRevisit()) {
    return;
  }
  const auto hit = std::exchange(hit_, std::nullopt);
  breakAfter_.reset();
  nextReport_ = WallClock::now() + quietSeek;
  timeline_->approach(justBefore(round));
  const Ticker ticker(interrupt_);
  for (const Moment target : {justBefore(round), round}) {
    timeline_->setWatched(target == round);
    do {
      interrupt_ = false;
    } while (!timeline_->advance(target));
  }
  animationSeconds_ = secondsPerSteppedRound;
  hit_ = hit;
}

/// Returns false if it stopped short. `goOn` is asked about 100 times a second.
bool Worker::travel(Moment target, const std::function<bool()>& goOn) {
  const Ticker ticker(interrupt_);
  while (handleRequests() && (!goOn || goOn())) {
    if (isReportDue()) {
      report(true);
    }
    if (timeline_->advance(target)) {
      hit_ = timeline_->hit();
      return !hit_;
    }
  }
  return false;
}

/// Returns false if the move should end, or go on at another pace.
bool Worker::sleepUntil(WallClock::time_point time) {
  const Pace pace = settings_.pace;
  while (handleRequests() && settings_.pace == pace) {
    if (unreported_ && isReportDue()) {
      report(true);
    }
    if (WallClock::now() >= time) {
      return true;
    }
    std::unique_lock lock(mutex_);
    const bool reportWaits = unreported_ && acknowledged_;
    wake_.wait_until(lock, reportWaits ? std::min(time, nextReport_) : time, [&] {
      return abandoned_ || newSettings_ || isOvertaken() || (unreported_ && acknowledged_ && !reportWaits);
    });
  }
  return false;
}

/// Attends to the window between two stretches of a move, and returns whether the move may go on.
bool Worker::handleRequests() {
  interrupt_ = false;
  if (auto hit = timeline_->hit()) {
    hit_ = std::move(hit);
  }
  applySettings();
  const std::scoped_lock lock(mutex_);
  return !abandoned_ && !hit_ && !pending_.outdated && !isOvertaken();
}

/// The caller holds the mutex.
bool Worker::isOvertaken() const {
  if (moves_.empty() || doing_ == Move::Kind::Inject) {
    return false;
  }
  const Move::Kind next = moves_.front().kind;
  return doing_ == Move::Kind::Run || (doing_ == Move::Kind::Seek && next == Move::Kind::Seek) ||
         std::ranges::count(moves_, Move::Kind::Pause, &Move::kind) > 0;
}

void Worker::applySettings() {
  std::unique_lock lock(mutex_);
  if (!newSettings_) {
    return;
  }
  const WorkerSettings old = std::exchange(settings_, *std::exchange(newSettings_, std::nullopt));
  lock.unlock();

  timeline_->setLevel(settings_.level);
  if (settings_.series != old.series) {
    timeline_->setSeries(settings_.series);
  }
  if (settings_.members != old.members) {
    timeline_->setMemberViews(settings_.members);
  }
  if (settings_.until != old.until && !timeline_->setUntil(settings_.until)) {
    pending_.outdated = true;
  }
  if (settings_.breakpoints != old.breakpoints && breakAfter_) {
    timeline_->setBreakpoints(settings_.breakpoints, *breakAfter_, settings_.limits);
  }
  unreported_ = true;
}

bool Worker::isReportDue() {
  const std::scoped_lock lock(mutex_);
  return acknowledged_ && WallClock::now() >= nextReport_;
}

void Worker::report(bool running) {
  const auto began = WallClock::now();
  Report report = std::exchange(pending_, {.move = pending_.move});
  report.frame = timeline_->describe(animationSeconds_, running);
  report.series = timeline_->takeSeries();
  report.settings = settings_.version;
  if (hit_) {
    report.frame.pauseReason = hit_->reason;
    report.frame.pausePath = hit_->path;
  }
  {
    const std::scoped_lock lock(mutex_);
    acknowledged_ = false;
  }
  unreported_ = false;
  send_(std::move(report));
  // Describing a large level takes time, which must stay a small part of the run's.
  constexpr int runningPerReporting = 8;
  nextReport_ = began + std::max<WallClock::duration>(framePeriod, runningPerReporting * (WallClock::now() - began));
}

void Worker::reportEnd(Failure failure, NetworkPtr network) {
  send_({.frame = {.state = RunState::Failed,
                   .network = std::move(network),
                   .level = settings_.level,
                   .failure = std::move(failure)},
         .last = true});
}

/// Called by the watchdog, while this worker's own thread stands still.
void Worker::reportStuck(const std::string& message, const std::string& path) {
  Failure failure{.message = message};
  if (!path.empty()) {
    failure.culprits = {path};
  }
  const std::optional<Moment> round = timeline_ ? timeline_->roundInProgress() : std::nullopt;
  if (round) {
    send_({.last = true, .stuck = StuckRound{.failure = std::move(failure), .moment = *round}});
  } else {
    reportEnd(std::move(failure), nullptr);
  }
  abandon();
}

} // namespace devs::gui
