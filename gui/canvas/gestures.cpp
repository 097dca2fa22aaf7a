#include "canvas/gestures.h"

#include "canvas/commands.h"
#include "canvas/editor.h"
#include "canvas/lettering.h"
#include "canvas/phases.h"
#include "canvas/routing.h"

#include <QPainter>

#include <algorithm>
#include <limits>
#include <set>

namespace devs::gui::canvas {
namespace {

class RubberBand : public Gesture {
public:
  RubberBand(Editor& editor, QPointF start) : editor_(editor), start_(start), kept_(editor.marks().selected) {}

  void move(QPointF point, double /*reach*/, bool /*free*/) override {
    area_ = QRectF(start_, point).normalized();
    editor_.preview([&](Diagram& diagram, Marks& marks) {
      const std::vector<Id> items = itemsIn(diagram, area_);
      marks.selected = kept_;
      marks.selected.insert(items.begin(), items.end());
    });
  }

  void finish() override {
    std::vector<Id> items(editor_.marks().selected.begin(), editor_.marks().selected.end());
    std::ranges::sort(items);
    editor_.select(std::move(items));
  }

  void paint(QPainter& painter, const Look& look) const override {
    painter.setPen(QPen(look[Role::Accent], 0));
    painter.setBrush(faded(look[Role::Accent], 0.08));
    painter.drawRect(area_);
  }

private:
  Editor& editor_;
  QPointF start_;
  std::unordered_set<Id> kept_;
  QRectF area_;
};

class MoveItems : public Gesture {
public:
  MoveItems(Editor& editor, Id grabbed, QPointF start)
      : editor_(editor), start_(start), corner_(editor.diagram().boxOf(grabbed).topLeft()) {
    const Node* node = editor.selectedNode();
    spliceable_ = node && canSplice(*node) &&
                  std::ranges::none_of(editor.diagram().wires, [&](const Wire& wire) { return movedEnds(wire) > 0; });
  }

  void move(QPointF point, double /*reach*/, bool free) override {
    const QPointF corner = corner_ + point - start_;
    const QPointF offset = (free ? QPointF(corner.toPoint()) : snapped(corner)) - corner_;
    if (offset == offset_) {
      return;
    }
    editor_.preview([&](Diagram& diagram, Marks& /*marks*/) {
      shift(diagram, offset - offset_);
      if (spliceable_) {
        // The wires stay still, or they would dodge the node that is being dropped on them.
        splice_ = wireUnder(diagram, *editor_.selectedNode());
      } else {
        rerouteWires(diagram, [&](const Wire& wire) { return movedEnds(wire) > 0; });
      }
    });
    offset_ = offset;
  }

  void finish() override {
    editor_.preview([&](Diagram& diagram, Marks& /*marks*/) { shift(diagram, -offset_); });
    if (!offset_.isNull()) {
      moveSelection(editor_, offset_, splice_);
    }
  }

  void paint(QPainter& painter, const Look& look) const override {
    paintSpliceTarget(painter, editor_.diagram().wire(splice_), look);
  }

private:
  [[nodiscard]] int movedEnds(const Wire& wire) const {
    const std::vector<Node>& nodes = editor_.diagram().nodes;
    return int{editor_.isSelected(nodes[wire.from.node].id)} + int{editor_.isSelected(nodes[wire.to.node].id)};
  }

  void shift(Diagram& diagram, QPointF step) const {
    for (Node& node : diagram.nodes) {
      node.box.translate(editor_.isSelected(node.id) ? step : QPointF());
    }
    for (NoteBox& note : diagram.notes) {
      note.box.translate(editor_.isSelected(note.id) ? step : QPointF());
    }
    for (Wire& wire : diagram.wires) {
      for (model::Point& bend : wire.bends) {
        bend = toModel(toQt(bend) + (movedEnds(wire) == 2 ? step : QPointF()));
      }
    }
  }

  Editor& editor_;
  QPointF start_;
  QPointF corner_;
  QPointF offset_;
  bool spliceable_ = false;
  Id splice_ = 0;
};

class BendWire : public Gesture {
public:
  BendWire(Editor& editor, const Hit& hit) : editor_(editor), hit_(hit), before_(*editor.diagram().wire(hit.id)) {}

  void move(QPointF point, double /*reach*/, bool free) override {
    const QPointF target = free ? QPointF(point.toPoint()) : snapped(point);
    bends_ = editor_.diagram().isOfPhases ? std::vector{toModel(target)}
                                          : bendsAfterDragging(before_.path, hit_.segment, target);
    editor_.preview([&](Diagram& diagram, Marks& /*marks*/) {
      diagram.wires[diagram.index.at(hit_.id)].bends = bends_;
      rerouteWires(diagram, [&](const Wire& wire) { return wire.id == hit_.id; });
    });
  }

