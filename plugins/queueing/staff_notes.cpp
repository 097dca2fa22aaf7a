#include "staff_notes.h"

namespace devs::queueing {

Value CrewStatus::toValue() const {
  return Value::list({scheduled, present, busy, broken, usable, size, idle, waiting});
}

CrewStatus CrewStatus::read(const Value& value) {
  const std::span<const Value> items = value.items();
  return {.scheduled = items[0].integer(),
          .present = items[1].integer(),
          .busy = items[2].integer(),
          .broken = items[3].integer(),
          .usable = items[4].integer(),
          .size = items[5].integer(),
          .idle = items[6].integer(),
          .waiting = items[7].integer()};
}

bool StaffNote::is(const Value& message) {
  return message.items().front().integer() >= static_cast<int>(Kind::Offered);
}

StaffNote StaffNote::read(const Value& message) {
  const std::span<const Value> items = message.items();
  return {.kind = static_cast<Kind>(items[0].integer()),
          .index = static_cast<std::size_t>(items[1].integer()),
          .holding = items[2].integer(),
          .count = items[3].integer(),
          .offer = {.priority = items[4].number(),
                    .arrived = items[5].integer(),
                    .place = {.rank = items[6].number(), .arrival = items[7].integer()},
                    .work = items[8].integer(),
                    .units = items[9].integer(),
                    .kind = items[10]},
          .detail = items[11]};
}

void StaffNote::send(Context& context, PortIndex link) const {
  context.emit(link, Value::list({static_cast<int>(kind), index, holding, count, offer.priority, offer.arrived,
                                  offer.place.rank, offer.place.arrival, offer.work, offer.units, offer.kind, detail}));
}

} // namespace devs::queueing
