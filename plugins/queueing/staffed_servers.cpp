#include "staffed_servers.h"

#include "blocks.h"

#include <algorithm>

namespace devs::queueing {

StaffedServers::StaffedServers(const Setup& setup)
    : seconds_(setup.environment), link_(planOf(setup.environment), setup.environment),
      unlimited_(setup.parameters["servers"] == unlimited), preempts_(setup.parameters["preemption"] != "none"),
      restarts_(setup.parameters["preemption"] == "restart"), setup_(setup.parameters, "setup"),
      setupRandom_(setup.environment.randomFor(
          Random::substream(setup.environment.network().stream(setup.environment.component()), "setup"))) {
  if (!setup.parameters["needs"].values().empty() || setup.parameters["discipline"] == "priority") {
    priorityAttribute_.emplace(setup.parameters["priority_attribute"].text());
  }
  if (setup.parameters["setup"] != 0) {
    kindAttribute_.emplace(setup.parameters["setup_attribute"].text());
  }
  if (!planOf(setup.environment).watchers.empty()) {
    news_.push_back({.kind = StaffNote::Kind::Watched, .index = link_.role().client});
  }
  if (!unlimited_) {
    status_.scheduled = link_.role().staffing->crews[link_.role().crew].roster.at(setup.environment.now());
    status_.present = status_.scheduled;
    status_.usable = status_.scheduled;
  }
}

void StaffedServers::open(Ticks now) {
  now_ = now;
  downBefore_ = down_;
  failuresNow_ = 0;
  link_.open(now);
}

void StaffedServers::setCount(std::size_t count) {
  if (unlimited_ || count > largestCrew) {
    throw std::runtime_error(
        "with Pools, breakdowns or set-ups, 'set_servers' needs a finite 'servers', and values up to " +
        std::to_string(largestCrew));
  }
  news_.push_back(
      {.kind = StaffNote::Kind::Resized, .index = link_.role().crew, .count = static_cast<std::int64_t>(count)});
}

void StaffedServers::addFailures(int count) {
  failuresNow_ += count;
  down_ = failuresNow_ == 0 ? downBefore_ : failuresNow_ > 0;
  news_.push_back({.kind = StaffNote::Kind::Failed, .index = link_.role().client, .count = down_ ? 1 : 0});
}

void StaffedServers::obey(const Environment& environment, const Value& message, Line& line) {
  const std::optional<StaffNote> note = link_.read(message);
  if (!note) {
    return;
  }
  if (note->kind == StaffNote::Kind::Start) {
    start(environment, *note, line);
  } else if (note->kind == StaffNote::Kind::Interrupt) {
    interrupt(*note, line);
  } else if (note->kind == StaffNote::Kind::Supply) {
    supply_ = CrewStatus::read(note->detail);
  } else {
    status_ = CrewStatus::read(note->detail);
  }
}

void StaffedServers::start(const Environment& environment, const StaffNote& note, Line& line) {
  Visit visit = line.take(note.offer.place);
  const Ticks setUpBy = seconds_.after(now_, setUp(environment, note.count, visit.job));
  const Ticks end = seconds_.after(setUpBy, visit.work);
  ends_.emplace(note.holding, end);
  services_.emplace(end, Service{std::move(visit), note.holding, note.count, setUpBy});
}

Ticks StaffedServers::setUp(const Environment& environment, std::int64_t server, const Value& job) {
  static const FieldName previousField("previous");
  if (!kindAttribute_) {
    return 0;
  }
  const Value& kind = attributeOf(job, *kindAttribute_);
  const Value previous = std::exchange(kinds_[server], kind);
  if (previous == kind) {
    return 0;
  }
  const bool tellsPrevious = job.find(previousField) == nullptr && !previous.isNone();
  return setup_(tellsPrevious ? job.with({{previousField, previous}}) : job, setupRandom_, environment);
}

void StaffedServers::interrupt(const StaffNote& note, Line& line) {
  const Ticks end = ends_.extract(note.holding).mapped();
  const auto entry = std::ranges::find(services_.lower_bound(end), services_.end(), note.holding,
                                       [](const auto& each) { return each.second.holding; });
  Service service = std::move(services_.extract(entry).mapped());
  Visit& visit = service.visit;
  if (service.setUpBy > now_) {
    kinds_.erase(service.server);
  }
  // A service begun at this instant goes back as if it had never begun.
  if (visit.since < now_) {
    const bool isPreemption = note.count != 0;
    preemptions_ += isPreemption ? 1 : 0;
    visit.givesUpAt = never;
    if (!isPreemption || !restarts_) {
      visit.work = std::min(visit.work, remaining(end, now_));
    }
  }
  line.rejoin(std::move(visit));
}

void StaffedServers::report(Context& context, const Line& line, std::optional<Place> next) {
  for (const StaffNote& note : news_) {
    link_.send(context, note);
  }
  news_.clear();
  std::optional<Offer> offer;
  if (next) {
    const Visit visit = line.visitAt(*next);
    offer = {.priority = priorityAttribute_ ? priorityOf(visit.job, *priorityAttribute_) : 0,
             .arrived = visit.arrived,
             .place = *next,
             .work = visit.work,
             .kind = kindAttribute_ ? attributeOf(visit.job, *kindAttribute_) : false};
  }
  link_.offer(context, offer, line.size());
}

std::optional<Place> StaffedServers::firstDue() const {
  const bool anyDue = !services_.empty() && services_.begin()->first <= now_;
  return anyDue ? std::optional(services_.begin()->second.visit.place) : std::nullopt;
}

double StaffedServers::openTo(Place place, Discipline::Order order) const {
  const auto yields = [&](const auto& each) { return order(place, each.second.visit.place); };
  const auto victims = preempts_ ? std::ranges::count_if(services_, yields) : 0;
  return usable() - static_cast<double>(occupied()) + static_cast<double>(victims);
}

const Visit* StaffedServers::firstToYield(Discipline::Order order) const {
  if (!preempts_ || services_.empty() || static_cast<double>(occupied()) < usable()) {
    return nullptr;
  }
  return &std::ranges::max_element(services_, order, [](const auto& each) {
            return each.second.visit.place;
          })->second.visit;
}

StaffedServers::Service StaffedServers::takeService(Place place) {
  const auto entry = std::ranges::find(services_, place, [](const auto& each) { return each.second.visit.place; });
  ends_.erase(entry->second.holding);
  return std::move(services_.extract(entry).mapped());
}

Visit StaffedServers::finish(Place place) {
  Service service = takeService(place);
  finished_[place] = service.holding;
  news_.push_back({.kind = StaffNote::Kind::Finished, .holding = service.holding});
  return std::move(service.visit);
}

void StaffedServers::vacate(Place place) {
  news_.push_back({.kind = StaffNote::Kind::Vacated, .holding = finished_.extract(place).mapped()});
}

Visit StaffedServers::finishAndVacate(Place place) {
  Service service = takeService(place);
  news_.push_back({.kind = StaffNote::Kind::Vacated, .holding = service.holding});
  return std::move(service.visit);
}

Ticks StaffedServers::timeToFinish(Ticks now) const {
  return services_.empty() ? never : remaining(services_.begin()->first, now);
}

double StaffedServers::shareDown() const {
  return down_ ? 1 : static_cast<double>(status_.broken) / static_cast<double>(std::max<std::int64_t>(status_.size, 1));
}

double StaffedServers::usable() const {
  if (down_) {
    return 0;
  }
  return unlimited_ ? unlimited : static_cast<double>(std::min(status_.usable, status_.scheduled));
}

std::pair<double, double> StaffedServers::supply() const {
  return {std::min(usable(), static_cast<double>(supply_.usable)),
          std::min(usable(), static_cast<double>(occupied()) + static_cast<double>(supply_.idle))};
}

Value StaffedServers::list() const {
  return listOfJobs(services_, [](const auto& entry) { return entry.second.visit.job; });
}

} // namespace devs::queueing
