#include "blocks.h"
#include "holders.h"
#include "job.h"
#include "line.h"
#include "plan.h"
#include "whole_seconds.h"

#include <cmath>

namespace devs::queueing {

namespace {

class Queue {
public:
  static void describe(Block<Queue>& block) {
    block.help = "Holds jobs, and lets one go for each message on 'ready', with its 'wait'. A request that finds no "
                 "job is kept for the next. Couple 'out' to a Processor, and the Processor's 'out' back to 'ready'.";
    block.icon = iconOf(R"(<path d="M2 7h15v10H2M13 7v10M9 7v10M17 12h5"/>)");
    block.ports = {.inputs = {"in", "ready"}, .outputs = {"out", "dropped"}};
    block.parameters = {Discipline::capacityParameter(),
                        Discipline::parameter(),
                        Discipline::priorityParameter(),
                        {.name = "requests",
                         .kind = ParameterKind::Integer,
                         .defaultValue = 1,
                         .help = "The jobs that may leave before the first 'ready'.",
                         .minimum = 0,
                         .maximum = largestSize}};
    block.decidesInStages = true;
    block.wire = wireBlocks;
    block.show("waiting", &Queue::waiting);
    block.show("requests", &Queue::requests_);
    block.show("departures", &Queue::departures_);
    block.show("drops", &Queue::drops_);
    block.additiveVariables = {"waiting"};
    block.measures = {{"mean line", "waiting:mean"},
                      {"longest line", "waiting:max"},
                      {"mean wait", "out.wait:mean"},
                      {"median wait", "out.wait:p50"},
                      {"95th percentile of wait", "out.wait:p95"},
                      {"longest wait", "out.wait:max"},
                      {"dropped", "dropped:count"},
                      {"still inside", "waiting:final"}};
  }

  explicit Queue(const Setup& setup)
      : plan_(&planOf(setup.environment)), capacity_(setup.parameters["capacity"].number()),
        line_(Discipline(setup.parameters, setup.parameters["priority_attribute"].text()), std::isfinite(capacity_)),
        requests_(static_cast<std::size_t>(setup.parameters["requests"].integer())) {}

  [[nodiscard]] Ticks ta() const {
    if (canHandOn()) {
      return plan_->handOnStage;
    }
    return isOverfull() ? plan_->dropStage : never;
  }

  void internal(Context& context) {
    if (canHandOn()) {
      handOn(context);
    } else {
      drop(context);
    }
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    line_.open(context.now());
    for (const Message& message : bag) {
      if (message.port == In) {
        line_.join({.job = asJob(message.value, context)});
      } else {
        ++requests_;
      }
    }
    // Only by priority can a job that comes later go first.
    if (!line_.discipline().byPriority()) {
      handOn(context);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return line_.bytes(); }
  [[nodiscard]] Value contents() const { return Value::record({{"line", line_.list()}}); }

private:
  enum Inlet : PortIndex { In, Ready };
  enum Outlet : PortIndex { Out, Dropped };

  [[nodiscard]] bool canHandOn() const { return requests_ > 0 && !line_.empty(); }
  [[nodiscard]] bool isOverfull() const { return static_cast<double>(line_.size()) > capacity_; }
  [[nodiscard]] std::size_t waiting() const {
    const std::size_t staying = line_.size() - std::min(line_.size(), requests_);
    return static_cast<std::size_t>(std::min(static_cast<double>(staying), capacity_));
  }

  Visit take(Place place) {
    line_.forget(place);
    return line_.take(place);
  }

  void handOn(Context& context) {
    while (canHandOn()) {
      const Visit visit = take(line_.next());
      --requests_;
      ++departures_;
      context.emit(Out, withWait(visit.job, visit.waited, context));
    }
  }

  void drop(Context& context) {
    std::vector<Visit> losers;
    while (isOverfull()) {
      losers.push_back(take(*line_.newcomers().rbegin()));
    }
    sortByArrival(losers);
    for (const Visit& loser : losers) {
      ++drops_;
      sendAside(context, planOf(context), Dropped, loser.job);
    }
  }

  const Plan* plan_;
  double capacity_;
  Line line_;
  std::size_t requests_;
  std::int64_t departures_ = 0;
  std::int64_t drops_ = 0;
};

class Processor {
public:
  static void describe(Block<Processor>& block) {
    block.help = "The textbook's server with no line. It works on one job at a time, and a job that comes meanwhile "
                 "leaves by 'dropped'.";
    block.icon = iconOf(R"(<rect x="6" y="6" width="12" height="12" rx="2"/><path d="M10.5 10.5h3v3h-3zM10 2.5V6)"
                        R"(M14 2.5V6M10 18v3.5M14 18v3.5M2.5 10H6M2.5 14H6M18 10h3.5M18 14h3.5"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out", "dropped"}};
    block.parameters = {{.name = "service",
                         .kind = ParameterKind::Duration,
                         .defaultValue = 1,
                         .help = "The time that a job takes.",
                         .minimum = 0}};
    block.show("phase", [](const Processor& processor) { return processor.job_.isNone() ? "idle" : "working"; });
    block.show("busy", [](const Processor& processor) { return processor.job_.isNone() ? 0 : 1; });
    block.show("departures", &Processor::departures_);
    block.show("drops", &Processor::drops_);
    block.measures = {{"utilisation", "busy:mean"},
                      {"served", "out:count"},
                      {"dropped", "dropped:count"},
                      {"still inside", "busy:final"}};
  }

  explicit Processor(const Setup& setup) : seconds_(setup.environment), service_(setup.parameters, "service") {}

  [[nodiscard]] Ticks ta(const Environment& environment) const { return remaining(due_, environment.now()); }

  void internal(Context& context) {
    ++departures_;
    due_ = never;
    context.emit(Out, std::exchange(job_, {}));
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (!job_.isNone()) {
        ++drops_;
        sendAside(context, planOf(context), Dropped, asJob(message.value, context));
        continue;
      }
      job_ = asJob(message.value, context);
      due_ = seconds_.after(context.now(), service_(job_, context));
      // A job that takes no time departs before the next of the bag is admitted.
      if (due_ == context.now()) {
        internal(context);
      }
    }
  }

  [[nodiscard]] Value contents() const { return job_.isNone() ? Value() : Value::record({{"in_service", job_}}); }

private:
  enum Outlet : PortIndex { Out, Dropped };

  WholeSeconds seconds_;
  Duration service_;
  Value job_;
  Ticks due_ = never;
  std::int64_t departures_ = 0;
  std::int64_t drops_ = 0;
};

} // namespace

void addQueueAndProcessor(Plugin& plugin) {
  plugin.add<Queue>("Queue");
  plugin.add<Processor>("Processor");
}

} // namespace devs::queueing
