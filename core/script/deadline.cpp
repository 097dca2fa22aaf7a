#include "script/deadline.h"

#include <cmath>
#include <utility>

namespace devs::script {

namespace {

/// The distance between doubles of this size.
double spacingAt(double number) { return std::nextafter(std::abs(number), HUGE_VAL) - std::abs(number); }

/// How far from the truth a time of this size can be, after `now()` and a sum or two have each been rounded.
double doubtAt(double time) { return 1.5 * spacingAt(time); }

/// Of the counts within `window` of `ticks`, the one with the most zeros at its end, and the power of ten of those.
std::pair<Ticks, Ticks> roundest(Ticks ticks, Ticks window) {
  std::pair<Ticks, Ticks> best{ticks, 1};
  for (Ticks unit = 10; unit <= tooFar / 100 && ticks < tooFar - unit; unit *= 10) {
    const Ticks rounded = (ticks + unit / 2) / unit * unit;
    if (std::abs(rounded - ticks) > window) {
      break;
    }
    best = {rounded, unit};
  }
  return best;
}

/// The instant `advance` from now, both of which were rounded to doubles on the way. Late in a run that is worth
/// several ticks, and what was meant is a round instant, or else a round time from now.
Ticks roundedInstant(const Environment& environment, Ticks advance, double time) {
  const double tick = environment.resolution().units(1);
  const Ticks instant = later(environment.now(), advance);
  const auto window = static_cast<Ticks>(std::min(doubtAt(time) / tick + 0.5, 1e9));
  if (window == 0 || instant >= tooFar) {
    return instant;
  }
  const auto [roundInstant, instantUnit] = roundest(instant, window);
  const auto [roundAdvance, advanceUnit] = roundest(advance, window);
  // While a double still holds each tick, only a round number that can be no accident is worth a change.
  constexpr Ticks beyondChance = 1'000'000;
  if (spacingAt(time) <= tick && std::max(instantUnit, advanceUnit) < beyondChance) {
    return instant;
  }
  return instantUnit >= advanceUnit ? std::max(roundInstant, environment.now())
                                    : later(environment.now(), roundAdvance);
}

/// Whether a time this large may be off by half a tick.
bool isLate(const Environment& environment, double time) {
  constexpr double firstDoubtfulTick = 0x1p50;
  return time >= firstDoubtfulTick * environment.resolution().units(1);
}

} // namespace

void Deadline::interrupt(double elapsed) { left_ -= elapsed; }

void Deadline::reach(Ticks now) {
  instant_ = never;
  reached_ = now;
}

void Deadline::set(Ticks instant, double duration) {
  first_ = instant == instant_ ? first_ : duration;
  instant_ = instant;
  left_ = duration;
}

Ticks Deadline::advanceFor(const Environment& environment, double duration, bool readsClock) {
  const double now = readsClock ? environment.resolution().units(environment.now()) : 0;
  const double time = now + duration;
  // A difference of two times has no digits below those of the times.
  const bool isDifference = readsClock && time - now == duration;
  const bool countsDown = isPending() && std::abs(duration - left_) <= std::numeric_limits<double>::epsilon() * first_;
  Ticks instant = instant_;
  if (isDifference && !countsDown && isLate(environment, time)) {
    instant = instantFor(environment, time);
  } else if (!countsDown) {
    const bool isNoise = std::abs(duration) <= 4 * std::numeric_limits<double>::epsilon() * now && isDifference;
    instant = later(environment.now(), environment.duration(isNoise ? 0 : duration));
  }
  if (instant < environment.now()) {
    throw std::domain_error("the duration is negative");
  }
  set(instant, duration);
  return remaining(instant, environment.now());
}

Ticks Deadline::advanceFrom(const Environment& environment, Ticks origin, double duration) {
  if (!isPending() || duration != left_) {
    set(later(origin, environment.duration(duration)), duration);
  }
  return remaining(instant_, origin);
}

Ticks Deadline::instantFor(const Environment& environment, double time) const {
  const Resolution& resolution = environment.resolution();
  if (!isLate(environment, time) || std::isinf(time)) {
    return resolution.ticks(time);
  }
  if (isPending() && std::abs(resolution.units(instant_) - time) <= doubtAt(time)) {
    return instant_;
  }
  const double ahead = time - resolution.units(environment.now());
  if (ahead < -doubtAt(time)) {
    return resolution.ticks(time);
  }
  return ahead <= 0 ? environment.now() : roundedInstant(environment, resolution.ticks(ahead), time);
}

} // namespace devs::script
