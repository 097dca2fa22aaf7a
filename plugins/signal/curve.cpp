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

Value ShownCurve::shown() const {
  Value value;
  showIn(value);
  return value;
}

[[gnu::noinline]] bool ShownCurve::showIn(Value& last) const {
  const Piece& piece = curve_.polynomial;
  // Adding zero turns -0 into 0.
  if (piece.isConstant()) {
    return last.update(piece.c[0] + 0.0);
  }
  std::array<double, Piece::capacity + 1> terms{};
#pragma GCC unroll 5
  for (std::size_t power = 0; power < Piece::capacity; ++power) {
    terms[power] = piece.c[power] + 0.0;
  }
  return last.updateSignal(std::span(terms).first(piece.size + (isPadded() ? 1 : 0)));
}

} // namespace devs::qss
