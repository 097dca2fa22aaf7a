#include "crew.h"
#include "whole_seconds.h"

#include <devs/network.h>

#include <algorithm>
#include <cmath>

namespace devs::queueing {

template <class Change> void Crew::change(std::size_t unit, Change apply) {
  Unit& changed = units_[unit];
  const auto list = [unit](std::set<std::size_t>& units, bool belongs) {
    if (belongs) {
      units.insert(unit);
    } else {
      units.erase(unit);
    }
  };
  busy_ -= changed.working ? 1 : 0;
  apply(changed);
  busy_ += changed.working ? 1 : 0;
  list(idle_, !changed.away && !changed.broken && changed.holder == 0);
  list(broken_, changed.broken);
}

Crew::Crew(const CrewPlan& plan, const Environment& environment)
    : plan_(&plan), wanted_(plan.roster.at(environment.now())), nextRow_(plan.roster.nextChange(environment.now())) {
  followRoster(environment);
}

void Crew::addUnit(const Environment& environment) {
  const Network& network = environment.network();
  // The parts of a population's member lie in the order of its prototype's.
  const std::uint64_t stream =
      network.stream(plan_->owner + (environment.component() - network.original(environment.component())));
  const std::size_t unit = units_.size();
  const auto randomFor = [&](std::string_view quantity) {
    return environment.randomFor(Random::substream(Random::substream(stream, quantity), std::to_string(unit)));
  };
  units_.push_back({.uptimes = randomFor("uptime"), .repairs = randomFor("repair_time")});
  away_.push_front(unit);
  drawUptime(unit, environment);
}

CrewStatus Crew::status() const {
  const std::int64_t present = std::ssize(units_) - std::ssize(away_);
  const auto brokenAtWork =
      away_.empty() ? std::ssize(broken_)
                    : std::ranges::count_if(broken_, [this](std::size_t unit) { return !units_[unit].away; });
  return {.scheduled = scheduled_,
          .present = present,
          .busy = busy_,
          .broken = std::ssize(broken_),
          .usable = present - brokenAtWork,
          .size = std::ssize(units_),
          .idle = idle()};
}

Ticks Crew::nextChange() const {
  return std::min({nextRow_, breakdowns_.empty() ? never : breakdowns_.begin()->first,
                   lateReturns_.empty() ? never : *lateReturns_.begin()});
}

std::size_t Crew::take(Holder holder, const Value& kind, bool kept, Ticks now) {
  const auto isSetUp = [&](std::size_t unit) { return kind == Value(false) || units_[unit].kind == kind; };
  const auto ready = std::ranges::find_if(idle_, isSetUp);
  const std::size_t unit = ready != idle_.end() ? *ready : *idle_.begin();
  change(unit, [&](Unit& taken) {
    taken.holder = holder;
    taken.kind = kind;
    taken.working = true;
    taken.kept = kept;
  });
  if (plan_->breaks && plan_->wear == CrewPlan::Wear::ByWork) {
    scheduleBreakdown(unit, later(now, units_[unit].left));
  }
  return unit;
}

void Crew::stopWork(std::size_t unit, bool finished, Ticks now) {
  Unit& stopped = units_[unit];
  if (!stopped.working) {
    return;
  }
  change(unit, [](Unit& changed) { changed.working = false; });
  if (!plan_->breaks || stopped.broken) {
    return;
  }
  if (plan_->wear == CrewPlan::Wear::ByWork && stopped.breaksAt > now) {
    stopped.left = remaining(stopped.breaksAt, now);
    scheduleBreakdown(unit, never);
  } else if (plan_->wear == CrewPlan::Wear::ByJobs && finished && --stopped.left <= 0) {
    scheduleBreakdown(unit, now);
  }
}

void Crew::giveBack(std::size_t unit, Ticks now) {
  const bool isOverdue = units_[unit].breaksAt <= now;
  change(unit, [](Unit& freed) {
    freed.holder = 0;
    freed.kept = false;
  });
  if (isOverdue) {
    scheduleBreakdown(unit, now);
  }
}

void Crew::followRoster(const Environment& environment) {
  const Ticks now = environment.now();
  if (nextRow_ <= now) {
    wanted_ = plan_->roster.at(now);
    nextRow_ = plan_->roster.nextChange(now);
  }
  while (std::ssize(units_) < wanted_) {
    addUnit(environment);
  }
  for (; scheduled_ < wanted_; ++scheduled_) {
    addPlace(now);
  }
  for (; scheduled_ > wanted_; --scheduled_) {
    removePlace(now);
  }
  while (!lateReturns_.empty() && *lateReturns_.begin() <= now) {
    lateReturns_.erase(lateReturns_.begin());
    bringOneIn();
  }
}

void Crew::addPlace(Ticks now) {
  if (absences_.empty()) {
    bringOneIn();
    return;
  }
  const bool putsBack = plan_->shiftEnd == CrewPlan::ShiftEnd::PutBackBreak;
  const Absence ended = absences_.back();
  absences_.pop_back();
  if (notYetLeft_.empty() || notYetLeft_.back() != absences_.size()) {
    lateReturns_.insert(putsBack ? later(now, ended.lateBy) : now);
    return;
  }
  notYetLeft_.pop_back();
  if (putsBack && now > ended.since) {
    owedBreaks_.push_back(now - ended.since);
  }
}

void Crew::removePlace(Ticks now) {
  absences_.push_back({now});
  if (!lateReturns_.empty()) {
    lateReturns_.erase(std::prev(lateReturns_.end()));
    return;
  }
  if (!owedBreaks_.empty()) {
    owedBreaks_.pop_back();
  }
  notYetLeft_.push_back(absences_.size() - 1);
}

void Crew::bringOneIn() {
  change(away_.back(), [](Unit& unit) { unit.away = false; });
  away_.pop_back();
}

std::optional<std::size_t> Crew::freeToLeave() const {
  const auto unused = std::ranges::find_if(
      broken_, [this](std::size_t unit) { return !units_[unit].away && units_[unit].holder == 0; });
  if (unused != broken_.end()) {
    return *unused;
  }
  return idle_.empty() ? std::nullopt : std::optional(*idle_.rbegin());
}

void Crew::sendHome(Ticks now) {
  while (const std::optional<std::size_t> unit = overtime() > 0 ? freeToLeave() : std::nullopt) {
    change(*unit, [](Unit& leaving) { leaving.away = true; });
    away_.push_back(*unit);
    if (!notYetLeft_.empty()) {
      Absence& absence = absences_[notYetLeft_.front()];
      absence.lateBy = now - absence.since;
      notYetLeft_.pop_front();
    } else {
      lateReturns_.insert(later(now, owedBreaks_.front()));
      owedBreaks_.pop_front();
    }
  }
}

std::vector<std::size_t> Crew::breakDown(Ticks now) {
  std::vector<std::size_t> failed;
  while (!breakdowns_.empty() && breakdowns_.begin()->first <= now) {
    const std::size_t unit = breakdowns_.extract(breakdowns_.begin()).value().second;
    if (!units_[unit].kept) {
      change(unit, [](Unit& broken) {
        broken.broken = true;
        broken.breaksAt = never;
      });
      failed.push_back(unit);
    }
  }
  return failed;
}

Ticks Crew::drawRepairTime(std::size_t unit, const Environment& environment) {
  return plan_->repairTime({}, units_[unit].repairs, environment);
}

void Crew::repair(std::size_t unit, const Environment& environment) {
  change(unit, [](Unit& mended) { mended.broken = false; });
  drawUptime(unit, environment);
}

void Crew::drawUptime(std::size_t unit, const Environment& environment) {
  Unit& fresh = units_[unit];
  if (plan_->wear == CrewPlan::Wear::ByJobs) {
    const double jobs = numberOf(plan_->jobsBetweenBreakdowns({}, fresh.uptimes, environment), "'uptime'");
    fresh.left = std::llround(std::clamp(jobs, 1.0, 1e18));
    return;
  }
  fresh.left = plan_->uptime({}, fresh.uptimes, environment);
  if (plan_->wear == CrewPlan::Wear::ByClock) {
    scheduleBreakdown(unit, WholeSeconds(environment).after(environment.now(), fresh.left));
  }
}

void Crew::scheduleBreakdown(std::size_t unit, Ticks time) {
  breakdowns_.erase({std::exchange(units_[unit].breaksAt, time), unit});
  if (time != never) {
    breakdowns_.emplace(time, unit);
  }
}

} // namespace devs::queueing
