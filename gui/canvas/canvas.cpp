#include "canvas/canvas.h"

#include "canvas/accessibility.h"
#include "canvas/commands.h"
#include "canvas/editor.h"
#include "canvas/gestures.h"
#include "canvas/inline_editor.h"
#include "canvas/phase_commands.h"
#include "canvas/phases.h"
#include "canvas/retyping.h"
#include "canvas/routing.h"
#include "canvas/searches.h"
#include "document/document.h"
#include "document/focus.h"

#include <QHelpEvent>
#include <QLabel>
#include <QResizeEvent>
#include <QToolTip>

namespace devs::gui::canvas {

Canvas::Canvas(Editor& editor, QWidget* parent)
    : QWidget(parent), editor_(editor), activity_(editor.diagram()), picker_(new Picker(this)),
      inlineEditor_(new InlineEditor(this)), notice_(new QLabel(this)), shownType_(editor.focus().typeName()) {
  setObjectName("canvas");
  setAccessibleName(tr("Diagram"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAcceptDrops(true);
  setMinimumSize(240, 120);
  notice_->setObjectName("canvasNotice");
  notice_->setTextFormat(Qt::PlainText);
  notice_->setAttribute(Qt::WA_TransparentForMouseEvents);
  notice_->hide();

  clock_.start();
  animation_.setInterval(16);
  connect(&animation_, &QTimer::timeout, this, [this] {
    if (!activity_.advance(now())) {
      animation_.stop();
    }
    update();
  });
  settling_.setSingleShot(true);
  settling_.setInterval(150);
  connect(&settling_, &QTimer::timeout, this, &Canvas::invalidate);
  noticeTimeout_.setSingleShot(true);
  noticeTimeout_.setInterval(6000);
  connect(&noticeTimeout_, &QTimer::timeout, notice_, &QWidget::hide);
  connect(picker_, &Picker::dismissed, this, [this] {
    looseWire_.clear();
    update();
  });
  followEditor();
  makeAccessible(*this);
}

Canvas::~Canvas() {
  // Losing the focus as it is destroyed must not make an edit.
  inlineEditor_->finish(false);
}

void Canvas::followEditor() {
  connect(&Theme::instance(), &Theme::changed, this, &Canvas::invalidate);
  connect(&editor_, &Editor::changed, this, &Canvas::invalidate);
  connect(&editor_, &Editor::selectionChanged, this, &Canvas::cancel);
  connect(&editor_, &Editor::notified, this, &Canvas::showNotice);
  connect(&editor_, &Editor::rebuilt, this, [this] {
    gesture_.reset();
    press_.reset();
    incoming_.reset();
    setHover({});
    picker_->dismiss();
    activity_.reindex();
  });
  connect(&editor_.document(), &Document::changed, this, [this] { keepFitted_ = false; });
  connect(&editor_.document(), &Document::aboutToChange, this, &Canvas::cancel);
  connect(&editor_.document(), &Document::wasReset, this, [this] {
    leftViewports_.clear();
    zoomToFit();
  });
  connect(&editor_.focus(), &Focus::levelChanged, this, &Canvas::followLevel);
  connect(&editor_.focus(), &Focus::revealed, this, &Canvas::revealSelection);
  connect(&editor_.focus(), &Focus::componentRequested, this, &Canvas::addComponent);
}

void Canvas::finishTyping() { inlineEditor_->finish(true); }

void Canvas::followLevel() {
  inlineEditor_->finish(false);
  activity_.clear();
  if (keepFitted_) {
    leftViewports_.erase(shownType_);
  } else {
    leftViewports_[shownType_] = viewport_;
  }
  shownType_ = editor_.focus().typeName();
  if (const auto left = leftViewports_.find(shownType_); left != leftViewports_.end()) {
    setViewport(left->second);
  } else {
    zoomToFit();
  }
}

void Canvas::setViewport(const Viewport& viewport) {
  inlineEditor_->finish(true);
  viewport_ = viewport;
  keepFitted_ = false;
  invalidate();
  Q_EMIT zoomChanged(viewport_.scale);
}

void Canvas::zoomTo(double scale) { setViewport(viewport_.zoomed(scale, rect().center())); }

void Canvas::zoomToFit() {
  const QRectF bounds = editor_.diagram().bounds();
  setViewport(bounds.isNull() ? Viewport() : Viewport::fitting(bounds, size(), 1.25));
  keepFitted_ = true;
}

QRectF Canvas::selectionBounds() const {
  QRectF bounds;
  for (const Id id : editor_.selection()) {
    bounds |= editor_.diagram().boxOf(id);
  }
  return bounds;
}

void Canvas::revealSelection() {
  constexpr double legible = 0.4;
  const QRectF bounds = selectionBounds().adjusted(-rowHeight, -rowHeight, rowHeight, rowHeight);
  const QRectF visible = viewport_.visible(size());
  if (editor_.selection().empty() || (visible.contains(bounds) && viewport_.scale >= legible)) {
    return;
  }
  if (viewport_.scale < legible || bounds.width() > visible.width() || bounds.height() > visible.height()) {
    setViewport(Viewport::fitting(bounds, size(), 1));
    return;
  }
  scrollTo(bounds);
}

void Canvas::scrollTo(const QRectF& bounds) {
  const QRectF visible = viewport_.visible(size());
  const QPointF origin(std::min(std::max(visible.left(), bounds.right() - visible.width()), bounds.left()),
                       std::min(std::max(visible.top(), bounds.bottom() - visible.height()), bounds.top()));
  setViewport({origin, viewport_.scale});
}

void Canvas::showFrame(const Frame& frame) {
  if (frame.state == RunState::Idle || frame.level != editor_.focus().path()) {
    activity_.clear();
  } else {
    activity_.show(frame, now());
  }
  if (activity_.advance(now()) && !animation_.isActive()) {
    animation_.start();
  }
  update();
}

void Canvas::showNotice(const QString& text) {
  notice_->setStyleSheet(QStringLiteral("background: %1; color: %2; border-radius: 6px; padding: 6px 12px;")
                             .arg(color(Role::Text).name(), color(Role::Canvas).name()));
  notice_->setText(text);
  placeNotice();
  notice_->setVisible(!text.isEmpty());
  noticeTimeout_.start();
}

void Canvas::placeNotice() {
  notice_->setWordWrap(false);
  const int wanted = std::min(notice_->sizeHint().width(), width() - 24);
  notice_->setWordWrap(true);
  notice_->resize(wanted, notice_->heightForWidth(wanted));
  notice_->move((width() - wanted) / 2, 12);
}

QPointF Canvas::workingPoint() const {
  if (pointer_) {
    return viewport_.toDiagram(*pointer_);
  }
  if (const Node* node = editor_.selectedNode()) {
    return {node->box.right() + 145, node->box.top() + (node->isTerminal() ? 0 : 40)};
  }
  return editor_.selection().empty() ? viewport_.visible(size()).center() : selectionBounds().center();
}

void Canvas::addComponent(const std::string& type) {
  if (editor_.diagram().isOfPhases) {
    editor_.focus().up();
  }
  addNode(editor_, type, workingPoint());
  pointer_.reset();
  revealSelection();
}

void Canvas::searchTypes(const QString& query) {
  const std::vector<Id> selection = editor_.selection();
  const bool onWire = selection.size() == 1 && editor_.diagram().wire(selection.front());
  searchTypesAt(workingPoint(), query, std::nullopt, onWire ? selection.front() : 0);
}

void Canvas::searchSuccessor() {
  const Node* node = editor_.selectedNode();
  const auto first = node ? firstPin(*node, Side::Output) : std::nullopt;
  if (!first) {
    return;
  }
  const Diagram& diagram = editor_.diagram();
  PinRef pin{diagram.index.at(node->id), *first};
  for (PinRef each = pin; each.pin < node->pins.size(); ++each.pin) {
    if (std::ranges::count(diagram.wires, each, &Wire::from) == 0) {
      pin = each;
      break;
    }
  }
  searchTypesAt(diagram.position(pin) + QPointF(70, 0), {}, pin, 0);
}

void Canvas::searchTypesAt(QPointF point, const QString& query, std::optional<PinRef> pin, Id splice) {
  if (!editor_.focus().level()) {
    return;
  }
  if (editor_.diagram().isOfPhases) {
    if (addPhaseAt(editor_, point, pin)) {
      pointer_.reset();
      renameSelection();
      inlineEditor_->insertPlainText(query);
    }
    return;
  }
  const auto search = [this, types = typeSearch(editor_, point, pin, splice)](const QString& text) {
    std::vector<Picker::Choice> choices = types(text);
    for (Picker::Choice& choice : choices) {
      choice.take = [this, add = std::move(choice.take)] {
        add();
        pointer_.reset();
        revealSelection();
      };
    }
    return choices;
  };
  QString prompt = tr("Add a block…");
  if (splice != 0) {
    prompt = tr("Splice a block in…");
  } else if (pin) {
    prompt = tr("Couple to a new block…");
  }
  looseWire_.clear();
  if (pin) {
    const Anchor held = anchorAt(editor_.diagram(), *pin);
    looseWire_ = quickRoute(held, {point, -held.facing, {point, point}});
  }
  picker_->open(viewport_.toPixel(point).toPoint() - QPoint(0, 20), prompt, query, search);
}

void Canvas::searchWire() {
  const QPoint corner(width() / 2 - 160, 12);
  picker_->open(corner, tr("Draw a wire from…"), {}, sourceSearch(editor_, [this, corner](PinRef source) {
                  const QString prompt = tr("From %1 to…").arg(formatPin(editor_.diagram().end(source)));
                  picker_->open(corner, prompt, {}, targetSearch(editor_, source));
                }));
}

void Canvas::searchItems() {
  picker_->open({width() / 2 - 160, 12}, tr("Find by name…"), {}, itemSearch(editor_, [this] { revealSelection(); }));
}

void Canvas::searchReplacement() {
  picker_->open({width() / 2 - 160, 12}, tr("Change the type to…"), {}, replacementSearch(editor_));
}

void Canvas::addNote() {
  if (editor_.focus().level()) {
    editNote(0, {snapped(workingPoint()), QSizeF(280, 40)}, {});
  }
}

void Canvas::editNote(Id note, const QRectF& box, const QString& text) {
  const QRectF pixels(viewport_.toPixel(box.topLeft()), box.size() * viewport_.scale);
  inlineEditor_->open(InlineEditor::Kind::Note, pixels.toRect(), viewport_.scale, text,
                      [this, note, box](const QString& typed) { setNoteText(editor_, note, box.topLeft(), typed); });
  inlineEditor_->reportTyping([this, note, box, level = shownType_](const std::optional<QString>& typed) {
    const auto write = [=](model::Model& model) {
      if (model::Type* type = model.findType(level)) {
        writeNote(*type, note != 0 ? note : model::newId(), box.topLeft(), *typed);
      }
    };
    editor_.document().setTyping(typed ? std::function<void(model::Model&)>(write) : nullptr);
  });
}

void Canvas::renameSelection() {
  finishTyping();
  const Node* node = editor_.selectedNode();
  if (!node || node->loose) {
    return;
  }
  scrollTo(node->box);
  const QRectF pixels(viewport_.toPixel(node->box.topLeft()), node->box.size() * viewport_.scale);
  inlineEditor_->open(InlineEditor::Kind::Name, pixels.toRect(), viewport_.scale, QString::fromStdString(node->name),
                      [this, id = node->id](const QString& typed) { renameNode(editor_, id, typed.toStdString()); });
}

void Canvas::activateSelection() {
  const std::vector<Id> selection = editor_.selection();
  if (const NoteBox* note = selection.size() == 1 ? editor_.diagram().note(selection.front()) : nullptr) {
    editNote(note->id, note->box, note->text);
    return;
  }
  Focus& focus = editor_.focus();
  if (editor_.diagram().isOfPhases) {
    focus.requestRename();
    return;
  }
  const Node* node = editor_.selectedNode();
  if (!node || node->loose) {
    return;
  }
  const std::string type = node->type;
  const model::Type* own = editor_.document().model().findType(type);
  if (node->isTerminal()) {
    renameSelection();
  } else if (own != nullptr && own->script) {
    focus.requestScript(type);
  } else if (own == nullptr) {
    focus.requestRename();
  } else if (!focus.open(focus.pathOf(node->name))) {
    focus.openType(type);
  }
}

void Canvas::cancel() {
  press_.reset();
  if (gesture_) {
    gesture_.reset();
    editor_.endPreview();
    update();
  }
}

void Canvas::invalidate() {
  backdropStale_ = true;
  update();
}

void Canvas::lowerDetail() { settling_.start(); }

bool Canvas::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = gesture_ ? QString() : toolTipFor(hitAtPixel(help->pos()));
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainToolTip(text), this);
    return true;
  }
  if (event->type() == QEvent::Leave) {
    pointer_.reset();
    setHover({});
  }
  return QWidget::event(event);
}

