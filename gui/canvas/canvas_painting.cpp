#include "canvas/canvas.h"
#include "canvas/editor.h"
#include "canvas/gestures.h"
#include "canvas/phases.h"
#include "canvas/routing.h"
#include "document/focus.h"

#include <QPainter>

namespace devs::gui::canvas {

void Canvas::applyViewport(QPainter& painter) const {
  painter.scale(viewport_.scale, viewport_.scale);
  painter.translate(-viewport_.origin);
}

void Canvas::renderBackdrop() {
  const double ratio = devicePixelRatioF();
  if (backdrop_.size() != size() * ratio) {
    backdrop_ = QPixmap(size() * ratio);
  }
  backdrop_.setDevicePixelRatio(ratio);
  look_ = lookFor(editor_.diagram(), viewport_.visible(size()), viewport_.scale, settling_.isActive());
  backdrop_.fill(look_[Role::Canvas]);
  QPainter painter(&backdrop_);
  applyViewport(painter);
  paintGrid(painter, look_);
  paintDiagram(painter, editor_.diagram(), editor_.marks(), look_);
  backdropStale_ = false;
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  if (backdropStale_ || backdrop_.devicePixelRatio() != devicePixelRatioF()) {
    renderBackdrop();
  }
  QPainter painter(this);
  painter.drawPixmap(0, 0, backdrop_);
  if (editor_.diagram().isOfPhases && editor_.diagram().wires.empty()) {
    painter.setPen(color(Role::MutedText));
    painter.drawText(rect().adjusted(16, 0, -16, -12), Qt::AlignHCenter | Qt::AlignBottom | Qt::TextWordWrap,
                     tr("Double-click to add a phase. Drag from ○ for a time-out, and from ● for an input."));
  } else if (editor_.diagram().index.empty() && !incoming_) {
    paintEmptyState(painter);
  }
  painter.setRenderHint(QPainter::Antialiasing, look_.detail != Detail::Boxes);
  applyViewport(painter);
  paintHover(painter);
  activity_.paint(painter, look_, now());
  if (gesture_) {
    gesture_->paint(painter, look_);
  }
  if (!looseWire_.isEmpty()) {
    paintWire(painter, looseWire_, look_[Role::Accent], 2, look_, Qt::DashLine);
  }
  if (const Node* replaced = incoming_ ? editor_.diagram().node(incoming_->replaces) : nullptr) {
    paintHalo(painter, *replaced, look_[Role::Accent], look_);
    paintTag(painter, {replaced->box.center().x(), replaced->box.top() - 14},
             tr("Change its type to %1").arg(QString::fromStdString(incoming_->node.name)), look_[Role::Accent], look_);
  } else if (incoming_) {
    paintSpliceTarget(painter, editor_.diagram().wire(incoming_->splice), look_);
    painter.setOpacity(0.75);
    paintNode(painter, incoming_->node, look_);
  }
}

void Canvas::paintHover(QPainter& painter) const {
  const Diagram& diagram = editor_.diagram();
  const QColor accent = look_[Role::Accent];
  if (hover_.kind == Hit::Kind::Pin) {
    paintPin(painter, diagram.position(hover_.pin), Side::Input, Qt::transparent, faded(accent, 0.25), 9);
  } else if (const Wire* arrow = diagram.isOfPhases ? diagram.wire(hover_.id) : nullptr) {
    paintArrow(painter, diagram, *arrow, accent, 2.2, look_);
  } else if (const Wire* wire = diagram.wire(hover_.id)) {
    paintWire(painter, wire->path, faded(accent, 0.7), 2.2, look_);
    if (!wire->label.empty() && look_.detail == Detail::Full) {
      paintWireLabel(painter, *wire, look_);
    }
    if (hover_.kind != Hit::Kind::Wire) {
      const bool start = hover_.kind == Hit::Kind::WireStart;
      const Anchor end = anchorAt(diagram, start ? wire->from : wire->to);
      paintPin(painter, end.point + QPointF(end.facing * 17, 0), Side::Input, accent, look_[Role::Node], 4.5);
    }
  }
}

void Canvas::paintEmptyState(QPainter& painter) const {
  const bool open = editor_.focus().level() != nullptr;
  const QRect middle(16, height() / 2 - 70, width() - 32, 160);
  icon("coupled", Role::MutedText).paint(&painter, middle.center().x() - 20, middle.top(), 40, 40);
  QFont title = font();
  title.setPointSizeF(title.pointSizeF() * 1.35);
  title.setWeight(QFont::DemiBold);
  painter.setFont(title);
  painter.setPen(color(Role::Text));
  painter.drawText(middle.adjusted(0, 50, 0, 0), Qt::AlignHCenter,
                   open ? tr("Add your first block") : tr("There is nothing to draw"));
  painter.setFont(font());
  painter.setPen(color(Role::MutedText));
  painter.drawText(middle.adjusted(0, 80, 0, 0), Qt::AlignHCenter | Qt::TextWordWrap,
                   open ? tr("Drag one from the palette, or click here and type its name.\n"
                             "Then drag from port to port to couple blocks.")
                        : tr("The model's root is not a coupled type. Problems says why."));
}

} // namespace devs::gui::canvas
