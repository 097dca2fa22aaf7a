#include "blocks.h"
#include "holders.h"
#include "job.h"
#include "relay.h"
#include "routing_rule.h"

#include <ranges>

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
         .help =
             "How an output is picked. Among equals, the lowest number wins. 'free_server' takes a Station with a "
             "free server or else the fewest jobs for each server, this one included, and waits while all are closed.",
         .choices = RoutingRule::names()},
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
                 "first that holds wins, and the last output takes the rest.",
         .meaning = Meaning::Expression},
        {.name = "route_attribute",
         .kind = ParameterKind::Text,
         .defaultValue = "route",
         .help = "For 'route': the attribute that lists a job's next steps, as outputs' numbers or blocks' names. Each "
                 "pass uses up the first, and with none left the job takes the last output."}};
    block.answersAtOnce = true;
    block.holdsInput = [](std::string_view input) { return input.starts_with("load"); };
    block.decidesInStages = true;
    block.wire = wireBlocks;
    block.show("count", &Router::count_);
    block.show("waiting", [](const Router& router) {
      return router.seeksFreeServer() ? Value(router.undecided_.size()) : Value();
    });
  }

  static Ports ports(const Parameters& parameters) {
    const RoutingRule rule(parameters);
    Ports ports{.inputs = {"in"}};
    for (PortIndex number = 1; number <= rule.outputs(); ++number) {
      ports.outputs.push_back("out" + std::to_string(number));
      if (rule.kind() == RoutingRule::Kind::ShortestLine) {
        ports.inputs.push_back("load" + std::to_string(number));
      }
    }
    return ports;
  }

  explicit Router(const Setup& setup)
      : plan_(&planOf(setup.environment)), rule_(setup.parameters), relay_(*plan_),
        loads_(rule_.byLoad() ? rule_.outputs() : 0), stations_(seeksFreeServer() ? rule_.outputs() : 0),
        linkInput_(rule_.kind() == RoutingRule::Kind::ShortestLine ? rule_.outputs() + 1 : 1) {}

  [[nodiscard]] Ticks ta() const {
    if (firstChoice()) {
      return plan_->choiceStage;
    }
    const auto isOpen = [](const StationNews& station) { return station.servers > 0; };
    const bool canSend = !undecided_.empty() && (stations_.empty() || std::ranges::any_of(stations_, isOpen));
    return canSend ? plan_->handOnStage : never;
  }

  void internal(Context& context) {
    if (const std::optional<Ticket> ticket = firstChoice()) {
      chooseForBlocked(context, relay_.booking(*ticket));
    } else {
      spread(context);
    }
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (message.port == linkInput_) {
        readLink(context, message);
      } else if (message.port != jobInput) {
        loads_[message.port - 1] = numberOf(message.value, "a load");
      }
    }
    for (const Message& message : bag) {
      if (message.port == jobInput) {
        route(context, message);
      }
    }
  }

