#include "station.h"

namespace devs::queueing {

Station::Station(const Setup& setup) : kind_(kindFor(setup)) {}

Ticks Station::ta(const Environment& environment) const {
  return either(*this, [&](const auto& station) { return station.ta(environment); });
}

void Station::internal(Context& context) {
  either(*this, [&](auto& station) {
    station.internal(context);
    updateCounts(station);
  });
}

void Station::external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
  auto* simple = std::get_if<0>(&kind_);
  if (simple != nullptr && bag.size() == 1 && bag.begin()->port == StationPorts::In) [[likely]] {
    simple->admit(context, bag.take(*bag.begin()));
    updateCounts(*simple);
  } else {
    receive(context, bag);
  }
}

void Station::updateCounts(const SimpleStation& station) {
  jobs_ = static_cast<std::int64_t>(station.load());
  waiting_ = static_cast<std::int64_t>(station.waiting());
  busy_ = static_cast<std::int64_t>(station.busy());
}

template <class ServerKind> void Station::updateCounts(const StationWith<ServerKind>& station) {
  jobs_ = static_cast<std::int64_t>(station.load());
  waiting_ = static_cast<std::int64_t>(station.line_.size() - std::min(station.line_.size(), station.surplus()));
  busy_ = static_cast<std::int64_t>(station.servers_.busy());
  blocked_ = static_cast<std::int64_t>(station.exit_.size());
  ++generalTransitions_;
}

[[gnu::noinline, gnu::flatten]] void Station::receive(Context& context, const Bag& bag) {
  if (kind_.index() == 0 && bag.count(StationPorts::In) < bag.size()) {
    becomeGeneral(context);
  }
  either(*this, [&](auto& station) {
    station.external(context, bag);
    updateCounts(station);
  });
}

[[gnu::noinline]] void Station::becomeGeneral(const Environment& environment) {
  kind_ = StationWith<Servers>(std::get<0>(std::move(kind_)), environment);
}

Station::Kinds Station::kindFor(const Setup& setup) {
  const bool wasPlanned = planOf(setup.environment).role.has_value();
  if (wasPlanned || isStaffed(setup.parameters)) {
    requireAsPlanned(setup, {"servers", "needs", "setup", "discipline", "preemption"});
  }
  if (wasPlanned) {
    return Kinds(std::in_place_index<2>, setup);
  }
  return SimpleStation::fits(setup) ? Kinds(std::in_place_index<0>, setup) : Kinds(std::in_place_index<1>, setup);
}

} // namespace devs::queueing
