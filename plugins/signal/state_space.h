#pragma once

#include <devs/atomic_type.h>

namespace devs::qss {

/// x' = A x + B u and y = C x + D u, or the same with the next x in place of x'. Its functions throw ParameterError.
struct StateSpace {
  using Row = std::vector<double>;
  using Matrix = std::vector<Row>;

  /// These add the parameters that `of` reads.
  static void describeMatrices(TypeInfo& block);
  static void describeRatio(TypeInfo& block, const std::string& variable);
  static StateSpace of(const Parameters& parameters);

  /// "in" and "out", or several with numbers.
  [[nodiscard]] Ports ports() const;

  Matrix a;
  Matrix b;
  Matrix c;
  Matrix d;
  Row initial;
};

/// These read a list of finite numbers, and a list of such rows.
StateSpace::Row numbersIn(const Value& list, const std::string& parameter);
StateSpace::Matrix rowsIn(const Value& list, const std::string& parameter);

} // namespace devs::qss
