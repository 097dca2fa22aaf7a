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

/// A decimal without its sign: 0.`digits` × 10^`wholeDigits`. Only the digits that can decide a tick are kept.
struct Decimal {
  static constexpr long mostWholeDigits = std::numeric_limits<std::uint64_t>::digits10;

  /// The first is not 0, unless all are.
  std::array<std::uint8_t, mostWholeDigits + 1> digits{};
  long wholeDigits = 0;
};

std::optional<int> readExponent(std::string_view text) {
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  int exponent = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), exponent);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(exponent) : std::nullopt;
}

std::optional<Decimal> splitDecimal(std::string_view text) {
  Decimal decimal;
  std::size_t count = 0;
  bool sawDigit = false;
  bool sawPoint = false;
  for (; !text.empty() && text.front() != 'e' && text.front() != 'E'; text.remove_prefix(1)) {
    const char letter = text.front();
    if (letter == '.' && !sawPoint) {
      sawPoint = true;
      continue;
    }
    if (letter < '0' || letter > '9') {
      return std::nullopt;
    }
    sawDigit = true;
    decimal.wholeDigits += sawPoint ? 0 : 1;
    if (letter == '0' && count == 0) {
      --decimal.wholeDigits;
    } else if (count < decimal.digits.size()) {
      decimal.digits[count] = static_cast<std::uint8_t>(letter - '0');
      ++count;
    }
  }
  const std::optional<int> exponent = text.empty() ? 0 : readExponent(text.substr(1));
  if (!sawDigit || !exponent) {
    return std::nullopt;
  }
  decimal.wholeDigits += *exponent;
  return decimal;
}

/// The whole number nearest to `decimal` × 10^`shift`, halves up.
Ticks nearestWhole(const Decimal& decimal, int shift) {
  const long wholeDigits = decimal.wholeDigits + shift;
  if (decimal.digits.front() == 0 || wholeDigits < 0) {
    return 0;
  }
  if (wholeDigits > Decimal::mostWholeDigits) {
    return tooFar;
  }
  std::uint64_t whole = 0;
  for (long index = 0; index < wholeDigits; ++index) {
    whole = whole * 10 + decimal.digits[index];
  }
  return static_cast<Ticks>(std::min<std::uint64_t>(whole + (decimal.digits[wholeDigits] >= 5 ? 1 : 0), tooFar));
}

/// Of the ticks that round to this double, the one with the fewest digits, and of those the nearest. It is what the
/// shortest decimal gives, found far more quickly. Empty if there is none, or if an edge case leaves it to the digits.
std::optional<Ticks> roundestTickFor(double time, int decimals, double perUnit) {
  constexpr int fractionBits = 52;
  constexpr int exponentBias = 1023;
  constexpr std::uint64_t leadingBit = std::uint64_t{1} << fractionBits;
  const auto bits = std::bit_cast<std::uint64_t>(time);
  // `exact` and `reach` count a tick's 2^shift parts. All that lies within `reach` rounds to this double.
  const int shift = exponentBias + fractionBits + 1 - static_cast<int>(bits >> fractionBits);
  const bool hasUnevenReach = bits % leadingBit == 0;
  const bool mayReachJustToATick = shift <= decimals;
  if (hasUnevenReach || mayReachJustToATick || shift >= 128 || time * perUnit >= 0x1p62) {
    return std::nullopt;
  }
  const auto reach = static_cast<Ticks>(perUnit);
  const __int128_t exact = static_cast<__int128_t>(2 * (bits % leadingBit + leadingBit)) * reach;
  auto lastBelow = static_cast<std::uint64_t>((exact - reach) >> shift);
  auto lastWithin = static_cast<std::uint64_t>((exact + reach) >> shift);
  if (lastBelow == lastWithin) {
    return std::nullopt;
  }
  // The greatest power of ten that has a multiple within reach, and then its nearest multiple.
  std::uint64_t step = 1;
  for (; lastBelow / 10 < lastWithin / 10; step *= 10) {
    lastBelow /= 10;
    lastWithin /= 10;
  }
  const std::uint64_t halfTicks = static_cast<std::uint64_t>(exact >> (shift - 1)) + step;
  const bool isTie = halfTicks % (2 * step) == 0 && exact % (__int128_t{1} << (shift - 1)) == 0;
  return isTie ? std::nullopt : std::optional(static_cast<Ticks>(halfTicks / (2 * step) * step));
}

} // namespace

std::optional<Resolution> Resolution::of(double tick) {
  Resolution resolution;
  resolution.perUnit_ = 1;
  for (resolution.decimals_ = 0; resolution.decimals_ <= finestDecimals; ++resolution.decimals_) {
    if (tick == 1 / resolution.perUnit_) {
      resolution.tick_ = tick;
      return resolution;
    }
    resolution.perUnit_ *= 10;
  }
  return std::nullopt;
}

Ticks Resolution::ticksWithCare(double duration) const {
  const Ticks exact = exactTicks(duration);
  return exact >= 0 ? exact : ticksByDigits(duration);
}

Ticks Resolution::ticksByDigits(double duration) const {
  if (std::isnan(duration)) {
    throw std::domain_error("a duration is not a number (nan)");
  }
  if (duration < 0) {
    if (duration * perUnit_ < -0.5) {
      throw std::domain_error("a duration is negative: " + toText(duration));
    }
    return 0;
  }
  if (std::isinf(duration)) {
    return never;
  }
  if (const std::optional<Ticks> roundest = roundestTickFor(duration, decimals_, perUnit_)) {
    return *roundest;
  }
  std::array<char, 32> text{};
  const auto written = std::to_chars(text.begin(), text.end(), std::abs(duration), std::chars_format::scientific);
  return nearestWhole(*splitDecimal({text.data(), written.ptr}), decimals_);
}

double Resolution::largeUnits(Ticks ticks) const {
  if (ticks >= tooFar) {
    return std::numeric_limits<double>::infinity();
  }
  // The quotient has 62 or 63 bits, more than a double. Its last tells of any remainder, so that it is rounded only
  // once.
  const auto divisor = static_cast<std::uint64_t>(perUnit_);
  const int shift = std::countl_zero(static_cast<std::uint64_t>(ticks)) - std::countl_zero(divisor) + 62;
  const auto dividend = static_cast<__uint128_t>(ticks) << shift;
  const auto quotient = static_cast<std::uint64_t>(dividend / divisor);
  const bool isInexact = quotient * divisor != static_cast<std::uint64_t>(dividend);
  return static_cast<double>(static_cast<Ticks>(quotient | (isInexact ? 1 : 0))) /
         static_cast<double>(Ticks{1} << shift);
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
  return nearestWhole(*parts, decimals_);
}

} // namespace devs
