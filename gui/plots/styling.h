#pragma once

#include "plots/figure.h"

namespace devs::gui {

/// `range` with the axis's limits in place of its ends, where it has any that can be used.
Range withLimits(Range range, const model::Axis& axis);

/// Adds what the user has set for a plot: measured data, titles, reference lines, log scales and limits. The time axis
/// of a chart over time keeps its range. `columns` is the width in pixels.
void applyStyle(Figure& figure, const model::Plot& plot, int columns);

/// What lies within both ranges, with a gap wherever a line leaves them. Bars are left as they are.
std::vector<Vertex> clipped(const Trace& trace, const Range& x, const Range& y);

} // namespace devs::gui
