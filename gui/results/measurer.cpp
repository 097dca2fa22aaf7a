#include "results/measurer.h"

#include "base/background.h"
#include "simulation/run_controller.h"

#include <devs/memory.h>

namespace devs::gui {
namespace {

/// It holds a simulator, which must not end on the window's thread.
std::shared_ptr<RunSummary> newRunSummary() {
  return {new RunSummary, [](RunSummary* summary) { startDetached([summary] { delete summary; }); }};
}

bool leadsTo(const Measurer::Span& span, const Measurer::Span& later) {
  return span.network == later.network && span.warmup == later.warmup && span.cursor <= later.cursor;
}

} // namespace

void Measurer::want(const Span& span) {
  if (working_ && !leadsTo(*working_, span)) {
    discard();
  }
  if (span.isRunning && !hasRoom(*span.network)) {
    discard();
    hasGivenUpFollowing_ = true;
  }
  wanted_ = span;
  startIfIdle();
}

void Measurer::forget() {
  discard();
  wanted_.reset();
  hasGivenUpFollowing_ = false;
}

void Measurer::discard() {
  task_.reset();
  working_.reset();
  summary_.reset();
}

/// The run's limit is on the whole process.
bool Measurer::hasRoom(const Network& network) const {
  constexpr std::size_t mostBytesOfMeasures = 32'768;
  const std::size_t inUse = memoryInUse();
  // The second simulator is no larger than all that there is now.
  const std::size_t toBegin = hasBegun() ? 0 : inUse + network.atomicCount() * mostBytesOfMeasures;
  return inUse + toBegin < run_.memoryLimit() / 2;
}

void Measurer::startIfIdle() {
  if (working_ || !wanted_ || (wanted_->isRunning && (!isFollowing_ || hasGivenUpFollowing_))) {
    return;
  }
  working_ = std::exchange(wanted_, std::nullopt);
  if (!summary_) {
    summary_ = newRunSummary();
  }
  const auto job = [span = *working_, summary = summary_](Replay& replay) {
    summary->measure(replay, span.warmup, span.cursor);
    if (span.isRunning) {
      return Results();
    }
    const Ticks end = span.complete ? summary->closingTime() : span.cursor.time;
    return Results{.rows = summary->rows(end), .end = end};
  };
  task_ = run_.replay(job, std::bind_front(&Measurer::finish, this));
  connect(task_.get(), &ReplayTask::failed, this, &Measurer::fail);
  connect(task_.get(), &ReplayTask::progressed, this, [this](double fraction) {
    if (const std::optional<Span>& latest = wanted_ ? wanted_ : working_; latest && !latest->isRunning) {
      Q_EMIT progressed(fraction);
    }
  });
}

void Measurer::finish(const Results& results) {
  const Span span = *std::exchange(working_, std::nullopt);
  hasGivenUpFollowing_ = hasGivenUpFollowing_ || summary_->isEmpty();
  if (wanted_) {
    startIfIdle();
  } else if (!span.isRunning) {
    if (!hasRoom(*span.network)) {
      summary_.reset();
    }
    Q_EMIT measured(results);
  }
}

void Measurer::fail(const QString& message) {
  const Span span = *working_;
  discard();
  hasGivenUpFollowing_ = true;
  if (wanted_) {
    startIfIdle();
  } else if (!span.isRunning) {
    Q_EMIT failed(message);
  }
}

} // namespace devs::gui
