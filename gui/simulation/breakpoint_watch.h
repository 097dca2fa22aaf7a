#pragma once

#include "model/model.h"
#include "script/expression.h"

#include <devs/simulator.h>

namespace devs::gui {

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

private:
  struct Watch {
    model::Breakpoint breakpoint;
    enum class Kind : std::uint8_t { Transition, Message, Condition } kind = Kind::Transition;
    ComponentId component = rootComponent;
    std::optional<TransitionKind> transition{};
    /// For a message: the ports from which one reaches the watched port.
    std::map<Endpoint, std::size_t> upstream{};
    /// A condition is met when it becomes true, or going on would pause again at once.
    bool held = false;
  };

  Watch resolve(const model::Breakpoint& breakpoint);
  bool isMet(Watch& watch, const Round& round);
  bool stateMeets(const Watch& watch);
  void report(const model::Breakpoint& breakpoint, const std::string& problem = {});

  Simulator& simulator_;
  Moment after_;
  script::Evaluator evaluator_;
  std::atomic<bool>& pause_;
  std::vector<Watch> watches_;
  std::optional<Hit> hit_;
};

} // namespace devs::gui
