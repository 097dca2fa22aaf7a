#pragma once

#include "canvas/diagram.h"
#include "canvas/picker.h"

/// What the canvas's picker can look for. Each is good until the diagram is rebuilt.
namespace devs::gui::canvas {

class Editor;

/// Types to add at `at`, wired to `pin` if there is one, or else spliced into the wire `splice`.
Picker::Search typeSearch(Editor& editor, QPointF at, std::optional<PinRef> pin, Id splice);
/// Outputs, the selected node's first.
Picker::Search sourceSearch(Editor& editor, std::function<void(PinRef)> take);
/// The pins that `source` can be coupled to, nearest first. Taking one couples them.
Picker::Search targetSearch(Editor& editor, PinRef source);
/// The open level's nodes, notes and wires, then the components of every other type. Taking one reveals it.
Picker::Search itemSearch(Editor& editor, std::function<void()> onSelected);

} // namespace devs::gui::canvas
