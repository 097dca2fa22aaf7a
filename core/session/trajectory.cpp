#include "session/trajectory.h"

namespace devs {
namespace {

constexpr Vertex gap{.x = std::numeric_limits<double>::quiet_NaN(), .y = std::numeric_limits<double>::quiet_NaN()};

Vertex pointOrGap(double x, double y) { return std::isfinite(x) && std::isfinite(y) ? Vertex{.x = x, .y = y} : gap; }

/// The point at `time` of the last samples among the first `xCount` and `yCount`.
Vertex pointAt(const Series& x, std::size_t xCount, const Series& y, std::size_t yCount, double time) {
  if (xCount <= x.firstExact() || yCount <= y.firstExact()) {
    return gap;
  }
  return pointOrGap(x.levelAt(xCount - 1, time), y.levelAt(yCount - 1, time));
}

std::size_t exactCount(const Series& series, Moment through) {
  return std::max(series.countThrough(through), series.firstExact()) - series.firstExact();
}

Trajectory pointPerSample(const Series& x, const Series& y, Moment through, std::size_t limit) {
  const std::size_t count = exactCount(y, through);
  const std::size_t stride = count / limit + 1;
  Trajectory result{.thinned = stride > 1};
  for (std::size_t index = y.firstExact(); index < y.firstExact() + count; index += stride) {
    // Messages of one round pair up in their order, counted from the last.
    const Moment moment = y[index].moment();
    std::size_t xCount = x.countThrough(moment);
    const std::size_t following = y.countThrough(moment) - index - 1;
    if (xCount > following && x[xCount - following - 1].moment() == moment) {
      xCount -= following;
    }
    result.points.push_back(pointAt(x, xCount, y, index + 1, y.timeOf(index)));
  }
  return result;
}

/// Evenly spaced among the samples of the busier series.
Trajectory thinnedPoints(const Series& x, const Series& y, Moment through, std::size_t limit) {
  const bool xIsBusier = x.countThrough(through) > y.countThrough(through);
  const Series& busier = xIsBusier ? x : y;
  const std::size_t count = busier.countThrough(through);
  Trajectory result{.thinned = true};
  std::size_t xCount = 0;
  std::size_t yCount = 0;
  for (std::size_t index = 0; index < count; index += count / limit + 1) {
    xCount = x.countThroughTick(busier[index].time, xIsBusier ? index : xCount);
    yCount = y.countThroughTick(busier[index].time, xIsBusier ? yCount : index);
    result.points.push_back(pointAt(x, xCount, y, yCount, busier.timeOf(index)));
  }
  return result;
}

/// Evenly spaced in time, at ticks where both series are exact.
Trajectory coarsePoints(const Series& x, const Series& y, Moment through, std::size_t limit) {
  const Ticks grain = std::max(x.grain(), y.grain());
  const Ticks grains = std::min(through.time, std::max(x[x.size() - 1].time, y[y.size() - 1].time)) / grain;
  const Ticks stride = grains / static_cast<Ticks>(limit) + 1;
  Trajectory result{.thinned = true};
  std::size_t xCount = 0;
  std::size_t yCount = 0;
  for (Ticks point = 1; point <= grains / stride; ++point) {
    const Ticks tick = point * stride * grain - 1;
    xCount = x.countThroughTick(tick, xCount);
    yCount = y.countThroughTick(tick, yCount);
    if (xCount > 0 && yCount > 0) {
      const double time = x.resolution().units(tick);
      result.points.push_back(pointOrGap(x.levelAt(xCount - 1, time), y.levelAt(yCount - 1, time)));
    }
  }
  return result;
}

} // namespace

Trajectory trajectory(const Series& x, const Series& y, Moment through, bool held, std::size_t limit) {
  if (!held) {
    return pointPerSample(x, y, through, limit);
  }
  if (x.firstExact() + y.firstExact() > 0 && !x.empty() && !y.empty()) {
    return coarsePoints(x, y, through, limit);
  }
  const std::size_t changes = x.countThrough(through) + y.countThrough(through);
  if (changes > limit) {
    return thinnedPoints(x, y, through, limit);
  }
  const bool curved = x.has(Sample::Kind::Signal) || y.has(Sample::Kind::Signal);
  const std::size_t parts = curved ? limit / 10 / (changes + 1) + 1 : 1;
  const std::size_t xEnd = x.countThrough(through);
  const std::size_t yEnd = y.countThrough(through);
  std::size_t xCount = 0;
  std::size_t yCount = 0;
  const auto nextChange = [&] {
    return std::min(xCount < xEnd ? x[xCount].time : never, yCount < yEnd ? y[yCount].time : never);
  };
  Trajectory result;
  double end = 0;
  for (Ticks now = nextChange(); now != never; now = nextChange()) {
    while (xCount < xEnd && x[xCount].time == now) {
      ++xCount;
    }
    while (yCount < yEnd && y[yCount].time == now) {
      ++yCount;
    }
    const double start = x.resolution().units(now);
    end = x.resolution().units(std::min(nextChange(), through.time));
    for (std::size_t part = 0; part < parts; ++part) {
      const double time = std::lerp(start, end, static_cast<double>(part) / static_cast<double>(parts));
      result.points.push_back(pointAt(x, xCount, y, yCount, time));
    }
  }
  if (curved && !result.points.empty()) {
    result.points.push_back(pointAt(x, xCount, y, yCount, end));
  }
  return result;
}

} // namespace devs
