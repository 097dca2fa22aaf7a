#pragma once

#include "canvas/hit.h"
#include "canvas/painting.h"

#include <memory>

namespace devs::gui::canvas {

class Editor;

/// A drag. It only previews until `finish`, so destroying it and ending the editor's preview cancels it.
/// It must not outlive a rebuild of the diagram, other than one that `finish` causes.
class Gesture {
public:
  virtual ~Gesture() = default;

  /// `reach` is as for `hitAt`. With `free`, nothing snaps to the grid.
  virtual void move(QPointF point, double reach, bool free) = 0;
  virtual void finish() = 0;
  virtual void paint(QPainter& /*painter*/, const Look& /*look*/) const {}
};

/// Called when a new wire from `pin` is let go over empty space.
using LooseEndHandler = std::function<void(PinRef pin, QPointF point)>;

/// The drag that starts on `hit` at `point`. Moving acts on the selection as it is.
std::unique_ptr<Gesture> startGesture(Editor& editor, const Hit& hit, QPointF point, LooseEndHandler onLooseEnd);

/// The wire that a node would be spliced into if it were dropped where it is, or 0.
Id wireUnder(const Diagram& diagram, const Node& node);
/// Lights the wire that a node is about to be spliced into.
void paintSpliceTarget(QPainter& painter, const Wire* wire, const Look& look);

} // namespace devs::gui::canvas
