#pragma once

#include "plots/figures.h"

namespace devs::gui {

/// Adds a lane for each series with texts, lists or records, and to the legend each of their states. A state has one
/// colour in every lane, which no other state or series has.
void addLanes(Figure& figure, std::span<const Plotted> plotted, const Viewport& view, double end);

} // namespace devs::gui
