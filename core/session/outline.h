#pragma once

#include "session/series.h"

#include <vector>

/// What a series looks like on a time axis. Each result has a few entries for each column, however long the series is.
namespace devs {

/// A stretch of time, in the model's units, and the number of pixels that it is drawn across.
struct Viewport {
  double from = 0;
  double to = 1;
  int columns = 1;
};

/// A `y` of nan is a gap in a line.
struct Vertex {
  double x = 0;
  double y = 0;
};

/// A text that holds from one time to another.
struct Band {
  double from = 0;
  double to = 0;
  /// An index into `Series::texts`.
  std::uint32_t text = 0;
};

/// The line that holds each number and follows each signal, up to the time `end`. It reaches every extreme.
std::vector<Vertex> outline(const Series& series, const Viewport& view, double end);
/// The tips of a stem for each number. Where they crowd, the least and greatest of each column.
std::vector<Vertex> stems(const Series& series, const Viewport& view);
/// The stretches in which the series is a text. A brief text between two long ones is given a whole column.
std::vector<Band> bands(const Series& series, const Viewport& view, double end);
/// The index of one text, list or record for each column that has any.
std::vector<std::size_t> occurrences(const Series& series, const Viewport& view);

} // namespace devs
