#include "dispatcher.h"

#include <devs/network.h>

#include <algorithm>

namespace devs::queueing {

Dispatcher::Dispatcher(const Plan& plan, const Environment& environment)
    : staffing_(plan.role->staffing.get()), stage_(plan.dispatchStage), clients_(staffing_->clients.size()),
      reported_(staffing_->crews.size()) {
  for (const CrewPlan& crew : staffing_->crews) {
    touched_.insert(crews_.size());
    crews_.emplace_back(crew, environment);
  }
}

Ticks Dispatcher::nextChange() const {
  Ticks next = repairEnds_.empty() ? never : repairEnds_.begin()->first;
  for (const Crew& crew : crews_) {
    next = std::min(next, crew.nextChange());
  }
  return next;
}

Ticks Dispatcher::ta(Ticks now) const {
  if (now_ < 0) {
    return 0;
  }
  const Ticks next = nextChange();
  if (mustFollowChanges_ || next <= now) {
    return rosterStage;
  }
  return mayStart_ ? stage_ : remaining(next, now);
}

void Dispatcher::decide(Context& context) {
  if (ta(now_) == rosterStage) {
    followChanges(context);
    report(context);
  } else if (!startOne(context)) {
    mayStart_ = false;
    report(context);
  }
}

void Dispatcher::read(const StaffNote& note) {
  mayStart_ = true;
  switch (note.kind) {
  case StaffNote::Kind::Offered:
    return setOffer(note.index, note.offer, note.count);
  case StaffNote::Kind::NothingOffered:
    return setOffer(note.index, std::nullopt, note.count);
  case StaffNote::Kind::Finished:
    return stopWork(note.holding, true);
  case StaffNote::Kind::Vacated:
    return close(note.holding, true);
  case StaffNote::Kind::Released:
    return release(note.holding, note.index, largestCrew);
  case StaffNote::Kind::Returned:
    return takeBack(note.index, note.count);
  case StaffNote::Kind::Resized:
    crews_[note.index].resize(note.count);
    break;
  case StaffNote::Kind::Watched:
    clients_[note.index].isWatched = true;
    anyWatched_ = true;
    std::ranges::fill(reported_, std::nullopt);
    break;
  default:
    clients_[note.index].down = note.count != 0;
  }
  mustFollowChanges_ = true;
}

void Dispatcher::setOffer(std::size_t client, const std::optional<Offer>& offer, std::int64_t waiting) {
  Client& line = clients_[client];
  if (line.offer) {
    turns_.erase(turnOf(*line.offer, client));
  }
  line.offer = offer;
  line.waiting = waiting;
  if (offer) {
    turns_.insert(turnOf(*offer, client));
  }
  for (const Need& need : staffing_->clients[client].needs) {
    touched_.insert(need.crews.begin(), need.crews.end());
  }
}

void Dispatcher::offerRepair(std::size_t client) {
  const std::map<std::int64_t, Offer>& repairs = clients_[client].repairs;
  setOffer(client, repairs.empty() ? std::nullopt : std::optional(repairs.begin()->second), std::ssize(repairs));
}

void Dispatcher::followChanges(Context& context) {
  endRepairs(context);
  interruptWhereDown(context);
  for (std::size_t crew = 0; crew < crews_.size(); ++crew) {
    crews_[crew].followRoster(context);
    breakUnits(context, crew);
    touched_.insert(crew);
  }
  for (std::size_t crew = 0; crew < crews_.size(); ++crew) {
    endShifts(context, crew);
  }
  for (Crew& crew : crews_) {
    crew.sendHome(now_);
  }
  mustFollowChanges_ = false;
  mayStart_ = true;
}

void Dispatcher::endRepairs(const Environment& environment) {
  while (!repairEnds_.empty() && repairEnds_.begin()->first <= now_) {
    const Holder holder = repairEnds_.extract(repairEnds_.begin()).value().second;
    const Holding& repair = holdings_.at(holder);
    crews_[staffing_->clients[repair.client].mends].repair(static_cast<std::size_t>(repair.offer.units), environment);
    close(holder, true);
  }
}

void Dispatcher::interruptWhereDown(Context& context) {
  if (std::ranges::none_of(clients_, &Client::down)) {
    return;
  }
  for (auto entry = holdings_.begin(); entry != holdings_.end();) {
    const auto& [holder, holding] = *entry++;
    if (clients_[holding.client].down && holding.phase == Holding::Phase::Working) {
      interrupt(context, holder, false);
    }
  }
}

void Dispatcher::breakUnits(Context& context, std::size_t crew) {
  for (const std::size_t unit : crews_[crew].breakDown(now_)) {
    if (const Holder holder = crews_[crew].holderOf(unit);
        holder != 0 && holdings_.at(holder).phase == Holding::Phase::Working) {
      interrupt(context, holder, false);
    }
    const std::size_t client = staffing_->crews[crew].repairs;
    ++breakdowns_;
    clients_[client].repairs[breakdowns_] = {.arrived = now_,
                                             .place = {.arrival = breakdowns_},
                                             .work = crews_[crew].drawRepairTime(unit, context),
                                             .units = static_cast<std::int64_t>(unit)};
    offerRepair(client);
  }
}

void Dispatcher::endShifts(Context& context, std::size_t crew) {
  crews_[crew].sendHome(now_);
  if (staffing_->crews[crew].shiftEnd != CrewPlan::ShiftEnd::Interrupt || crews_[crew].overtime() == 0) {
    return;
  }
  std::vector<std::tuple<Turn, std::int64_t, Holder>> working;
  for (const auto& [holder, holding] : holdings_) {
    if (holding.phase == Holding::Phase::Working && std::ranges::count(holding.units, crew, &UnitName::crew) > 0) {
      working.emplace_back(turnOf(holding.offer, holding.client), holding.offer.place.arrival, holder);
    }
  }
  std::ranges::sort(working);
  for (; !working.empty() && crews_[crew].overtime() > 0; working.pop_back()) {
    interrupt(context, std::get<2>(working.back()), false);
    crews_[crew].sendHome(now_);
  }
}

void Dispatcher::interrupt(Context& context, Holder holder, bool isPreemption) {
  const Holding& holding = holdings_.at(holder);
  const ClientPlan& client = staffing_->clients[holding.client];
  if (client.kind == ClientPlan::Kind::Repairs) {
    repairEnds_.erase({holding.end, holder});
    Offer rest = holding.offer;
    rest.work = remaining(holding.end, now_);
    clients_[holding.client].repairs[rest.place.arrival] = rest;
    offerRepair(holding.client);
  } else {
    StaffNote{.kind = StaffNote::Kind::Interrupt, .holding = holder, .count = isPreemption ? 1 : 0}.send(context,
                                                                                                         client.link);
  }
  close(holder, false);
}

void Dispatcher::stopWork(Holder holder, bool finished) {
  Holding& holding = holdings_.at(holder);
  yielders_.erase(yielderOf(holder, holding));
  holding.phase = Holding::Phase::Blocked;
  for (const auto& [crew, unit] : holding.units) {
    crews_[crew].stopWork(unit, finished, now_);
    touched_.insert(crew);
  }
}

void Dispatcher::giveBack(UnitName name, bool finished) {
  Crew& crew = crews_[name.crew];
  crew.stopWork(name.unit, finished, now_);
  crew.giveBack(name.unit, now_);
  mustFollowChanges_ = mustFollowChanges_ || anyWatched_ || crew.overtime() > 0;
  touched_.insert(name.crew);
}

void Dispatcher::close(Holder holder, bool finished) {
  if (!yielders_.empty()) {
    yielders_.erase(yielderOf(holder, holdings_.at(holder)));
  }
  for (const UnitName name : holdings_.at(holder).units) {
    giveBack(name, finished);
  }
  holdings_.erase(holder);
}

void Dispatcher::release(Holder holder, std::size_t crew, std::int64_t most) {
  const auto entry = holdings_.find(holder);
  if (entry == holdings_.end() || std::ranges::count(entry->second.units, crew, &UnitName::crew) == 0) {
    throw std::runtime_error("a job gave back units that were given back already. If it was copied on its way by two "
                             "wires from one output, use a Split");
  }
  std::vector<UnitName>& units = entry->second.units;
  for (std::size_t index = units.size(); index-- > 0 && most > 0;) {
    if (units[index].crew == crew) {
      giveBack(units[index], true);
      units.erase(units.begin() + static_cast<std::ptrdiff_t>(index));
      --most;
    }
  }
  if (units.empty()) {
    holdings_.erase(entry);
  }
}

/// A wire does not say whose units come back, so they are those that have been out longest.
void Dispatcher::takeBack(std::size_t crew, std::int64_t units) {
  for (auto entry = holdings_.begin(); entry != holdings_.end() && units > 0;) {
    const auto& [holder, holding] = *entry++;
    if (staffing_->clients[holding.client].kind == ClientPlan::Kind::Wires && holding.units.front().crew == crew) {
      const std::int64_t returned = std::min<std::int64_t>(units, std::ssize(holding.units));
      units -= returned;
      release(holder, crew, returned);
    }
  }
  if (units > 0) {
    throw std::runtime_error("more units were released by a wire than were seized by one");
  }
}

void Dispatcher::report(Context& context) {
  for (const std::size_t crew : std::exchange(touched_, {})) {
    CrewStatus status = crews_[crew].status();
    for (const std::size_t user : staffing_->crews[crew].users) {
      status.waiting += clients_[user].waiting;
    }
    if (std::exchange(reported_[crew], status) != status) {
      StaffNote{.kind = StaffNote::Kind::Status, .detail = status.toValue()}.send(context, staffing_->crews[crew].link);
      for (const std::size_t user : staffing_->crews[crew].users) {
        if (clients_[user].isWatched) {
          reportSupply(context, user);
        }
      }
    }
  }
}

void Dispatcher::reportSupply(Context& context, std::size_t client) const {
  CrewStatus supply{.usable = INT64_MAX, .idle = INT64_MAX};
  for (const Need& need : staffing_->clients[client].needs) {
    CrewStatus ofNeed;
    for (const std::size_t crew : need.crews) {
      ofNeed.usable += crews_[crew].status().usable / need.units;
      ofNeed.idle += crews_[crew].idle() / need.units;
    }
    supply.usable = std::min(supply.usable, ofNeed.usable);
    supply.idle = std::min(supply.idle, ofNeed.idle);
  }
  StaffNote{.kind = StaffNote::Kind::Supply, .detail = supply.toValue()}.send(context, staffing_->clients[client].link);
}

} // namespace devs::queueing
