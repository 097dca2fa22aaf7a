#pragma once

#include "polynomial.h"

#include <span>
#include <string_view>
#include <vector>

namespace devs::qss {

/// Curves whose next change of sign ends a result's validity, as the argument of `abs` does.
using Guards = std::vector<Polynomial>;

/// An operator or a function of a formula.
struct Operation {
  using Arguments = std::span<const Polynomial>;

  std::string_view name;
  std::size_t arity;
  Polynomial (*apply)(Arguments, Guards&);
};

/// The binary operators, by their symbols.
std::span<const Operation> operators();
std::span<const Operation> functions();

} // namespace devs::qss
