#include "curve.h"

#include <devs/network.h>

#include <stdexcept>

namespace devs::qss {

[[gnu::noinline]] void Curve::reject(const Environment& environment, const Message& message, std::string_view wanted) {
  const std::string& port = environment.network().ports(environment.component()).inputs[message.port];
  throw std::invalid_argument("input '" + port + "' takes " + std::string(wanted) + ", not " + toJson(message.value));
}

[[gnu::noinline]] double Curve::booleanLevel(const Environment& environment, const Message& message) {
  if (!signalCoefficients(message.value).empty()) {
    reject(environment, message, "signals of up to " + std::to_string(mostTermsOnAWire) + " coefficients");
  }
  if (message.value.kind() != Value::Kind::Boolean) {
    reject(environment, message, "a number or a signal");
  }
  return message.value.boolean() ? 1 : 0;
}

bool Curve::receive(const Environment& environment, const Bag& bag, PortIndex port) {
  const Value* value = bag.last(port);
  if (value != nullptr) {
    receive(environment, {port, *value});
  }
  return value != nullptr;
}

Value ShownCurve::shown() const {
  const Piece& piece = curve_.polynomial;
  if (piece.isConstant() || !isPadded()) {
    return toValue(piece.isConstant() ? piece.resized(1) : piece);
  }
  // Adding zero turns -0 into 0.
  const Polynomial padded = Polynomial(piece) + Polynomial{};
  return signalValue(std::span(padded.c).first(piece.size + 1));
}

} // namespace devs::qss
