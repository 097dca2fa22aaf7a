#include "servers.h"

#include "job.h"

#include <algorithm>

namespace devs::queueing {

Servers::Servers(const Setup& setup)
    : count_(static_cast<std::size_t>(setup.parameters["servers"].integer())), seconds_(setup.environment) {
  if (const std::string& name = setup.parameters["preemption"].text(); name != "none") {
    preemption_ = name == "resume" ? Preemption::Resume : Preemption::Restart;
  }
}

void Servers::open(Ticks now) {
  now_ = now;
  downBefore_ = down();
  failuresNow_ = 0;
  commit();
}

void Servers::commit() {
  interruptions_.clear();
  if (!leaving_.empty() || !leavingBefore_.empty()) {
    leavingBefore_ = leaving_;
  }
  countBefore_ = count_;
}

void Servers::setCount(std::size_t count) {
  count_ = count;
  // Those that have not left yet are the first to come back on duty.
  const std::size_t returning = count_ > countBefore_ ? count_ - countBefore_ : 0;
  leaving_ = leavingBefore_;
  leaving_.resize(leaving_.size() - std::min(leaving_.size(), returning));
}

void Servers::addFailures(int count) {
  failuresNow_ += count;
  const bool goesDown = failuresNow_ == 0 ? downBefore_ : failuresNow_ > 0;
  if (goesDown) {
    downSince_ = downSince_.value_or(now_);
  } else {
    downtime_ += now_ - downSince_.value_or(now_);
    downSince_.reset();
  }
}

void Servers::serve(Line& line) {
  while (!line.empty() && !down()) {
    if (occupied() < count_ + leaving_.size()) {
      const bool newcomersGoFirst = preemption_ != Preemption::None;
      start(line.take(newcomersGoFirst ? line.front() : line.next()));
    } else if (!mayDisplace(line) || !displace(line)) {
      return;
    }
  }
}

void Servers::start(Visit&& visit) {
  const Ticks end = later(workingTime(), seconds_.fit(now_, visit.work));
  services_.emplace_hint(services_.end(), end, std::move(visit));
}

std::vector<Place> Servers::whoIsLeaving() const {
  std::vector<Place> leaving = leaving_;
  const std::set<Place> listed(leaving_.begin(), leaving_.end());
  const auto consider = [&](Place place) {
    if (occupied() > count_ + leaving.size() && !listed.contains(place)) {
      leaving.push_back(place);
    }
  };
  std::ranges::for_each(finished_, consider);
  for (const auto& [end, visit] : services_) {
    consider(visit.place);
  }
  return leaving;
}

bool Servers::mayDisplace(const Line& line) const {
  return line.discipline().byPriority() || (preemption_ != Preemption::None && line.discipline().order().newestFirst);
}

[[gnu::noinline]] bool Servers::displace(Line& line) {
  const bool preempts = preemption_ != Preemption::None;
  const Discipline::Order isAhead = line.discipline().order();
  std::vector<Place> leaving = preempts && occupied() > count_ ? whoIsLeaving() : leaving_;
  const std::set<Place> spared(leaving.begin(), leaving.end());
  auto victim = services_.end();
  Place worst = line.front();
  for (auto service = services_.begin(); service != services_.end(); ++service) {
    const Visit& visit = service->second;
    if (isAhead(worst, visit.place) && (preempts || visit.since == now_) && !spared.contains(visit.place)) {
      victim = service;
      worst = visit.place;
    }
  }
  if (victim == services_.end()) {
    return false;
  }

  leaving_ = std::move(leaving);
  Services::node_type service = services_.extract(victim);
  Visit& visit = service.mapped();
  // A service begun at this instant goes back as if it had never begun.
  if (visit.since < now_) {
    interruptions_.emplace_back(service.key(), visit);
    ++preemptions_;
    visit.givesUpAt = never;
    if (preemption_ == Preemption::Resume) {
      visit.work = remaining(service.key(), workingTime());
    }
  }
  start(line.take(line.front()));
  line.rejoin(std::move(visit));
  return true;
}

void Servers::undo(Line& line) {
  for (auto service = services_.begin(); service != services_.end();) {
    const auto current = service++;
    if (current->second.since == now_) {
      line.rejoin(std::move(services_.extract(current).mapped()));
    }
  }
  for (auto& [end, visit] : std::exchange(interruptions_, {})) {
    // It may have been dropped meanwhile.
    if (line.contains(visit.place)) {
      line.take(visit.place);
      services_.emplace(end, std::move(visit));
      --preemptions_;
    }
  }
  setCount(count_);
}

Visit Servers::takeService(Place place) {
  const auto service = std::ranges::find(services_, place, [](const auto& entry) { return entry.second.place; });
  return std::move(services_.extract(service).mapped());
}

Visit Servers::finish(Place place) {
  finished_.push_back(place);
  return takeService(place);
}

void Servers::vacate(Place place) {
  finished_.erase(std::find(finished_.begin(), finished_.end(), place));
  forgetLeaving(place);
}

Visit Servers::finishAndVacate(Place place) {
  forgetLeaving(place);
  return takeService(place);
}

void Servers::forgetLeaving(Place place) {
  if (!leaving_.empty() || !leavingBefore_.empty()) {
    std::erase(leaving_, place);
    std::erase(leavingBefore_, place);
  }
}

Ticks Servers::timeToFinish(Ticks now) const {
  return down() || services_.empty() ? never : remaining(services_.begin()->first, now - downtime_);
}

Value Servers::list() const {
  return listOfJobs(services_, [](const auto& entry) { return entry.second.job; });
}

} // namespace devs::queueing
