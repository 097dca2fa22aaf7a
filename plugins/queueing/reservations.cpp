#include "reservations.h"

#include "job.h"

#include <devs/network.h>

namespace devs::queueing {

void Reservations::read(const Note& note) {
  if (note.kind == Note::Kind::Claim) {
    waiting_.insert(note.ticket);
  } else if (note.kind == Note::Kind::Announcement) {
    expected_.add(note);
  } else if (waiting_.erase(note.ticket) == 0) {
    --count_;
  }
}

void Reservations::grantFirst(Context& context) {
  const Ticket ticket = waiting_.extract(waiting_.begin()).value();
  ++count_;
  Note{Note::Kind::Grant, ticket}.send(context, plan_->back.at(ticket.asker));
}

bool Reservations::consume(const Message& arrival) {
  if (count_ == 0 || !expected_.take(*plan_, arrival)) {
    return false;
  }
  --count_;
  return true;
}

Value Reservations::listWaiting(const Network& network) const {
  return listOfJobs(waiting_, [&](const Ticket& ticket) { return network.path(ticket.origin); });
}

} // namespace devs::queueing
