#pragma once

#include "simulation/frame.h"

#include <map>

namespace devs::gui {

/// An atomic's state variables, in a form that outlives the simulator.
std::vector<Field> stateOf(const Simulator& simulator, ComponentId atomic);

/// Collects what the canvas shows of one coupled component's inside.
class LevelWatch final : public Observer {
public:
  /// With a path that names no coupled component, it sees nothing.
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
  void addSources(ComponentId component, Side side);
  void addTransitions(const Round& round, RoundView& view) const;

  const Network& network_;
  std::string path_;
  ComponentId level_ = rootComponent;
  std::vector<ComponentId> atomics_;
  std::vector<Traffic> traffic_;
  /// For each port where messages start, the wires of the level that they take.
  std::map<Endpoint, std::vector<Tap>> taps_;
  std::vector<RoundView> rounds_;
  std::size_t roundsSeen_ = 0;
};

} // namespace devs::gui
