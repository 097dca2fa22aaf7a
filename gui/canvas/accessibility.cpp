#include "canvas/accessibility.h"

#include "canvas/canvas.h"
#include "canvas/editor.h"

#include <QAccessibleWidget>

namespace devs::gui::canvas {
namespace {

class AccessibleItem final : public QAccessibleInterface, public QAccessibleActionInterface {
public:
  AccessibleItem(Canvas& canvas, Id id) : canvas_(canvas), id_(id) {}

  [[nodiscard]] Id id() const { return id_; }
  [[nodiscard]] bool isValid() const override { return diagram().index.contains(id_); }
  [[nodiscard]] QObject* object() const override { return nullptr; }
  [[nodiscard]] QAccessibleInterface* parent() const override {
    return QAccessible::queryAccessibleInterface(&canvas_);
  }
  [[nodiscard]] QWindow* window() const override { return parent()->window(); }
  [[nodiscard]] QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
  [[nodiscard]] QAccessibleInterface* childAt(int /*x*/, int /*y*/) const override { return nullptr; }
  [[nodiscard]] int childCount() const override { return 0; }
  int indexOfChild(const QAccessibleInterface* /*child*/) const override { return -1; }
  [[nodiscard]] QAccessible::Role role() const override { return QAccessible::ListItem; }
  void setText(QAccessible::Text /*kind*/, const QString& /*text*/) override {}

  [[nodiscard]] QString text(QAccessible::Text kind) const override {
    if (kind == QAccessible::Description) {
      return canvas_.describe(id_);
    }
    return kind == QAccessible::Name ? name() : QString();
  }
  [[nodiscard]] QRect rect() const override {
    const QRectF box = diagram().boxOf(id_);
    const QRect pixels =
        QRectF(canvas_.viewport().toPixel(box.topLeft()), box.size() * canvas_.viewport().scale).toAlignedRect();
    return pixels.adjusted(-1, -1, 1, 1).translated(canvas_.mapToGlobal(QPoint()));
  }
  [[nodiscard]] QAccessible::State state() const override {
    QAccessible::State state;
    state.focusable = true;
    state.selectable = true;
    state.selected = canvas_.editor().isSelected(id_);
    state.focused = canvas_.hasFocus() && canvas_.editor().selection() == std::vector{id_};
    return state;
  }

  void* interface_cast(QAccessible::InterfaceType type) override { // NOLINT(readability-identifier-naming): Qt's name
    return type == QAccessible::ActionInterface ? static_cast<QAccessibleActionInterface*>(this) : nullptr;
  }
  [[nodiscard]] QStringList actionNames() const override { return {setFocusAction(), pressAction()}; }
  [[nodiscard]] QStringList keyBindingsForAction(const QString& /*action*/) const override { return {}; }
  void doAction(const QString& action) override {
    canvas_.setFocus();
    canvas_.editor().select({id_});
    canvas_.revealSelection();
    if (action == pressAction()) {
      canvas_.activateSelection();
    }
  }

private:
  [[nodiscard]] const Diagram& diagram() const { return canvas_.editor().diagram(); }
  [[nodiscard]] QString name() const {
    if (const Wire* wire = diagram().wire(id_)) {
      return Canvas::tr("Wire from %1 to %2")
          .arg(formatPin(diagram().end(wire->from)), formatPin(diagram().end(wire->to)));
    }
    if (const NoteBox* note = diagram().note(id_)) {
      return Canvas::tr("Note: %1").arg(note->text);
    }
    const Node* node = diagram().node(id_);
    if (node == nullptr) {
      return {};
    }
    const QString port = node->kind == NodeKind::Input ? Canvas::tr("input port") : Canvas::tr("output port");
    return QString::fromStdString(node->name) + ", " + (node->isTerminal() ? port : QString::fromStdString(node->type));
  }

  Canvas& canvas_;
  Id id_;
};

/// Its children are the diagram's items, and then its own widgets.
class AccessibleCanvas final : public QAccessibleWidget {
public:
  explicit AccessibleCanvas(Canvas& canvas) : QAccessibleWidget(&canvas, QAccessible::List), canvas_(canvas) {}
  AccessibleCanvas(const AccessibleCanvas&) = delete;
  AccessibleCanvas& operator=(const AccessibleCanvas&) = delete;
  ~AccessibleCanvas() override {
    for (const auto& [id, registered] : items_) {
      QAccessible::deleteAccessibleInterface(registered);
    }
  }

  [[nodiscard]] int childCount() const override { return itemCount() + QAccessibleWidget::childCount(); }
  [[nodiscard]] QAccessibleInterface* child(int index) const override {
    if (index < 0 || index >= itemCount()) {
      return QAccessibleWidget::child(index - itemCount());
    }
    return itemWithId(canvas_.editor().diagram().itemAt(static_cast<std::size_t>(index)));
  }
  int indexOfChild(const QAccessibleInterface* child) const override {
    if (const auto* item = dynamic_cast<const AccessibleItem*>(child)) {
      return item->isValid() ? static_cast<int>(canvas_.editor().diagram().placeOf(item->id())) : -1;
    }
    const int index = QAccessibleWidget::indexOfChild(child);
    return index < 0 ? index : index + itemCount();
  }
  [[nodiscard]] QAccessibleInterface* focusChild() const override {
    const std::vector<Id> selection = canvas_.editor().selection();
    return canvas_.hasFocus() && selection.size() == 1 ? itemWithId(selection.front())
                                                       : QAccessibleWidget::focusChild();
  }

private:
  [[nodiscard]] int itemCount() const { return static_cast<int>(canvas_.editor().diagram().itemCount()); }
  [[nodiscard]] QAccessibleInterface* itemWithId(Id id) const {
    if (!items_.contains(id)) {
      items_[id] = QAccessible::registerAccessibleInterface(new AccessibleItem(canvas_, id));
    }
    return QAccessible::accessibleInterface(items_[id]);
  }

  Canvas& canvas_;
  mutable std::unordered_map<Id, QAccessible::Id> items_;
};

QAccessibleInterface* accessibleCanvasFor(const QString& /*className*/, QObject* object) {
  auto* canvas = qobject_cast<Canvas*>(object);
  return canvas != nullptr ? new AccessibleCanvas(*canvas) : nullptr;
}

} // namespace

void makeAccessible(Canvas& canvas) {
  QAccessible::installFactory(accessibleCanvasFor);
  QObject::connect(&canvas.editor(), &Editor::rebuilt, &canvas, [&canvas] {
    QAccessibleEvent event(&canvas, QAccessible::ObjectReorder);
    QAccessible::updateAccessibility(&event);
  });
  QObject::connect(&canvas.editor(), &Editor::selectionChanged, &canvas, [&canvas] {
    QAccessibleInterface* focused = QAccessible::isActive() && canvas.hasFocus()
                                        ? QAccessible::queryAccessibleInterface(&canvas)->focusChild()
                                        : nullptr;
    if (focused != nullptr) {
      QAccessibleEvent event(focused, QAccessible::Focus);
      QAccessible::updateAccessibility(&event);
    }
  });
}

} // namespace devs::gui::canvas
