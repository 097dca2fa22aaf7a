#include "station.h"

namespace devs::queueing {

void Station::describe(Block<Station>& block) {
  block.help = "A line and its servers. Any message on 'fail' suspends service until 'repair'. Couple the next "
               "Station's 'room' to 'next_room' to block while that one is full.";
  block.icon = iconOf(R"(<path d="M1.5 7.5H13v9H1.5M9.5 7.5v9M6 7.5v9"/><circle cx="18" cy="12" r="4.5"/>)");
  block.ports = {.inputs = {"in", "fail", "repair", "set_servers", "next_room"},
                 .outputs = {"out", "dropped", "reneged", "load", "room"}};
  block.parameters = {
      {.name = "service",
       .kind = ParameterKind::Duration,
       .defaultValue = 1,
       .help = "The time that a job needs a server for. It is drawn when the job arrives.",
       .minimum = 0},
      {.name = "servers",
       .kind = ParameterKind::Integer,
       .defaultValue = 1,
       .help = "The number of jobs that can be served at once, until 'set_servers' changes it.",
       .minimum = 0,
       .maximum = largestSize},
      Discipline::capacityParameter(),
      {.name = "patience",
       .kind = ParameterKind::Duration,
       .defaultValue = unlimited,
       .help = "How long a job waits for its service to begin, before it leaves by 'reneged'.",
       .minimum = 0},
      Discipline::parameter(),
      Discipline::priorityParameter(),
      {.name = "preemption",
       .kind = ParameterKind::Choice,
       .defaultValue = "none",
       .help = "Whether a higher priority, or under lifo a newcomer, interrupts a service, and if so whether that "
               "service later resumes or restarts.",
       .choices = {"none", "resume", "restart"}}};

  block.show("waiting", [](const Station& station) { return station.line_.size(); });
  block.show("busy", [](const Station& station) { return station.downSince_ ? 0 : station.services_.size(); });
  block.show("blocked", [](const Station& station) { return station.finished_.size(); });
  block.show("jobs", &Station::load);
  block.show("servers", &Station::servers_);
  block.show("down", [](const Station& station) { return station.downSince_ ? 1 : 0; });
  block.show("arrivals", &Station::arrivals_);
  block.show("departures", &Station::departures_);
  block.show("drops", &Station::drops_);
  block.show("reneges", &Station::reneges_);
  block.show("preemptions", &Station::preemptions_);
  block.measures = {{"utilisation", "busy:mean", "servers:mean"},
                    {"mean line", "waiting:mean"},
                    {"longest line", "waiting:max"},
                    {"mean wait", "out.wait:mean"},
                    {"median wait", "out.wait:p50"},
                    {"95th percentile of wait", "out.wait:p95"},
                    {"longest wait", "out.wait:max"},
                    {"served", "out:count"},
                    {"dropped", "dropped:count"},
                    {"reneged", "reneged:count"},
                    {"share of time blocked", "blocked:mean", "servers:mean"},
                    {"share of time down", "down:mean"}};
}

Station::Station(const Setup& setup)
    : service_(setup.parameters, "service"), patience_(setup.parameters, "patience"),
      discipline_(setup.parameters, setup.parameters["priority_attribute"].text()),
      capacity_(setup.parameters["capacity"].number()),
      servers_(static_cast<std::size_t>(setup.parameters["servers"].integer())) {
  if (const std::string& name = setup.parameters["preemption"].text(); name != "none") {
    preemption_ = name == "resume" ? Preemption::Resume : Preemption::Restart;
  }
}

Ticks Station::ta(const Environment& environment) const {
  if (!reportedLoad_) {
    return 0;
  }
  const Ticks now = environment.now();
  const Ticks toFinish =
      downSince_ || services_.empty() ? never : remaining(services_.begin()->first, workingTime(now));
  return std::min(toFinish, impatient_.empty() ? never : remaining(impatient_.begin()->first, now));
}

void Station::external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
  for (const Message& message : bag) {
    control(message, context.now());
  }
  settle(context);
  for (const Message& message : bag) {
    if (message.port == In) {
      admit(context, message.value);
    }
  }
}

Value Station::contents() const {
  const auto jobOfEntry = [](const auto& entry) { return entry.second.job; };
  return Value::record({{"line", listOfJobs(line_, jobOfEntry)},
                        {"in_service", listOfJobs(services_, jobOfEntry)},
                        {"blocked", listOfJobs(finished_, [](const Visit& visit) { return visit.job; })}});
}

double Station::room() const {
  return std::max(0.0, capacity_ + static_cast<double>(std::max(servers_, occupied())) - static_cast<double>(load()));
}

