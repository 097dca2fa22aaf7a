#pragma once

#include "canvas/diagram.h"

/// What the user can do to an open state diagram, beside what commands.h does on any level.
namespace devs::gui::canvas {

class Editor;

/// Adds and selects a phase and, with `from`, an arrow to it. Returns false if it could not.
bool addPhaseAt(Editor& editor, QPointF centre, std::optional<PinRef> from);
/// `from` says of which kind a new arrow is. With `moved`, that arrow gets the new ends.
void drawArrow(Editor& editor, PinRef from, PinRef to, Id moved);

} // namespace devs::gui::canvas
