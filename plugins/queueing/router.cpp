#include "blocks.h"
#include "condition.h"
#include "job.h"
#include "load_estimate.h"

#include <numeric>

namespace devs::queueing {

namespace {

class Router {
public:
  static void describe(Block<Router>& block) {
    block.help = "Sends each job on at once through one of its outputs. For the shortest line, couple each Station's "
                 "'load' to the input with the same number as the output that leads there.";
    block.icon = iconOf(R"(<path d="M2 12h7l6-6.5h6M9 12l6 6.5h6M18.5 3l3 2.5-3 2.5M18.5 16l3 2.5-3 2.5"/>)");
    block.parameters = {
        {.name = "rule",
         .kind = ParameterKind::Choice,
         .defaultValue = "probability",
         .help = "How an output is picked. Among lines that are equally short, the lowest number wins.",
         .choices = {"probability", "condition", "round_robin", "shortest_line"}},
        {.name = "outputs",
         .kind = ParameterKind::Integer,
         .defaultValue = 2,
         .help = "The number of outputs.",
         .minimum = 1,
         .maximum = 1000},
        {.name = "weights",
         .kind = ParameterKind::List,
         .defaultValue = Value::list({}),
         .help = "For 'probability': a weight for each output, such as 0.9 and 0.1. With none, all are equal."},
        {.name = "conditions",
         .kind = ParameterKind::List,
         .defaultValue = Value::list({}),
         .help = "For 'condition': a test for each output but the last, such as size >= 3 or kind == 'rush'. The "
                 "first that holds wins, and the last output takes the rest."}};
    block.answersAtOnce = true;
    block.show("count", &Router::count_);
  }

  static Ports ports(const Parameters& parameters) {
    const Router router(parameters);
    Ports ports{.inputs = {"in"}};
    for (PortIndex number = 1; number <= router.outputs_; ++number) {
      ports.outputs.push_back("out" + std::to_string(number));
      if (!router.loads_.empty()) {
        ports.inputs.push_back("load" + std::to_string(number));
      }
    }
    return ports;
  }

  explicit Router(const Setup& setup) : Router(setup.parameters) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (message.port != jobInput) {
        loads_[message.port - 1].report(numberOf(message.value, "a load"));
      }
    }
    for (const Message& message : bag) {
      if (message.port == jobInput) {
        context.emit(static_cast<PortIndex>(pick(message.value, context)), message.value);
        ++count_;
      }
    }
  }

private:
  static constexpr PortIndex jobInput = 0;

  explicit Router(const Parameters& parameters) : outputs_(static_cast<PortIndex>(parameters["outputs"].integer())) {
    const std::string& rule = parameters["rule"].text();
    if (rule == "probability") {
      readWeights(parameters["weights"]);
    } else if (rule == "condition") {
      readConditions(parameters["conditions"].items());
    } else if (rule == "shortest_line") {
      loads_.resize(outputs_);
    }
  }

  void readWeights(const Value& weights) {
    if (!weights.items().empty() && weights.items().size() != outputs_) {
      throw ParameterError("weights", "needs a number for each of the " + std::to_string(outputs_) + " outputs, not " +
                                          toJson(weights));
    }
    std::vector<Value> indices(outputs_);
    std::iota(indices.begin(), indices.end(), 0);
    try {
      chance_ = Distribution::of("empirical", std::vector{Value::list(std::move(indices)), weights});
    } catch (const std::invalid_argument&) {
      throw ParameterError("weights", "needs numbers of at least 0 with a finite sum above 0, not " + toJson(weights));
    }
  }

  void readConditions(std::span<const Value> texts) {
    if (texts.size() + 1 != outputs_) {
      throw ParameterError("conditions", "needs one for each output but the last: " + std::to_string(outputs_ - 1) +
                                             ", not " + std::to_string(texts.size()));
    }
    for (const Value& text : texts) {
      try {
        conditions_.emplace_back(text.text());
      } catch (const std::invalid_argument& error) {
        throw ParameterError("conditions", "has " + toJson(text) + ", but " + error.what());
      }
    }
  }

  std::int64_t pick(const Value& job, Context& context) {
    if (chance_) {
      return chance_->draw(context.random()).integer();
    }
    if (!conditions_.empty()) {
      const auto holds = [&](const Condition& condition) { return condition.holdsFor(job); };
      return std::ranges::find_if(conditions_, holds) - conditions_.begin();
    }
    if (!loads_.empty()) {
      const Ticks now = context.now();
      const auto shortest =
          std::ranges::min_element(loads_, {}, [&](const LoadEstimate& load) { return load.at(now); });
      shortest->countSent(now);
      return shortest - loads_.begin();
    }
    return count_ % outputs_;
  }

  PortIndex outputs_;
  // At most one of these three is set. With none, the outputs take turns.
  std::optional<Distribution> chance_;
  std::vector<Condition> conditions_;
  std::vector<LoadEstimate> loads_;
  std::int64_t count_ = 0;
};

} // namespace

void addRouter(Plugin& plugin) { plugin.add<Router>("Router"); }

} // namespace devs::queueing