  void finish() override {
    if (editor_.diagram().wire(hit_.id)->path != before_.path) {
      setBends(editor_, hit_.id, bends_);
    }
  }

private:
  Editor& editor_;
  Hit hit_;
  Wire before_;
  std::vector<model::Point> bends_;
};

class ResizeNote : public Gesture {
public:
  ResizeNote(Editor& editor, Id note) : editor_(editor), note_(note) {}

  void move(QPointF point, double /*reach*/, bool /*free*/) override {
    editor_.preview([&](Diagram& diagram, Marks& /*marks*/) {
      NoteBox& note = diagram.notes[diagram.index.at(note_)];
      note.box.setSize(noteSize(note.text, std::max(6 * gridStep, snapped(point.x() - note.box.left()))));
    });
  }

  void finish() override { setNoteWidth(editor_, note_, editor_.diagram().note(note_)->box.width()); }

private:
  Editor& editor_;
  Id note_;
};

/// Draws a new wire from a pin, or moves one end of a wire while the other stays at that pin.
class DrawWire : public Gesture {
public:
  DrawWire(Editor& editor, PinRef fixed, Id moved, LooseEndHandler onLooseEnd)
      : editor_(editor), diagram_(editor.diagram()), fixed_(fixed), moved_(moved), onLooseEnd_(std::move(onLooseEnd)) {
    for (const Wire& wire : diagram_.wires) {
      if (!diagram_.isOfPhases && wire.id != moved && (wire.from == fixed || wire.to == fixed)) {
        coupled_.insert(wire.from == fixed ? wire.to : wire.from);
      }
    }
    if (moved != 0) {
      editor.preview([&](Diagram& /*diagram*/, Marks& marks) { marks.hidden = moved; });
    }
  }

  void move(QPointF point, double reach, bool /*free*/) override {
    point_ = point;
    const Hit hit = hitAt(diagram_, point, 2 * reach);
    const bool amongSpares = over_ && spareArea(diagram_.nodes[*over_]).contains(point);
    if (!amongSpares) {
      over_ = diagram_.node(hit.id) ? std::optional(diagram_.index.at(hit.id)) : std::nullopt;
    }
    target_ = hit.kind == Hit::Kind::Pin && !amongSpares && !diagram_.isOfPhases ? hit.pin : nearestPin(amongSpares);
    // Letting go near where the drag began is a change of mind, not a loop.
    if ((point - diagram_.position(fixed_)).manhattanLength() < rowHeight) {
      target_ = fixed_;
    }
    reason_ = target_ && target_ != fixed_ ? rejection(diagram_, fixed_, *target_, moved_) : QString();
    if (over_ && !target_) {
      reason_ = sends() ? "It has no input" : "It has no output";
    }
  }

  void finish() override {
    if (!reason_.isEmpty()) {
      editor_.notify(reason_);
    } else if (target_ && target_ != fixed_) {
      couple(editor_, fixed_, *target_, moved_);
    } else if (!target_ && moved_ == 0) {
      onLooseEnd_(fixed_, point_);
    }
  }

  void paint(QPainter& painter, const Look& look) const override {
    if (diagram_.isOfPhases) {
      paintNewArrow(painter, look);
      return;
    }
    paintTargets(painter, look);
    const bool valid = target_ && target_ != fixed_ && reason_.isEmpty();
    const Anchor held = anchorAt(diagram_, fixed_);
    const Anchor free = valid ? anchorAt(diagram_, *target_) : Anchor{point_, -held.facing, {point_, point_}};
    const Role role = reason_.isEmpty() ? Role::Accent : Role::Error;
    paintWire(painter, sends() ? quickRoute(held, free) : quickRoute(free, held), look[role], 2, look,
              valid ? Qt::SolidLine : Qt::DashLine);
    if (!reason_.isEmpty()) {
      // The reason is for reading, so it keeps its size at any zoom.
      constexpr double size = 1.2;
      const double unit = size / look.scale;
      Look unscaled = look;
      unscaled.visible = {look.visible.topLeft() / unit, look.visible.size() / unit};
      painter.save();
      painter.scale(unit, unit);
      paintTag(painter, point_ / unit - QPointF(0, 22), reason_, look[Role::Error], unscaled);
      painter.restore();
    }
  }

private:
  [[nodiscard]] bool sends() const { return diagram_.pin(fixed_).side == Side::Output; }

  [[nodiscard]] bool fits(PinRef ref) const {
    return (diagram_.pin(ref).side == Side::Output) != sends() && !diagram_.pin(ref).undeclared;
  }

  [[nodiscard]] QRectF spareArea(const Node& node) const {
    const auto spares = sends() ? std::ranges::count_if(node.pins, &Pin::spare) : 0;
    return {node.box.left() - gridStep, node.box.bottom(), node.box.width() + 2 * gridStep,
            spares == 0 ? 0 : (spares + 0.4) * rowHeight};
  }

