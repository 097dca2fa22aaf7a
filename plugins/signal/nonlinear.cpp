#include "nonlinear.h"

namespace devs::qss {

namespace {

/// How long it takes for any term from `first` on to reach `size`.
double timeToReach(const Polynomial& series, std::size_t first, double size) {
  double time = infinity;
  for (std::size_t k = first; k < series.size; ++k) {
    if (series.c[k] != 0) {
      time = std::min(time, std::pow(size / std::abs(series.c[k]), 1 / static_cast<double>(k)));
    }
  }
  return time;
}

/// How long no guard changes its sign, or strays so far from its series that it might.
double timeGuarded(const Guards& guards) {
  constexpr double accuracy = 1e-9;
  double time = infinity;
  for (const Polynomial& guard : guards) {
    if (!guard.isFinite()) {
      return 0;
    }
    time = std::min(time, guard.firstCrossing());
    if (!guard.isExact()) {
      time = std::min(time, timeToReach(guard, guard.size - 2, accuracy * std::max(1.0, std::abs(guard.c[0]))));
    }
  }
  return time;
}

} // namespace

Nonlinear::Nonlinear(Formula formula, const Parameters& parameters)
    : formula_(std::make_shared<const Formula>(std::move(formula))), quantum_(parameters),
      inputs_(formula_->variables().size()) {}

void Nonlinear::internal(Context& context) { answer(context); }

void Nonlinear::external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
  for (const Message& message : bag) {
    inputs_[message.port].receive(context, message);
  }
  answer(context);
}

void Nonlinear::answer(Context& context) {
  if (undefinedAt_ < context.now()) {
    std::string message =
        "'" + formula_->text() + "' has no finite value at time " + context.resolution().format(undefinedAt_);
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      message += (index == 0 ? ", where " : ", ") + formula_->variables()[index] + " = " + toText(stack_[index].c[0]);
    }
    throw std::domain_error(message);
  }

  std::size_t order = 1;
  stack_.clear();
  guards_.clear();
  for (const Curve& input : inputs_) {
    order = std::max(order, input.polynomial.size);
    stack_.push_back(input.now(context).trimmed());
  }
  const Polynomial series = formula_->evaluate(stack_, guards_);
  if (!std::isfinite(series.c[0])) {
    // A divisor may yet arrive in a later round. Only a step that ends this way is a failure.
    undefinedAt_ = context.now();
    wakeAt(later(context.now(), 1));
    return;
  }
  undefinedAt_ = never;
  // The square root of a ramp starts with a value but no finite slope.
  const Polynomial sent = (series.isFinite() ? series : series.resized(1)).resized(order);
  send(context, sent);
  wakeAt(later(context.now(), lifetime(context, series, sent)));
}

Ticks Nonlinear::lifetime(const Environment& environment, const Polynomial& series, const Polynomial& sent) {
  const auto ticksIn = [&](double time) { return remaining(instantAfter(environment, time), environment.now()); };
  const Ticks guarded = ticksIn(timeGuarded(guards_));
  if (series.size <= sent.size && series.isFinite()) {
    return guarded;
  }
  const double quantum = quantum_.at(sent.c[0]);
  // The last tick is left out, as a guard's jump falls on it.
  const auto holdsFor = [&](Ticks ticks) {
    return std::abs(valueAhead(environment, ticks - 1) - sent.at(environment.resolution().units(ticks - 1))) <= quantum;
  };
  Ticks ticks = series.isFinite() ? ticksIn(timeToReach(series, sent.size, quantum / 2)) : never;
  if (ticks >= tooFar) {
    // The series gives no estimate, as for a high power at zero.
    for (ticks = 1; ticks < std::min(guarded, tooFar / 2); ticks *= 2) {
      if (!holdsFor(2 * ticks)) {
        return ticks;
      }
    }
    return guarded;
  }
  for (ticks = std::min(ticks, guarded); ticks > 1 && !holdsFor(ticks);) {
    ticks /= 2;
  }
  return ticks;
}

double Nonlinear::valueAhead(const Environment& environment, Ticks ahead) {
  stack_.clear();
  guards_.clear();
  for (const Curve& input : inputs_) {
    stack_.push_back({input.now(environment).at(environment.resolution().units(ahead))});
  }
  return formula_->evaluate(stack_, guards_).c[0];
}

} // namespace devs::qss
