#include "simple_station.h"

#include "blocks.h"

#include <algorithm>

namespace devs::queueing {

bool SimpleStation::fits(const Setup& setup) {
  const Parameters& parameters = setup.parameters;
  const Plan& plan = planOf(setup.environment);
  return parameters["discipline"] == "fifo" && parameters["preemption"] == "none" &&
         parameters["capacity"] == unlimited && parameters["patience"] == unlimited && !plan.role && !plan.gated &&
         plan.onward.empty() && plan.watchers.empty();
}

SimpleStation::SimpleStation(const Setup& setup)
    : service_(setup.parameters, "service"), seconds_(setup.environment),
      servers_(static_cast<std::size_t>(setup.parameters["servers"].integer())) {}

Ticks SimpleStation::ta(const Environment& environment) const {
  if (services_.empty()) {
    return hasReported_ ? never : 0;
  }
  return isAnyDue() ? placesStage : remaining(services_.front().end, environment.now());
}

void SimpleStation::internal(Context& context) {
  // It is due only to make its first report, or as a service ends, so its load is news.
  if (!open(context)) [[unlikely]] {
    finishBrief(context);
  }
  report(context);
}

/// A service of no length ends once the instant has settled, as news of a failure may yet come.
[[gnu::noinline]] void SimpleStation::finishBrief(Context& context) {
  while (isAnyDue()) {
    finishFirst(context);
    serve();
  }
}

void SimpleStation::external(Context& context, const Bag& bag) {
  for (const Message& message : bag) {
    admit(context, message.value);
  }
}

void SimpleStation::admit(Context& context, Value job) {
  // Services that were due have ended already, in `internal`.
  now_ = context.now();
  job = asJob(std::move(job), context);
  const Ticks work = service_(job, context);
  ++arrivals_;
  if (busy() < servers_) {
    start({std::move(job), now_, work});
  } else {
    line_.emplace_back(std::move(job), now_, work);
  }
  report(context);
}

bool SimpleStation::open(Context& context) {
  if (std::exchange(now_, context.now()) == context.now()) {
    return false;
  }
  while (isAnyDue()) {
    finishFirst(context);
  }
  serve();
  return true;
}

void SimpleStation::finishFirst(Context& context) {
  if (busy() > 1) {
    moveFirstToBack();
  }
  Service& service = services_.back();
  context.emit(Out, servedJob(std::move(service.job), service.started - service.arrived, context));
  services_.pop_back();
  ++departures_;
}

[[gnu::noinline]] void SimpleStation::moveFirstToBack() { std::ranges::pop_heap(services_, EndsAfter()); }

[[gnu::noinline]] void SimpleStation::placeNewest() { std::ranges::push_heap(services_, EndsAfter()); }

void SimpleStation::serve() {
  while (waiting() > 0 && busy() < servers_) {
    start(std::move(line_.front()));
    line_.pop_front();
  }
}

void SimpleStation::start(Waiting&& visit) {
  ++starts_;
  services_.push_back({.job = std::move(visit.job),
                       .end = seconds_.after(now_, visit.work),
                       .arrival = starts_,
                       .arrived = visit.arrived,
                       .started = now_,
                       .work = visit.work});
  if (busy() > 1) {
    placeNewest();
  }
}

void SimpleStation::report(Context& context) {
  hasReported_ = true;
  context.emit(Load, load());
}

std::vector<SimpleStation::Service> SimpleStation::servicesInOrder() const {
  std::vector<Service> services = services_;
  std::sort(services.rbegin(), services.rend(), EndsAfter());
  return services;
}

std::size_t SimpleStation::bytes() const {
  return line_.empty() ? 0 : line_.size() * (sizeof(Waiting) - sizeof(Value) + bytesOf(line_.front().job));
}

Value SimpleStation::contents() const {
  return Value::record({{"line", listOfJobs(line_, std::mem_fn(&Waiting::job))},
                        {"in_service", listOfJobs(servicesInOrder(), std::mem_fn(&Service::job))},
                        {"blocked", Value::list({})}});
}

Line SimpleStation::takeLine() {
  Line line(Discipline(arrivals_ - std::ssize(line_)), false);
  for (; !line_.empty(); line_.pop_front()) {
    line.open(line_.front().arrived);
    line.join({.job = std::move(line_.front().job), .work = line_.front().work});
  }
  line.open(now_);
  return line;
}

Servers SimpleStation::asServers() const {
  Servers servers(servers_, seconds_);
  servers.open(now_);
  for (Service& service : servicesInOrder()) {
    servers.takeOver(service.end, {.job = std::move(service.job),
                                   .place = {.arrival = service.arrival},
                                   .since = service.started,
                                   .waited = service.started - service.arrived,
                                   .work = service.work,
                                   .arrived = service.arrived});
  }
  return servers;
}

} // namespace devs::queueing
