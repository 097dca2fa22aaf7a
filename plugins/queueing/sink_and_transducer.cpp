#include "blocks.h"
#include "holders.h"
#include "job.h"
#include "plan.h"

namespace devs::queueing {

namespace {

const Stamp ageStamp(field::timeInSystem);

struct Sink {
  static constexpr bool inlinesAll = true;

  static void describe(Block<Sink>& block) {
    block.help = "Where jobs end. It counts them, and shows each on 'out' with its 'time_in_system', for plots and "
                 "results. 'out' need not be coupled.";
    block.icon = iconOf(R"(<path d="M12 3v11M8 10l4 4 4-4M4 13v5a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-5"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.answersAtOnce = true;
    block.show("count", &Sink::count);
    block.measures = {{"jobs", "out:count"},
                      {"mean time in system", "out.time_in_system:mean"},
                      {"median time in system", "out.time_in_system:p50"},
                      {"95th percentile of time in system", "out.time_in_system:p95"},
                      {"longest time in system", "out.time_in_system:max"}};
  }

  explicit Sink(const Setup& setup) : mayMeetHolders(planOf(setup.environment).mayMeetHolders) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      const Value* created = message.value.find(field::created);
      if (created != nullptr && created->kind() == Value::Kind::Real && !std::isnan(created->number()) &&
          !mayMeetHolders) [[likely]] {
        take(context, message.value, created->number());
      } else {
        checkAndTake(context, message.value);
      }
    }
  }

  [[gnu::noinline]] void checkAndTake(Context& context, const Value& value) {
    if (mayMeetHolders) {
      requireEmptyHands(value, "ends here");
    }
    const Value job = asJob(value, context);
    take(context, job, createdOf(job));
  }

  void take(Context& context, const Value& job, double created) {
    ++count;
    context.emitLazily(0, [&] { return withAge(job, created, context); });
  }

  [[gnu::noinline, gnu::flatten]] static Value withAge(const Value& job, double created,
                                                       const Environment& environment) {
    const double age = ageOf(created, environment);
    const Value* stamped = job.find(field::timeInSystem);
    const bool isStamped = stamped != nullptr && stamped->kind() == Value::Kind::Real && stamped->number() == age;
    return isStamped ? job : ageStamp.onto(job, {age});
  }

  bool mayMeetHolders;
  std::int64_t count = 0;
};

class Transducer {
public:
  static void describe(Block<Transducer>& block) {
    block.help = "The textbook's observer. It counts the jobs that have 'arrived' and been 'solved', and works out "
                 "their mean turnaround and the throughput. When its time is up it sends these on 'report', which can "
                 "stop a Source.";
    block.icon = iconOf(R"(<path d="M4.5 19a9.5 9.5 0 1 1 15 0zM12 14l4-5.5"/><circle cx="12" cy="14" r="1"/>)");
    block.ports = {.inputs = {"arrived", "solved"}, .outputs = {"report"}};
    block.parameters = {{.name = "observation_time",
                         .kind = ParameterKind::Real,
                         .defaultValue = unlimited,
                         .help = "When it reports. Jobs at that instant and after it are not counted.",
                         .minimum = 0}};
    block.show("arrivals", &Transducer::arrivals_);
    block.show("completions", &Transducer::completions_);
    block.show("turnaround", &Transducer::turnaround);
    block.show("throughput", &Transducer::throughput_);
    block.show("total_turnaround", &Transducer::totalTurnaround_);
    block.show("observing", [](const Transducer& self) { return self.reported_ ? 0 : 1; });
    // It knows nothing of a warm-up or of the run's end, so its results come from how its counts have grown.
    block.additiveVariables = {"arrivals", "completions", "total_turnaround"};
    block.measures = {{"arrived", "arrivals:increase", "", "arrivals:final"},
                      {"solved", "completions:increase", "", "completions:final"},
                      {"mean turnaround", "total_turnaround:increase", "completions:increase", "turnaround:final"},
                      {"throughput", "completions:increase", "observing:integral", "throughput:final"}};
  }

  explicit Transducer(const Setup& setup)
      : end_(setup.environment.duration(setup.parameters["observation_time"].number())) {
    if (setup.environment.now() > 0) {
      throw std::invalid_argument("a Transducer measures from time 0, so it cannot join a population later");
    }
  }

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    return reported_ ? never : remaining(end_, environment.now());
  }

  void internal(Context& context) {
    reported_ = true;
    updateThroughput(context);
    Value report = Value::record({{"arrivals", arrivals_}, {"completions", completions_}, {"throughput", throughput_}});
    context.emit(0, completions_ == 0 ? report : report.with("turnaround", turnaround()));
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    if (reported_) {
      return;
    }
    for (const Message& message : bag) {
      if (message.port == Arrived) {
        ++arrivals_;
      } else {
        ++completions_;
        totalTurnaround_ += timeInSystem(asJob(message.value, context), context);
      }
    }
    updateThroughput(context);
  }

private:
  enum Inlet : PortIndex { Arrived, Solved };

  [[nodiscard]] Value turnaround() const {
    return completions_ == 0 ? Value() : Value(totalTurnaround_ / static_cast<double>(completions_));
  }

  void updateThroughput(const Environment& environment) {
    if (environment.now() > 0) {
      throughput_ = static_cast<double>(completions_) / environment.resolution().units(environment.now());
    }
  }

  Ticks end_;
  bool reported_ = false;
  std::int64_t arrivals_ = 0;
  std::int64_t completions_ = 0;
  double totalTurnaround_ = 0;
  double throughput_ = 0;
};

} // namespace

void addSinkAndTransducer(Plugin& plugin) {
  plugin.add<Sink>("Sink");
  plugin.add<Transducer>("Transducer");
}

} // namespace devs::queueing
