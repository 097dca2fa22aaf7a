#include "canvas/canvas.h"
#include "canvas/commands.h"
#include "canvas/editor.h"
#include "canvas/gestures.h"
#include "document/catalog.h"
#include "document/focus.h"

#include "canvas/dropped_file.h"
#include "canvas/retyping.h"
#include "editing/names.h"

#include <QDragEnterEvent>
#include <QKeyEvent>
#include <QMimeData>

#include <cmath>

namespace devs::gui::canvas {
namespace {

/// Pixels that the pointer must travel before a press becomes a drag.
constexpr double dragThreshold = 4;

Qt::CursorShape cursorFor(const Diagram& diagram, const Hit& hit) {
  switch (hit.kind) {
  case Hit::Kind::Pin:
  case Hit::Kind::WireStart:
  case Hit::Kind::WireEnd:
    return Qt::CrossCursor;
  case Hit::Kind::Wire: {
    if (diagram.isOfPhases) {
      return Qt::SizeAllCursor;
    }
    const QPolygonF& path = diagram.wire(hit.id)->path;
    return path[hit.segment].y() == path[hit.segment + 1].y() ? Qt::SplitVCursor : Qt::SplitHCursor;
  }
  case Hit::Kind::NoteEdge:
    return Qt::SizeHorCursor;
  default:
    return Qt::ArrowCursor;
  }
}

QPointF directionOf(int key) {
  return {double(int{key == Qt::Key_Right} - int{key == Qt::Key_Left}),
          double(int{key == Qt::Key_Down} - int{key == Qt::Key_Up})};
}

/// How far a pixel lies outside a rectangle, on each axis.
QPointF overshoot(QPointF pixel, const QRectF& area) {
  return pixel -
         QPointF(std::clamp(pixel.x(), area.left(), area.right()), std::clamp(pixel.y(), area.top(), area.bottom()));
}

} // namespace

Hit Canvas::hitAtPixel(QPointF pixel) const {
  return hitAt(editor_.diagram(), viewport_.toDiagram(pixel), reach(),
               [this](Id id) { return editor_.isSelected(id); });
}

void Canvas::setHover(const Hit& hit) {
  if (panFrom_) {
    setCursor(Qt::ClosedHandCursor);
  } else {
    setCursor(spaceHeld_ ? Qt::OpenHandCursor : cursorFor(editor_.diagram(), hit));
  }
  if (hit != hover_) {
    hover_ = hit;
    update();
  }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  // This closes the picker or keeps what was typed in place, which may change the diagram.
  setFocus();
  if (event->button() == Qt::MiddleButton || (event->button() == Qt::LeftButton && spaceHeld_)) {
    panFrom_ = event->position();
    setHover({});
    return;
  }
  cancel();
  if (event->button() == Qt::BackButton) {
    editor_.focus().up();
  }
  if (event->button() != Qt::LeftButton) {
    return;
  }
  keepFitted_ = false;
  pointer_ = event->position();
  const Hit hit = hitAtPixel(event->position());
  const bool extending = event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
  if (hit.kind != Hit::Kind::Pin && (extending || !editor_.isSelected(hit.id))) {
    std::vector<Id> items = extending ? editor_.selection() : std::vector<Id>();
    if (hit.id != 0 && std::erase(items, hit.id) == 0) {
      items.push_back(hit.id);
    }
    editor_.select(std::move(items));
  }
  press_ = Press{hit, event->position(), viewport_.toDiagram(event->position()), extending};
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF pixel = event->position();
  pointer_ = pixel;
  if (panFrom_) {
    lowerDetail();
    setViewport(viewport_.panned(pixel - *std::exchange(panFrom_, pixel)));
    return;
  }
  if (press_ && !gesture_ && (pixel - press_->pixel).manhattanLength() >= dragThreshold) {
    setHover({});
    gesture_ = startGesture(editor_, press_->hit, press_->point,
                            [this](PinRef pin, QPointF point) { searchTypesAt(point, {}, pin, 0); });
  }
  if (gesture_) {
    lowerDetail();
    if (const QPointF beyond = overshoot(pixel, rect()); !beyond.isNull()) {
      viewport_ = viewport_.panned(-beyond / 4);
      invalidate();
    }
    gesture_->move(viewport_.toDiagram(pixel), reach(), event->modifiers().testFlag(Qt::AltModifier));
    update();
  } else if (!press_) {
    setHover(hitAtPixel(pixel));
  }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  if (panFrom_) {
    panFrom_.reset();
    setHover({});
    return;
  }
  if (event->button() != Qt::LeftButton) {
    return;
  }
  const std::optional<Press> press = std::exchange(press_, std::nullopt);
  if (const std::unique_ptr<Gesture> gesture = std::move(gesture_)) {
    gesture->finish();
    editor_.endPreview();
    update();
  } else if (press && !press->extending && press->hit.id != 0) {
    editor_.select({press->hit.id});
  }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
  const Hit hit = hitAtPixel(event->position());
  if (event->button() != Qt::LeftButton || event->modifiers() != Qt::NoModifier || spaceHeld_ ||
      hit.kind == Hit::Kind::Pin) {
    mousePressEvent(event);
  } else if (hit.id == 0 || (hit.isWire() && !editor_.diagram().isOfPhases)) {
    searchTypesAt(viewport_.toDiagram(event->position()), {}, std::nullopt, hit.id);
  } else {
    editor_.select({hit.id});
    activateSelection();
  }
}

void Canvas::wheelEvent(QWheelEvent* event) {
  lowerDetail();
  const QPoint turn = event->angleDelta();
  const bool touchpad = event->phase() != Qt::NoScrollPhase || turn.x() != 0;
  if (event->modifiers().testFlag(Qt::ControlModifier) || (!touchpad && event->modifiers() == Qt::NoModifier)) {
    setViewport(viewport_.zoomed(viewport_.scale * std::pow(1.15, turn.y() / 120.0), event->position()));
    return;
  }
  const QPoint pixels = event->pixelDelta().isNull() ? turn / 2 : event->pixelDelta();
  setViewport(viewport_.panned(event->modifiers().testFlag(Qt::ShiftModifier) ? pixels.transposed() : pixels));
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  const bool typed = !event->text().isEmpty() && event->text().front().isLetterOrNumber() &&
                     !event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier);
  if (event->key() == Qt::Key_Escape) {
    if (gesture_) {
      cancel();
    } else {
      editor_.select({});
    }
  } else if (gesture_ || !hasFocus()) {
    // Keys that the picker and the note editor ignore come here too.
    event->ignore();
  } else if (event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab) {
    QWidget::focusNextPrevChild(event->key() == Qt::Key_Tab); // Only Ctrl+Tab comes here.
  } else if (event->key() == Qt::Key_Space) {
    spaceHeld_ = true;
    setHover({});
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    activateSelection();
  } else if (const QPointF direction = directionOf(event->key()); !direction.isNull()) {
    onArrow(direction, event->modifiers());
  } else if (typed) {
    searchTypes(event->text());
  } else {
    QWidget::keyPressEvent(event);
  }
}

