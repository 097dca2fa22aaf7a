#include "plan.h"

#include "system.h"

#include <devs/wiring.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <set>

namespace devs::qss {

namespace {

/// Blocks that follow a queue wait until its decisions, which take the stages in between, have been made.
constexpr std::uint32_t firstEarlyStage = 1;
constexpr std::uint32_t firstLateStage = 3U << 30;

enum class Role : std::uint8_t {
  Foreign,
  /// A block of another library that passes values on unchanged.
  Carrier,
  ExactSource,
  Sine,
  Integrator,
  /// Gain, Sum and Switch.
  Linear,
  Formula,
  /// Equations, and the blocks that are made of them.
  System,
  /// Comparator, Hysteresis and Quantizer.
  Threshold,
  Crossing,
  SampleHold,
};

Role roleOf(const AtomicType* type) {
  static const std::map<std::string, Role> roles{{"signal.Sine", Role::Sine},
                                                 {"signal.Integrator", Role::Integrator},
                                                 {"signal.Gain", Role::Linear},
                                                 {"signal.Sum", Role::Linear},
                                                 {"signal.Switch", Role::Linear},
                                                 {"signal.Product", Role::Formula},
                                                 {"signal.Function", Role::Formula},
                                                 {"signal.Comparator", Role::Threshold},
                                                 {"signal.Quantizer", Role::Threshold},
                                                 {"signal.Hysteresis", Role::Threshold},
                                                 {"signal.Crossing", Role::Crossing},
                                                 {"signal.SampleHold", Role::SampleHold},
                                                 {"signal.Delay", Role::Carrier},
                                                 {"signal.RateLimiter", Role::System},
                                                 {"signal.VariableDelay", Role::System},
                                                 {"signal.Equations", Role::System},
                                                 {"signal.PID", Role::System},
                                                 {"signal.TransferFunction", Role::System},
                                                 {"signal.StateSpace", Role::System},
                                                 {"signal.Limiter", Role::System},
                                                 {"signal.DeadZone", Role::System},
                                                 {"signal.Lookup", Role::System},
                                                 {"signal.Lookup2D", Role::System},
                                                 {"signal.PWM", Role::System}};
  if (type == nullptr) {
    return Role::Foreign;
  }
  const TypeInfo& info = type->info();
  if (info.wire != planSignals) {
    return info.passesValuesOn ? Role::Carrier : Role::Foreign;
  }
  const auto found = roles.find(info.name);
  return found == roles.end() ? Role::ExactSource : found->second;
}

class Planner {
public:
  explicit Planner(Wiring& wiring)
      : wiring_(wiring), network_(wiring.network()), count_(network_.componentCount()), plans_(count_) {
    for (ComponentId block = 0; block < count_; ++block) {
      roles_.push_back(roleOf(network_.type(block)));
      const std::size_t outputs = network_.type(block) == nullptr ? 0 : network_.ports(block).outputs.size();
      for (PortIndex port = 0; port < outputs; ++port) {
        for (const Endpoint receiver : network_.receiversOf({block, Side::Output, port})) {
          wires_.push_back({block, receiver, port});
        }
      }
    }
  }

  void run() {
    validateInputsAreWired();
    planStages();
    planOpenings();
    linkReaders();
    findForerunners();
    for (ComponentId block = 0; block < count_; ++block) {
      if (!is(block, {Role::Foreign, Role::Carrier, Role::ExactSource})) {
        wiring_.setPlan(block, std::move(plans_[block]));
      }
    }
  }

private:
  using Marks = std::vector<bool>;
  struct Wire {
    ComponentId from;
    Endpoint to;
    PortIndex output;
  };
  using WireTest = std::function<bool(const Wire&)>;

