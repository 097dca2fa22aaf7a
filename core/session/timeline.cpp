#include "session/timeline.h"

#include <algorithm>

namespace devs {
namespace {

constexpr std::size_t scheduleLength = 200;
constexpr std::size_t mostPrintedLines = 20;
/// The schedule of a larger network takes too long to list in every frame of a running simulation.
constexpr std::size_t mostAtomicsForLiveSchedule = 20'000;

std::vector<Scheduled> scheduleOf(const Simulator& simulator) {
  std::vector<Scheduled> schedule;
  for (const ComponentId id : simulator.atomics()) {
    if (simulator.deadline(id) != never) {
      schedule.push_back({.atomic = id, .deadline = simulator.deadline(id)});
    }
  }
  const auto last = schedule.begin() + static_cast<std::ptrdiff_t>(std::min(schedule.size(), scheduleLength));
  std::ranges::partial_sort(schedule, last, {}, [](const Scheduled& s) { return std::pair(s.deadline, s.atomic); });
  return {schedule.begin(), last};
}

} // namespace

Failure failureOf(const RunError& error, const Network& network) {
  Failure failure{.message = error.what(), .line = error.line()};
  for (const ComponentId culprit : error.culprits()) {
    failure.culprits.push_back(network.path(culprit));
  }
  failure.zeroTimeLoop = dynamic_cast<const ZeroTimeLoop*>(&error) != nullptr;
  if (!failure.zeroTimeLoop && error.culprits().size() == 1) {
    if (const AtomicType* type = network.type(error.culprits().front())) {
      failure.type = type->info().name;
    }
  }
  return failure;
}

Timeline::Timeline(std::shared_ptr<History> history, std::atomic<bool>& interrupt, const std::vector<SeriesKey>& series)
    : history_(std::move(history)), interrupt_(interrupt),
      recorder_(std::make_unique<SeriesRecorder>(*history_->network(), series)) {
  level_.emplace(*history_->network(), "/");
  recorded_ = SeriesRecorder::nothing;
  restore({});
  recorded_ = {};
  noteProgress({});
}

bool Timeline::atEnd() const {
  if (restsAtCrossing_ || nextCrossing()) {
    return false;
  }
  return (simulator_->finished() && (failure_ || (complete_ && cursor() >= head_))) ||
         (failure_ && nextRound(*simulator_) > limit_);
}

std::optional<Ticks> Timeline::nextCrossing() const {
  const std::optional<Ticks> time =
      breakpoints_ && !simulator_->stopped() ? breakpoints_->nextCrossing() : std::nullopt;
  return time && Moment{.time = *time} <= limit_ ? time : std::nullopt;
}

bool Timeline::isQuickToRevisit() const {
  constexpr double quickCopySeconds = 0.02;
  return simulator_->copyable() && secondsPerCheckpoint_ < quickCopySeconds;
}

std::optional<Moment> Timeline::roundInProgress() const { return advancing_ ? std::optional(cursor()) : std::nullopt; }

bool Timeline::advance(Moment to) {
  const auto began = std::chrono::steady_clock::now();
  try {
    advancing_ = true;
    const std::optional<Ticks> crossing = nextCrossing();
    const Moment target = std::min({to, limit_, crossing ? Moment{.time = *crossing} : to});
    const bool arrived = advanceTo(*simulator_, target, interrupt_) && crossing == nextCrossing();
    if (arrived || simulator_->now() > betweenSteps_) {
      restsAtCrossing_ = arrived && crossing && target.time == *crossing;
    }
    if (arrived && restsAtCrossing_) {
      breakpoints_->reachCrossing();
      betweenSteps_ = target;
    }
    advancing_ = false;
    // Coming back, the run may end short of a head that lay between steps.
    if (head_.round == 0 && head_ <= target && arrived) {
      betweenSteps_ = std::max(betweenSteps_, head_);
    }
    noteProgress(std::chrono::steady_clock::now() - began);
    return arrived;
  } catch (const RunError& error) {
    advancing_ = false;
    fail(error);
    return false;
  }
}

void Timeline::noteProgress(std::chrono::duration<double> spent) {
  if (cursor() >= head_) {
    head_ = cursor();
    headCounts_ = simulator_->counts();
    recorded_ = std::max(recorded_, head_);
    complete_ = !failure_ && !restsAtCrossing_ && simulator_->finished();
    stopped_ = simulator_->stopped();
  }
  // Stepping back replays one interval, so it is short; but copying must stay a small part of the run.
  constexpr double shortestInterval = 0.008;
  constexpr double runningPerCopying = 6;
  secondsSinceCheckpoint_ += spent.count();
  keepCheckpointAfter(std::max(shortestInterval, runningPerCopying * secondsPerCheckpoint_));
}

void Timeline::keepCheckpointAfter(double seconds) {
  if (secondsSinceCheckpoint_ <= seconds || !simulator_->copyable()) {
    return;
  }
  try {
    // One copy that was slow by chance must not leave a long gap.
    const double spent = history_->keep(*simulator_);
    secondsPerCheckpoint_ = secondsPerCheckpoint_ > 0 ? std::min(spent, 1.5 * secondsPerCheckpoint_) : spent;
  } catch (const std::exception&) {
    // As when a script breaks the rules for its state. It runs on as in `devs run`, and is replayed from further back.
    secondsPerCheckpoint_ = std::numeric_limits<double>::infinity();
  }
  secondsSinceCheckpoint_ = 0;
}

Moment Timeline::shortlyBefore(Moment moment) const {
  constexpr std::uint64_t steps = 200;
  const Ticks span = head_.time / static_cast<Ticks>(headCounts_.steps / steps + 1);
  return moment.time > span ? endOfStep(moment.time - span - 1) : Moment{};
}

void Timeline::fail(const RunError& error) {
  // A run that has only deadlines beyond the last tick left fails after a complete round. If that is not
  // what happened, the round fails again.
  const bool roundMayBeComplete = !failure_ && simulator_->nextTime() == tooFar;
  failure_ = failureOf(error, simulator_->network());
  if (printedAt_ == error.moment()) {
    failure_->printed = printed_;
  }
  limit_ = roundMayBeComplete ? error.moment() : justBefore(error.moment());
  head_ = std::min(head_, limit_);
  recorded_ = std::max(recorded_, limit_);
  complete_ = false;
  restore(limit_);
}

void Timeline::inherit(Failure failure, Moment moment, Moment head) {
  failure_ = std::move(failure);
  limit_ = justBefore(moment);
  recorded_ = std::min(head, limit_);
  restore(recorded_);
}

void Timeline::approach(Moment to) {
  // A jump beyond what is recorded would leave a gap in the series.
  const Moment from = std::min(to, recorded_);
  if (to < cursor() || history_->checkpointAt(from) > cursor()) {
    restore(from);
  }
  level_->clear();
  jumped_ = true;
}

void Timeline::restore(Moment to) {
  breakpoints_.reset();
  simulator_.reset();
  betweenSteps_ = {};
  restsAtCrossing_ = false;
  simulator_.emplace(history_->restore(to, [this](Moment moment, const std::string& path, std::string_view line) {
    if (std::exchange(printedAt_, moment) != moment) {
      printed_.clear();
    }
    if (printed_.size() < mostPrintedLines) {
      printed_.push_back(path + ": " + std::string(line));
    }
  }));
  if (failure_) {
    History::allowForReplay(*simulator_);
  }
  printed_.clear();
  recorder_->attach(*simulator_, recorded_);
  level_->clear();
  watched_ = false;
  jumped_ = true;
  secondsSinceCheckpoint_ = 0;
}

bool Timeline::inject(Input input) {
  const Moment now = cursor();
  input.moment = std::max(input.moment, Moment{.time = now.time, .round = now.round + 1});
  complete_ = false;
  if (now == head_ && !failure_) {
    history_->record(input);
    simulator_->inject(std::move(input));
    return false;
  }
  history_->discardAfter(now);
  history_->record(std::move(input));
  chunks_.push_back(recorder_->take());
  for (Recording& chunk : chunks_) {
    chunk.truncate(now);
  }
  head_ = now;
  recorded_ = now;
  headCounts_ = simulator_->counts();
  failure_.reset();
  limit_ = endOfStep(never);
  restore(now);
  return true;
}

bool Timeline::setUntil(std::optional<double> until) {
  if (until && !(*until >= 0)) {
    return false;
  }
  const Ticks ticks = until ? simulator_->network().resolution().ticks(*until) : never;
  if (ticks == simulator_->options().until) {
    return true;
  }
  if (failure_ || ticks == tooFar || ticks < head_.time) {
    return false;
  }
  const Ticks oldEnd = simulator_->options().until;
  const bool goesOn = ticks > oldEnd && !simulator_->stopped();
  // It has lasted to the old end, and a breakpoint may lie beyond that even if no event does.
  if (goesOn && complete_ && cursor() == head_ && oldEnd > head_.time) {
    head_ = {.time = oldEnd};
    betweenSteps_ = head_;
  }
  history_->setUntil(ticks);
  simulator_->setUntil(ticks);
  complete_ = !goesOn && cursor() == head_ && simulator_->finished();
  return true;
}

void Timeline::setLevel(const std::string& path) {
  if (path != level_->path()) {
    const bool watched = watched_;
    setWatched(false);
    level_.emplace(simulator_->network(), path);
    setWatched(watched);
  }
}

void Timeline::setWatched(bool watched) {
  if (std::exchange(watched_, watched) == watched) {
    return;
  }
  if (watched) {
    simulator_->observe(*level_);
  } else {
    simulator_->forget(*level_);
  }
}

void Timeline::setSeries(const std::vector<SeriesKey>& keys) {
  chunks_.push_back(recorder_->take());
  recorder_->detach(*simulator_);
  recorder_ = std::make_unique<SeriesRecorder>(simulator_->network(), keys);
  recorder_->attach(*simulator_, recorded_);
}

void Timeline::setMemberViews(std::span<const MemberKey> keys) {
  members_.clear();
  for (const MemberKey& key : keys) {
    members_.emplace_back(simulator_->network(), key);
  }
}

void Timeline::setBreakpoints(std::span<const model::Breakpoint> breakpoints, Moment after,
                              const script::Limits& limits) {
  breakpoints_.reset();
  if (!breakpoints.empty()) {
    breakpoints_.emplace(*simulator_, breakpoints, after, limits, interrupt_);
  }
}

std::optional<BreakpointWatch::Hit> Timeline::hit() const { return breakpoints_ ? breakpoints_->hit() : std::nullopt; }

std::vector<Recording> Timeline::takeSeries() {
  chunks_.push_back(recorder_->take());
  return std::exchange(chunks_, {});
}

Frame Timeline::describe(double seconds, bool running) {
  const RunState ended = failure_ ? RunState::Failed : RunState::Finished;
  const RunState resting = atEnd() ? ended : RunState::Paused;
  Frame frame{.state = running ? RunState::Running : resting,
              .network = history_->network(),
              .cursor = cursor(),
              .head = head_,
              .until = simulator_->options().until,
              .counts = simulator_->counts(),
              .headCounts = headCounts_,
              .complete = complete_,
              .stopped = complete_ && stopped_,
              .inStep = simulator_->inStep(),
              .jumped = std::exchange(jumped_, false),
              .failure = failure_};
  level_->describe(*simulator_, seconds, frame);
  for (MemberWatch& watch : members_) {
    frame.members.push_back(watch.describe(*simulator_, frame.shownTime()));
  }
  if (frame.state == RunState::Finished) {
    frame.remarks = simulator_->remarks();
  }
  if (!running || frame.network->atomicCount() <= mostAtomicsForLiveSchedule) {
    frame.schedule = scheduleOf(*simulator_);
  }
  return frame;
}

} // namespace devs