void Canvas::onArrow(QPointF direction, Qt::KeyboardModifiers modifiers) {
  if (modifiers.testFlag(Qt::AltModifier)) {
    return; // The keys that change the level, where there is no level to go to.
  }
  pointer_.reset();
  std::vector<Id> selection = editor_.selection();
  if (modifiers.testFlag(Qt::ControlModifier)) {
    if (const Id next = neighbour(editor_.diagram(), selection.empty() ? 0 : selection.back(), direction)) {
      std::erase_if(selection, [&](Id id) { return id == next || !modifiers.testFlag(Qt::ShiftModifier); });
      selection.push_back(next);
      editor_.select(std::move(selection));
      revealSelection();
    }
  } else if (selection.empty()) {
    lowerDetail();
    setViewport(viewport_.panned(direction * -60));
  } else {
    // Nudges of one selection make one undo step.
    const QString mergeKey = QStringLiteral("nudge %1").arg(qHashRange(selection.begin(), selection.end()));
    moveSelection(editor_, direction * (modifiers.testFlag(Qt::ShiftModifier) ? 1 : gridStep), 0, mergeKey);
  }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Space && !event->isAutoRepeat()) {
    spaceHeld_ = false;
    setHover({});
  }
}

bool Canvas::focusNextPrevChild(bool next) {
  const Diagram& diagram = editor_.diagram();
  const std::vector<Id> selection = editor_.selection();
  const auto place = selection.empty() ? -1 : static_cast<std::ptrdiff_t>(diagram.placeOf(selection.back()));
  const std::ptrdiff_t wanted = place + (next ? 1 : -1);
  if (!hasFocus() || wanted < 0 || wanted >= static_cast<std::ptrdiff_t>(diagram.itemCount())) {
    return QWidget::focusNextPrevChild(next);
  }
  pointer_.reset();
  editor_.select({diagram.itemAt(static_cast<std::size_t>(wanted))});
  revealSelection();
  return true;
}