  [[nodiscard]] bool is(ComponentId block, std::initializer_list<Role> roles) const {
    return std::ranges::find(roles, roles_[block]) != roles.end();
  }
  [[nodiscard]] bool isNamed(ComponentId block, std::string_view type) const {
    return network_.type(block) != nullptr && network_.type(block)->info().name == type;
  }
  /// A reset or a trigger.
  [[nodiscard]] bool takesEvents(Endpoint input) const {
    return is(input.component, {Role::Integrator, Role::SampleHold}) && input.port == 1;
  }
  [[nodiscard]] bool answersEachInput(ComponentId block) const {
    return is(block, {Role::Carrier, Role::Linear, Role::Formula, Role::Threshold}) && !isNamed(block, "signal.Delay");
  }
  [[nodiscard]] bool passesErrorsOn(Endpoint input) const {
    return is(input.component, {Role::Carrier, Role::Linear, Role::Formula, Role::System, Role::SampleHold}) &&
           input.side == Side::Input && !takesEvents(input);
  }

  [[nodiscard]] Marks marked(const std::function<bool(ComponentId)>& test) const {
    Marks marks(count_);
    for (ComponentId block = 0; block < count_; ++block) {
      marks[block] = test(block);
    }
    return marks;
  }
  /// Also marks all that can be reached from a marked block.
  [[nodiscard]] static Marks spread(Marks marks, std::vector<Edge> edges) {
    std::ranges::sort(edges);
    std::vector<std::size_t> pending;
    for (std::size_t block = 0; block < marks.size(); ++block) {
      if (marks[block]) {
        pending.push_back(block);
      }
    }
    while (!pending.empty()) {
      const std::size_t block = pending.back();
      pending.pop_back();
      for (const auto& [from, to] : std::ranges::equal_range(edges, block, {}, &Edge::first)) {
        if (!marks[to]) {
          marks[to] = true;
          pending.push_back(to);
        }
      }
    }
    return marks;
  }
  [[nodiscard]] std::vector<Edge> edgesWhere(const WireTest& test) const {
    std::vector<Edge> edges;
    for (const Wire& wire : wires_) {
      if (test(wire)) {
        edges.emplace_back(wire.from, wire.to.component);
      }
    }
    return edges;
  }
  /// The blocks from which wires that pass `leadsOn` lead to one that passes `isGoal`.
  [[nodiscard]] Marks upstreamOf(const WireTest& isGoal, const WireTest& leadsOn) const {
    Marks marks(count_);
    for (const auto& [from, to] : edgesWhere(isGoal)) {
      marks[from] = true;
    }
    std::vector<Edge> backwards = edgesWhere(leadsOn);
    for (auto& [from, to] : backwards) {
      std::swap(from, to);
    }
    return spread(std::move(marks), std::move(backwards));
  }

  void validateInputsAreWired() {
    for (ComponentId block = 0; block < count_; ++block) {
      const std::size_t inputs =
          is(block, {Role::Formula}) || isNamed(block, "signal.Equations") ? network_.ports(block).inputs.size() : 0;
      for (PortIndex port = 0; port < inputs; ++port) {
        if (!network_.sourcesOf({block, Side::Input, port}).empty()) {
          continue;
        }
        const std::string& name = network_.ports(block).inputs[port];
        std::string remedy = "Couple a signal to it, or write a number in its place";
        if (isNamed(block, "signal.Product")) {
          remedy = "Couple a signal to it, or lower 'inputs'";
        } else if (name != "e" && isNamed(block, "signal.Equations")) {
          remedy = "Couple a signal to it, or define it on a line";
        } else if (name == "e") {
          remedy = "For a power of Euler's number, write exp(...)";
        } else if (name == "t" || name == "time") {
          remedy = "For the time, write time(), or couple a Ramp to it";
        }
        wiring_.reject(block, std::string("no wire reaches the input '").append(name).append("'. ").append(remedy));
      }
    }
  }