private:
  static constexpr PortIndex jobInput = 0;
  /// In jobs: those that it has staff for, those that it could serve now, and those that it has a place for.
  struct StationNews {
    double servers = 0;
    double available = 0;
    double places = 0;
  };

  [[nodiscard]] bool seeksFreeServer() const { return rule_.kind() == RoutingRule::Kind::FreeServer; }
  [[nodiscard]] bool isClosed(PortIndex output) const { return !stations_.empty() && stations_[output].servers == 0; }

  /// The least is the best: by whether it is closed, full or busy, and then by its line.
  [[nodiscard]] std::tuple<bool, bool, bool, double> rankOf(PortIndex output, const std::vector<double>& lines) const {
    if (!seeksFreeServer()) {
      return {false, false, false, lines[output]};
    }
    const StationNews& station = stations_[output];
    const bool isBusy = lines[output] >= station.available;
    return {isClosed(output), lines[output] >= station.places, isBusy,
            isBusy ? (lines[output] + 1) / station.servers : 0};
  }

  [[nodiscard]] std::optional<Ticket> firstChoice() const {
    return relay_.firstChoice([this](const Relay::Booking& booking) {
      return std::ranges::any_of(
          outputs(), [&](PortIndex output) { return !isClosed(output) && booking.claims.areGranted(output); });
    });
  }

  [[nodiscard]] std::ranges::iota_view<PortIndex, PortIndex> outputs() const { return {0, rule_.outputs()}; }

  void readStation(const Message& message) {
    for (const PortIndex output : outputs()) {
      if (plan_->stations[output] == message.sender) {
        loads_[output] = message.value.find("load")->number();
        stations_[output] = {message.value.find("servers")->number(), message.value.find("available")->number(),
                             loads_[output] + message.value.find("room")->number()};
      }
    }
  }

  void readLink(Context& context, const Message& message) {
    if (message.value.isRecord()) {
      readStation(message);
      return;
    }
    if (message.value.isNumber()) {
      held_[message.sender] = message.value.number();
      return;
    }
    Relay::Booking* booking = relay_.read(context, message.value);
    if (booking == nullptr) {
      return;
    }
    if (rule_.byLoad()) {
      for (PortIndex output = 0; output < rule_.outputs(); ++output) {
        relay_.ask(context, *booking, output, booking->job);
      }
    } else {
      const PortIndex output = rule_.pick(booking->job, context);
      relay_.ask(context, *booking, output, rule_.onward(booking->job));
      relay_.choose(context, *booking, output);
    }
  }

  void route(Context& context, const Message& message) {
    if (const std::optional<Relay::Booking> booking = relay_.recognise(message); booking && booking->output) {
      rule_.confirm(booking->job, message.value, context);
      booking->claims.announce(context, rule_.onward(message.value));
      send(context, *booking->output, message.value);
    } else if (rule_.byLoad()) {
      undecided_.push_back(message.value);
    } else {
      send(context, rule_.pick(message.value, context), message.value);
    }
  }

  /// Each line's load, with the jobs that are on their way to it.
  [[nodiscard]] std::vector<double> lengths() const {
    std::vector<double> lengths = loads_;
    for (PortIndex output = 0; output < lengths.size(); ++output) {
      lengths[output] += static_cast<double>(relay_.boundFor(output));
      for (const ComponentId holder : plan_->holders[output]) {
        const auto held = held_.find(holder);
        lengths[output] += held == held_.end() ? 0 : held->second;
      }
    }
    return lengths;
  }

  /// For one job only: the places that it does not take are then offered to the next.
  void chooseForBlocked(Context& context, Relay::Booking& booking) {
    const std::vector<double> lines = lengths();
    const auto rank = [&](PortIndex output) {
      return std::pair(!booking.claims.areGranted(output), rankOf(output, lines));
    };
    relay_.choose(context, booking, std::ranges::min(outputs(), {}, rank));
  }

  void spread(Context& context) {
    std::vector<double> lines = lengths();
    for (const Value& job : undecided_) {
      const PortIndex best = std::ranges::min(outputs(), {}, [&](PortIndex output) { return rankOf(output, lines); });
      lines[best] += 1;
      send(context, best, job);
    }
    undecided_.clear();
  }

  void send(Context& context, PortIndex output, const Value& job) {
    ++count_;
    sendAside(context, *plan_, output, rule_.onward(job));
  }

  const Plan* plan_;
  RoutingRule rule_;
  Relay relay_;
  std::vector<double> loads_;
  /// Under `free_server`, of each output's Station.
  std::vector<StationNews> stations_;
  PortIndex linkInput_;
  /// The jobs in each of the plan's `holders`.
  std::map<ComponentId, double> held_;
  /// The jobs that wait for the loads to settle.
  std::vector<Value> undecided_;
  std::int64_t count_ = 0;
};

} // namespace

void addRouter(Plugin& plugin) { plugin.add<Router>("Router"); }

} // namespace devs::queueing
