#include "session/outline.h"

namespace devs {
namespace {

/// Up to this many samples of a column are looked at one by one.
constexpr std::size_t few = 4;

/// Calls `visit(first, last, right)` with the samples and the right edge of each column, up to the time `end`.
template <class Visit> void forEachColumn(const Series& series, const Viewport& view, double end, const Visit& visit) {
  std::size_t first = series.countBefore(view.from);
  double right = view.from;
  for (int column = 1; column <= view.columns && right <= end; ++column) {
    right = std::lerp(view.from, view.to, static_cast<double>(column) / view.columns);
    const double edge = std::min(right, end);
    const std::size_t last = first < series.size() && series.timeOf(first) <= edge ? series.countThrough(edge) : first;
    visit(first, last, edge);
    first = last;
  }
}

void extend(std::vector<Vertex>& line, double x, double y) {
  if (!std::isfinite(y)) {
    if (!line.empty() && !std::isnan(line.back().y)) {
      line.push_back({.x = x, .y = std::numeric_limits<double>::quiet_NaN()});
    }
  } else if (line.size() >= 2 && line.back().y == y && line[line.size() - 2].y == y) {
    line.back().x = x;
  } else if (line.empty() || line.back().x != x || line.back().y != y) {
    line.push_back({.x = x, .y = y});
  }
}

} // namespace

std::vector<Vertex> outline(const Series& series, const Viewport& view, double end) {
  std::vector<Vertex> line;
  const auto arriveAt = [&](std::size_t next, double time) {
    if (next > 0) {
      extend(line, time, series.levelAt(next - 1, time));
    }
  };
  if (view.from <= end) {
    arriveAt(series.countBefore(view.from), view.from);
  }
  forEachColumn(series, view, end, [&](std::size_t first, std::size_t last, double right) {
    if (last - first > few) {
      const double time = series.timeOf(first);
      const Extent extent = series.extent(first, last);
      arriveAt(first, time);
      extend(line, time, extent.low);
      extend(line, time, extent.high);
      extend(line, time, series[last - 1].level);
    } else {
      for (std::size_t index = first; index < last; ++index) {
        arriveAt(index, series.timeOf(index));
        extend(line, series.timeOf(index), series[index].level);
      }
    }
    arriveAt(last, right);
  });
  return line;
}

std::vector<Vertex> stems(const Series& series, const Viewport& view) {
  std::vector<Vertex> tips;
  const auto add = [&](std::size_t index, double level) {
    if (std::isfinite(level)) {
      tips.push_back({.x = series.timeOf(index), .y = level});
    }
  };
  forEachColumn(series, view, view.to, [&](std::size_t first, std::size_t last, double /*right*/) {
    if (last - first > few) {
      const Extent extent = series.extent(first, last);
      add(first, extent.low);
      add(first, extent.high);
      return;
    }
    for (std::size_t index = first; index < last; ++index) {
      add(index, series[index].level);
    }
  });
  return tips;
}

std::vector<Band> bands(const Series& series, const Viewport& view, double end) {
  std::vector<Band> found;
  double reached = view.from;
  const auto paint = [&](std::size_t next, double to) {
    if (next > 0 && series[next - 1].kind == Sample::Kind::Text) {
      const std::uint32_t text = series[next - 1].detail;
      if (!found.empty() && found.back().text == text && found.back().to == reached) {
        found.back().to = to;
      } else {
        found.push_back({.from = reached, .to = to, .text = text});
      }
    }
    reached = to;
  };
  forEachColumn(series, view, end, [&](std::size_t first, std::size_t last, double right) {
    if (last - first == 1) {
      paint(first, series.timeOf(first));
    }
    // Of several texts in one column, show one that differs from what is to its left.
    std::size_t shown = std::min(first + 1, last);
    if (shown < last && !found.empty() && series[first].detail == found.back().text) {
      ++shown;
    }
    paint(shown, right);
  });
  return found;
}

std::vector<std::size_t> occurrences(const Series& series, const Viewport& view) {
  std::vector<std::size_t> found;
  forEachColumn(series, view, view.to, [&](std::size_t first, std::size_t last, double /*right*/) {
    for (std::size_t index = first; index < std::min(last, first + few); ++index) {
      if (series[index].kind == Sample::Kind::Text || series[index].kind == Sample::Kind::Compound) {
        found.push_back(index);
        return;
      }
    }
  });
  return found;
}

} // namespace devs
