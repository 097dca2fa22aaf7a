#pragma once

#include "curve.h"
#include "plan.h"

#include <list>

namespace devs::qss {

/// Emits a signal on an output, after telling the plan's readers how accurate it is.
void emitWithAccuracy(Context& context, const Plan& plan, Piece curve, Accuracy accuracy, PortIndex output = 0);
/// The same, for a plan that may have no readers.
template <std::size_t Terms>
void emitSignal(Context& context, const Plan& plan, const PieceOf<Terms>& signal, const Accuracy& accuracy) {
  if (plan.readers.empty()) [[likely]] {
    context.emitLazily(0, [&] { return toValue(signal); });
  } else {
    emitWithAccuracy(context, plan, signal, accuracy);
  }
}

/// The signals at a block's first inputs. Each is 0 until its first message.
class Inputs {
public:
  Inputs(const Environment& environment, std::size_t count);

  /// Whether the bag had a signal that needs an answer.
  bool receive(const Environment& environment, const Bag& bag);
  [[nodiscard]] bool hasReceived() const { return hasReceived_; }
  /// Of any signal so far.
  [[nodiscard]] std::size_t mostTerms() const { return mostTerms_; }

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] const Curve& operator[](std::size_t input) const { return inputs_[input].curve; }
  [[nodiscard]] Accuracy accuracy(const Environment& environment, std::size_t input) const;
  [[nodiscard]] bool areExact() const;

private:
  struct Input {
    Curve curve;
    Accuracy accuracy;
    ComponentId forerunner = std::numeric_limits<ComponentId>::max();
    /// What was said of messages that are still on their way, as in a Delay.
    std::list<Value, PooledAllocator<Value>> notes;
  };

  /// Returns whether it needs an answer.
  bool take(const Environment& environment, const Message& message);
  bool receiveAny(const Environment& environment, const Bag& bag);
  [[nodiscard]] bool isNoteOn(const Message& note, const Message& signal) const;
  void collectNotes(const Bag& bag);
  static void takeNote(const Environment& environment, Input& input, const Value& signal);

  const Plan* plan_;
  PortIndex linkPort_;
  bool takesNotes_;
  std::size_t count_;
  std::vector<Input> inputs_;
  std::size_t mostTerms_ = 1;
  bool hasReceived_ = false;
};

} // namespace devs::qss