void Canvas::focusOutEvent(QFocusEvent* /*event*/) {
  spaceHeld_ = false;
  panFrom_.reset();
  cancel();
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
  if (event->reason() == QContextMenuEvent::Mouse) {
    pointer_ = event->pos();
    if (const Id id = hitAtPixel(event->pos()).id; !editor_.isSelected(id)) {
      editor_.select(id != 0 ? std::vector{id} : std::vector<Id>());
    }
  }
  Q_EMIT menuRequested(event->globalPos());
}

void Canvas::dragEnterEvent(QDragEnterEvent* event) {
  const model::Type* level = editor_.focus().level();
  if (level && level->isCoupled() && event->mimeData()->hasFormat(typeMimeType)) {
    const std::string type = event->mimeData()->data(typeMimeType).toStdString();
    const model::Component component{.name = std::string(bareTypeName(type)), .type = type};
    Face face = faceOf(editor_.document(), *level, component);
    // A type of the user's library is not in the model yet, which is no fault.
    face.kind = face.kind == NodeKind::UnknownType ? NodeKind::Block : face.kind;
    incoming_ = Incoming{looseNode(component, face)};
    dragMoveEvent(event);
  } else if (level && level->isCoupled() && typeForFile(editor_.document(), *event->mimeData())) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
  }
}

void Canvas::dragMoveEvent(QDragMoveEvent* event) {
  if (incoming_) {
    incoming_->node.box.moveTopLeft(cornerFor(incoming_->node, viewport_.toDiagram(event->position())));
    const Node* under = editor_.diagram().node(hitAtPixel(event->position()).id);
    incoming_->replaces = under != nullptr && !under->isTerminal() ? under->id : 0;
    incoming_->splice = incoming_->replaces != 0 ? 0 : wireUnder(editor_.diagram(), incoming_->node);
    update();
  }
  event->acceptProposedAction();
}

void Canvas::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
  incoming_.reset();
  update();
}

void Canvas::dropEvent(QDropEvent* event) {
  if (typeForFile(editor_.document(), *event->mimeData())) {
    addFileNode(editor_, *event->mimeData(), viewport_.toDiagram(event->position()));
    // A move would have the file manager delete the original.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    return;
  }
  const Id splice = incoming_ ? incoming_->splice : 0;
  const Id replaced = incoming_ ? incoming_->replaces : 0;
  const std::string type = event->mimeData()->data(typeMimeType).toStdString();
  incoming_.reset();
  update();
  if (replaced != 0) {
    editor_.select({replaced});
    retypeSelection(editor_, type);
  } else {
    addNode(editor_, type, viewport_.toDiagram(event->position()), {.splice = splice});
  }
  setFocus();
  event->acceptProposedAction();
}

} // namespace devs::gui::canvas
