#pragma once

#include "curve.h"

#include <devs/plugin.h>

#include <cmath>

/// What the blocks of this library share.
namespace devs::qss {

void addIntegrator(Plugin& plugin);
void addSources(Plugin& plugin);
void addArithmetic(Plugin& plugin);
void addSwitching(Plugin& plugin);

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// An icon made of one stroked path.
std::string pathIcon(std::string_view path);
/// "in1", "in2", ….
std::vector<std::string> numberedInputs(std::size_t count);

/// A real parameter. `requireFinite` refuses an infinite value for it.
ParameterSpec realParameter(std::string name, double defaultValue, std::string help, double minimum = -infinity);
/// Throws ParameterError for an infinite real, unless it is one of the durations that `except` names.
void requireFinite(const Parameters& parameters, std::initializer_list<std::string_view> except = {});
/// A duration in ticks. Throws ParameterError if it rounds to none.
Ticks positiveTicks(const Setup& setup, const std::string& parameter);

/// The error that a block may make, from its parameters `quantum` and `relative_quantum`.
class Quantum {
public:
  /// Adds the two parameters. `help` says what the quantum bounds.
  static void describe(TypeInfo& block, std::string help);
  static void check(const Parameters& parameters);

  explicit Quantum(const Parameters& parameters)
      : absolute_(parameters["quantum"].number()), relative_(parameters["relative_quantum"].number()) {}
  [[nodiscard]] double at(double value) const { return std::max(absolute_, relative_ * std::abs(value)); }

private:
  double absolute_;
  double relative_;
};

/// A block that keeps the instant of its next internal transition.
class Timed {
public:
  [[nodiscard]] Ticks ta(const Environment& environment) const { return remaining(due_, environment.now()); }

protected:
  void wakeAt(Ticks instant) { due_ = instant; }

private:
  Ticks due_ = never;
};

/// A block whose one output is a signal, which it also shows as the variable `value`.
class Sender : public Timed {
public:
  [[nodiscard]] Value value() const { return hasSent_ ? sent_.shown() : Value(); }

protected:
  /// Throws std::overflow_error unless the signal is finite.
  void send(Context& context, const Polynomial& signal);
  /// Sends a level unless it is the one that was sent last.
  void sendChange(Context& context, double level);

private:
  ShownCurve sent_;
  bool hasSent_ = false;
};

template <class T> void describeSender(Block<T>& block) {
  block.holdsOutputs = true;
  block.show("value", &T::value);
}

} // namespace devs::qss
