#pragma once

#include "accuracy.h"
#include "piece.h"

#include <cmath>

namespace devs::qss {

inline const FieldName signalField("signal");

/// A polynomial and the instant that its τ counts from. It is always shifted from there, so errors do not add up.
struct Curve {
  /// Takes up a message: a number, a boolean or a signal. Throws std::invalid_argument for any other.
  [[gnu::always_inline]] void receive(const Environment& environment, const Message& message) {
    if (message.value.isNumber()) {
      polynomial = Piece(message.value.number());
    } else if (!readReals(message.value)) [[unlikely]] {
      readAnyOther(environment, message);
    }
    if (!polynomial.isFinite()) {
      reject(environment, message, "finite numbers");
    }
    since = environment.now();
  }
  /// Takes up the last message on `port`, and returns whether there was one.
  bool receive(const Environment& environment, const Bag& bag, PortIndex port);

  [[nodiscard, gnu::always_inline]] Piece now(const Environment& environment) const {
    if (since == environment.now() || polynomial.size == 1) {
      return polynomial;
    }
    Piece shifted = polynomial.shifted(environment.resolution().units(environment.now() - since));
    // At a root the terms cancel, and the sign of what rounding leaves must not decide a comparison.
    if (std::abs(shifted.c[0]) <= roundingNoise * std::abs(polynomial.c[0])) {
      shifted.c[0] = 0;
    }
    return shifted;
  }

  static constexpr std::size_t mostTermsOnAWire = 4;
  /// Reads a signal as blocks send it, with reals for terms. Returns false for any other value.
  bool readReals(const Value& value) {
    const Value* signal = value.find(signalField);
    if (signal == nullptr || !signal->isList() || value.values().size() != 1) {
      return false;
    }
    const std::span<const Value> terms = signal->items();
    polynomial.c = {};
    polynomial.size = 0;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < mostTermsOnAWire; ++k) {
      if (k == terms.size() || terms[k].kind() != Value::Kind::Real) {
        break;
      }
      polynomial.c[k] = terms[k].number();
      polynomial.size = k + 1;
    }
    return polynomial.size == terms.size() && !terms.empty();
  }
  void readAnyOther(const Environment& environment, const Message& message);
  [[noreturn]] static void reject(const Environment& environment, const Message& message, std::string_view wanted);

  Piece polynomial{};
  Ticks since = 0;
};

/// A curve that is shown as a state variable.
class ShownCurve {
public:
  void set(const Environment& environment, const Piece& polynomial) {
    if (environment.now() != curve_.since) {
      wasPadded_ = isPadded();
      before_ = curve_.polynomial;
    }
    curve_.polynomial = polynomial;
    curve_.since = environment.now();
  }
  [[nodiscard]] Piece now(const Environment& environment) const { return curve_.now(environment); }
  /// As it was set.
  [[nodiscard]] const Piece& polynomial() const { return curve_.polynomial; }
  [[nodiscard]] Value shown() const;

private:
  /// A variable is read as a curve from its last change, so a sawtooth's next tooth must not look like the last.
  [[nodiscard]] bool isPadded() const { return curve_.polynomial == before_ && !wasPadded_; }

  Curve curve_;
  /// As this instant began.
  Piece before_;
  bool wasPadded_ = false;
};

/// A number for a single term, and otherwise a signal.
inline Value toValue(const Piece& polynomial) {
  // Adding zero turns -0 into 0.
  const Piece plain = Piece::generate(polynomial.size, [&](std::size_t k) { return polynomial.c[k] + 0.0; });
  return plain.size == 1 ? Value(plain.c[0]) : signalValue(std::span(plain.c).first(plain.size));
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
  return later(environment.now(), resolution.ticksRoundedUp(duration));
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
