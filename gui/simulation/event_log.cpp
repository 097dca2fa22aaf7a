#include "simulation/event_log.h"

#include <algorithm>
#include <ranges>

namespace devs::gui {
namespace {

constexpr Moment beforeStart{.time = -1};
constexpr EventLog::Row rowsPerBlock = 512;
/// Bounds the replay that loading a block takes, when the filter lets few rows through.
constexpr std::size_t scannedPerBlock = 50'000;
constexpr std::size_t mostLoadedRows = 100'000;
/// When the run is further ahead than this, its latest rows are wanted before those in between.
constexpr std::uint64_t mostTransitionsToCatchUp = 200'000;
/// A scroll bar counts in ints.
constexpr EventLog::Row earliestRow = -1'500'000'000;

Moment stretchBefore(const Replay& replay, Moment last) {
  const Moment checkpoint = replay.checkpointBefore(last);
  return checkpoint == Moment{} ? beforeStart : checkpoint;
}

} // namespace

EventLog::EventLog(RunController& run, QObject* parent) : QObject(parent), run_(run) {
  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, &EventLog::catchUp);
  connect(&run, &RunController::frameReady, this, &EventLog::catchUp);
  connect(&run, &RunController::stateChanged, this, &EventLog::catchUp);
  connect(&run, &RunController::cleared, this, &EventLog::restart);
  connect(&run, &RunController::futureDiscarded, this, &EventLog::restart);
}

EventLog::~EventLog() = default;

void EventLog::setActive(bool active) {
  active_ = active;
  catchUp();
}

void EventLog::setFilter(LogFilter filter) {
  if (filter != filter_) {
    filter_ = std::move(filter);
    restart();
  }
}

EventLog::Row EventLog::firstRow() const {
  return known_ && !known_->blocks.empty() ? known_->blocks.front().start : 0;
}

EventLog::Row EventLog::endRow() const {
  return known_ && !known_->blocks.empty() ? known_->blocks.back().start + known_->blocks.back().size : 0;
}

bool EventLog::reachesStart() const { return known_ && known_->after == beforeStart; }

bool EventLog::isComplete() const {
  return !failure_.isEmpty() || (reachesStart() && known_->last >= run_.frame().head);
}

std::size_t EventLog::blockOf(Row row) const {
  return std::ranges::upper_bound(known_->blocks, row, {}, &Block::start) - known_->blocks.begin() - 1;
}

const LogEntry* EventLog::entry(Row row) const {
  if (row < firstRow() || row >= endRow()) {
    return nullptr;
  }
  const Block& block = known_->blocks[blockOf(row)];
  return block.entries.empty() ? nullptr : &block.entries[row - block.start];
}

EventLog::Row EventLog::rowAfter(Moment moment) const {
  if (!known_) {
    return 0;
  }
  const auto block = std::ranges::upper_bound(known_->blocks, moment, {}, &Block::last);
  if (block == known_->blocks.end()) {
    return endRow();
  }
  return block->start +
         (std::ranges::upper_bound(block->entries, moment, {}, &LogEntry::moment) - block->entries.begin());
}

void EventLog::restart() {
  counting_.reset();
  loading_.reset();
  known_.reset();
  loadedRows_ = 0;
  failure_.clear();
  Q_EMIT changed();
  catchUp();
}

EventLog::Stretch EventLog::count(Replay& replay, Moment after, Moment last, const LogFilter& filter) {
  constexpr Row fewRows = 8;
  Stretch stretch{.after = after, .last = last};
  std::deque<Block>& blocks = stretch.blocks;
  std::size_t scanned = 0;
  std::size_t rowsOfRound = 0;
  scanLog(replay, after, last, filter, [&](LogEntry* entry) {
    ++scanned;
    if (entry == nullptr) {
      return;
    }
    rowsOfRound = !blocks.empty() && blocks.back().last == entry->moment ? rowsOfRound + 1 : 0;
    if (blocks.empty() || blocks.back().size == rowsPerBlock || scanned > scannedPerBlock) {
      blocks.push_back({.first = entry->moment, .skipped = rowsOfRound});
      scanned = 0;
      // The last two blocks are about to be shown, and a small one is cheaper to keep than to replay.
      if (blocks.size() > 2 && blocks.end()[-3].size > fewRows) {
        blocks.back().entries.swap(blocks.end()[-3].entries);
        blocks.back().entries.clear();
      }
    }
    blocks.back().last = entry->moment;
    ++blocks.back().size;
    blocks.back().entries.push_back(std::move(*entry));
  });
  return stretch;
}

