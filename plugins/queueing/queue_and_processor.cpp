#include "blocks.h"
#include "line.h"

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
    block.show("waiting", [](const Queue& queue) { return queue.line_.size(); });
    block.show("requests", &Queue::requests_);
    block.show("departures", &Queue::departures_);
    block.show("drops", &Queue::drops_);
    block.measures = {{"mean line", "waiting:mean"},
                      {"longest line", "waiting:max"},
                      {"mean wait", "out.wait:mean"},
                      {"median wait", "out.wait:p50"},
                      {"95th percentile of wait", "out.wait:p95"},
                      {"longest wait", "out.wait:max"},
                      {"dropped", "dropped:count"}};
  }

  explicit Queue(const Setup& setup)
      : line_(setup.parameters, setup.parameters["priority_attribute"].text()),
        capacity_(setup.parameters["capacity"].number()),
        requests_(static_cast<std::size_t>(setup.parameters["requests"].integer())) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    requests_ += bag.count(Ready);
    for (const Message& message : bag) {
      if (message.port == In) {
        if (!line_.byPriority()) {
          release(context);
        }
        admit(context, asJob(message.value, context));
      }
    }
    release(context);
  }

  [[nodiscard]] Value contents() const { return Value::record({{"line", line_.list()}}); }

private:
  enum Inlet : PortIndex { In, Ready };
  enum Outlet : PortIndex { Out, Dropped };

  void admit(Context& context, const Value& job) {
    if (static_cast<double>(line_.size()) < capacity_ + static_cast<double>(requests_)) {
      line_.add(job, context.now());
    } else {
      ++drops_;
      context.emit(Dropped, job);
    }
  }

  void release(Context& context) {
    for (; requests_ > 0 && !line_.empty(); --requests_) {
      const Line::Entry entry = line_.takeFirst();
      ++departures_;
      context.emit(Out, withWait(entry.value, context.now() - entry.since, context));
    }
  }

  Line line_;
  double capacity_;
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
    block.measures = {{"utilisation", "busy:mean"}, {"served", "out:count"}, {"dropped", "dropped:count"}};
  }

  explicit Processor(const Setup& setup) : service_(setup.parameters, "service") {}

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
        context.emit(Dropped, asJob(message.value, context));
        continue;
      }
      job_ = asJob(message.value, context);
      due_ = later(context.now(), service_(job_, context));
      // A job that takes no time departs before the next of the bag is admitted.
      if (due_ == context.now()) {
        internal(context);
      }
    }
  }

  [[nodiscard]] Value contents() const { return job_.isNone() ? Value() : Value::record({{"in_service", job_}}); }

private:
  enum Outlet : PortIndex { Out, Dropped };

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