  void planStages() {
    std::vector<Edge> edges = edgesWhere([&](const Wire& wire) {
      const bool isIntegrated = (is(wire.to.component, {Role::Integrator}) && !takesEvents(wire.to)) ||
                                isNamed(wire.to.component, "signal.Delay");
      return wire.to.side == Side::Input && !isIntegrated;
    });
    const Marks queues = marked([&](ComponentId block) {
      return network_.type(block) != nullptr && network_.type(block)->info().decidesInStages;
    });
    const Marks followsQueue = spread(queues, edges);

    // SampleHolds in a chain are a shift register. Closing the chain into a cycle makes them sample together.
    const WireTest isComputed = [&](const Wire& wire) { return is(wire.to.component, {Role::Linear, Role::Formula}); };
    const WireTest isSampled = [&](const Wire& wire) {
      return is(wire.to.component, {Role::SampleHold}) && !takesEvents(wire.to);
    };
    const Marks samplers = marked([&](ComponentId block) { return is(block, {Role::SampleHold}); });
    const Marks followsSampler = spread(samplers, edgesWhere(isComputed));
    const Marks feedsSampler = upstreamOf(isSampled, isComputed);
    for (const Wire& wire : wires_) {
      if (followsSampler[wire.from] && (isSampled(wire) || (isComputed(wire) && feedsSampler[wire.to.component]))) {
        edges.emplace_back(wire.to.component, wire.from);
      }
    }

    const std::vector<std::size_t> depths = depthsIn(std::move(edges), Marks(count_, true));
    for (ComponentId block = 0; block < count_; ++block) {
      const std::uint32_t first = followsQueue[block] ? firstLateStage : firstEarlyStage;
      plans_[block].stage = settledStage(first + static_cast<std::uint32_t>(depths[block]));
    }
  }

  void planOpenings() {
    const WireTest isAnswered = [&](const Wire& wire) {
      return wire.to.side == Side::Input && answersEachInput(wire.to.component);
    };
    const WireTest isEvent = [&](const Wire& wire) { return takesEvents(wire.to); };
    const WireTest isLevel = [&](const Wire& wire) { return !isEvent(wire) && !isAnswered(wire); };
    const WireTest isForeign = [&](const Wire& wire) {
      return wire.to.side != Side::Output && is(wire.to.component, {Role::Foreign});
    };
    const Marks givesEvents = upstreamOf(isEvent, isAnswered);
    const Marks givesLevels = upstreamOf(isLevel, isAnswered);
    const Marks givesMessages = upstreamOf(isForeign, isAnswered);
    // A SampleHold with no period has no value until it is triggered, so there is nothing to compare either.
    const Marks triggered = marked([&](ComponentId block) {
      return is(block, {Role::SampleHold}) && std::isinf(network_.parameters(block)["period"].number());
    });
    const WireTest passesSamples = [&](const Wire& wire) {
      return is(wire.to.component, {Role::Linear, Role::Threshold});
    };
    const Marks awaitsSample = spread(triggered, edgesWhere(passesSamples));
    for (ComponentId block = 0; block < count_; ++block) {
      const bool comparesSamples = awaitsSample[block] && is(block, {Role::Threshold});
      // A Gain may scale any messages, and one of 1 must change nothing at all.
      const bool isPlainWire =
          isNamed(block, "signal.Gain") && (givesMessages[block] || network_.parameters(block)["gain"].number() == 1);
      if (isPlainWire || comparesSamples || (givesEvents[block] && !givesLevels[block])) {
        plans_[block].opening = Opening::Nothing;
      } else if (givesEvents[block]) {
        plans_[block].opening = Opening::UnlessZero;
      }
    }
  }

