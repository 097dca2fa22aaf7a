#pragma once

#include "canvas/painting.h"
#include "session/frame.h"

#include <deque>

namespace devs::gui::canvas {

/// What a run adds to the diagram: travelling messages, flashes, states, traffic and the culprits of a failure.
/// Times are seconds on any steady clock.
class Activity {
public:
  struct Token {
    const Wire* wire;
    /// From 0 at the wire's start to 1 at its end.
    double progress;
    QString label;
  };
  struct Flash {
    const Node* node;
    TransitionKind kind;
    double strength;
  };

  explicit Activity(const Diagram& diagram) : diagram_(diagram) {}

  void show(const Frame& frame, double now);
  void clear();
  /// Call it whenever the diagram was built again.
  void reindex();
  /// Forgets rounds that are over, and says whether anything still moves.
  bool advance(double now);

  [[nodiscard]] std::vector<Token> tokens(double now) const;
  [[nodiscard]] std::vector<Flash> flashes(double now) const;
  /// Wires, each with its share of the busiest one's messages.
  [[nodiscard]] std::vector<std::pair<const Wire*, double>> traffic() const;
  /// The nodes that are or hold an atomic at fault, and the wires of a zero-time loop.
  [[nodiscard]] const std::unordered_set<Id>& culprits() const { return culprits_; }
  /// A node's state and deadline, or what failed in it, a line for each.
  [[nodiscard]] QString describe(const Node& node) const;

  void paint(QPainter& painter, const Look& look, double now) const;

private:
  struct Scene {
    RoundView round;
    double start;
    double duration;
  };

  void index();
  void findCulprits();
  [[nodiscard]] const Node* nodeNamed(const std::string& name) const;
  [[nodiscard]] std::span<const Wire* const> wiresFrom(const WireSource& source) const;
  [[nodiscard]] bool lingers(const Scene& scene) const;
  void paintFailure(QPainter& painter, const Look& look) const;

  const Diagram& diagram_;
  /// With no rounds: those are in `scenes_`.
  Frame frame_;
  std::deque<Scene> scenes_;
  std::unordered_set<Id> culprits_;
  std::unordered_map<std::string, const Node*> nodes_;
  std::map<WireSource, std::vector<const Wire*>> wires_;
};

} // namespace devs::gui::canvas
