#include "canvas/pane.h"

#include "canvas/breadcrumb.h"
#include "canvas/canvas.h"
#include "canvas/commands.h"
#include "canvas/editor.h"
#include "canvas/export.h"
#include "canvas/graphviz.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace devs::gui::canvas {
namespace {

constexpr double zoomStep = 1.25;

QToolButton* toolButton(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setAutoRaise(true);
  button->setIconSize({18, 18});
  button->setFocusPolicy(Qt::NoFocus);
  return button;
}

} // namespace

Pane::Pane(Document& document, Focus& focus, Dialogs& dialogs, QWidget* parent)
    : QWidget(parent), dialogs_(dialogs), editor_(new Editor(document, focus)), canvas_(new Canvas(*editor_, this)),
      graphviz_(new GraphvizLayout(*editor_, this)) {
  // Children go in the order that they came, and the editor must outlast those that use it.
  editor_->setParent(this);
  addEditActions();
  addViewActions();
  addModelActions();
  addArrangeActions();
  add(menus_.exporting, "exportDiagram", tr("&Diagram…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, {},
      [this] { askForExport(); });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(makeBar());
  layout->addWidget(canvas_, 1);
  setFocusProxy(canvas_);

  connect(editor_, &Editor::selectionChanged, this, &Pane::enableActions);
  connect(canvas_, &Canvas::menuRequested, this, &Pane::showMenu);
  enableActions();
}

QAction* Pane::add(QList<QAction*>& menu, const QString& name, const QString& text, const QKeySequence& keys,
                   const QString& iconName, const std::function<void()>& run, Condition enabled) {
  auto* action = new QAction(iconName.isEmpty() ? QIcon() : icon(iconName), text, this);
  action->setObjectName(name);
  action->setShortcut(keys);
  if (!keys.isEmpty()) {
    action->setToolTip(QStringLiteral("%1 (%2)").arg(action->toolTip(), keys.toString(QKeySequence::NativeText)));
  }
  connect(action, &QAction::triggered, this, [this, action, run] {
    canvas_->cancel();
    canvas_->finishTyping();
    if (action->isEnabled()) {
      run();
    }
  });
  canvas_->addAction(action);
  conditions_.emplace_back(action, std::move(enabled));
  menu << action;
  return action;
}

void Pane::addSeparator(QList<QAction*>& menu) {
  menu << new QAction(this);
  menu.back()->setSeparator(true);
}

void Pane::addEditActions() {
  QList<QAction*>& menu = menus_.edit;
  addSeparator(menu);
  QAction* remove = add(
      menu, "delete", tr("&Delete"), Qt::Key_Delete, "remove", [this] { deleteSelection(*editor_); },
      [](const Selected& is) { return is.boxes() + is.wires > 0; });
  remove->setShortcuts({Qt::Key_Delete, Qt::Key_Backspace});
  QAction* selectAll = add(menu, "selectAll", tr("Select &All"), QKeySequence::SelectAll, {}, [this] {
    editor_->select(itemsIn(editor_->diagram(), editor_->diagram().bounds().adjusted(-1, -1, 1, 1)));
  });
  QAction* rename = add(
      menu, "rename", tr("Re&name"), Qt::Key_F2, {}, [this] { canvas_->renameSelection(); },
      [this](const Selected& /*is*/) { return editor_->selectedNode() && !editor_->selectedNode()->loose; });
  // Lists and editors elsewhere in the window have their own use for these keys.
  for (QAction* action : {remove, selectAll, rename}) {
    action->setShortcutContext(Qt::WidgetShortcut);
  }
  add(menu, "findItem", tr("&Find in Model…"), QKeySequence::Find, "search", [this] { canvas_->searchItems(); });
}

void Pane::addViewActions() {
  QList<QAction*>& menu = menus_.view;
  addSeparator(menu);
  add(menu, "zoomIn", tr("Zoom &In"), QKeySequence::ZoomIn, "zoom-in", [this] {
    canvas_->zoomTo(canvas_->viewport().scale * zoomStep);
  })->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
  add(menu, "zoomOut", tr("Zoom &Out"), Qt::CTRL | Qt::Key_Minus, "zoom-out",
      [this] { canvas_->zoomTo(canvas_->viewport().scale / zoomStep); });
  add(menu, "zoomActual", tr("&Actual Size"), Qt::CTRL | Qt::Key_1, {}, [this] { canvas_->zoomTo(1); });
  add(menu, "zoomToFit", tr("Zoom to &Fit"), Qt::CTRL | Qt::Key_0, "zoom-fit", [this] { canvas_->zoomToFit(); });
  addSeparator(menu);
  const auto canOpen = [this](const Selected& /*is*/) {
    const Node* node = editor_->selectedNode();
    return node && (node->kind == NodeKind::Coupled || node->kind == NodeKind::Script);
  };
  add(
      menu, "openComponent", tr("Open &Component"), Qt::ALT | Qt::Key_Down, {},
      [this] { canvas_->activateSelection(); }, canOpen);
  add(
      menu, "levelUp", tr("&Up One Level"), Qt::ALT | Qt::Key_Up, "up", [this] { editor_->focus().up(); },
      [this](const Selected& /*is*/) { return editor_->focus().path() != "/"; });
}

void Pane::addModelActions() {
  QList<QAction*>& menu = menus_.model;
  addSeparator(menu);
  add(menu, "addBlock", tr("Add &Block…"), Qt::CTRL | Qt::Key_K, "add", [this] { canvas_->searchTypes(); });
  add(
      menu, "addBlockAfter", tr("Add Block A&fter…"), Qt::CTRL | Qt::Key_B, {}, [this] { canvas_->searchSuccessor(); },
      [this](const Selected& /*is*/) {
        return !editor_->diagram().isOfPhases && editor_->selectedNode() &&
               firstPin(*editor_->selectedNode(), Side::Output);
      });
  add(
      menu, "changeType", tr("Change T&ype…"), {}, {}, [this] { canvas_->searchReplacement(); },
      [](const Selected& is) { return is.components > 0; });
  add(menu, "addWire", tr("Add &Wire…"), Qt::CTRL | Qt::Key_T, "wire", [this] { canvas_->searchWire(); });
  add(menu, "addNote", tr("Add &Note"), Qt::CTRL | Qt::Key_M, "note", [this] { canvas_->addNote(); });
  const auto isCoupled = [this](const Selected& /*is*/) { return !editor_->diagram().isOfPhases; };
  add(menu, "addInput", tr("Add &Input Port…"), {}, "port-input", [this] { askForPort(true); }, isCoupled);
  add(menu, "addOutput", tr("Add &Output Port…"), {}, "port-output", [this] { askForPort(false); }, isCoupled);
  const auto oneTerminal = [this](const Selected& is) {
    return is.terminals == 1 && editor_->selectedNode() && !editor_->selectedNode()->loose;
  };
  add(
      menu, "portUp", tr("Move Port Up"), Qt::Key_PageUp, {}, [this] { reorderTerminal(*editor_, -1); }, oneTerminal)
      ->setShortcutContext(Qt::WidgetShortcut);
  add(
      menu, "portDown", tr("Move Port Down"), Qt::Key_PageDown, {}, [this] { reorderTerminal(*editor_, 1); },
      oneTerminal)
      ->setShortcutContext(Qt::WidgetShortcut);
}

void Pane::addArrangeActions() {
  QList<QAction*>& menu = menus_.arrange;
  addSeparator(menu);
  QAction* layOut = add(menu, "layOut", tr("&Lay Out Automatically"), Qt::CTRL | Qt::Key_L, "layout", [this] {
    if (graphviz_->isRunning()) {
      graphviz_->cancel();
    } else {
      graphviz_->start();
    }
  });
  connect(graphviz_, &GraphvizLayout::runningChanged, this, [this, layOut](bool running) {
    layOut->setText(running ? tr("Stop &Laying Out") : tr("&Lay Out Automatically"));
    canvas_->showNotice(running ? tr("Laying out… Ctrl+L or any edit stops it.") : QString());
  });
  connect(graphviz_, &GraphvizLayout::applied, canvas_, &Canvas::zoomToFit);
  add(
      menu, "flip", tr("&Flip"), Qt::CTRL | Qt::Key_R, "flip", [this] { flipSelection(*editor_); },
      [](const Selected& is) { return is.components > 0; });
  add(
      menu, "removeBends", tr("Remove &Bends"), {}, {}, [this] { straightenSelection(*editor_); },
      [](const Selected& is) { return is.bentWires > 0; });
  addSeparator(menu);
  const auto addAlign = [&](const QString& name, const QString& text, Qt::AlignmentFlag edge) {
    add(
        menu, name, text, {}, {}, [this, edge] { alignSelection(*editor_, edge); },
        [](const Selected& is) { return is.boxes() >= 2; });
  };
  addAlign("alignLeft", tr("Align L&eft"), Qt::AlignLeft);
  addAlign("alignCentre", tr("Align &Centres"), Qt::AlignHCenter);
  addAlign("alignRight", tr("Align &Right"), Qt::AlignRight);
  addAlign("alignTop", tr("Align &Top"), Qt::AlignTop);
  addAlign("alignMiddle", tr("Align &Middles"), Qt::AlignVCenter);
  addAlign("alignBottom", tr("Align B&ottom"), Qt::AlignBottom);
  addSeparator(menu);
  const auto addDistribute = [&](const QString& name, const QString& text, Qt::Orientation orientation) {
    add(
        menu, name, text, {}, {}, [this, orientation] { distributeSelection(*editor_, orientation); },
        [](const Selected& is) { return is.boxes() >= 3; });
  };
  addDistribute("distributeHorizontally", tr("Distribute &Horizontally"), Qt::Horizontal);
  addDistribute("distributeVertically", tr("Distribute &Vertically"), Qt::Vertical);
}

QWidget* Pane::makeBar() {
  auto* bar = new QWidget;
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(4, 2, 4, 2);
  row->setSpacing(1);
  row->addWidget(toolButton(findChild<QAction*>("levelUp")));
  row->addWidget(new Breadcrumb(editor_->document(), editor_->focus()), 1);
  for (const char* name : {"addBlock", "addNote", "findItem", "layOut", "zoomToFit"}) {
    row->addWidget(toolButton(findChild<QAction*>(name)));
  }
  QAction* actual = findChild<QAction*>("zoomActual");
  const auto showZoom = [actual](double scale) { actual->setIconText(QStringLiteral("%1%").arg(qRound(scale * 100))); };
  showZoom(canvas_->viewport().scale);
  connect(canvas_, &Canvas::zoomChanged, actual, showZoom);
  QToolButton* zoom = toolButton(actual);
  zoom->setFixedWidth(fontMetrics().horizontalAdvance("400%") + 22);
  row->addWidget(zoom);
  return bar;
}

Pane::Selected Pane::selected() const {
  Selected count;
  for (const Id id : editor_->selection()) {
    if (const Node* node = editor_->diagram().node(id)) {
      const bool isPhase = node->kind == NodeKind::Phase;
      count.phases += isPhase ? 1 : 0;
      (node->isTerminal() ? count.terminals : count.components) += isPhase ? 0 : 1;
    } else if (const Wire* wire = editor_->diagram().wire(id)) {
      ++count.wires;
      count.bentWires += wire->bends.empty() ? 0 : 1;
    } else {
      ++count.notes;
    }
  }
  return count;
}

void Pane::enableActions() {
  const Selected count = selected();
  const bool isOfPhases = editor_->diagram().isOfPhases;
  for (const auto& [name, text] : {std::pair("addBlock", isOfPhases ? tr("Add Phase") : tr("Add &Block…")),
                                   std::pair("addWire", isOfPhases ? tr("Add Arro&w…") : tr("Add &Wire…"))}) {
    auto* action = findChild<QAction*>(name);
    action->setText(text);
    action->setToolTip(
        QStringLiteral("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
  }
  for (const auto& [action, condition] : conditions_) {
    action->setEnabled(editor_->focus().level() && (!condition || condition(count)));
  }
}

void Pane::showMenu(QPoint position) {
  // Actions of other features are offered too, so all are found by name. Those that do not apply are left out.
  static const QList<QStringList> forNothing{
      {"addBlock", "addNote", "addInput", "addOutput"}, {"paste", "selectAll"}, {"layOut", "zoomToFit", "levelUp"}};
  static const QList<QStringList> forItems{
      {"openComponent", "rename", "portUp", "portDown", "addBlockAfter", "addWire"},
      {"cut", "copy", "duplicate", "delete"},
      {"changeType", "group", "ungroup", "makeUnique", "saveToLibrary"},
      {"flip", "removeBends", "alignLeft", "alignTop", "distributeHorizontally", "distributeVertically"}};
  static const QList<QStringList> forWires{{"addBlock", "removeBends"}, {"delete"}};
  const Selected count = selected();
  auto* menu = new QMenu(this);
  menu->setObjectName("canvasMenu");
  menu->setAttribute(Qt::WA_DeleteOnClose);
  const QList<QStringList>& withoutBoxes = count.wires > 0 ? forWires : forNothing;
  for (const QStringList& section : count.boxes() > 0 ? forItems : withoutBoxes) {
    for (const QString& name : section) {
      if (auto* action = window()->findChild<QAction*>(name); action && action->isEnabled()) {
        menu->addAction(action);
      }
    }
    menu->addSeparator();
  }
  menu->popup(position);
}

void Pane::askForPort(bool input) {
  const QString fresh = QString::fromStdString(freshPortName(*editor_, input ? "in" : "out"));
  if (const auto name = dialogs_.askText(input ? tr("Add Input Port") : tr("Add Output Port"), tr("Name:"), fresh)) {
    addTerminal(*editor_, input ? Side::Input : Side::Output, name->trimmed().toStdString(), std::nullopt);
    canvas_->revealSelection();
  }
}

void Pane::askForExport() {
  const Document& document = editor_->document();
  const std::string type = editor_->focus().typeName();
  const QString stem = type == document.model().root ? document.baseName() : QString::fromStdString(type);
  const QString path = dialogs_.saveFile(tr("Export Diagram"), stem + ".svg", "SVG (*.svg);;PDF (*.pdf);;PNG (*.png)");
  if (path.isEmpty()) {
    return;
  }
  try {
    exportDiagram(document, type, path);
    canvas_->showNotice(tr("Exported to %1").arg(path));
  } catch (const std::runtime_error& error) {
    dialogs_.showError(tr("Export Diagram"), QString::fromUtf8(error.what()));
  }
}

} // namespace devs::gui::canvas