  /// Accuracies travel only from where errors arise to where they matter, so other models pay nothing for them.
  void linkReaders() {
    const Marks watches = marked([&](ComponentId block) {
      return is(block, {Role::Threshold, Role::Crossing}) || isNamed(block, "signal.Switch") ||
             isNamed(block, "signal.PWM") || isNamed(block, "signal.VariableDelay") ||
             (isNamed(block, "signal.Equations") &&
              !System(network_.parameters(block)["equations"].text()).tape.branches().empty()) ||
             (isNamed(block, "signal.Function") && hasSensitiveFormula(network_.parameters(block)));
    });
    const WireTest passesErrors = [&](const Wire& wire) { return passesErrorsOn(wire.to); };
    const Marks isWatched = upstreamOf([&](const Wire& wire) { return watches[wire.to.component]; }, passesErrors);
    const Marks approximates = marked(
        [&](ComponentId block) { return is(block, {Role::Sine, Role::Integrator, Role::Formula, Role::System}); });
    const Marks isInexact = spread(approximates, edgesWhere(passesErrors));

    for (const Wire& wire : wires_) {
      const ComponentId reader = wire.to.component;
      const bool needsAccuracy = watches[reader] || (isWatched[reader] && passesErrorsOn(wire.to));
      if (!needsAccuracy || is(reader, {Role::Carrier})) {
        continue;
      }
      for (const auto& [sender, side, output] : sendersBehind({wire.from, Side::Output, wire.output})) {
        if (isInexact[sender]) {
          const std::pair link(wiring_.link(sender, reader), output);
          if (std::ranges::count(plans_[sender].readers, link) == 0) {
            plans_[sender].readers.push_back(link);
          }
          plans_[reader].origins.push_back({sender, wire.to.port, output});
        }
      }
    }
  }

  /// As x is for the Sum in x - x·y. Only where an Integrator is the cause, so that no discrete model loses a message.
  void findForerunners() {
    // This keeps the search in proportion to the wires.
    constexpr std::size_t mostSendersOnTheWay = 16;
    const Marks calculates = marked([&](ComponentId block) {
      return isNamed(block, "signal.Sum") || isNamed(block, "signal.Gain") || isNamed(block, "signal.Product");
    });
    const Marks integrators = marked([&](ComponentId block) { return is(block, {Role::Integrator}); });
    const WireTest isCalculated = [&](const Wire& wire) { return calculates[wire.to.component]; };
    const Marks isContinuous = spread(integrators, edgesWhere(isCalculated));
    std::vector<std::vector<Plan::Origin>> senders(count_);
    for (const Wire& wire : wires_) {
      if (isCalculated(wire) && isContinuous[wire.from]) {
        senders[wire.to.component].push_back({wire.from, wire.to.port});
      }
    }
    for (ComponentId block = 0; block < count_; ++block) {
      std::set<ComponentId> twoStepsAway;
      for (const Plan::Origin& direct : senders[block]) {
        for (const Plan::Origin& behind : std::views::take(senders[direct.sender], mostSendersOnTheWay)) {
          twoStepsAway.insert(behind.sender);
        }
      }
      std::ranges::copy_if(senders[block], std::back_inserter(plans_[block].forerunners),
                           [&](const Plan::Origin& origin) { return twoStepsAway.contains(origin.sender); });
    }
  }

  /// The output itself or, if its block only carries values, those that make them.
  [[nodiscard]] std::vector<Endpoint> sendersBehind(Endpoint last) const {
    std::vector<Endpoint> senders;
    std::set<Endpoint> seen;
    for (std::vector pending{last}; !pending.empty();) {
      const Endpoint output = pending.back();
      pending.pop_back();
      if (!seen.insert(output).second) {
        continue;
      }
      if (is(output.component, {Role::Carrier})) {
        std::ranges::copy(network_.sourcesOf({output.component, Side::Input, 0}), std::back_inserter(pending));
      } else {
        senders.push_back(output);
      }
    }
    return senders;
  }

  Wiring& wiring_;
  const Network& network_;
  ComponentId count_;
  std::vector<Role> roles_;
  std::vector<Wire> wires_;
  std::vector<Plan> plans_;
};

} // namespace

const Plan& planOf(const Environment& environment) {
  static const Plan none;
  const auto* plan = std::any_cast<Plan>(&environment.network().plan(environment.component()));
  return plan != nullptr ? *plan : none;
}

void planSignals(Wiring& wiring) { Planner(wiring).run(); }

} // namespace devs::qss
