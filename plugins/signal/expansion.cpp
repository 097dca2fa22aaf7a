#include "expansion.h"

namespace devs::qss {

namespace {

constexpr std::size_t remainderTerm = Enclosure::capacity - 1;

Enclosure overTimes(const Polynomial& polynomial, const Interval& times) {
  Enclosure result;
  result.size = polynomial.size;
  std::copy_n(polynomial.c.begin(), polynomial.size, result.c.begin());
  return result.shifted(times);
}

/// By Taylor's theorem, the curve lies between two of these, whose remainders are the ends of its enclosure's.
Polynomial withRemainder(const Polynomial& series, double remainder) {
  Polynomial bound = series.resized(remainderTerm).resized(remainderTerm + 1);
  bound.c[remainderTerm] = remainder;
  return bound;
}

/// How long the terms from `first` on, each at its full size, add up to no more than `quantum`.
double timeWithin(const Polynomial& series, std::size_t first, double quantum, double trial) {
  if (!isFinite(series)) {
    return 0;
  }
  Polynomial excess = Polynomial{-quantum}.resized(series.size);
  for (std::size_t k = first; k < series.size; ++k) {
    excess.c[k] = std::abs(series.c[k]);
  }
  return excess.at(trial) <= 0 ? trial : std::min(firstCrossing(excess), trial);
}

double timeKeepingSign(const Polynomial& guard, const Enclosure& enclosure, double quantum, double trial) {
  const Interval& values = enclosure.c[0];
  const int sign = signOf(guard);
  if ((sign > 0 && values.lower() >= 0) || (sign < 0 && values.upper() <= 0)) {
    return trial;
  }
  const Interval& remainder = enclosure.c[remainderTerm];
  if (sign == 0) {
    // It may be zero for good, which no enclosure shows. So it holds while it is too small to matter.
    const Polynomial bound = withRemainder(guard, magnitude(remainder));
    return magnitude(values) <= quantum ? trial : timeWithin(bound, 1, quantum, trial);
  }
  const Polynomial worst = withRemainder(guard, sign > 0 ? remainder.lower() : remainder.upper());
  return isFinite(worst) && signOf(worst) != -sign ? firstCrossing(worst) : 0;
}

} // namespace

Expansion::Expansion(Formula formula)
    : formula_(std::make_shared<const Formula>(std::move(formula))), points_(formula_->variables().size()),
      enclosures_(points_.size()) {}

void Expansion::expand() {
  branches_.signs.clear();
  series_ = formula_->evaluate(points_, branches_);
}

void Expansion::overrule(std::size_t branch, int sign) {
  branches_.signs.resize(branch);
  branches_.signs.push_back(sign);
  series_ = formula_->evaluate(points_, branches_);
}

double Expansion::lifetime(const Polynomial& sent, double quantum, double shortest, double longest) {
  const auto isExact = [](const auto& guard) { return guard.curve.isExact(); };
  const bool isPolynomial = series_.isExact() && isFinite(series_) && std::ranges::all_of(guards(), isExact);
  margins_.assign(guards().size(), 0);
  if (!isPolynomial) {
    quantum = std::max(quantum, measureRounding());
  }
  double trial = isFinite(series_) ? timeToReach(series_, sent.size, quantum / 2) : infinity;
  for (std::size_t branch = 0; branch < guards().size(); ++branch) {
    const Polynomial guard = withMargin(branch);
    trial = isFinite(guard) ? std::min(trial, firstCrossing(guard)) : trial;
  }
  if (isPolynomial) {
    return series_.size <= sent.size + 1 ? trial : timeWithin(series_, sent.size, quantum, trial);
  }

  // The series says nothing of a pulse that is still far off. An enclosure does, but is loose over a long time.
  trial = std::min(trial, longest);
  double proven = provenTime(sent, quantum, trial);
  while (trial > 2 * std::max(proven, shortest)) {
    const double middle = std::sqrt(std::max(proven, shortest) * trial);
    const double reached = provenTime(sent, quantum, middle);
    proven = std::max(proven, reached);
    trial = reached < middle ? middle : trial;
  }
  return proven < longest ? proven : infinity;
}

double Expansion::measureRounding() {
  const auto finiteWidth = [](const Interval& interval) {
    return std::isfinite(magnitude(interval)) ? width(interval) : 0;
  };
  for (std::size_t index = 0; index < formula_->variables().size(); ++index) {
    enclosures_[index] = {points_[index].c[0]};
  }
  const Interval value = enclose().c[0];
  for (std::size_t branch = 0; branch < guards().size(); ++branch) {
    margins_[branch] = guards()[branch].curve.isExact() ? 0 : finiteWidth(widenedGuard(branch));
  }
  return 2 * finiteWidth(value);
}

Polynomial Expansion::withMargin(std::size_t branch) const {
  Polynomial guard = guards()[branch].curve;
  guard.c[0] += signOf(guard) * margins_[branch];
  return guard;
}

double Expansion::provenTime(const Polynomial& sent, double quantum, double trial) {
  const Interval times(0, trial);
  for (std::size_t index = 0; index < formula_->variables().size(); ++index) {
    enclosures_[index] = overTimes(points_[index], times);
  }
  const Enclosure enclosure = enclose();
  double time = trial;
  // The range alone serves where derivatives are unbounded, as a root's are at zero.
  if (magnitude(enclosure.c[0] - overTimes(sent, times).c[0]) > quantum) {
    const Polynomial error = withRemainder(series_, magnitude(enclosure.c[remainderTerm])) - sent;
    time = timeWithin(error, 1, quantum, trial);
  }
  for (std::size_t branch = 0; branch < guards().size(); ++branch) {
    if (const Polynomial guard = withMargin(branch); !guard.isExact()) {
      time = std::min(time, timeKeepingSign(guard, enclosed_.guards[branch].curve, quantum, trial));
    }
  }
  return time;
}

double Expansion::valueAt(double time) const {
  std::vector<Polynomial> values(formula_->variables().size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = {points_[index].at(time)};
  }
  Branches<Polynomial> branches;
  return formula_->evaluate(values, branches).c[0];
}

Interval Expansion::widen(double time, std::span<const double> errors) {
  for (std::size_t index = 0; index < errors.size(); ++index) {
    const double value = points_[index].at(time);
    const double error = errors[index] + roundingNoise * std::abs(value);
    enclosures_[index] = {Interval(value - error, value + error)};
  }
  return enclose().c[0];
}

Enclosure Expansion::enclose() {
  enclosed_.signs = branches_.signs;
  enclosed_.wholes = branches_.wholes;
  return formula_->evaluate(enclosures_, enclosed_);
}

} // namespace devs::qss
