#include "nonlinear.h"

#include <ranges>

namespace devs::qss {

Nonlinear::Nonlinear(Formula formula, const Setup& setup)
    : Sender(setup.environment), expansion_(std::move(formula)), quantum_(setup.parameters, 1e-4, 1e-6),
      inputs_(setup.environment, expansion_.formula().inputs().size()),
      isPlainProduct_(expansion_.formula().isProductOfTwo() && plan().readers.empty()) {
  if (plan().opening != Opening::Nothing || expansion_.formula().readsTime()) {
    waitToSettle();
  }
}

void Nonlinear::internal(Context& context) {
  if (isUndefined_) {
    rejectUndefined(context);
  }
  answer(context);
}

void Nonlinear::external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
  if (inputs_.receive(context, bag)) {
    answer(context);
  } else {
    keepValue(context);
  }
}

/// The commonest formula needs no expansion, as long as it sends as much as it has or cuts off at most two terms.
template <std::size_t Terms> bool Nonlinear::answerAsProduct(Context& context) {
  const PieceOf<Terms> left = inputs_[0].now<Terms>(context);
  const PieceOf<Terms> right = inputs_[1].now<Terms>(context);
  const auto termOfProduct = [&](std::size_t power) {
    const std::size_t first = power < Terms ? 0 : power + 1 - Terms;
    double sum = left.c[first] * right.c[power - first];
    const std::size_t last = std::min(power, Terms - 1);
#pragma GCC unroll 2
    for (std::size_t k = first + 1; k <= last; ++k) {
      sum += left.c[k] * right.c[power - k];
    }
    return sum;
  };
  const auto product = PieceOf<2 * Terms - 1>::generate(2 * Terms - 1, termOfProduct);
  if (!product.isFinite()) {
    return false;
  }
  Ticks due = never;
  if constexpr (Terms > 1) {
    const double lifetime = timeToReach(product, Terms, quantum_.at(product.c[0]) / 2);
    if (lifetime < context.resolution().tick()) {
      return false;
    }
    due = instantAfter(context, lifetime);
  }
  isUndefined_ = false;
  missesQuantum_ = false;
  value_ = product.c[0];
  if (maySend(inputs_, value_)) {
    send(context, PieceOf<Terms>::generate(Terms, [&](std::size_t k) { return product.c[k]; }));
  }
  wakeAt(due);
  return true;
}

void Nonlinear::answer(Context& context) {
  beginInstant(context);
  bool isAnswered = false;
  if (isPlainProduct_) {
    forTerms(std::max(inputs_[0].polynomial.size, inputs_[1].polynomial.size), [&]<std::size_t Terms> {
      if constexpr (Terms < mostTermsOnAWire) {
        isAnswered = answerAsProduct<Terms>(context);
      }
    });
  }
  if (!isAnswered) {
    answerByExpansion(context);
  }
}

[[gnu::noinline]] void Nonlinear::answerByExpansion(Context& context) {
  std::size_t order = 1;
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    order = std::max(order, inputs_[index].polynomial.size);
    expansion_.setInput(index, inputs_[index].now(context));
  }
  const bool readsTime = expansion_.formula().readsTime();
  if (readsTime) {
    order = std::max<std::size_t>(order, 2);
    expansion_.setInput(inputs_.size(), Polynomial{context.resolution().units(context.now()), 1});
  }
  expansion_.expand();
  const Ticks nextJudgement = judgeJumps(context);
  const Polynomial& series = expansion_.series();
  isUndefined_ = !std::isfinite(series.c[0]) || leavesDomain(context, context.now()) == context.now();
  if (isUndefined_) {
    // A divisor may yet arrive in a later round. Only a step that ends this way is a failure.
    wakeAt(settledStage(lastStage));
    return;
  }

  // The square root of a ramp starts with a value but no finite slope.
  Polynomial sent = (isFinite(series) ? series : series.resized(1)).resized(order);
  value_ = sent.c[0];
  const double tick = context.resolution().tick();
  const double longest = tick * static_cast<double>(tooFar - context.now());
  const double lifetime = expansion_.lifetime(sent, quantum_.at(value_), tick, longest);
  missesQuantum_ = false;
  if (lifetime < tick) {
    sent = forOneTick(context, sent);
  }
  Ticks due = std::min(instantAfter(context, lifetime), nextJudgement);
  if (!plan().readers.empty() && !isWhole(sent) && isFinite(series)) {
    due = std::min(due, instantPastTurn(context, firstCrossing(series.derivative())));
  }
  due = std::min(due, leavesDomain(context, due));
  if (readsTime || maySend(inputs_, value_)) {
    send(context, sent, plan().readers.empty() ? Accuracy() : accuracyOf(context, sent, due));
  }
  wakeAt(due);
}

void Nonlinear::beginInstant(const Environment& environment) {
  if (std::exchange(instant_, environment.now()) != environment.now()) {
    quantum_.follow(value_);
    if (!sides_.empty()) {
      keepSides();
    }
    ticksMissed_ = missesQuantum_ ? ticksMissed_ + 1 : 0;
  }
}

[[gnu::noinline]] void Nonlinear::keepSides() { sidesBefore_ = sides_; }

