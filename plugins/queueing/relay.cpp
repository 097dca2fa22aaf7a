#include "relay.h"

#include <devs/network.h>

namespace devs::queueing {

Relay::Booking* Relay::read(Context& context, const Value& message) {
  const Note note = Note::read(message);
  switch (note.kind) {
  case Note::Kind::Claim: {
    Ticket own = note.ticket;
    own.asker = context.network().original(context.component());
    own.booking = ++bookingCount_;
    return &bookings_.emplace(note.ticket, Booking{note.ticket, note.job, Claims(own)}).first->second;
  }
  case Note::Kind::Grant:
    grant(context, note.ticket);
    break;
  case Note::Kind::Cancel:
    close(note.ticket).claims.cancel(context);
    break;
  case Note::Kind::Announcement:
    expected_.add(note);
    break;
  }
  return nullptr;
}

void Relay::ask(Context& context, Booking& booking, PortIndex output, const Value& job) {
  booking.claims.make(context, *plan_, output, job);
  review(context, booking, output);
}

void Relay::choose(Context& context, Booking& booking, PortIndex output) {
  choices_.erase(booking.ticket);
  booking.output = output;
  ++bound_[output];
  booking.claims.cancel(context, output);
  review(context, booking, output);
}

void Relay::grant(Context& context, const Ticket& ticket) {
  // A job has several bookings here only if it is copied on its way.
  auto entry = bookings_.lower_bound({.since = ticket.since, .origin = ticket.origin, .serial = ticket.serial});
  while (entry->second.claims.ticket().booking != ticket.booking) {
    ++entry;
  }
  Booking& booking = entry->second;
  const PortIndex output = booking.claims.grant(ticket);
  review(context, booking, output);
}

void Relay::review(Context& context, const Booking& booking, PortIndex output) {
  if (!booking.claims.areGranted(output)) {
    return;
  }
  if (!booking.output) {
    choices_.insert(booking.ticket);
  } else if (booking.output == output) {
    Note{Note::Kind::Grant, booking.ticket}.send(context, plan_->back.at(booking.ticket.asker));
  }
}

std::int64_t Relay::boundFor(PortIndex output) const {
  const auto found = bound_.find(output);
  return found == bound_.end() ? 0 : found->second;
}

std::optional<Relay::Booking> Relay::recognise(const Message& arrival) {
  const std::optional<Ticket> ticket = expected_.take(*plan_, arrival);
  return ticket ? std::optional(close(*ticket)) : std::nullopt;
}

Relay::Booking Relay::close(const Ticket& ticket) {
  Booking booking = std::move(bookings_.at(ticket));
  bookings_.erase(ticket);
  choices_.erase(booking.ticket);
  if (booking.output) {
    --bound_[*booking.output];
  }
  return booking;
}

} // namespace devs::queueing