QString Canvas::toolTipFor(const Hit& hit) const {
  if (hit.kind == Hit::Kind::Pin && editor_.diagram().isOfPhases) {
    return hit.pin.pin == TimeOutPin ? tr("Drag to draw a time-out") : tr("Drag to draw an input");
  }
  return hit.kind == Hit::Kind::Pin ? tr("%1\nDrag to draw a wire").arg(formatPin(editor_.diagram().end(hit.pin)))
                                    : describe(hit.id);
}

QString Canvas::describe(Id item) const {
  const Diagram& diagram = editor_.diagram();
  QString text;
  if (const Wire* wire = diagram.wire(item)) {
    text = formatPin(diagram.end(wire->from)) + " → " + formatPin(diagram.end(wire->to));
    text += diagram.isOfPhases ? '\n' + QString::fromStdString(wire->label) : "";
  } else if (const Node* node = diagram.node(item)) {
    const std::string title = node->isTerminal() ? node->name : node->name + " (" + node->type + ")";
    text = QString::fromStdString(node->summary.empty() ? title : title + "\n" + node->summary) +
           activity_.describe(*node);
  }
  const auto fault = editor_.marks().faults.find(item);
  return fault == editor_.marks().faults.end() ? text : text + "\n" + fault->second.message;
}

void Canvas::resizeEvent(QResizeEvent* event) {
  // When a panel opens and takes room, what was in sight stays in sight.
  const QRectF before = viewport_.visible(event->oldSize());
  const auto isCutOff = [&](const QRectF& bounds) {
    return before.contains(bounds) && !viewport_.visible(size()).contains(bounds);
  };
  if (keepFitted_ || isCutOff(editor_.diagram().bounds())) {
    zoomToFit();
  } else if (isCutOff(selectionBounds())) {
    revealSelection();
  }
  invalidate();
  placeNotice();
}

} // namespace devs::gui::canvas
