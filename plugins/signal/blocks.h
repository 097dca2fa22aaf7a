#pragma once

#include "inputs.h"

#include <devs/plugin.h>

#include <cmath>

/// What the blocks of this library share.
namespace devs::qss {

void addIntegrator(Plugin& plugin);
void addSources(Plugin& plugin);
void addArithmetic(Plugin& plugin);
void addSwitching(Plugin& plugin);
void addEquations(Plugin& plugin);
void addControl(Plugin& plugin);
void addLags(Plugin& plugin);
void addSampled(Plugin& plugin);

/// Headings in the palette.
inline constexpr auto controlGroup = "Control";
inline constexpr auto switchingGroup = "Switching and sampling";

/// An icon made of one stroked path.
std::string pathIcon(std::string_view path);
/// "in1", "in2", ….
std::vector<std::string> numberedInputs(std::size_t count);

/// A real parameter. `requireFinite` refuses an infinite value for it.
ParameterSpec realParameter(std::string name, double defaultValue, std::string help, double minimum = -infinity);
/// Throws ParameterError for an infinite real, unless it is one of the durations that `except` names.
void requireFinite(const Parameters& parameters, std::initializer_list<std::string_view> except = {});
/// For the parameters `minimum` and `maximum`.
void requireLimitsInOrder(const Parameters& parameters);
/// A duration in ticks. Throws ParameterError if it rounds to none.
Ticks positiveTicks(const Setup& setup, const std::string& parameter);

/// A block that keeps the instant of its next internal transition, or the stage that it waits for.
class Timed {
public:
  [[nodiscard]] Ticks ta(const Environment& environment) const {
    return isWaiting() ? due_ : remaining(due_, environment.now());
  }

protected:
  explicit Timed(const Environment& environment) : plan_(&planOf(environment)), start_(environment.now()) {}

  [[nodiscard]] const Plan& plan() const { return *plan_; }
  /// Time 0, or when it joined a population.
  [[nodiscard]] Ticks start() const { return start_; }
  void wakeAt(Ticks instant) { due_ = instant; }
  /// Wakes it at this instant, once all that can change its inputs has settled.
  void waitToSettle() { due_ = plan_->stage; }
  [[nodiscard]] bool isWaiting() const { return isSettled(due_); }

private:
  const Plan* plan_;
  Ticks start_;
  Ticks due_ = never;
};

/// A block whose one output is a signal, which it also shows as the variable `value`.
class Sender : public Timed {
public:
  bool showValue(Value& last) const { return hasSent_ && sent_.showIn(last); }

protected:
  using Timed::Timed;

  /// Throws std::overflow_error unless the signal is finite.
  template <std::size_t Terms>
  void send(Context& context, const PieceOf<Terms>& signal, const Accuracy& accuracy = {}) {
    if (!signal.isFinite()) {
      throwNotFinite();
    }
    sent_.set(context, signal);
    hasSent_ = true;
    emitSignal(context, plan(), signal, accuracy);
  }
  void send(Context& context, const Polynomial& signal, const Accuracy& accuracy = {}) {
    send(context, Piece(signal), accuracy);
  }
  /// For a transition that sends nothing, as `value` is read from the last transition on.
  template <std::size_t Terms = Piece::capacity> void keepValue(const Environment& environment) {
    sent_.set(environment, sent_.now<Terms>(environment));
  }
  [[nodiscard]] bool hasSent() const { return hasSent_; }
  [[nodiscard]] bool hasSent(double level) const { return hasSent_ && sent_.polynomial() == Piece(level); }
  /// Whether it sends this result of its inputs. Until one has had a message, that is up to the plan.
  [[nodiscard]] bool maySend(const Inputs& inputs, double result) const;

private:
  [[noreturn]] static void throwNotFinite();

  ShownCurve sent_;
  bool hasSent_ = false;
};

template <class T> void describeSignalBlock(Block<T>& block) {
  block.wire = planSignals;
  block.holdsInput = [](std::string_view /*input*/) { return true; };
}

template <class T> void describeSender(Block<T>& block) {
  describeSignalBlock(block);
  block.holdsOutputs = true;
  block.show("value", &T::showValue);
}

} // namespace devs::qss
