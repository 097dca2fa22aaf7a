#pragma once

namespace devs::gui::canvas {

class Canvas;

/// Shows a canvas's components, wires and notes to screen readers as its children, and tells them of the selection.
void makeAccessible(Canvas& canvas);

} // namespace devs::gui::canvas
