#include "blocks.h"
#include "holders.h"
#include "job.h"
#include "plan.h"
#include "whole_seconds.h"

#include <devs/network.h>

#include <cmath>
#include <deque>

namespace devs::queueing {

namespace {

const FieldName amountField("amount");

/// To nine decimals, so that ten draws of 0.1 empty a stock of 1.
double tidied(double amount) { return std::abs(amount) < 1e6 ? std::round(amount * 1e9) / 1e9 + 0.0 : amount; }

std::vector<ParameterSpec> reorderParameters() {
  std::vector<ParameterSpec> specs{
      {.name = "reorder_point",
       .kind = ParameterKind::Real,
       .defaultValue = -unlimited,
       .help = "It orders when its position is below this. The position is the level, plus what is on order, less what "
               "is owed."},
      {.name = "order_up_to",
       .kind = ParameterKind::Real,
       .defaultValue = 0,
       .help = "The position that an order brings it to, unless there is an 'order_size'."},
      {.name = "order_size",
       .kind = ParameterKind::Real,
       .defaultValue = 0,
       .help =
           "If above 0, an order is for as many lots of this size as bring the position to the reorder point or above.",
       .minimum = 0},
      {.name = "review",
       .kind = ParameterKind::Real,
       .defaultValue = 0,
       .help = "The time from one look at the position to the next, from time 0. With 0, it looks after every change.",
       .minimum = 0},
      {.name = "lead_time",
       .kind = ParameterKind::Duration,
       .defaultValue = 0,
       .help = "The time from an order to its delivery. With inf, orders come back on 'add' by your own blocks.",
       .minimum = 0}};
  for (ParameterSpec& spec : specs) {
    spec.group = "Reordering";
  }
  return specs;
}

class Stock {
public:
  static void describe(Block<Stock>& block) {
    block.help =
        "A level that jobs draw on. Each takes what there is, waits in order for the rest, and goes on with its "
        "'wait'. A number on 'add' is a delivery, as is a job, of its 'amount' or else of 1. Each order is shown "
        "on 'order', with its 'amount'.";
    block.icon = iconOf(
        R"(<ellipse cx="12" cy="5.5" rx="8" ry="3"/><path d="M4 5.5v13a8 3 0 0 0 16 0v-13M4 12a8 3 0 0 0 16 0"/>)");
    block.ports = {.inputs = {"in", "add"}, .outputs = {"out", "lost", "order", "level"}};
    block.parameters = {{.name = "initial",
                         .kind = ParameterKind::Real,
                         .defaultValue = 0,
                         .help = "The level at time 0.",
                         .minimum = 0,
                         .maximum = 1e15},
                        {.name = "amount",
                         .kind = ParameterKind::Duration,
                         .defaultValue = 1,
                         .help = "How much each job draws.",
                         .minimum = 0,
                         .meaning = Meaning::Amount},
                        {.name = "when_short",
                         .kind = ParameterKind::Choice,
                         .defaultValue = "wait",
                         .help = "Whether a job that finds too little waits, or takes nothing and leaves by 'lost'.",
                         .choices = {"wait", "leave"}}};
    std::ranges::move(reorderParameters(), std::back_inserter(block.parameters));
    block.levelOutputs = {"level"};
    block.decidesInStages = true;
    block.wire = wireBlocks;
    block.show("on_hand", &Stock::level_);
    block.show("owed", &Stock::owed_);
    block.show("on_order", &Stock::onOrder_);
    block.show("waiting", [](const Stock& stock) { return stock.line_.size(); });
    block.additiveVariables = {"on_hand", "owed", "waiting"};
    block.measures = {{"mean level", "on_hand:mean"},   {"mean owed", "owed:mean"}, {"served", "out:count"},
                      {"mean wait", "out.wait:mean"},   {"lost", "lost:count"},     {"orders", "order:count"},
                      {"still inside", "waiting:final"}};
  }

  static void check(const Parameters& parameters) {
    const double point = parameters["reorder_point"].number();
    for (const char* name : {"order_up_to", "order_size", "review"}) {
      if (std::isinf(parameters[name].number())) {
        throw ParameterError(name, "must be finite");
      }
    }
    if (point == unlimited && parameters["order_size"] != 0) {
      throw ParameterError("reorder_point", "must be finite with an 'order_size'");
    }
    if (point == -unlimited && (parameters["order_up_to"] != 0 || parameters["order_size"] != 0)) {
      throw ParameterError("reorder_point", "is needed too, or nothing would ever be ordered");
    }
    if (point > 0 && parameters["order_up_to"] == 0 && parameters["order_size"] == 0) {
      throw ParameterError("order_up_to", "or 'order_size' must say how much to order");
    }
  }

  explicit Stock(const Setup& setup)
      : plan_(&planOf(setup.environment)), amount_(setup.parameters["amount"]),
        jobsWait_(setup.parameters["when_short"] == "wait"), reorderPoint_(setup.parameters["reorder_point"].number()),
        orderUpTo_(setup.parameters["order_up_to"].number()), orderSize_(setup.parameters["order_size"].number()),
        reviewPeriod_(setup.environment.duration(setup.parameters["review"].number())), seconds_(setup.environment),
        leadTime_(setup.parameters, "lead_time"),
        leadTimes_(setup.environment.randomFor(
            Random::substream(setup.environment.network().stream(setup.environment.component()), "lead_time"))),
        nextReview_(setup.environment.now()), level_(setup.parameters["initial"].number()) {}

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    const Ticks due = std::min(nextReview_, deliveries_.empty() ? never : deliveries_.begin()->first);
    return hasNews_ || due == environment.now() ? plan_->handOnStage : remaining(due, environment.now());
  }

