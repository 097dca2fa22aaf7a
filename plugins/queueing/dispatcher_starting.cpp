#include "dispatcher.h"
#include "whole_seconds.h"

#include <algorithm>

namespace devs::queueing {

std::int64_t Dispatcher::unitsFor(std::size_t client, const Need& need) const {
  return staffing_->clients[client].kind == ClientPlan::Kind::Wires ? clients_[client].offer->units : need.units;
}

bool Dispatcher::startOne(Context& context) {
  // The crews that a job ahead is waiting for.
  std::set<std::size_t> awaited;
  for (const Turn& turn : turns_) {
    const std::size_t client = std::get<2>(turn);
    if (clients_[client].down) {
      continue;
    }
    if (Choice choice; choose(client, awaited, {}, choice)) {
      start(context, client, choice);
      return true;
    }
    if (!yielders_.empty() && preempt(context, client, awaited)) {
      return true;
    }
    noteAwaited(client, awaited);
  }
  return false;
}

/// Meets the needs after those that `choice` has met already.
bool Dispatcher::choose(std::size_t client, const std::set<std::size_t>& awaited, Spare spare, Choice& choice) const {
  const std::vector<Need>& needs = staffing_->clients[client].needs;
  if (choice.size() == needs.size()) {
    return true;
  }
  const Need& need = needs[choice.size()];
  const std::int64_t units = unitsFor(client, need);
  for (const std::size_t crew : need.crews) {
    const auto more = spare.find(crew);
    if (awaited.contains(crew) || crews_[crew].idle() + (more == spare.end() ? 0 : more->second) < units) {
      continue;
    }
    choice.push_back(crew);
    spare[crew] -= units;
    if (choose(client, awaited, spare, choice)) {
      return true;
    }
    spare[crew] += units;
    choice.pop_back();
  }
  return false;
}

void Dispatcher::noteAwaited(std::size_t client, std::set<std::size_t>& awaited) const {
  const ClientPlan& plan = staffing_->clients[client];
  if (plan.hasServers && crews_[plan.needs.front().crews.front()].idle() == 0) {
    return;
  }
  std::vector<std::size_t> lacking;
  for (const Need& need : plan.needs) {
    const auto isShort = [&](std::size_t crew) {
      return awaited.contains(crew) || crews_[crew].idle() < unitsFor(client, need);
    };
    if (std::ranges::all_of(need.crews, isShort)) {
      std::ranges::copy(need.crews, std::back_inserter(lacking));
    }
  }
  awaited.insert(lacking.begin(), lacking.end());
}

bool Dispatcher::mayPreempt(std::size_t client, const Holding& victim) const {
  const ClientPlan& owner = staffing_->clients[victim.client];
  const Offer& offer = *clients_[client].offer;
  if (victim.client != client || owner.order == ClientPlan::Order::Priority) {
    return offer.priority > victim.offer.priority;
  }
  return owner.order == ClientPlan::Order::Lifo && offer.place.arrival > victim.offer.place.arrival;
}

/// Of more than the roster allows, those that will be free first.
std::set<Dispatcher::Holder> Dispatcher::leavingHolders() const {
  std::set<Holder> leaving;
  for (std::size_t crew = 0; crew < crews_.size(); ++crew) {
    std::vector<std::pair<Ticks, Holder>> ends;
    for (auto entry = holdings_.begin(); entry != holdings_.end() && crews_[crew].overtime() > 0; ++entry) {
      const auto units = static_cast<std::size_t>(std::ranges::count(entry->second.units, crew, &UnitName::crew));
      ends.insert(ends.end(), units, {entry->second.end, entry->first});
    }
    std::ranges::sort(ends);
    for (std::size_t index = 0; index < std::min(ends.size(), crews_[crew].overtime()); ++index) {
      leaving.insert(ends[index].second);
    }
  }
  return leaving;
}

Dispatcher::Yielder Dispatcher::yielderOf(Holder holder, const Holding& holding) const {
  const int direction = staffing_->clients[holding.client].order == ClientPlan::Order::Lifo ? -1 : 1;
  return {-holding.offer.priority, direction * holding.offer.arrived, holding.client,
          direction * holding.offer.place.arrival, holder};
}

/// Takes from the least urgent until there is enough, and then spares those whose units are not needed after all.
bool Dispatcher::preempt(Context& context, std::size_t client, const std::set<std::size_t>& awaited) {
  Spare spare;
  const auto count = [&](Holder holder, int sign) {
    for (const UnitName name : holdings_.at(holder).units) {
      spare[name.crew] += sign;
    }
  };
  const auto isEnough = [&] {
    Choice choice;
    return choose(client, awaited, spare, choice);
  };
  const bool yieldsToNewcomers = staffing_->clients[client].order == ClientPlan::Order::Lifo;
  std::optional<std::set<Holder>> leaving;
  std::vector<Holder> victims;
  for (auto next = yielders_.begin(); victims.empty() || !isEnough(); ++next) {
    if (next == yielders_.end() || (-std::get<0>(*next) >= clients_[client].offer->priority && !yieldsToNewcomers)) {
      return false;
    }
    if (!leaving) {
      leaving = leavingHolders();
    }
    if (const Holder holder = std::get<4>(*next);
        mayPreempt(client, holdings_.at(holder)) && !leaving->contains(holder)) {
      victims.push_back(holder);
      count(holder, 1);
    }
  }
  for (std::size_t index = victims.size(); index-- > 0;) {
    count(victims[index], -1);
    if (isEnough()) {
      victims.erase(victims.begin() + static_cast<std::ptrdiff_t>(index));
    } else {
      count(victims[index], 1);
    }
  }
  for (const Holder victim : victims) {
    interrupt(context, victim, true);
  }
  Choice choice;
  choose(client, awaited, {}, choice);
  start(context, client, choice);
  return true;
}

void Dispatcher::start(Context& context, std::size_t client, const Choice& choice) {
  const ClientPlan& plan = staffing_->clients[client];
  const Offer offer = *clients_[client].offer;
  const bool isKept = plan.kind == ClientPlan::Kind::Seize || plan.kind == ClientPlan::Kind::Wires;
  const Holder holder = ++lastHolder_;
  Holding holding{client, offer, isKept ? Holding::Phase::Kept : Holding::Phase::Working,
                  isKept ? never : WholeSeconds(context).after(now_, offer.work)};
  for (std::size_t need = 0; need < choice.size(); ++need) {
    const Value kind = need == 0 && plan.hasServers ? offer.kind : false;
    for (std::int64_t left = unitsFor(client, plan.needs[need]); left > 0; --left) {
      holding.units.push_back({choice[need], crews_[choice[need]].take(holder, kind, isKept, now_)});
    }
  }
  if (plan.kind == ClientPlan::Kind::Repairs) {
    repairEnds_.emplace(holding.end, holder);
    clients_[client].repairs.erase(offer.place.arrival);
    offerRepair(client);
  } else {
    StaffNote{.kind = StaffNote::Kind::Start,
              .holding = holder,
              .count = plan.hasServers ? static_cast<std::int64_t>(holding.units.front().unit) : 0,
              .offer = offer,
              .detail = isKept ? Value::list(std::vector<Value>(choice.begin(), choice.end())) : false}
        .send(context, plan.link);
    setOffer(client, std::nullopt, clients_[client].waiting - 1);
  }
  if (plan.yields) {
    yielders_.insert(yielderOf(holder, holding));
  }
  if (!isKept || !holding.units.empty()) {
    holdings_.emplace(holder, std::move(holding));
  }
}

} // namespace devs::queueing
