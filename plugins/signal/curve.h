#pragma once

#include "accuracy.h"
#include "piece.h"

#include <cmath>

namespace devs::qss {

/// A polynomial and the instant that its τ counts from. It is always shifted from there, so errors do not add up.
struct Curve {
  /// Takes up a message: a number, a boolean or a signal. Throws std::invalid_argument for any other.
  [[gnu::always_inline]] void receive(const Environment& environment, const Message& message) {
    since = environment.now();
    if (message.value.kind() == Value::Kind::Real && std::isfinite(message.value.number())) {
      polynomial = PieceOf<1>(message.value.number());
      return;
    }
    const PlainSignal signal(message.value);
    const bool isRead = readFinite<2>(signal) || readFinite<3>(signal) || readFinite<4>(signal);
    if (!isRead) [[unlikely]] {
      readAnyOther(environment, message);
    }
  }
  /// Takes up the last message on `port`, and returns whether there was one.
  bool receive(const Environment& environment, const Bag& bag, PortIndex port);

  /// It has no more than `Terms` terms.
  template <std::size_t Terms = Piece::capacity>
  [[nodiscard, gnu::always_inline]] PieceOf<Terms> now(const Environment& environment) const {
    const PieceOf<Terms> first(polynomial);
    if (Terms == 1 || since == environment.now() || (Terms == Piece::capacity && polynomial.size == 1)) {
      return first;
    }
    PieceOf<Terms> shifted = first.shifted(environment.resolution().units(environment.now() - since));
    // At a root the terms cancel, and the sign of what rounding leaves must not decide a comparison.
    if (std::abs(shifted.c[0]) <= roundingNoise * std::abs(first.c[0])) [[unlikely]] {
      shifted.c[0] = 0;
    }
    return shifted;
  }

  template <std::size_t Terms> [[gnu::always_inline]] bool readFinite(const PlainSignal& signal) {
    if (signal.size() != Terms) {
      return false;
    }
    const auto piece = PieceOf<Terms>::generate(Terms, [&](std::size_t k) { return signal[k]; });
    polynomial = piece;
    return std::isfinite(piece.at(1));
  }
  void readAnyOther(const Environment& environment, const Message& message);
  [[noreturn]] static void reject(const Environment& environment, const Message& message, std::string_view wanted);

  Piece polynomial{};
  Ticks since = 0;
};

/// A curve that is shown as a state variable.
class ShownCurve {
public:
  template <std::size_t Terms> void set(const Environment& environment, const PieceOf<Terms>& polynomial) {
    if (environment.now() != curve_.since) {
      wasPadded_ = isPadded();
      before_ = curve_.polynomial;
    }
    curve_.polynomial = polynomial;
    curve_.since = environment.now();
  }
  template <std::size_t Terms = Piece::capacity>
  [[nodiscard]] PieceOf<Terms> now(const Environment& environment) const {
    return curve_.now<Terms>(environment);
  }
  /// As it was set.
  [[nodiscard]] const Piece& polynomial() const { return curve_.polynomial; }
  [[nodiscard]] Value shown() const;
  /// As `last.update(shown())`.
  bool showIn(Value& last) const;

private:
  /// A variable is read as a curve from its last change, so a sawtooth's next tooth must not look like the last.
  [[nodiscard]] bool isPadded() const { return curve_.polynomial.c[0] == before_.c[0] && repeats(); }
  [[nodiscard]] bool repeats() const;

  Curve curve_;
  /// As this instant began.
  Piece before_;
  bool wasPadded_ = false;
};

/// A number for a single term, and otherwise a signal.
template <std::size_t Terms> Value toValue(const PieceOf<Terms>& polynomial) {
  // Adding zero turns -0 into 0.
  const auto plain = PieceOf<Terms>::generate(polynomial.size, [&](std::size_t k) { return polynomial.c[k] + 0.0; });
  if constexpr (Terms > 1) {
    return plain.size == Terms ? signalValue(plain.c) : toValue(PieceOf<Terms - 1>(polynomial));
  }
  return plain.c[0];
}

/// The first tick that is at least `duration` from now, and never this one.
inline Ticks instantAfter(const Environment& environment, double duration) {
  // A root that lies on a tick must not be pushed to the next by its own rounding error. A block that wakes a
  // shade early finds that nothing has crossed yet, and waits one tick more.
  constexpr double shadeOfDuration = 4 * std::numeric_limits<double>::epsilon();
  constexpr double shadeOfTick = 0.01;
  const Resolution& resolution = environment.resolution();
  const double ticks = duration * ((1 - shadeOfDuration) / resolution.tick()) - shadeOfTick;
  if (!(ticks >= 0x1p62)) [[likely]] {
    return later(environment.now(), static_cast<Ticks>(std::max(0.0, ticks)) + 1);
  }
  return duration == infinity ? never : later(environment.now(), resolution.ticksRoundedUp(duration));
}
/// Just after a curve has turned, in `duration`. A piece that starts there shows watchers how far it went.
inline Ticks instantPastTurn(const Environment& environment, double duration) {
  constexpr double margin = 1e-4;
  return later(instantAfter(environment, (1 + margin) * duration), 1);
}
/// The first tick at which `curve`, whose τ counts from now, has changed its sign.
inline Ticks crossingInstant(const Environment& environment, const Polynomial& curve) {
  return instantAfter(environment, firstCrossing(curve));
}

} // namespace devs::qss
