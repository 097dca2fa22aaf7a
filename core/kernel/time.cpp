#include <devs/time.h>
#include <devs/value.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace devs {
namespace {

constexpr int finestDecimals = 15;

/// A decimal without its sign: `digits` × 10^`exponent`.
struct Decimal {
  std::string digits;
  long exponent = 0;
};

std::optional<Decimal> splitDecimal(std::string_view text) {
  Decimal decimal;
  if (const auto mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view power = text.substr(text.substr(mark + 1).starts_with('+') ? mark + 2 : mark + 1);
    int exponent = 0;
    const auto [end, error] = std::from_chars(power.data(), power.data() + power.size(), exponent);
    if (error != std::errc() || end != power.data() + power.size()) {
      return std::nullopt;
    }
    decimal.exponent = exponent;
    text = text.substr(0, mark);
  }
  decimal.digits = text;
  if (const auto point = text.find('.'); point != std::string_view::npos) {
    decimal.digits.erase(point, 1);
    decimal.exponent -= static_cast<long>(decimal.digits.size() - point);
  }
  if (decimal.digits.empty() || decimal.digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  decimal.digits.erase(0, decimal.digits.find_first_not_of('0'));
  return decimal;
}

/// The nearest whole number, halves up.
Ticks nearestWhole(const Decimal& decimal) {
  const long wholeDigits = static_cast<long>(decimal.digits.size()) + decimal.exponent;
  if (decimal.digits.empty() || wholeDigits < 0) {
    return 0;
  }
  if (wholeDigits > std::numeric_limits<std::uint64_t>::digits10) {
    return tooFar;
  }
  const auto digit = [&](long index) -> unsigned {
    return index < std::ssize(decimal.digits) ? decimal.digits[index] - '0' : 0;
  };
  std::uint64_t whole = 0;
  for (long index = 0; index < wholeDigits; ++index) {
    whole = whole * 10 + digit(index);
  }
  return static_cast<Ticks>(std::min<std::uint64_t>(whole + (digit(wholeDigits) >= 5 ? 1 : 0), tooFar));
}

} // namespace

std::optional<Resolution> Resolution::of(double tick) {
  Resolution resolution;
  resolution.perUnit_ = 1;
  for (resolution.decimals_ = 0; resolution.decimals_ <= finestDecimals; ++resolution.decimals_) {
    if (tick == 1 / resolution.perUnit_) {
      return resolution;
    }
    resolution.perUnit_ *= 10;
  }
  return std::nullopt;
}

Ticks Resolution::ticks(double duration) const {
  const double scaled = duration * perUnit_;
  if (scaled >= 0 && scaled < 0x1p50) {
    // The product is off by two roundings at most, which matters only this close to a half.
    const auto whole = static_cast<Ticks>(scaled);
    const double pastHalf = scaled - static_cast<double>(whole) - 0.5;
    if (std::abs(pastHalf) > scaled * 0x1p-51) {
      return whole + (pastHalf > 0 ? 1 : 0);
    }
  }
  if (std::isnan(duration)) {
    throw std::domain_error("a duration is not a number (nan)");
  }
  if (duration < 0) {
    if (scaled < -0.5) {
      throw std::domain_error("a duration is negative: " + toText(duration));
    }
    return 0;
  }
  if (std::isinf(duration)) {
    return never;
  }
  std::array<char, 32> text{};
  const auto written = std::to_chars(text.begin(), text.end(), std::abs(duration), std::chars_format::scientific);
  return *parse({text.data(), written.ptr});
}

Ticks Resolution::ticksRoundedUp(double duration) const {
  const Ticks nearest = ticks(duration);
  return units(nearest) < duration ? later(nearest, 1) : nearest;
}

double Resolution::largeUnits(Ticks ticks) const {
  const std::string text = format(ticks);
  double units = 0;
  std::from_chars(text.data(), text.data() + text.size(), units);
  return units;
}

std::string Resolution::format(Ticks ticks) const {
  if (ticks >= tooFar) {
    return "inf";
  }
  if (ticks < 0) {
    return "-" + format(-std::max(ticks, -never));
  }
  std::string text = std::to_string(ticks);
  const auto decimals = static_cast<std::size_t>(decimals_);
  if (text.size() <= decimals) {
    text.insert(0, decimals + 1 - text.size(), '0');
  }
  text.insert(text.size() - decimals, 1, '.');
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') {
    text.pop_back();
  }
  return text;
}

std::optional<Ticks> Resolution::parse(std::string_view decimal) const {
  if (decimal == "inf") {
    return never;
  }
  auto parts = splitDecimal(decimal.starts_with('+') ? decimal.substr(1) : decimal);
  if (!parts) {
    return std::nullopt;
  }
  parts->exponent += decimals_;
  return nearestWhole(*parts);
}

} // namespace devs