  /// Anywhere on a node will do: the wire goes to its nearest pin that fits.
  [[nodiscard]] std::optional<PinRef> nearestPin(bool spare) const {
    std::optional<PinRef> best;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; over_ && i < diagram_.nodes[*over_].pins.size(); ++i) {
      const PinRef ref{*over_, i};
      const double distance = std::abs(diagram_.position(ref).y() - point_.y());
      if (fits(ref) && diagram_.pin(ref).spare == spare && distance < least) {
        least = distance;
        best = ref;
      }
    }
    return best;
  }

  void paintNewArrow(QPainter& painter, const Look& look) const {
    if (target_ && target_ != fixed_) {
      paintHalo(painter, diagram_.nodes[target_->node], look[Role::Success], look);
    }
    const QPointF held = diagram_.position(fixed_);
    const bool isTimeOut = (moved_ != 0 ? diagram_.wire(moved_)->from : fixed_).pin == TimeOutPin;
    paintArrow(painter, sends() ? QList{held, point_} : QList{point_, held}, isTimeOut, look[Role::Accent], 2);
  }

  void paintSpares(QPainter& painter, const Node& node, const Look& look) const {
    const QRectF area = spareArea(node).adjusted(gridStep, 3, -gridStep, -2);
    if (area.height() <= 0) {
      return;
    }
    painter.setPen(QPen(look[Role::NodeBorder], 1, Qt::DashLine));
    painter.setBrush(look[Role::Node]);
    painter.drawRoundedRect(area, cornerRadius, cornerRadius);
    painter.setPen(look[Role::MutedText]);
    for (const Pin& pin : node.pins) {
      if (pin.spare) {
        const QRectF line(area.left() + 12, node.box.top() + pin.offset.y() - rowHeight / 2, area.width() - 24,
                          rowHeight);
        drawLine(painter, line, QString::fromStdString(pin.name), Lettering::Port,
                 node.flipped ? Qt::AlignRight : Qt::AlignLeft);
      }
    }
  }

  void paintTargets(QPainter& painter, const Look& look) const {
    if (over_) {
      paintSpares(painter, diagram_.nodes[*over_], look);
    }
    const QColor ink = look[Role::Success];
    for (std::size_t n = 0; n < diagram_.nodes.size(); ++n) {
      const Node& node = diagram_.nodes[n];
      if (!look.shows(node.box) || (look.detail == Detail::Boxes && over_ != n)) {
        continue;
      }
      for (std::size_t p = 0; p < node.pins.size(); ++p) {
        if (const PinRef ref{n, p}; fits(ref) && !coupled_.contains(ref) && (!node.pins[p].spare || over_ == n)) {
          const bool chosen = target_ == ref;
          paintPin(painter, diagram_.position(ref), Side::Input, Qt::transparent, faded(ink, 0.25), chosen ? 11 : 8);
          paintPin(painter, diagram_.position(ref), node.pins[p].side, ink, ink, 3.8);
        }
      }
    }
  }

  Editor& editor_;
  const Diagram& diagram_;
  PinRef fixed_;
  Id moved_;
  LooseEndHandler onLooseEnd_;
  std::set<PinRef> coupled_;
  QPointF point_;
  std::optional<std::size_t> over_;
  std::optional<PinRef> target_;
  QString reason_;
};

} // namespace

std::unique_ptr<Gesture> startGesture(Editor& editor, const Hit& hit, QPointF point, LooseEndHandler onLooseEnd) {
  switch (hit.kind) {
  case Hit::Kind::Pin:
    return std::make_unique<DrawWire>(editor, hit.pin, 0, std::move(onLooseEnd));
  case Hit::Kind::WireStart:
    return std::make_unique<DrawWire>(editor, editor.diagram().wire(hit.id)->to, hit.id, nullptr);
  case Hit::Kind::WireEnd:
    return std::make_unique<DrawWire>(editor, editor.diagram().wire(hit.id)->from, hit.id, nullptr);
  case Hit::Kind::Wire:
    return std::make_unique<BendWire>(editor, hit);
  case Hit::Kind::Node:
  case Hit::Kind::Note:
    return std::make_unique<MoveItems>(editor, hit.id, point);
  case Hit::Kind::NoteEdge:
    return std::make_unique<ResizeNote>(editor, hit.id);
  case Hit::Kind::Nothing:
    break;
  }
  return std::make_unique<RubberBand>(editor, point);
}

Id wireUnder(const Diagram& diagram, const Node& node) {
  return canSplice(node) ? wireAt(diagram, node.box.topLeft() + QPointF(node.box.width() / 2, 45), 25).id : 0;
}

void paintSpliceTarget(QPainter& painter, const Wire* wire, const Look& look) {
  if (wire) {
    paintWire(painter, wire->path, look[Role::Success], 3, look);
  }
}

} // namespace devs::gui::canvas
