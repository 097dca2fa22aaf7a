#pragma once

#include "session/frame.h"

#include <map>

namespace devs {

/// An atomic's state variables, for the eye and in a form that outlives the simulator. One that is continuous is
/// given as its number at `time`, which must not be after the atomic's next transition.
std::vector<Field> stateOf(const Simulator& simulator, ComponentId atomic, Ticks time);
/// Whether a variable of the atomic is a curve that starts at its last transition. A script may keep any signal.
bool isCurve(const Simulator& simulator, ComponentId atomic, const Value& variable);

/// Collects what the canvas shows of one coupled component's inside.
class LevelWatch final : public Observer {
public:
  /// Of an atomic it sees the state alone, and with a path that names nothing it sees nothing.
  LevelWatch(const Network& network, std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  void onRound(const Simulator& simulator, const Round& round) override;
  /// Forgets the rounds seen so far.
  void clear();
  /// Moves those rounds into `frame`: one by one if at least a glance for each fits into `seconds`, else as traffic.
  void describe(const Simulator& simulator, double seconds, Frame& frame);

private:
  struct Tap {
    std::size_t source;
    std::size_t routes;
  };
  /// The first member of its array, or its prototype, or else itself.
  [[nodiscard]] ComponentId cardOf(ComponentId child) const;
  [[nodiscard]] std::string nameOf(ComponentId card) const;
  void addSources(ComponentId component, Side side);
  void addMessage(Endpoint port, const Value& value, RoundView* view);
  void addTransitions(const Round& round, RoundView& view) const;

  const Network& network_;
  std::string path_;
  std::optional<ComponentId> level_;
  std::optional<ComponentId> openAtomic_;
  std::vector<ComponentId> atomics_;
  std::vector<ComponentId> prototypes_;
  std::vector<Traffic> traffic_;
  /// For each port where messages start, the wires of the level that they take. If the network can change,
  /// it has the starts of those wires.
  std::map<Endpoint, std::vector<Tap>> taps_;
  std::vector<RoundView> rounds_;
  std::size_t roundsSeen_ = 0;
};

} // namespace devs
