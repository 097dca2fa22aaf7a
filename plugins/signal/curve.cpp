#include "curve.h"

#include <devs/network.h>

#include <algorithm>
#include <stdexcept>

namespace devs::qss {

namespace {

constexpr std::size_t mostTermsOnAWire = 4;

[[noreturn]] void refuseMessage(const Environment& environment, const Message& message, const std::string& wanted) {
  const std::string& port = environment.network().ports(environment.component()).inputs[message.port];
  throw std::invalid_argument("input '" + port + "' takes " + wanted + ", not " + toJson(message.value));
}

} // namespace

void Curve::receive(const Environment& environment, const Message& message) {
  const std::span<const Value> terms = signalCoefficients(message.value);
  if (terms.size() > mostTermsOnAWire) {
    refuseMessage(environment, message, "signals of up to " + std::to_string(mostTermsOnAWire) + " coefficients");
  }
  const std::optional<double> level = levelOf(message.value);
  if (!level) {
    refuseMessage(environment, message, "a number or a signal");
  }
  polynomial = Polynomial{*level}.resized(std::max<std::size_t>(terms.size(), 1));
  std::ranges::transform(terms, polynomial.c.begin(), &Value::number);
  if (!polynomial.isFinite()) {
    refuseMessage(environment, message, "finite numbers");
  }
  since = environment.now();
}

bool Curve::receive(const Environment& environment, const Bag& bag, PortIndex port) {
  const Value* value = bag.last(port);
  if (value != nullptr) {
    receive(environment, {port, *value});
  }
  return value != nullptr;
}

void ShownCurve::set(const Environment& environment, const Polynomial& polynomial) {
  if (environment.now() != curve_.since) {
    before_ = shown_;
  }
  curve_ = {polynomial, environment.now()};
  // A variable is read as a curve from its last change, so a sawtooth's next tooth must not look like the last.
  const bool repeats = polynomial == before_ && !polynomial.isConstant();
  shown_ = repeats ? polynomial.resized(polynomial.size + 1) : polynomial;
}

Value ShownCurve::shown() const { return toValue(shown_.isConstant() ? shown_.resized(1) : shown_); }

Value toValue(const Polynomial& polynomial) {
  // Adding zero turns -0 into 0.
  const Polynomial plain = polynomial + Polynomial{};
  return plain.size == 1 ? Value(plain.c[0]) : signalValue(std::span(plain.c).first(plain.size));
}

Ticks instantAfter(const Environment& environment, double duration) {
  // A root that lies on a tick must not be pushed to the next by its own rounding error. A block that wakes a
  // shade early finds that nothing has crossed yet, and waits one tick more.
  constexpr double shadeOfDuration = 4 * std::numeric_limits<double>::epsilon();
  constexpr double shadeOfTick = 0.01;
  const Resolution& resolution = environment.resolution();
  const double shaded = duration * (1 - shadeOfDuration) - shadeOfTick * resolution.units(1);
  return later(environment.now(), shaded > 0 ? resolution.ticksRoundedUp(shaded) : 1);
}

} // namespace devs::qss
