#pragma once

#include "discipline.h"

#include <devs/pool.h>
#include <devs/time.h>

#include <deque>
#include <functional>
#include <optional>
#include <vector>

namespace devs::queueing {

/// A job's stay in a block.
struct Visit {
  Value job;
  Place place{};
  /// When it last joined the line or left it.
  Ticks since = 0;
  Ticks waited = 0;
  Ticks givesUpAt = never;
  /// The service that it still needs.
  Ticks work = 0;
  /// It came to a place that was reserved for it, and is never dropped.
  bool reserved = false;
  Ticks arrived = 0;
};

/// The line of a Station, a Queue or a Pool.
///
/// Every job is let in at first. Those that came at this instant are newcomers, and once the instant has settled the
/// block drops as many of them as it has no place for. So nothing depends on the round in which a job came.
class Line {
public:
  /// A line that is not `limited` keeps no list of newcomers.
  Line(Discipline discipline, bool limited);

  /// Begins an instant, so that nobody is a newcomer. Returns false if it has already begun.
  bool open(Ticks now);
  /// Under lifo, lets those that came at this instant move to the front.
  void promoteNewcomers() { lastOld_ = discipline_.arrivals(); }

  /// Gives a new job its place.
  void join(Visit&& visit);
  /// Takes back a job that was in the line before.
  void rejoin(Visit&& visit);
  /// The job has its time in the line added to `waited`. It is still a newcomer, until `forget`.
  Visit take(Place place);

  [[nodiscard]] const Discipline& discipline() const { return discipline_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool contains(Place place) const { return findPlain(place) != plain_.end() || others_.contains(place); }
  [[nodiscard]] Place front() const;
  /// Who takes a free server. That is `front`, but under lifo departures come before this instant's arrivals.
  [[nodiscard]] Place next() const;
  /// The first in line that passes a test.
  [[nodiscard]] std::optional<Place> first(const std::function<bool(Place)>& test) const;
  [[nodiscard]] const Value& jobAt(Place place) const;
  [[nodiscard]] Visit visitAt(Place place) const;
  /// The last in line that may be dropped.
  [[nodiscard]] std::optional<Place> lastUnreserved() const;
  [[nodiscard]] Value list() const;
  [[nodiscard]] std::size_t bytes() const;

  [[nodiscard]] Ticks nextGiveUp() const { return impatient_.empty() ? never : impatient_.begin()->first.first; }
  [[nodiscard]] Place mostImpatient() const { return impatient_.begin()->second; }

  /// By priority, then by arrival, so that the last is the first to be dropped.
  [[nodiscard]] const PooledSet<Place>& newcomers() const { return newcomers_; }
  /// The job is no longer a newcomer, as it has left or has a place for certain.
  void forget(Place place) {
    if (!newcomers_.empty()) {
      newcomers_.erase(place);
    }
  }

private:
  /// All that is needed of a job that has just joined, with no priority, no patience and no reservation.
  struct PlainVisit {
    Value job;
    std::int64_t arrival;
    Ticks since;
    Ticks work;
  };
  using PlainVisits = std::deque<PlainVisit>;

  /// Its end if the job is not among them.
  [[nodiscard]] PlainVisits::const_iterator findPlain(Place place) const;
  Visit leaving(PlainVisit& plain) const;
  Visit takeFromWithin(Place place);
  [[nodiscard]] Place nextUnderLifo() const;

  Discipline discipline_;
  bool limited_;
  Ticks now_ = -1;
  /// The number of the last arrival before this instant.
  std::int64_t lastOld_ = 0;
  /// The line is these two merged. Most lines have only the first kind, which is quicker and takes a third of the room.
  PlainVisits plain_;
  PooledMap<Place, Visit, Discipline::Order> others_;
  std::size_t size_ = 0;
  /// By when they give up, then by arrival.
  PooledMap<std::pair<Ticks, std::int64_t>, Place> impatient_;
  PooledSet<Place> newcomers_;
};

void sortByArrival(std::vector<Visit>& visits);

} // namespace devs::queueing
