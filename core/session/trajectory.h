#pragma once

#include "session/outline.h"

namespace devs {

/// One series against another.
struct Trajectory {
  std::vector<Vertex> points{};
  /// There were too many changes to take them all, so neighbouring points must not be joined.
  bool thinned = false;
};

/// A point for each instant up to `through` at which either series changes, and more along signals. If `held` is false,
/// a point for each sample of `y` instead, from where both are exact. There are at most about `limit`.
Trajectory trajectory(const Series& x, const Series& y, Moment through, bool held, std::size_t limit = 20'000);

} // namespace devs
