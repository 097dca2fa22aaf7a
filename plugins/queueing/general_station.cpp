#include "general_station.h"
#include "holders.h"

#include <devs/network.h>

#include <cmath>

namespace devs::queueing {

template <class ServerKind>
StationWith<ServerKind>::StationWith(const Setup& setup)
    : network_(&setup.environment.network()), plan_(&planOf(setup.environment)), service_(setup.parameters, "service"),
      seconds_(setup.environment), patience_(setup.parameters, "patience"),
      capacity_(setup.parameters["capacity"].number()),
      line_(Discipline(setup.parameters, setup.parameters["priority_attribute"].text()), std::isfinite(capacity_)),
      servers_(setup), reservations_(*plan_), exit_(*plan_) {}

template <class ServerKind>
StationWith<ServerKind>::StationWith(SimpleStation&& simple, const Environment& environment)
  requires(!staffed)
    : network_(&environment.network()), plan_(&planOf(environment)), service_(simple.service_),
      seconds_(simple.seconds_), patience_("patience"), capacity_(unlimited), line_(simple.takeLine()),
      servers_(simple.asServers()), reservations_(*plan_), exit_(*plan_),
      reportedLoad_(simple.hasReported_ ? std::optional(simple.load()) : std::nullopt),
      departures_(simple.departures_) {}

template <class ServerKind> Ticks StationWith<ServerKind>::ta(const Environment& environment) const {
  const Ticks own = ownTa(environment);
  if constexpr (staffed) {
    return own == 0 ? 0 : std::min(own, servers_.hostTa(environment.now()));
  }
  return own;
}

template <class ServerKind> Ticks StationWith<ServerKind>::ownTa(const Environment& environment) const {
  const Ticks now = environment.now();
  if (!reportedLoad_) {
    return 0;
  }
  if (canReserve() || firstFinished() || !badCount_.isNone()) {
    return placesStage;
  }
  if (exit_.canPassGate()) {
    // One Station at a time, so that each sees what the last has done to a gate that they share.
    return firstGateStage + network_->original(environment.component());
  }
  if (line_.nextGiveUp() <= now) {
    return giveUpStage();
  }
  if (surplus() > 0) {
    return plan_->dropStage;
  }
  return std::min(servers_.timeToFinish(now), remaining(line_.nextGiveUp(), now));
}

template <class ServerKind> void StationWith<ServerKind>::internal(Context& context) {
  if (!open(context)) {
    decide(context);
  }
  report(context);
}

template <class ServerKind> void StationWith<ServerKind>::decide(Context& context) {
  const Ticks stage = ownTa(context);
  if constexpr (staffed) {
    if (const Ticks asHost = servers_.hostTa(context.now()); isSettled(asHost) && asHost < stage) {
      servers_.decideAsHost(context);
      return;
    }
  }
  if (stage == placesStage) {
    settlePlaces(context);
  } else if (stage < renegeStage) {
    exit_.passGate(context);
    sendCleared(context);
  } else if (stage != plan_->dropStage) {
    renege(context);
  } else {
    drop(context);
  }
}

template <class ServerKind> void StationWith<ServerKind>::external(Context& context, const Bag& bag) {
  open(context);
  bool hasControl = false;
  for (const Message& message : bag) {
    if (message.port != In) {
      control(context, message);
      hasControl = true;
    }
  }
  if (hasControl) {
    sendCleared(context);
    report(context);
  }
  for (const Message& message : bag) {
    if (message.port == In) {
      admit(context, message);
    }
  }
  if constexpr (staffed) {
    report(context);
  }
}

template <class ServerKind> Value StationWith<ServerKind>::contents() const {
  const Value jobs =
      Value::record({{"line", line_.list()}, {"in_service", servers_.list()}, {"blocked", exit_.list()}});
  return reservations_.anyWaiting() ? jobs.with("blocking", reservations_.listWaiting(*network_)) : jobs;
}

template <class ServerKind> double StationWith<ServerKind>::vacancies() const {
  const std::size_t taken = inside() - line_.newcomers().size() + reservations_.count();
  return capacity_ + static_cast<double>(servers_.present()) - static_cast<double>(taken);
}

template <class ServerKind> std::size_t StationWith<ServerKind>::surplus() const {
  if (line_.newcomers().empty()) {
    return 0;
  }
  const auto newcomers = static_cast<double>(line_.newcomers().size());
  return static_cast<std::size_t>(std::clamp(newcomers - vacancies(), 0.0, newcomers));
}

template <class ServerKind> double StationWith<ServerKind>::room() const {
  return capacity_ == unlimited ? unlimited
                                : std::max(0.0, vacancies() - static_cast<double>(line_.newcomers().size()));
}

template <class ServerKind> bool StationWith<ServerKind>::hasPlace(Place place) const {
  if (surplus() == 0 || !line_.newcomers().contains(place)) {
    return true;
  }
  const std::size_t placed = line_.newcomers().size() - surplus();
  if (placed == 0 || place == *line_.newcomers().begin()) {
    return placed > 0;
  }
  return place < *std::next(line_.newcomers().begin(), static_cast<std::ptrdiff_t>(placed));
}

template <class ServerKind> std::optional<Place> StationWith<ServerKind>::firstFinished() const {
  if constexpr (staffed) {
    return servers_.firstDue();
  } else {
    return servers_.firstDue([&](Place place) { return !line_.newcomers().contains(place) || vacancies() >= 1; });
  }
}

template <class ServerKind> std::optional<Place> StationWith<ServerKind>::nextToStart() const {
  if (line_.empty()) {
    return std::nullopt;
  }
  if constexpr (staffed) {
    const Place best = servers_.preempt() ? line_.front() : line_.next();
    return hasPlace(best) || canDisplace() ? best : line_.first([this](Place place) { return hasPlace(place); });
  }
  return line_.next();
}

template <class ServerKind> Ticks StationWith<ServerKind>::giveUpStage() const {
  if constexpr (staffed) {
    const Place impatient = line_.mostImpatient();
    const Discipline::Order order = line_.discipline().order();
    double servers = servers_.openTo(impatient, order);
    const auto endsSearch = [&](Place place) {
      servers -= place == impatient ? 0 : 1;
      return servers <= 0 || place == impatient;
    };
    if (!order.newestFirst && std::isfinite(servers)) {
      static_cast<void>(line_.first(endsSearch));
    }
    return servers > 0 ? plan_->handOnStage : renegeStage;
  }
  return renegeStage;
}

template <class ServerKind> bool StationWith<ServerKind>::canDisplace() const {
  std::size_t droppable = 0;
  double starting = 1;
  if constexpr (staffed) {
    const Visit* victim = servers_.firstToYield(line_.discipline().order());
    droppable = victim != nullptr && !victim->reserved ? 1 : 0;
    starting = std::max(starting, servers_.usable() - static_cast<double>(servers_.occupied()));
  }
  const auto makesEnough = [&](Place place) {
    starting -= 1;
    droppable += starting < 0 && !line_.visitAt(place).reserved ? 1 : 0;
    return droppable >= surplus();
  };
  return line_.first(makesEnough).has_value();
}

template <class ServerKind> void StationWith<ServerKind>::serve() {
  if constexpr (!staffed) {
    servers_.serve(line_);
  }
}

template <class ServerKind> void StationWith<ServerKind>::undo() {
  if constexpr (!staffed) {
    servers_.undo(line_);
  }
}

template <class ServerKind> bool StationWith<ServerKind>::open(Context& context) {
  if (!line_.open(context.now())) {
    return false;
  }
  servers_.open(context.now());
  while (const std::optional<Place> place = firstFinished()) {
    finish(context, *place);
  }
  sendCleared(context);
  return true;
}

template <class ServerKind>
void StationWith<ServerKind>::control(const Environment& environment, const Message& message) {
  switch (message.port) {
  case Fail:
  case Repair:
    undo();
    servers_.addFailures(message.port == Fail ? 1 : -1);
    break;
  case SetServers:
    badCount_ = isCount(message.value) ? Value() : message.value;
    if (badCount_.isNone()) {
      undo();
      servers_.setCount(static_cast<std::size_t>(countOf(message.value, "a value on 'set_servers'")));
    }
    break;
  case NextRoom:
    exit_.setGate(message);
    break;
  default:
    readLink(environment, message.value);
  }
}

template <class ServerKind>
void StationWith<ServerKind>::readLink(const Environment& environment, const Value& message) {
  if constexpr (staffed) {
    if (StaffNote::is(message)) {
      servers_.obey(environment, message, line_);
      return;
    }
  }
  if (const Note note = Note::read(message); note.kind == Note::Kind::Grant) {
    exit_.grant(note.ticket);
  } else {
    reservations_.read(note);
  }
}

template <class ServerKind> void StationWith<ServerKind>::admit(Context& context, const Message& message) {
  Visit visit{.job = asJob(message.value, context), .reserved = reservations_.consume(message)};
  // Drawn for every arrival, so that scenarios that differ in servers or capacity give each job the same times.
  visit.work = service_(visit.job, context);
  visit.givesUpAt = seconds_.after(context.now(), patience_(visit.job, context));
  line_.join(std::move(visit));
  if constexpr (!staffed) {
    serve();
    report(context);
  }
}

template <class ServerKind> void StationWith<ServerKind>::finish(Context& context, Place place) {
  line_.forget(place);
  if (exit_.isOpen()) {
    Visit visit = servers_.finishAndVacate(place);
    context.emit(Out, servedJob(std::move(visit.job), visit.waited, context));
    ++departures_;
  } else {
    exit_.hold(context, servers_.finish(place));
  }
}

template <class ServerKind> void StationWith<ServerKind>::sendCleared(Context& context) {
  if (exit_.anyCleared()) {
    departCleared(context);
  }
  serve();
}

template <class ServerKind> void StationWith<ServerKind>::departCleared(Context& context) {
  for (const Exit::Blocked& blocked : exit_.takeCleared()) {
    if constexpr (!staffed) {
      // The server that this frees may make a pre-emption needless.
      if (servers_.interruptedNow()) {
        undo();
      }
    }
    const Value job = servedJob(Value(blocked.visit.job), blocked.visit.waited, context);
    blocked.claims.announce(context, job);
    context.emit(Out, job);
    servers_.vacate(blocked.visit.place);
    ++departures_;
  }
}

/// A service of no length ends here, since that cannot be taken back.
template <class ServerKind> void StationWith<ServerKind>::settlePlaces(Context& context) {
  if (!badCount_.isNone()) {
    countOf(badCount_, "a value on 'set_servers'");
  }
  while (!canReserve()) {
    const std::optional<Place> place = firstFinished();
    if (!place) {
      return;
    }
    if constexpr (!staffed) {
      servers_.commit();
    }
    finish(context, *place);
    sendCleared(context);
  }
  while (canReserve()) {
    reservations_.grantFirst(context);
  }
}

template <class ServerKind> void StationWith<ServerKind>::renege(Context& context) {
  const Ticks stage = giveUpStage();
  while (line_.nextGiveUp() <= context.now() && !canReserve() && giveUpStage() <= stage) {
    const Place place = line_.mostImpatient();
    const bool wasAdmitted = hasPlace(place);
    const Visit visit = line_.take(place);
    line_.forget(place);
    if (wasAdmitted) {
      ++reneges_;
      sendAside(context, *plan_, Reneged, withWait(visit.job, visit.waited, context));
    } else {
      ++drops_;
      sendAside(context, *plan_, Dropped, visit.job);
    }
  }
}

template <class ServerKind> void StationWith<ServerKind>::drop(Context& context) {
  std::vector<Visit> losers;
  while (surplus() > 0) {
    if (std::optional<Visit> loser = takeLoser()) {
      losers.push_back(std::move(*loser));
    }
  }
  sortByArrival(losers);
  for (const Visit& loser : losers) {
    ++drops_;
    sendAside(context, *plan_, Dropped, loser.job);
  }
}

/// That is the last newcomer or, if that one has taken a server, the last in line.
template <class ServerKind> std::optional<Visit> StationWith<ServerKind>::takeLoser() {
  Place loser = *line_.newcomers().rbegin();
  if (!line_.contains(loser)) {
    if (const std::optional<Place> last = line_.lastUnreserved()) {
      loser = *last;
    } else if (staffed) {
      line_.forget(loser);
      return std::nullopt;
    } else {
      undo();
    }
  }
  line_.forget(line_.newcomers().contains(loser) ? loser : *line_.newcomers().begin());
  Visit visit = line_.take(loser);
  serve();
  return visit;
}

template <class ServerKind> void StationWith<ServerKind>::report(Context& context) {
  if (const std::size_t jobs = load(); reportedLoad_ != jobs) {
    reportedLoad_ = jobs;
    context.emit(Load, jobs);
  }
  if (const double places = room(); reportedRoom_ != places) {
    reportedRoom_ = places;
    context.emit(Room, places);
  }
  if constexpr (staffed) {
    servers_.report(context, line_, nextToStart());
  }
  if (!plan_->watchers.empty()) [[unlikely]] {
    tellRouters(context);
  }
}

template <class ServerKind> void StationWith<ServerKind>::tellRouters(Context& context) {
  static const std::array names{FieldName("available"), FieldName("load"), FieldName("room"), FieldName("servers")};
  const auto [servers, available] = servers_.supply();
  const Value news =
      noFields.with({{names[0], available}, {names[1], load()}, {names[2], room()}, {names[3], servers}});
  if (std::exchange(toldRouters_, news) != news) {
    for (const PortIndex link : plan_->watchers) {
      context.emit(link, news);
    }
  }
}

template class StationWith<Servers>;
template class StationWith<StaffedServers>;

} // namespace devs::queueing
