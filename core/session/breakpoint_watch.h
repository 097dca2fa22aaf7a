#pragma once

#include "model/model.h"
#include "script/expression.h"

#include "trace/probe.h"

#include <deque>
#include <set>
#include <unordered_map>

namespace devs {

/// "transition of /station", "message at /station.in where value > 3", "/station: waiting > 10".
std::string describeBreakpoint(const model::Breakpoint& breakpoint);

/// Pauses a simulator after the round in which a breakpoint is met. It observes only the components concerned.
class BreakpointWatch final : public Observer {
public:
  /// A breakpoint that cannot be checked pauses the run too, and says why.
  struct Hit {
    std::string reason;
    std::string path;
  };

  /// Sets `pause` at a hit in a round after `after`. Detaches itself from `simulator`, which must outlive it.
  BreakpointWatch(Simulator& simulator, std::span<const model::Breakpoint> breakpoints, Moment after,
                  const script::Limits& limits, std::atomic<bool>& pause);
  BreakpointWatch(const BreakpointWatch&) = delete;
  BreakpointWatch& operator=(const BreakpointWatch&) = delete;
  ~BreakpointWatch() override;

  void onRound(const Simulator& simulator, const Round& round) override;
  [[nodiscard]] const std::optional<Hit>& hit() const { return hit_; }

  /// When a condition on a continuous variable is next met, unless a transition comes first. `pause` is set whenever
  /// there is a new such time, since the simulator would run past it.
  [[nodiscard]] std::optional<Ticks> nextCrossing() const;
  /// Makes that a hit.
  void reachCrossing();

private:
  struct MessageWatch {
    const model::Breakpoint* breakpoint;
    /// Those from which a message reaches a watched port or, if the network can change, the watched ports.
    std::set<Endpoint> ports{};
    /// The other names than `value` that the condition reads, and the atomics that receive those messages.
    std::vector<std::string> variables{};
    std::set<ComponentId> receivers{};
    /// Those variables, as each receiver's last transition left them.
    std::map<ComponentId, std::vector<Field>> states{};
  };
  /// Of one atomic.
  struct Watch {
    const model::Breakpoint* breakpoint;
    bool isCondition = false;
    ComponentId component = rootComponent;
    std::optional<TransitionKind> transition{};
    /// For a phase, whether the atomic was in it. For an arrow, how often it has been taken.
    std::int64_t progress = 0;
    /// A condition is met when it becomes true, or going on would pause again at once.
    bool held = false;
    /// The continuous variables as of `since`, and that block's others.
    std::vector<Field> curves{};
    std::map<std::string, Value, std::less<>> read{};
    Ticks since = 0;
    /// The numbers that the condition spells.
    std::vector<double> levels{};
    Ticks crossing = never;
  };

  void watchMessages(const model::Breakpoint& breakpoint);
  void watchAggregate(const model::Breakpoint& breakpoint);
  void watchAtomics(const model::Breakpoint& breakpoint);
  void start(Watch watch, ComponentId atomic);
  /// Reports the breakpoint if `isMet` says so, or throws ScriptError.
  void check(const model::Breakpoint& breakpoint, Moment moment, const std::function<bool()>& isMet,
             std::optional<ComponentId> component = {});
  void checkMessages(MessageWatch& watch, const Round& round);
  void remember(MessageWatch& watch, ComponentId receiver);
  bool valueMeets(const model::Breakpoint& breakpoint, const Value& value, std::span<const Field> state = {});
  std::int64_t progressOf(const Watch& watch);
  bool isMet(Watch& watch, TransitionKind kind, Ticks now);
  [[nodiscard]] const Watch* firstToCross() const;
  /// Takes up the atomic's state, and looks ahead from `time`.
  void follow(Watch& watch, Ticks time);
  bool stateMeets(Watch& watch, Ticks time);
  void report(const model::Breakpoint& breakpoint, const std::string& problem = {},
              std::optional<ComponentId> component = {});

  Simulator& simulator_;
  Moment after_;
  script::Evaluator evaluator_;
  std::atomic<bool>& pause_;
  std::vector<model::Breakpoint> breakpoints_;
  std::vector<MessageWatch> messages_;
  std::deque<trace::Sampler> aggregates_;
  std::unordered_map<ComponentId, std::vector<Watch>> watches_;
  /// By the prototype or the member that was named, for members that are yet to come.
  std::unordered_multimap<ComponentId, Watch> forNewMembers_;
  bool followsCurves_ = false;
  std::optional<Hit> hit_;
};

} // namespace devs
