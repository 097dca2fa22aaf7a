#pragma once

#include "curve.h"
#include "plan.h"

#include <list>

namespace devs::qss {

/// Emits a signal on an output, after telling the plan's readers how accurate it is.
void emitWithAccuracy(Context& context, const Plan& plan, Value signal, const Accuracy& accuracy, PortIndex output = 0);
/// The same, for a plan that may have no readers.
inline void emitSignal(Context& context, const Plan& plan, const Piece& signal, const Accuracy& accuracy) {
  if (plan.readers.empty()) {
    context.emitLazily(0, [&] { return toValue(signal); });
  } else {
    emitWithAccuracy(context, plan, toValue(signal), accuracy);
  }
}

/// The signals at a block's first inputs. Each is 0 until its first message.
class Inputs {
public:
  Inputs(const Environment& environment, std::size_t count);

  /// Whether the bag had a signal that needs an answer.
  bool receive(const Environment& environment, const Bag& bag);
  [[nodiscard]] bool hasReceived() const { return hasReceived_; }

  [[nodiscard]] std::size_t size() const { return inputs_.size(); }
  [[nodiscard]] const Curve& operator[](std::size_t input) const { return inputs_[input].curve; }
  [[nodiscard]] Accuracy accuracy(const Environment& environment, std::size_t input) const;
  [[nodiscard]] bool areExact() const;

private:
  struct Input {
    Curve curve;
    Accuracy accuracy;
    std::optional<ComponentId> forerunner;
    /// What was said of messages that are still on their way, as in a Delay.
    std::list<Value> notes;
  };

  void collectNotes(const Bag& bag);
  static void takeNote(const Environment& environment, Input& input, const Value& signal);

  const Plan* plan_;
  PortIndex linkPort_;
  std::vector<Input> inputs_;
  bool hasReceived_ = false;
};

} // namespace devs::qss