Ticks Nonlinear::judgeJumps(const Environment& environment) {
  const std::size_t count = plan().origins.empty() ? 0 : expansion_.guards().size();
  sidesBefore_.resize(count);
  sides_ = sidesBefore_;
  Ticks next = never;
  for (std::size_t branch = 0; branch < count; ++branch) {
    const auto [guard, turn] = expansion_.guards()[branch];
    if (turn != Turn::Jump || !isFinite(guard)) {
      continue;
    }
    if (signOf(guard) == sides_[branch].sign) {
      sides_[branch] = judgeSide(environment, sides_[branch], guard, {}).side;
      continue;
    }
    const auto errorBy = [&, value = guard.c[0]](double Accuracy::* measure) {
      widen(environment, measure);
      return magnitude(expansion_.widenedGuard(branch) - value);
    };
    Accuracy accuracy;
    if (!inputs_.areExact()) {
      accuracy = {errorBy(&Accuracy::error), errorBy(&Accuracy::bound), inputsHorizon(environment)};
    }
    const Verdict verdict = judgeSide(environment, sides_[branch], guard, accuracy);
    sides_[branch] = verdict.side;
    if (verdict.side.sign != signOf(guard)) {
      expansion_.overrule(branch, verdict.side.sign);
      next = std::min(next, verdict.until);
    }
  }
  return next;
}

Ticks Nonlinear::leavesDomain(const Environment& environment, Ticks end) {
  const auto isHeldAtEdge = [&](std::size_t branch) {
    return expansion_.guards()[branch].turn == Turn::Edge && expansion_.sign(branch) < 0;
  };
  const auto branches = std::views::iota(std::size_t{0}, expansion_.guards().size());
  if (std::ranges::none_of(branches, isHeldAtEdge)) {
    return never;
  }
  const Ticks now = environment.now();
  for (Ticks ahead = 0; ahead <= end - now && ahead < tooFar / 2; ahead = std::max<Ticks>(2 * ahead, 1)) {
    widen(environment, &Accuracy::bound, environment.resolution().units(ahead));
    for (const std::size_t branch : branches) {
      if (isHeldAtEdge(branch) && expansion_.widenedGuard(branch).upper() < 0) {
        return now + ahead;
      }
    }
  }
  return never;
}

Polynomial Nonlinear::forOneTick(const Environment& environment, const Polynomial& sent) {
  // A jump, or a root at zero, is over within a few ticks, and the output is right at each of them.
  constexpr int mostTicksMissed = 50;
  const double tick = environment.resolution().tick();
  const double next = expansion_.valueAt(tick);
  const double error = std::abs(next - sent.at(tick));
  const double limit = quantum_.limit(value_);
  missesQuantum_ = error > 2 * limit;
  if (missesQuantum_ && ticksMissed_ >= mostTicksMissed) {
    rejectCoarseTick(environment, timeToReach(expansion_.series(), sent.size, limit));
  }
  const bool slopeMisleads = missesQuantum_ && error > 2 * std::abs(next - value_);
  return slopeMisleads ? sent.resized(1).resized(sent.size) : sent;
}

bool Nonlinear::isWhole(const Polynomial& sent) const {
  return expansion_.series().size <= sent.size && isFinite(expansion_.series());
}

Accuracy Nonlinear::accuracyOf(const Environment& environment, const Polynomial& sent, Ticks due) {
  Accuracy accuracy{.bound = isWhole(sent) ? 0 : quantum_.at(value_),
                    .horizon = std::min(due, inputsHorizon(environment))};
  if (!inputs_.areExact() || !isWhole(sent)) {
    accuracy.error = magnitude(widen(environment, &Accuracy::error) - value_);
    // Where rounding is all that there is, the quantum gives way to a few times that.
    constexpr double roundingRatio = 4;
    double inherited =
        magnitude(widen(environment, &Accuracy::bound) - value_) * (inputs_.areExact() ? roundingRatio : 1);
    if (accuracy.horizon > environment.now() && accuracy.horizon < tooFar) {
      const double lifetime = environment.resolution().units(accuracy.horizon - environment.now());
      inherited = std::max(inherited, width(widen(environment, &Accuracy::bound, lifetime)) / 2);
    }
    accuracy.bound += inherited;
  }
  return accuracy;
}

Interval Nonlinear::widen(const Environment& environment, double Accuracy::* measure, double time) {
  errors_.clear();
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    errors_.push_back(inputs_.accuracy(environment, index).*measure);
  }
  errors_.resize(expansion_.formula().variables().size());
  return expansion_.widen(time, errors_);
}

Ticks Nonlinear::inputsHorizon(const Environment& environment) const {
  Ticks horizon = never;
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    horizon = std::min(horizon, inputs_.accuracy(environment, index).horizon);
  }
  return horizon;
}

[[gnu::noinline]] void Nonlinear::rejectUndefined(const Environment& environment) const {
  const Formula& formula = expansion_.formula();
  std::string message =
      "'" + formula.text() + "' has no finite value at time " + environment.resolution().format(environment.now());
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    message += index == 0 ? ", where " : ", ";
    message += formula.variables()[index] + " = " + toText(expansion_.input(index).c[0]);
  }
  throw std::domain_error(inputs_.hasReceived() ? message : message + ". An input is 0 until its first message");
}

} // namespace devs::qss