void Station::control(const Message& message, Ticks now) {
  switch (message.port) {
  case Fail:
    downSince_ = downSince_.value_or(now);
    break;
  case Repair:
    downtime_ += now - downSince_.value_or(now);
    downSince_.reset();
    break;
  case SetServers:
    servers_ = static_cast<std::size_t>(countOf(message.value, "a value on 'set_servers'"));
    break;
  case NextRoom:
    nextExcess_.report(-numberOf(message.value, "a value on 'next_room'"));
    break;
  default:
    break;
  }
}

void Station::admit(Context& context, const Value& value) {
  ++arrivals_;
  const Ticks now = context.now();
  const bool full = room() == 0;
  const Value job = asJob(value, context);
  const Place place = discipline_.placeOf(job);
  // Drawn for every arrival, so that scenarios that differ in servers or capacity give each job the same times.
  const Ticks work = service_(job, context);
  enqueue({.job = job, .place = place, .work = work, .givesUpAt = later(now, patience_(job, context)), .since = now},
          now);
  if (full) {
    const Place loser = displace(now) ? line_.rbegin()->first : place;
    ++drops_;
    context.emit(Dropped, dequeue(loser, now).job);
  }
  report(context);
  settle(context);
}

void Station::settle(Context& context) {
  const Ticks now = context.now();
  do {
    depart(context);
  } while (startNext(now));
  while (!impatient_.empty() && impatient_.begin()->first <= now) {
    const Visit visit = dequeue(impatient_.begin()->second, now);
    ++reneges_;
    context.emit(Reneged, withWait(visit.job, visit.waited, context));
  }
  report(context);
}

void Station::depart(Context& context) {
  const Ticks now = context.now();
  while (!services_.empty() && services_.begin()->first <= workingTime(now)) {
    finished_.push_back(std::move(services_.extract(services_.begin()).mapped()));
  }
  while (!finished_.empty() && nextExcess_.at(now) <= -1) {
    const Visit& visit = finished_.front();
    context.emit(Out, withFields(visit.job, {{"time_in_system", timeInSystem(visit.job, context)},
                                             {"wait", context.resolution().units(visit.waited)}}));
    finished_.pop_front();
    nextExcess_.countSent(now);
    ++departures_;
  }
}

bool Station::startNext(Ticks now) {
  if (line_.empty() || downSince_) {
    return false;
  }
  if (occupied() >= servers_) {
    return displace(now);
  }
  startFirst(now);
  return true;
}

bool Station::displace(Ticks now) {
  const bool preempts = preemption_ != Preemption::None;
  if (downSince_ || !(preempts || discipline_.byPriority())) {
    return false;
  }
  auto victim = services_.end();
  Place worst = line_.begin()->first;
  for (auto service = services_.begin(); service != services_.end(); ++service) {
    if (const Visit& visit = service->second; visit.place > worst && (preempts || visit.since == now)) {
      victim = service;
      worst = visit.place;
    }
  }
  if (victim == services_.end()) {
    return false;
  }

  Services::node_type service = services_.extract(victim);
  Visit& visit = service.mapped();
  // A service begun at this instant is undone as if it had never begun.
  if (visit.since < now) {
    ++preemptions_;
    visit.givesUpAt = never;
    if (preemption_ == Preemption::Resume) {
      visit.work = remaining(service.key(), workingTime(now));
    }
  }
  startFirst(now);
  enqueue(std::move(visit), now);
  return true;
}

void Station::startFirst(Ticks now) {
  Visit visit = dequeue(line_.begin()->first, now);
  const Ticks end = later(workingTime(now), visit.work);
  services_.emplace(end, std::move(visit));
}

void Station::enqueue(Visit visit, Ticks now) {
  visit.since = now;
  const Place place = visit.place;
  if (visit.givesUpAt != never) {
    impatient_.emplace(visit.givesUpAt, place);
  }
  line_.emplace(place, std::move(visit));
}

Station::Visit Station::dequeue(Place place, Ticks now) {
  Visit visit = std::move(line_.extract(place).mapped());
  impatient_.erase({visit.givesUpAt, place});
  visit.waited += now - std::exchange(visit.since, now);
  return visit;
}

void Station::report(Context& context) {
  if (std::exchange(reportedLoad_, load()) != load()) {
    context.emit(Load, load());
  }
  if (std::exchange(reportedRoom_, room()) != room()) {
    context.emit(Room, room());
  }
}

void addStation(Plugin& plugin) { plugin.add<Station>("Station"); }

} // namespace devs::queueing
