#include "canvas/phase_commands.h"

#include "canvas/editor.h"
#include "canvas/phases.h"
#include "canvas/placement.h"
#include "editing/diagram_edits.h"

namespace devs::gui::canvas {

bool addPhaseAt(Editor& editor, QPointF centre, std::optional<PinRef> from) {
  const Diagram& diagram = editor.diagram();
  const QRectF box(snapped(centre - QPointF(50, 25)), QSizeF(100, 50));
  Id added = 0;
  const bool done = editor.edit("Add Phase", [&](model::Type& type) {
    const model::Phase& phase = addPhase(type, "phase", toModel(freePlace(diagram, box)));
    added = phase.id;
    if (from) {
      addArrow(type, diagram.nodes[from->node].name, phase.name, from->pin == TimeOutPin);
    }
  });
  if (done) {
    editor.select({added});
  }
  return done;
}

void drawArrow(Editor& editor, PinRef from, PinRef to, Id moved) {
  const std::string source = editor.diagram().nodes[from.node].name;
  const std::string target = editor.diagram().nodes[to.node].name;
  Id drawn = moved;
  editor.edit(moved != 0 ? "Move Arrow" : "Add Arrow", [&](model::Type& type) {
    if (moved == 0) {
      drawn = addArrow(type, source, target, from.pin == TimeOutPin).id;
    } else if (model::Arrow& arrow = arrowWithId(type, moved); arrow.from != source || arrow.to != target) {
      arrow.from = source;
      arrow.to = target;
      arrow.bend.reset();
    }
  });
  editor.select({drawn});
}

} // namespace devs::gui::canvas
