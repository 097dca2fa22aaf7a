#pragma once

#include "blocks.h"
#include "separate_steps.h"
#include "stiffness.h"

namespace devs::qss {

/// A block that runs equations. Like an Integrator, it sends a state again only when the last message is a quantum off,
/// so it can stand on a loop. An output that reads an input answers that at once.
class SystemBlock : public Timed {
public:
  void internal(Context& context);
  void external(Context& context, Ticks elapsed, const Bag& bag);

  [[nodiscard]] const System& system() const { return solver_.system(); }
  [[nodiscard]] Value shown(std::size_t variable, const Resolution& resolution) const;
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  [[nodiscard]] Value contents() const {
    return ownStiffness_.contents().isNone() ? stiffness_.contents() : ownStiffness_.contents();
  }

protected:
  SystemBlock(std::string_view equations, const Setup& setup);

private:
  /// Returns false if all the states must step together.
  bool stepSeparately(Context& context);
  void considerSeparateSteps(const Context& context);
  /// Returns false if something has no value.
  bool replan(Context& context);
  /// Returns whether any `when` has become true.
  bool fireEvents(Context& context);
  /// Also those that the others bring about. Returns as `replan` does.
  bool fireAllEvents(Context& context);
  void watchForStiffness(const Context& context);
  void watchOwnStiffness(const Context& context);
  void refuseEndlessEvents(const Environment& environment, std::size_t event);
  [[nodiscard]] bool hasNewConditions() const;
  [[nodiscard]] Piece cubicOf(const System::Variable& variable) const;
  void sendVariable(Context& context, std::size_t index, Ticks due);
  [[noreturn]] void rejectUndefined(const Environment& environment) const;

  struct EventRecord {
    bool holds = false;
    Ticks last = -1;
    Ticks lastGap = never;
    int closerGaps = 0;
  };

  struct Jump {
    Ticks time = -1;
    Node node = 0;
    double size = 0;
    double slopeBefore = 0;
    double feedback = 0;
  };

  Solver solver_;
  /// Null if the states always step together.
  std::shared_ptr<const Dependencies> dependencies_;
  std::optional<SeparateSteps> separate_;
  /// Steps together before separate ones are considered again. It grows each time that those have not paid off.
  int untilConsidered_ = 0;
  int stepsAfterLoss_ = 0;
  Inputs inputs_;
  std::vector<ShownCurve> shown_;
  /// For each variable. Empty until it is first sent.
  std::vector<std::optional<Curve>> sent_;
  std::vector<EventRecord> events_;
  const System::Variable* undefined_ = nullptr;
  /// At the start and after an event, the states are sent again as the inputs that go with them arrive.
  Ticks restart_;
  int corrections_;
  std::uint64_t changes_ = 0;
  bool hasJudgedStart_ = false;
  Jump jump_;
  /// That of a loop through other blocks, and its own, where that is too large a system to step implicitly.
  StiffnessWatch stiffness_;
  StiffnessWatch ownStiffness_;
  std::uint64_t changesAtLastLook_ = 0;
};

} // namespace devs::qss
