#pragma once

#include "enclosure.h"

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace devs::qss {

/// What a formula does where one of its guards changes sign.
enum class Turn : std::uint8_t {
  /// It bends, as `abs` does.
  Kink,
  /// It jumps, as a comparison does.
  Jump,
  /// An argument leaves its domain, and is held at the edge while the guard is negative.
  Edge,
};

/// The choices made in evaluating a formula. Each follows the sign of a curve, its guard. A formula always has the same
/// number of them.
template <class S> struct Branches {
  struct Guard {
    S curve;
    Turn turn;
  };

  /// The sign to go by.
  int take(const S& curve, Turn turn) {
    if constexpr (std::is_same_v<S, Polynomial>) {
      if (guards.size() == signs.size()) {
        signs.push_back(signOf(curve));
      }
    }
    guards.push_back({curve, turn});
    return signs[guards.size() - 1];
  }

  /// The whole number nearest to `curve`, which holds until that is well past the next.
  double nearestWhole(const S& curve) {
    if constexpr (std::is_same_v<S, Polynomial>) {
      wholes[guards.size()] = std::round(curve.c[0]);
    }
    const double whole = wholes[guards.size()];
    take(curve - S{whole - 0.75}, Turn::Kink);
    take(S{whole + 0.75} - curve, Turn::Kink);
    return whole;
  }

  std::vector<Guard> guards;
  /// By the position of their first guards. An Enclosure needs them beforehand.
  std::map<std::size_t, double> wholes;
  /// Those that are here beforehand are kept, whatever their guards say. An Enclosure needs them all.
  std::vector<int> signs;
};

/// An operator or a function of a formula.
struct Operation {
  template <class S> using Function = S (*)(std::span<const S>, Branches<S>&);

  std::string_view name;
  std::size_t arity;
  std::pair<Function<Polynomial>, Function<Enclosure>> apply;
  /// Whether it has a jump or the edge of a domain, where a small error in its argument matters.
  bool isSensitive = false;
};

/// The operators, by their symbols.
std::span<const Operation> operators();
std::span<const Operation> functions();

} // namespace devs::qss
