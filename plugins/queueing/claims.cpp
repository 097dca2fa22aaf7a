#include "claims.h"

#include "job.h"

#include <algorithm>
#include <cmath>

namespace devs::queueing {

namespace {

std::pair<double, double> keyOf(const Value& job) {
  const auto part = [&](FieldName name) {
    const Value* value = job.find(name);
    return value != nullptr && value->isNumber() && !std::isnan(value->number()) ? value->number() : 0;
  };
  return {part(field::created), part(field::id)};
}

bool isSameButForStamps(const Value& one, const Value& other) {
  const auto blanked = [](const Value& job) { return job.with({{field::holding, 0}, {field::wait, 0}}); };
  return one == other || (one.isRecord() && other.isRecord() && blanked(one) == blanked(other));
}

} // namespace

Note Note::read(const Value& message) {
  const std::span<const Value> items = message.items();
  return {.kind = static_cast<Kind>(items[0].integer()),
          .ticket = {.since = items[1].integer(),
                     .origin = static_cast<ComponentId>(items[2].integer()),
                     .serial = items[3].integer(),
                     .asker = static_cast<ComponentId>(items[4].integer()),
                     .booking = items[5].integer(),
                     .leg = items[6].integer()},
          .job = items[7]};
}

void Note::send(Context& context, PortIndex link) const {
  context.emit(link, Value::list({static_cast<int>(kind), ticket.since, ticket.origin, ticket.serial, ticket.asker,
                                  ticket.booking, ticket.leg, job.isNone() ? Value(false) : job}));
}

Ticket Claims::ticketOf(std::size_t leg) const {
  Ticket ticket = ticket_;
  ticket.leg = static_cast<std::int64_t>(leg);
  return ticket;
}

void Claims::make(Context& context, const Plan& plan, PortIndex output, const Value& job) {
  const auto links = plan.onward.find({ticket_.origin, output});
  if (links == plan.onward.end()) {
    return;
  }
  for (const PortIndex link : links->second) {
    Note{Note::Kind::Claim, ticketOf(legs_.size()), job}.send(context, link);
    legs_.push_back({.output = output, .link = link});
  }
}

PortIndex Claims::grant(const Ticket& ticket) {
  Leg& leg = legs_.at(static_cast<std::size_t>(ticket.leg));
  leg.granted = true;
  return leg.output;
}

void Claims::cancel(Context& context, std::optional<PortIndex> kept) {
  for (std::size_t index = 0; index < legs_.size(); ++index) {
    if (Leg& leg = legs_[index]; leg.output != kept && !leg.cancelled) {
      leg.cancelled = true;
      Note{Note::Kind::Cancel, ticketOf(index)}.send(context, leg.link);
    }
  }
}

void Claims::announce(Context& context, const Value& job) const {
  for (std::size_t index = 0; index < legs_.size(); ++index) {
    if (!legs_[index].cancelled) {
      Note{Note::Kind::Announcement, ticketOf(index), job}.send(context, legs_[index].link);
    }
  }
}

bool Claims::areGranted(PortIndex output) const {
  return std::ranges::all_of(std::ranges::equal_range(legs_, output, {}, &Leg::output), &Leg::granted);
}

void Expected::add(const Note& announcement) { announced_.emplace(keyOf(announcement.job), announcement); }

std::optional<Ticket> Expected::take(const Plan& plan, const Message& arrival) {
  if (announced_.empty()) {
    return {};
  }
  const auto firstApproach = plan.approaches.lower_bound({arrival.sender, 0});
  if (firstApproach == plan.approaches.end() || firstApproach->first.first != arrival.sender) {
    return {};
  }
  const auto [first, last] = announced_.equal_range(keyOf(arrival.value));
  for (const Likeness tried : {Likeness::Same, Likeness::SameKey, Likeness::Any}) {
    const auto matches = [&](const auto& entry) {
      const auto approach = plan.approaches.find({arrival.sender, entry.second.ticket.asker});
      return approach != plan.approaches.end() && approach->second >= tried &&
             (tried != Likeness::Same || isSameButForStamps(entry.second.job, arrival.value));
    };
    if (tried == Likeness::Any && firstApproach->second != Likeness::Any) {
      break;
    }
    const auto end = tried == Likeness::Any ? announced_.end() : last;
    if (const auto found = std::find_if(tried == Likeness::Any ? announced_.begin() : first, end, matches);
        found != end) {
      return announced_.extract(found).mapped().ticket;
    }
  }
  return {};
}

} // namespace devs::queueing
