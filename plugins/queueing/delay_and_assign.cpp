#include "blocks.h"
#include "job.h"
#include "relay.h"
#include "whole_seconds.h"

#include <map>

namespace devs::queueing {

namespace {

class Delay {
public:
  static void describe(Block<Delay>& block) {
    block.help = "Passes each job, or any other value, on unchanged after a time. It holds any number at once, so one "
                 "may overtake another.";
    block.icon = iconOf(R"(<path d="M6 3h12M6 21h12M7.5 3v3.5L12 12l4.5-5.5V3M7.5 21v-3.5L12 12l4.5 5.5V21"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {{.name = "duration",
                         .kind = ParameterKind::Duration,
                         .defaultValue = 1,
                         .help = "How long each job is held.",
                         .minimum = 0}};
    block.passesValuesOn = true;
    block.show("jobs", [](const Delay& delay) { return delay.held_.size(); });
    block.additiveVariables = {"jobs"};
    block.measures = {{"mean jobs held", "jobs:mean"}, {"most jobs held", "jobs:max"}, {"still inside", "jobs:final"}};
  }

  explicit Delay(const Setup& setup)
      : plan_(&planOf(setup.environment)), seconds_(setup.environment), duration_(setup.parameters, "duration") {}

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    return held_.empty() ? never : remaining(held_.begin()->first, environment.now());
  }

  void internal(Context& context) {
    while (!held_.empty() && held_.begin()->first == context.now()) {
      context.emit(0, std::move(held_.extract(held_.begin()).mapped()));
    }
    reportHeld(context, *plan_, held_.size());
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      held_.emplace(seconds_.after(context.now(), duration_(message.value, context)), message.value);
    }
    reportHeld(context, *plan_, held_.size());
  }

  [[nodiscard]] std::size_t bytes() const {
    return bytesOfJobs(held_, [](const auto& entry) { return entry.second; });
  }
  [[nodiscard]] Value contents() const {
    return Value::record({{"held", listOfJobs(held_, [](const auto& entry) { return entry.second; })}});
  }

private:
  const Plan* plan_;
  WholeSeconds seconds_;
  Duration duration_;
  PooledMultimap<Ticks, Value> held_;
};

class Assign {
public:
  static void describe(Block<Assign>& block) {
    block.help = "Sets attributes of each job and passes it on at once. Each value is a constant, a distribution, or "
                 "an expression of the attributes as the job brought them.";
    block.icon = iconOf(R"(<path d="M3 4h8l10 10-7 7L3 11z"/><circle cx="7.5" cy="8.5" r="1"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {{.name = "attributes",
                         .kind = ParameterKind::Record,
                         .defaultValue = Value::record({}),
                         .help = "The attributes to set, with their values.",
                         .meaning = Meaning::Attributes},
                        {.name = "increments",
                         .kind = ParameterKind::Record,
                         .defaultValue = Value::record({}),
                         .help = "The attributes to add to, as for counting passes. One that is missing starts at 0.",
                         .meaning = Meaning::Attributes}};
    block.answersAtOnce = true;
    block.show("count", &Assign::count_);
  }

  static void check(const Parameters& parameters) {
    const Attributes attributes(parameters, "attributes");
    const Attributes increments(parameters, "increments");
    for (const Field& field : parameters["increments"].fields()) {
      if (parameters["attributes"].find(field.name) != nullptr) {
        throw ParameterError("increments", "names '" + field.name + "', which 'attributes' sets too");
      }
      if (!field.value.isNumber() && !field.value.isRecord()) {
        throw ParameterError("increments", "cannot add " + toJson(field.value) + " to '" + field.name + "'");
      }
    }
  }

  explicit Assign(const Setup& setup)
      : plan_(&planOf(setup.environment)), attributes_(setup.parameters, "attributes"),
        increments_(setup.parameters, "increments"), relay_(*plan_) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (message.port == Link) {
        relay(context, message.value);
      }
    }
    for (const Message& message : bag) {
      if (message.port == In) {
        pass(context, message);
      }
    }
  }

private:
  enum Inlet : PortIndex { In, Link };

  void relay(Context& context, const Value& note) {
    Relay::Booking* booking = relay_.read(context, note);
    if (booking == nullptr) {
      return;
    }
    Value job = booking->job;
    if (plan_->assignsAhead.contains(booking->ticket.origin)) {
      booking->random = context.random();
      job = assigned(job, context.random(), context);
    }
    relay_.ask(context, *booking, 0, job);
    relay_.choose(context, *booking, 0);
  }

  void pass(Context& context, const Message& message) {
    std::optional<Relay::Booking> booking = relay_.recognise(message);
    Random& random = booking && booking->random ? *booking->random : context.random();
    Value job = assigned(asJob(message.value, context), random, context);
    if (booking) {
      booking->claims.announce(context, job);
    }
    ++count_;
    context.emit(0, std::move(job));
  }

  [[nodiscard]] Value assigned(const Value& job, Random& random, const Environment& environment) const {
    FieldChanges changes = attributes_(job, random, environment);
    for (const FieldChange& increment : increments_(job, random, environment)) {
      changes.push_back({increment.name, increased(job, increment)});
    }
    return job.with(changes);
  }

  /// Integers stay integers, so that a script sees a count as one.
  static Value increased(const Value& job, const FieldChange& increment) {
    const Value* found = job.find(increment.name);
    const Value old = found != nullptr ? *found : Value(0);
    std::int64_t sum = 0;
    if (old.kind() == Value::Kind::Integer && increment.value.kind() == Value::Kind::Integer &&
        !__builtin_add_overflow(old.integer(), increment.value.integer(), &sum)) {
      return sum;
    }
    const double step = increment.value.isNumber() && !std::isnan(increment.value.number())
                            ? increment.value.number()
                            : numberOf(increment.value, "the increment of '" + increment.name.text() + "'");
    return numberOf(old, increment.name) + step;
  }

  const Plan* plan_;
  Attributes attributes_;
  Attributes increments_;
  Relay relay_;
  std::int64_t count_ = 0;
};

} // namespace

void addDelayAndAssign(Plugin& plugin) {
  plugin.add<Delay>("Delay");
  plugin.add<Assign>("Assign");
}

} // namespace devs::queueing
