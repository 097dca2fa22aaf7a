#include "line.h"

#include "job.h"

#include <algorithm>

namespace devs::queueing {

Line::Line(Discipline discipline, bool limited)
    : discipline_(discipline), limited_(limited), others_(discipline_.order()) {}

bool Line::open(Ticks now) {
  if (now == now_) {
    return false;
  }
  now_ = now;
  if (!newcomers_.empty()) {
    newcomers_.clear();
  }
  promoteNewcomers();
  return true;
}

void Line::join(Visit&& visit) {
  visit.place = discipline_.placeOf(visit.job);
  visit.arrived = now_;
  if (limited_ && !visit.reserved) {
    newcomers_.insert(visit.place);
  }
  if (visit.place.rank != 0 || visit.givesUpAt != never || visit.reserved) {
    rejoin(std::move(visit));
    return;
  }
  plain_.push_back({std::move(visit.job), visit.place.arrival, now_, visit.work});
  ++size_;
}

[[gnu::noinline]] void Line::rejoin(Visit&& visit) {
  visit.since = now_;
  const Place place = visit.place;
  if (visit.givesUpAt != never) {
    impatient_.emplace(std::pair(visit.givesUpAt, place.arrival), place);
  }
  others_.emplace_hint(others_.end(), place, std::move(visit));
  ++size_;
}

Line::PlainVisits::const_iterator Line::findPlain(Place place) const {
  if (place.rank != 0 || plain_.empty()) {
    return plain_.end();
  }
  const auto found = std::ranges::lower_bound(plain_, place.arrival, {}, &PlainVisit::arrival);
  return found != plain_.end() && found->arrival == place.arrival ? found : plain_.end();
}

Visit Line::take(Place place) {
  --size_;
  if (plain_.empty() || plain_.front().arrival != place.arrival) {
    return takeFromWithin(place);
  }
  Visit visit = leaving(plain_.front());
  plain_.pop_front();
  return visit;
}

Visit Line::leaving(PlainVisit& plain) const {
  return {.job = std::move(plain.job),
          .place = {.arrival = plain.arrival},
          .since = now_,
          .waited = now_ - plain.since,
          .work = plain.work,
          .arrived = plain.since};
}

[[gnu::noinline]] Visit Line::takeFromWithin(Place place) {
  if (const auto found = findPlain(place); found != plain_.end()) {
    Visit visit = leaving(plain_[static_cast<std::size_t>(found - plain_.begin())]);
    plain_.erase(found);
    return visit;
  }
  const auto entry = others_.begin()->first == place ? others_.begin() : others_.find(place);
  Visit visit = std::move(entry->second);
  others_.erase(entry);
  if (visit.givesUpAt != never) {
    impatient_.erase({visit.givesUpAt, place.arrival});
  }
  visit.waited += now_ - visit.since;
  visit.since = now_;
  return visit;
}

Place Line::front() const {
  if (plain_.empty()) {
    return others_.begin()->first;
  }
  const Discipline::Order order = discipline_.order();
  const Place plain{.arrival = order.newestFirst ? plain_.back().arrival : plain_.front().arrival};
  return others_.empty() ? plain : std::min(plain, others_.begin()->first, order);
}

Place Line::next() const { return discipline_.order().newestFirst ? nextUnderLifo() : front(); }

/// The newest of those that came before this instant or, with none, the first to come.
[[gnu::noinline]] Place Line::nextUnderLifo() const {
  std::int64_t newestOld = 0;
  std::int64_t oldest = std::numeric_limits<std::int64_t>::max();
  if (!plain_.empty()) {
    const auto firstNew = std::ranges::upper_bound(plain_, lastOld_, {}, &PlainVisit::arrival);
    newestOld = firstNew == plain_.begin() ? 0 : std::prev(firstNew)->arrival;
    oldest = plain_.front().arrival;
  }
  if (!others_.empty()) {
    const auto found = others_.lower_bound({.arrival = lastOld_});
    newestOld = std::max(newestOld, found == others_.end() ? 0 : found->first.arrival);
    oldest = std::min(oldest, others_.rbegin()->first.arrival);
  }
  return {.arrival = newestOld > 0 ? newestOld : oldest};
}

const Value& Line::jobAt(Place place) const {
  if (!plain_.empty() && plain_.front().arrival == place.arrival) {
    return plain_.front().job;
  }
  const auto found = findPlain(place);
  return found != plain_.end() ? found->job : others_.at(place).job;
}

Visit Line::visitAt(Place place) const {
  const auto found = findPlain(place);
  if (found == plain_.end()) {
    return others_.at(place);
  }
  return {.job = found->job, .place = place, .since = found->since, .work = found->work, .arrived = found->since};
}

std::optional<Place> Line::first(const std::function<bool(Place)>& test) const {
  const Discipline::Order order = discipline_.order();
  const auto other = std::ranges::find_if(others_, [&](const auto& entry) { return test(entry.first); });
  for (std::size_t index = 0; index < plain_.size(); ++index) {
    const Place plain{.arrival = plain_[order.newestFirst ? plain_.size() - 1 - index : index].arrival};
    if (test(plain)) {
      return other == others_.end() ? plain : std::min(plain, other->first, order);
    }
  }
  return other == others_.end() ? std::nullopt : std::optional(other->first);
}

std::optional<Place> Line::lastUnreserved() const {
  const auto isUnreserved = [](const auto& entry) { return !entry.second.reserved; };
  const auto other = std::find_if(others_.rbegin(), others_.rend(), isUnreserved);
  if (plain_.empty()) {
    return other == others_.rend() ? std::nullopt : std::optional(other->first);
  }
  const Discipline::Order order = discipline_.order();
  const Place plain{.arrival = order.newestFirst ? plain_.front().arrival : plain_.back().arrival};
  return other == others_.rend() ? plain : std::max(plain, other->first, order);
}

Value Line::list() const {
  std::vector<std::pair<Place, const Value*>> jobs;
  jobs.reserve(size_);
  for (const PlainVisit& visit : plain_) {
    jobs.emplace_back(Place{.arrival = visit.arrival}, &visit.job);
  }
  for (const auto& [place, visit] : others_) {
    jobs.emplace_back(place, &visit.job);
  }
  std::ranges::sort(jobs, discipline_.order(), [](const auto& entry) { return entry.first; });
  return listOfJobs(jobs, [](const auto& entry) { return *entry.second; });
}

std::size_t Line::bytes() const {
  const std::size_t eachPlain = plain_.empty() ? 0 : sizeof(PlainVisit) - sizeof(Value) + bytesOf(plain_.front().job);
  return plain_.size() * eachPlain + bytesOfJobs(others_, [](const auto& entry) { return entry.second.job; });
}

void sortByArrival(std::vector<Visit>& visits) {
  std::ranges::sort(visits, {}, [](const Visit& visit) { return visit.place.arrival; });
}

} // namespace devs::queueing
