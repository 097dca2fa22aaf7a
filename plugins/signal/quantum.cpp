#include "quantum.h"

#include "blocks.h"

namespace devs::qss {

namespace {

constexpr double ordinaryQuantum = 1e-4;
/// Where an automatic quantum starts for a value of 0.
constexpr double smallestQuantum = 1e-30;
/// Of a huge value, so that the quantum stays clear of its rounding.
constexpr double smallestShare = 1e-12;

} // namespace

void Quantum::describe(TypeInfo& block, const std::string& help) {
  ParameterSpec quantum = realParameter("quantum", 0, help + " With auto it is 0.0001, and less for small values.", 0);
  quantum.defaultValue = "auto";
  block.parameters.push_back(std::move(quantum));
  block.parameters.push_back(realParameter(
      "relative_quantum", 0, "The quantum grows to this fraction of the value's size, where that is more.", 0));
  block.parameters.back().maximum = 1;
}

void Quantum::check(const Parameters& parameters) {
  if (parameters["quantum"].isNumber() && parameters["quantum"].number() <= 0) {
    throw ParameterError("quantum", "must be above 0");
  }
}

Quantum::Quantum(double given, double relative, double share, double depth)
    : given_(given), relative_(relative), share_(share), depth_(depth), least_(smallestQuantum) {}

Quantum::Quantum(const Parameters& parameters, double share, double depth)
    : Quantum(parameters["quantum"].isNumber() ? parameters["quantum"].number() : 0,
              parameters["relative_quantum"].number(), share, depth) {}

Quantum Quantum::ofBlock(const Parameters& parameters) {
  constexpr double depth = 1e-6;
  const bool isChosen = std::ranges::count(parameters.specs(), "quantum", &ParameterSpec::name) > 0;
  return isChosen ? Quantum(parameters, ordinaryQuantum, depth) : Quantum(0, 0, ordinaryQuantum, depth);
}

void Quantum::follow(double value) {
  size_ = std::max(size_, std::abs(value));
  if (share_ * std::abs(value) >= held_) {
    held_ = 0;
  }
}

void Quantum::restartAt(double value) {
  size_ = std::abs(value);
  startingSize_ = size_;
  held_ = 0;
  constexpr double deepest = 1e-20;
  least_ =
      size_ == 0 ? smallestQuantum : std::clamp(deepest * size_, std::numeric_limits<double>::min(), smallestQuantum);
}

void Quantum::widenTo(double quantum) { least_ = std::max(least_, quantum); }

double Quantum::at(double value) const {
  const double size = std::abs(value);
  if (given_ > 0) {
    return std::max(given_, relative_ * size);
  }
  const double fitting = std::max({share_ * std::max(size, depth_ * size_), least_, held_});
  const double automatic = std::max(std::min(fitting, ordinaryQuantum), smallestShare * size);
  return std::max(automatic, relative_ * size);
}

double Quantum::limit(double value) const {
  constexpr double shareOfKnownSize = 1e-3;
  if (given_ > 0) {
    return at(value);
  }
  const bool isSizeKnown = startingSize_ > 0 && std::max(size_, std::abs(value)) <= startingSize_;
  const double allowed = isSizeKnown ? std::min(shareOfKnownSize * startingSize_, ordinaryQuantum) : ordinaryQuantum;
  return std::max(at(value), allowed);
}

[[gnu::noinline]] void rejectCoarseTick(const Environment& environment, double step) {
  constexpr double finestExponent = -15;
  constexpr double ticksInAStep = 10;
  const double tick = environment.resolution().tick();
  const double exponent = std::floor(std::log10(std::min(step, tick / 2) / ticksInAStep));
  const std::string remedy = exponent >= finestExponent ? "Set the model's resolution to 1e" + toText(exponent)
                                                        : "Give the model's times in a smaller unit";
  throw std::domain_error("it changes too fast to keep its quantum with a resolution of " + toText(tick) + ". " +
                          remedy + ", or raise the quantum");
}

} // namespace devs::qss
