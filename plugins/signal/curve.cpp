#include "curve.h"

#include <devs/network.h>

#include <stdexcept>

namespace devs::qss {

[[gnu::noinline]] void Curve::reject(const Environment& environment, const Message& message, std::string_view wanted) {
  const std::string& port = environment.network().ports(environment.component()).inputs[message.port];
  throw std::invalid_argument("input '" + port + "' takes " + std::string(wanted) + ", not " + toJson(message.value));
}

[[gnu::noinline]] void Curve::readAnyOther(const Environment& environment, const Message& message) {
  if (message.value.kind() == Value::Kind::Boolean) {
    polynomial = Piece(message.value.boolean() ? 1.0 : 0.0);
    return;
  }
  const std::span<const Value> terms =
      message.value.isNumber() ? std::span(&message.value, 1) : signalCoefficients(message.value);
  if (terms.empty()) {
    reject(environment, message, "a number or a signal");
  }
  if (terms.size() > mostTermsOnAWire) {
    reject(environment, message, "signals of up to " + std::to_string(mostTermsOnAWire) + " coefficients");
  }
  polynomial = Piece::generate(terms.size(), [&](std::size_t k) { return k < terms.size() ? terms[k].number() : 0; });
  if (!polynomial.isFinite()) {
    reject(environment, message, "finite numbers");
  }
}

bool Curve::receive(const Environment& environment, const Bag& bag, PortIndex port) {
  const Value* value = bag.last(port);
  if (value != nullptr) {
    receive(environment, {port, *value});
  }
  return value != nullptr;
}

[[gnu::noinline]] bool ShownCurve::repeats() const { return curve_.polynomial == before_ && !wasPadded_; }

[[gnu::noinline, gnu::flatten]] Value ShownCurve::shown() const {
  const Piece& piece = curve_.polynomial;
  if (piece.isConstant()) {
    return toValue(PieceOf<1>(piece.c[0]));
  }
  if (!isPadded()) {
    return toValue(piece);
  }
  // Adding zero turns -0 into 0.
  const Polynomial padded = Polynomial(piece) + Polynomial{};
  return signalValue(std::span(padded.c).first(piece.size + 1));
}

} // namespace devs::qss