  /// Deliveries come first, then the jobs, and then the review.
  void internal(Context& context) {
    const Ticks now = context.now();
    if (std::exchange(instant_, now) != now) {
      hasNews_ = true;
      return;
    }
    hasNews_ = false;
    while (!deliveries_.empty() && deliveries_.begin()->first == now) {
      receive(deliveries_.extract(deliveries_.begin()).mapped());
    }
    serve(context);
    if (reviewPeriod_ == 0 || nextReview_ == now) {
      nextReview_ = reviewPeriod_ == 0 ? never : seconds_.after(now, reviewPeriod_);
      review(context);
    }
    if (std::exchange(reportedLevel_, level_) != level_) {
      context.emit(Level, level_);
    }
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    instant_ = context.now();
    hasNews_ = true;
    for (const Message& message : bag) {
      if (message.port == In) {
        const Value job = asJob(message.value, context);
        line_.push_back(
            {job, context.now(), validAmount(amount_(job, context.random(), context), "the amount that a job draws")});
        owed_ = tidied(owed_ + line_.back().lacking);
      } else {
        addByWire(message.value);
      }
    }
  }

  [[nodiscard]] std::size_t bytes() const {
    return bytesOfJobs(line_, [](const Demand& demand) { return demand.job; });
  }
  [[nodiscard]] Value contents() const {
    return Value::record({{"line", listOfJobs(line_, [](const Demand& demand) { return demand.job; })}});
  }

private:
  enum Inlet : PortIndex { In, Add };
  enum Outlet : PortIndex { Out, Lost, Order, Level };
  struct Demand {
    Value job;
    Ticks since;
    double lacking;
  };

  static double validAmount(const Value& value, std::string_view what) {
    const double amount = numberOf(value, what);
    if (amount < 0 || std::isinf(amount)) {
      throw std::runtime_error(std::string(what) + " must be finite and at least 0, not " + toJson(value));
    }
    return tidied(amount);
  }

  void addByWire(const Value& delivery) {
    const Value* carried = delivery.find(amountField);
    const bool isPlainJob = carried == nullptr && !levelOf(delivery);
    const double amount = isPlainJob ? 1 : validAmount(carried != nullptr ? *carried : delivery, "a delivery on 'add'");
    const double expected = std::min(amount, onOrderByWire_);
    level_ = tidied(level_ + amount);
    onOrderByWire_ = tidied(onOrderByWire_ - expected);
    onOrder_ = tidied(onOrder_ - expected);
  }

  void receive(double amount) {
    level_ = tidied(level_ + amount);
    onOrder_ = tidied(onOrder_ - amount);
  }

  void serve(Context& context) {
    for (; !line_.empty(); line_.pop_front()) {
      Demand& demand = line_.front();
      if (!jobsWait_ && demand.lacking > level_) {
        sendAside(context, *plan_, Lost, demand.job);
        continue;
      }
      const double taken = std::min(demand.lacking, level_);
      level_ = tidied(level_ - taken);
      owed_ = tidied(owed_ - taken);
      demand.lacking = tidied(demand.lacking - taken);
      if (demand.lacking > 0) {
        return;
      }
      context.emit(Out, withWait(demand.job, context.now() - demand.since, context));
    }
    owed_ = 0;
  }

  void review(Context& context) {
    const double position = tidied(level_ + onOrder_ - owed_);
    if (position >= reorderPoint_) {
      return;
    }
    const double amount =
        tidied(orderSize_ > 0 ? std::ceil(tidied((reorderPoint_ - position) / orderSize_)) * orderSize_
                              : orderUpTo_ - position);
    if (amount <= 0) {
      return;
    }
    ++orders_;
    const Value order = noFields.with(
        {{amountField, amount}, {field::created, context.resolution().units(context.now())}, {field::id, orders_}});
    onOrder_ = tidied(onOrder_ + amount);
    if (const Ticks due = seconds_.after(context.now(), leadTime_(order, leadTimes_, context)); due == never) {
      onOrderByWire_ = tidied(onOrderByWire_ + amount);
    } else {
      deliveries_.emplace(due, amount);
    }
    context.emit(Order, order);
  }

  const Plan* plan_;
  Quantity amount_;
  bool jobsWait_;
  double reorderPoint_;
  double orderUpTo_;
  double orderSize_;
  Ticks reviewPeriod_;
  WholeSeconds seconds_;
  Duration leadTime_;
  Random leadTimes_;

  Ticks nextReview_;
  /// Of the last transition. The first at an instant only has it wait for the others.
  Ticks instant_ = -1;
  bool hasNews_ = false;
  double level_;
  double owed_ = 0;
  double onOrder_ = 0;
  double onOrderByWire_ = 0;
  double reportedLevel_ = -1;
  std::deque<Demand> line_;
  std::multimap<Ticks, double> deliveries_;
  std::int64_t orders_ = 0;
};

} // namespace

void addStock(Plugin& plugin) { plugin.add<Stock>("Stock"); }

} // namespace devs::queueing
