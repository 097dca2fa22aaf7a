#include "negative_draws.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace devs::detail {
namespace {

/// The mean of the draws, and how much it rises when the negative ones are taken as 0.
struct MeanShift {
  double mean = 0;
  double rise = 0;
};

MeanShift normalShift(double mean, double deviation) {
  if (deviation == 0) {
    return {mean, std::max(0.0, -mean)};
  }
  const double z = mean / deviation;
  const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return {mean, deviation * density - mean * std::erfc(z / std::numbers::sqrt2) / 2};
}

MeanShift uniformShift(double low, double high) {
  const double mean = low + (high - low) / 2;
  if (low >= 0 || high <= 0) {
    return {mean, std::max(0.0, -mean)};
  }
  return {mean, low / (high - low) * low / 2};
}

MeanShift triangularShift(double low, double mode, double high) {
  const double mean = low / 3 + mode / 3 + high / 3;
  if (low >= 0 || high <= 0) {
    return {mean, std::max(0.0, -mean)};
  }
  if (mode >= 0) {
    return {mean, low / (high - low) * (low / (mode - low)) * -low / 3};
  }
  return {mean, high / (high - low) * (high / (high - mode)) * high / 3 - mean};
}

MeanShift empiricalShift(std::span<const Value> values, const Value* given) {
  const auto weights = given != nullptr && given->isList() ? given->items() : std::span<const Value>();
  MeanShift sums;
  double total = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double weight = weights.empty() ? 1 : weights[index].number();
    total += weight;
    // Infinity means never, and must not hide what happens to the others.
    if (weight > 0 && values[index].isNumber() && values[index].number() < HUGE_VAL) {
      sums.mean += weight * values[index].number();
      sums.rise += weight * std::max(0.0, -values[index].number());
    }
  }
  return {sums.mean / total, sums.rise / total};
}

MeanShift shiftOf(const Value& distribution) {
  const std::string& family = distribution.find("distribution")->text();
  const auto argument = [&](std::string_view name) { return distribution.find(name)->number(); };
  if (family == "normal") {
    return normalShift(argument("mean"), argument("sd"));
  }
  if (family == "uniform") {
    return uniformShift(argument("min"), argument("max"));
  }
  if (family == "triangular") {
    return triangularShift(argument("min"), argument("mode"), argument("max"));
  }
  if (family == "empirical") {
    return empiricalShift(distribution.find("values")->items(), distribution.find("weights"));
  }
  return {};
}

std::string fiveDigits(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 5).ptr};
}

} // namespace

void validateNegativeDraws(const Value& distribution) {
  constexpr double tolerance = 0.001;
  const auto [mean, rise] = shiftOf(distribution);
  if (rise <= tolerance * std::max(mean, 0.0)) {
    return;
  }
  const bool isNormal = distribution.find("sd") != nullptr;
  throw std::invalid_argument("a duration cannot be negative, and taking its negative draws as 0 would move its mean "
                              "from " +
                              fiveDigits(mean) + " to " + fiveDigits(mean + rise) + ". " +
                              (isNormal && mean > 0 ? "Use lognormal, with the same mean and sd, or a smaller sd"
                                                    : "Use values of at least 0"));
}

} // namespace devs::detail
