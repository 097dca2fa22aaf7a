#include "exit.h"

#include "job.h"

#include <devs/network.h>

namespace devs::queueing {

[[gnu::noinline]] void Exit::hold(Context& context, Visit visit) {
  const ComponentId station = context.network().original(context.component());
  const Ticket ticket{.since = context.now(), .origin = station, .serial = ++serials_, .asker = station};
  Blocked blocked{std::move(visit), Claims(ticket)};
  if (gated_) {
    atGate_.push_back(std::move(blocked));
  } else {
    claim(context, std::move(blocked));
  }
}

void Exit::setGate(const Message& message) {
  if (!plan_->roomSenders.contains(message.sender)) {
    gate_ = numberOf(message.value, "a value on 'next_room'");
    gated_ = true;
  }
}

[[gnu::noinline]] void Exit::passGate(Context& context) {
  for (std::int64_t passing = 1; static_cast<double>(passing) <= gate_ && !atGate_.empty(); ++passing) {
    claim(context, std::move(atGate_.front()));
    atGate_.pop_front();
  }
}

void Exit::claim(Context& context, Blocked blocked) {
  blocked.claims.make(context, *plan_, 0, servedJob(Value(blocked.visit.job), blocked.visit.waited, context));
  if (blocked.claims.areGranted(0)) {
    cleared_.push_back(std::move(blocked));
  } else {
    const std::int64_t serial = blocked.claims.ticket().serial;
    claiming_.emplace(serial, std::move(blocked));
  }
}

void Exit::grant(const Ticket& ticket) {
  Blocked& blocked = claiming_.at(ticket.serial);
  blocked.claims.grant(ticket);
  if (blocked.claims.areGranted(0)) {
    cleared_.push_back(std::move(blocked));
    claiming_.erase(ticket.serial);
  }
}

Value Exit::list() const {
  std::vector<Value> jobs;
  jobs.reserve(size());
  for (const auto& [serial, blocked] : claiming_) {
    jobs.push_back(blocked.visit.job);
  }
  for (const Blocked& blocked : atGate_) {
    jobs.push_back(blocked.visit.job);
  }
  return Value::list(std::move(jobs));
}

} // namespace devs::queueing
