#pragma once

#include "formula.h"
#include "piece.h"

#include <memory>

namespace devs::qss {

/// A formula of some polynomials, as a Taylor series about τ = 0, and what interval arithmetic proves about it.
class Expansion {
public:
  using Guards = std::vector<Branches<Polynomial>::Guard>;

  explicit Expansion(Formula formula);

  [[nodiscard]] const Formula& formula() const { return *formula_; }
  [[nodiscard]] const Polynomial& input(std::size_t index) const { return points_[index]; }
  void setInput(std::size_t index, const Polynomial& input) { points_[index] = trimmed(input); }

  /// Takes each branch by the sign of its guard.
  void expand();
  /// Expands again, with this sign for one branch. Those before it stay as they are.
  void overrule(std::size_t branch, int sign);
  [[nodiscard]] const Polynomial& series() const { return series_; }
  [[nodiscard]] const Guards& guards() const { return branches_.guards; }
  [[nodiscard]] int sign(std::size_t branch) const { return branches_.signs[branch]; }

  /// How long the branches hold, and `sent` stays within `quantum` of the formula: a time that is certain, and at least
  /// about half of what can be proved. It is not sought below `shortest`, and is infinite if it passes `longest`.
  double lifetime(const Polynomial& sent, double quantum, double shortest, double longest);
  /// The value at `time`, by whatever branches hold then.
  [[nodiscard]] double valueAt(double time) const;

  /// Encloses the value and the guards at `time`, where each input may be off by its `errors` and by rounding.
  Interval widen(double time, std::span<const double> errors);
  [[nodiscard]] const Interval& widenedGuard(std::size_t branch) const { return enclosed_.guards[branch].curve.c[0]; }

private:
  /// Returns the error that rounding alone can make, and sets the guards' margins to the same. Neither a result nor a
  /// guard can be followed more closely, as log(1 + u) shows for a tiny u.
  double measureRounding();
  /// A guard, moved away from zero by its margin.
  [[nodiscard]] Polynomial withMargin(std::size_t branch) const;
  /// How much of `trial` an enclosure over all of it proves safe.
  double provenTime(const Polynomial& sent, double quantum, double trial);
  Enclosure enclose();

  std::shared_ptr<const Formula> formula_;
  std::vector<Polynomial> points_;
  Branches<Polynomial> branches_;
  Polynomial series_;
  std::vector<double> margins_;
  std::vector<Enclosure> enclosures_;
  Branches<Enclosure> enclosed_;
};

inline double rootOf(double number, std::size_t degree) {
  if (degree == 2) {
    return std::sqrt(number);
  }
  return degree == 3 ? cubeRoot(number) : std::pow(number, 1 / static_cast<double>(degree));
}

/// How long it takes for any term from `first` on to reach `size`.
double timeToReach(const auto& series, std::size_t first, double size) {
  double time = infinity;
#pragma GCC unroll 2
  for (std::size_t k = first; k < series.size; ++k) {
    // A root is slow to take, and the first term nearly always decides.
    double atTime = std::abs(series.c[k]);
#pragma GCC unroll 4
    for (std::size_t power = 0; power < k; ++power) {
      atTime *= time;
    }
    if (series.c[k] != 0 && (k == first || atTime > size || !std::isnormal(atTime))) {
      time = std::min(time, rootOf(size / std::abs(series.c[k]), k));
    }
  }
  return time;
}

} // namespace devs::qss
