#pragma once

#include "canvas/diagram.h"

namespace devs::gui::canvas {

/// Lays out the nodes that the model gives no position: components in columns that follow the wires, under
/// whatever is placed already, and terminals at the sides. Unlike Graphviz, it is quick enough to run as any file
/// opens.
void placeUnplaced(Diagram& diagram);

/// The first place at or below `wanted` where it is clear of every node and note.
QPointF freePlace(const Diagram& diagram, QRectF wanted);

} // namespace devs::gui::canvas
