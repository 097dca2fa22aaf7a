#include "session/curve_search.h"

#include "trace/statistics.h"

#include <set>

namespace devs {
namespace {

std::set<Ticks> timesToTry(std::span<const Field> curves, const Resolution& resolution, Ticks longest) {
  constexpr Ticks steps = 8;
  std::set<Ticks> times{longest};
  for (Ticks step = 1; step < steps; ++step) {
    times.insert(longest / steps * step);
  }
  for (const Field& curve : curves) {
    for (const double turn : trace::turningPoints(signalCoefficients(curve.value))) {
      if (turn > 0 && turn < resolution.units(longest)) {
        times.insert(std::min(resolution.ticks(turn), longest));
      }
    }
  }
  return times;
}

/// The first tick after `before` at which `holds`, which it does at `after`.
Ticks bisect(Ticks before, Ticks after, const std::function<bool(Ticks)>& holds) {
  while (after - before > 1) {
    const Ticks middle = before + (after - before) / 2;
    if (holds(middle)) {
      after = middle;
    } else {
      before = middle;
    }
  }
  return after;
}

/// Adds the times at which a curve, which is monotonic between any two of `times`, reaches a level or leaves it.
void addPassings(std::set<Ticks>& times, const Value& curve, double level, const Resolution& resolution) {
  const auto sideAt = [&](Ticks time) { return levelOf(curve, resolution.units(time)) <=> level; };
  Ticks before = 0;
  for (const Ticks after : std::set(times)) {
    if (sideAt(before) != sideAt(after)) {
      times.insert(bisect(before, after, [&](Ticks time) { return sideAt(time) != sideAt(before); }));
      times.insert(bisect(before, after, [&](Ticks time) { return sideAt(time) == sideAt(after); }));
    }
    before = after;
  }
}

} // namespace

std::optional<Ticks> firstTimeTrue(std::span<const Field> curves, std::span<const double> levels,
                                   const Resolution& resolution, Ticks longest,
                                   const std::function<bool(Ticks)>& holds) {
  std::set<Ticks> times = timesToTry(curves, resolution, longest);
  for (const Field& curve : curves) {
    for (const double level : levels) {
      addPassings(times, curve.value, level, resolution);
    }
  }
  Ticks before = 0;
  bool heldBefore = holds(0);
  for (const Ticks after : times) {
    const bool held = holds(after);
    if (held && !heldBefore) {
      return bisect(before, after, holds);
    }
    before = after;
    heldBefore = held;
  }
  return std::nullopt;
}

} // namespace devs