void EventLog::catchUp() {
  const Frame& frame = run_.frame();
  const bool running = run_.state() == RunState::Running;
  if (!active_ || counting_ || !frame.network || isComplete() || (running && rest_.isActive())) {
    return;
  }
  const std::uint64_t transitions = frame.headCounts.transitions();
  std::optional<Moment> after;
  Moment last = frame.head;
  if (known_ && known_->last >= frame.head) {
    if (running || firstRow() < earliestRow) {
      return;
    }
    last = known_->after;
  } else if (known_ && transitions - knownTransitions_ <= mostTransitionsToCatchUp) {
    after = known_->last;
  }
  countingTime_.start();
  counting_ = run_.replay(
      [after, last, filter = filter_](Replay& replay) {
        return count(replay, after ? *after : stretchBefore(replay, last), last, filter);
      },
      [this, transitions](Stretch stretch) {
        // While the run goes on, the log takes a tenth of one processor at most.
        rest_.start(static_cast<int>(9 * countingTime_.elapsed()));
        counting_.reset();
        knownTransitions_ = transitions;
        join(std::move(stretch));
        Q_EMIT changed();
        catchUp();
      });
  connect(counting_.get(), &ReplayTask::failed, this, [this](const QString& message) {
    failure_ = message;
    Q_EMIT changed();
  });
}

void EventLog::join(Stretch stretch) {
  for (const Block& block : stretch.blocks) {
    loadedRows_ += block.entries.size();
  }
  if (known_ && stretch.last == known_->after) {
    known_->after = stretch.after;
    for (Block& block : std::views::reverse(stretch.blocks)) {
      block.start = firstRow() - block.size;
      known_->blocks.push_front(std::move(block));
    }
  } else {
    if (!known_ || stretch.after != known_->last) {
      loading_.reset();
      known_ = {.after = stretch.after, .last = stretch.last};
    }
    known_->last = stretch.last;
    for (Block& block : stretch.blocks) {
      block.start = endRow();
      known_->blocks.push_back(std::move(block));
    }
  }
  dropUnwantedEntries();
}

void EventLog::dropUnwantedEntries() {
  if (loadedRows_ < mostLoadedRows) {
    return;
  }
  loadedRows_ = 0;
  for (Block& block : known_->blocks) {
    if (block.start + block.size + rowsPerBlock < firstWanted_ || block.start > endWanted_ + rowsPerBlock) {
      block.entries = std::vector<LogEntry>();
    }
  }
}

void EventLog::load(Row first, Row end) {
  firstWanted_ = first;
  endWanted_ = end;
  loadNext();
}

void EventLog::loadNext() {
  Row row = std::max(firstWanted_, firstRow());
  while (row < endWanted_ && entry(row) != nullptr) {
    ++row;
  }
  if (loading_ || row >= std::min(endWanted_, endRow())) {
    return;
  }
  loading_ = run_.replay(
      [block = known_->blocks[blockOf(row)], filter = filter_](Replay& replay) {
        std::vector<LogEntry> entries;
        std::size_t seen = 0;
        const Moment after = block.first == Moment{} ? beforeStart : justBefore(block.first);
        scanLog(replay, after, block.last, filter, [&](LogEntry* entry) {
          if (entry != nullptr && ++seen > block.skipped && std::ssize(entries) < block.size) {
            entries.push_back(std::move(*entry));
          }
        });
        if (std::ssize(entries) != block.size) {
          throw std::runtime_error("the run cannot be replayed: a block does not behave the same way twice");
        }
        return entries;
      },
      [this, row](std::vector<LogEntry> entries) {
        loading_.reset();
        loadedRows_ += entries.size();
        known_->blocks[blockOf(row)].entries = std::move(entries);
        dropUnwantedEntries();
        Q_EMIT changed();
        loadNext();
      });
}

} // namespace devs::gui
