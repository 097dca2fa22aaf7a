#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace devs {

/// An instant or a duration, as a count of the model's ticks.
using Ticks = std::int64_t;

/// Infinity: the time advance of a passive atomic.
inline constexpr Ticks never = std::numeric_limits<Ticks>::max();
/// Stands for every finite time that is too large to count.
inline constexpr Ticks tooFar = never - 1;

/// A time advance: at this instant, once nothing else is imminent and no output waits.
inline constexpr Ticks settled = std::numeric_limits<Ticks>::min();
inline constexpr std::uint32_t lastStage = std::numeric_limits<std::uint32_t>::max();
/// Like `settled`, which is stage 0, but also after every atomic that waits for an earlier stage.
constexpr Ticks settledStage(std::uint32_t stage) { return settled + stage; }
constexpr bool isSettled(Ticks advance) { return advance <= settledStage(lastStage); }

/// `time + duration` for operands that are not negative, saturating at `tooFar` and `never`.
constexpr Ticks later(Ticks time, Ticks duration) {
  if (duration < tooFar - time) [[likely]] {
    return time + duration;
  }
  return time == never || duration == never ? never : tooFar;
}

/// What is left of `duration` after `elapsed`. Unlike subtraction, it keeps `never` and `tooFar`.
constexpr Ticks remaining(Ticks duration, Ticks elapsed) { return duration >= tooFar ? duration : duration - elapsed; }

/// A round of a step. Round 0 of time 0 is the initial state.
struct Moment {
  Ticks time = 0;
  std::uint32_t round = 0;

  friend constexpr auto operator<=>(const Moment&, const Moment&) = default;
};

/// The length of a tick: converts between ticks and the model's units of time.
class Resolution {
public:
  /// Ticks of 1e-9.
  Resolution() = default;
  /// Empty unless `tick` is a power of ten from 1 down to 1e-15.
  static std::optional<Resolution> of(double tick);

  /// The nearest tick, halves up, reading `duration` as the decimal that a user would have typed.
  /// Throws std::domain_error if it is not a number, or is negative once rounded.
  [[nodiscard]] Ticks ticks(double duration) const {
    const Ticks plain = plainTicks(duration);
    return plain >= 0 ? plain : ticksWithCare(duration);
  }
  /// The same if a product settles it, as it nearly always does. Otherwise negative.
  [[nodiscard]] Ticks plainTicks(double duration) const {
    const double scaled = duration * perUnit_;
    const Ticks nearest = nearestIfSmall(scaled);
    // The product is off by two roundings at most, which matters only this close to a half.
    if (std::abs(scaled - static_cast<double>(nearest)) + scaled * 0x1p-51 < 0.5) [[likely]] {
      return nearest;
    }
    return -1;
  }
  /// The same if `duration` is what `units` gives for a count, and that is not too large to tell. Otherwise -1.
  [[nodiscard]] Ticks exactTicks(double duration) const {
    const Ticks nearest = nearestIfSmall(duration * perUnit_);
    if (static_cast<std::uint64_t>(nearest) < smallCounts && static_cast<double>(nearest) / perUnit_ == duration)
        [[likely]] {
      return nearest;
    }
    return -1;
  }
  /// The first tick at or after `duration`, for crossings that must not fire early. Throws as `ticks` does.
  [[nodiscard]] Ticks ticksRoundedUp(double duration) const {
    const Ticks nearest = ticks(duration);
    return units(nearest) < duration ? later(nearest, 1) : nearest;
  }
  /// `units(1)`.
  [[nodiscard]] double tick() const { return tick_; }
  /// The double nearest to the exact value; infinity for `never` and `tooFar`.
  [[nodiscard]] double units(Ticks ticks) const {
    constexpr Ticks exactInADouble = Ticks{1} << 53;
    return ticks < exactInADouble ? static_cast<double>(ticks) / perUnit_ : largeUnits(ticks);
  }

  /// An exact decimal with no trailing zeros, or "inf".
  [[nodiscard]] std::string format(Ticks ticks) const;
  /// Reads a decimal such as "2.5" or "1e3" with no detour through a double. Empty if malformed or negative.
  [[nodiscard]] std::optional<Ticks> parse(std::string_view decimal) const;

  friend bool operator==(const Resolution&, const Resolution&) = default;

private:
  /// A double tells each of these from the next, in any unit.
  static constexpr std::uint64_t smallCounts = std::uint64_t{1} << 52;
  /// Adding so much rounds a number to a whole one, which is then in the low bits. Any other gives no small count.
  static Ticks nearestIfSmall(double number) {
    constexpr auto shift = static_cast<double>(smallCounts);
    return static_cast<Ticks>(std::bit_cast<std::uint64_t>(number + shift) - std::bit_cast<std::uint64_t>(shift));
  }
  [[nodiscard]] Ticks ticksWithCare(double duration) const;
  [[nodiscard]] Ticks ticksByDigits(double duration) const;
  [[nodiscard]] double largeUnits(Ticks ticks) const;

  int decimals_ = 9;
  double perUnit_ = 1e9;
  double tick_ = 1e-9;
};

} // namespace devs
