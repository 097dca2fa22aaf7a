#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "document/saving.h"
#include "scripting/script_panel.h"
#include "scripting/specification.h"
#include "scripting/templates.h"
#include "scripting/trial_panel.h"
#include "simulation/run_controller.h"
#include "theme/theme.h"
#include "window/features.h"
#include "window/new_type.h"
#include "window/workbench.h"

#include <QAction>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QUndoStack>

namespace devs::gui {

namespace {

void createAtomic(Workbench& workbench, ScriptTemplate kind) {
  const QString label = ScriptPanel::tr("New Atomic");
  const std::optional<std::string> name = askNewTypeName(workbench, label, "Atomic");
  if (!name) {
    return;
  }
  addTypeWithComponent(workbench, label, atomicFromTemplate(kind, *name));
  workbench.focus().requestScript(*name);
}

QList<QAction*> addAtomicCreators(Workbench& workbench) {
  workbench.menu(Menu::Model).addSeparator();
  QAction* textbook = workbench.addAction(Menu::Model, "newTextbookAtomic", ScriptPanel::tr("New &Textbook Atomic…"),
                                          Qt::CTRL | Qt::SHIFT | Qt::Key_T, "new-atomic");
  textbook->setToolTip(ScriptPanel::tr("A script with ta, output and the transitions of Parallel DEVS"));
  QAction* mealy = workbench.addAction(Menu::Model, "newMealyAtomic", ScriptPanel::tr("New &Mealy Atomic…"),
                                       Qt::CTRL | Qt::SHIFT | Qt::Key_M, "new-atomic");
  mealy->setToolTip(ScriptPanel::tr("A script whose internal emits and whose external only stores the input"));
  QObject::connect(textbook, &QAction::triggered, [&workbench] { createAtomic(workbench, ScriptTemplate::Textbook); });
  QObject::connect(mealy, &QAction::triggered, [&workbench] { createAtomic(workbench, ScriptTemplate::Mealy); });

  auto* button = new QToolButton;
  button->setObjectName("newAtomic");
  button->setIcon(icon("new-atomic"));
  button->setIconSize(workbench.toolBar().iconSize());
  button->setToolTip(ScriptPanel::tr("New scripted atomic"));
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  button->menu()->addActions({textbook, mealy});
  workbench.toolBar().addSeparator();
  workbench.toolBar().addWidget(button);
  return {textbook, mealy};
}

void exportSpecification(Workbench& workbench, const std::string& type) {
  const QString title = ScriptPanel::tr("Export Specification");
  const std::string text = specification(workbench.document(), type);
  const QString path =
      workbench.dialogs().saveFile(title, QString::fromStdString(type) + ".md", ScriptPanel::tr("Markdown (*.md)"));
  if (saveBytes(workbench.dialogs(), title, path, QByteArray::fromStdString(text))) {
    workbench.statusBar().showMessage(ScriptPanel::tr("Exported %1").arg(path), 8000);
  }
}

/// The selected component's type if the model defines it, and otherwise the open level's.
std::string typeInFocus(Workbench& workbench) {
  const model::Component* component = workbench.focus().selectedComponent();
  const bool isOwn = component != nullptr && workbench.document().model().findType(component->type) != nullptr;
  return isOwn ? component->type : workbench.focus().typeName();
}

void markRunFailures(RunController& run, ScriptPanel& panel) {
  QObject::connect(&run, &RunController::cleared, &panel, [&panel] { panel.setRunFault({}); });
  QObject::connect(&run, &RunController::failed, &panel, [&run, &panel] {
    if (const Failure& failure = *run.frame().failure; panel.showType(failure.type)) {
      panel.setRunFault(model::Fault{.message = failure.message, .type = failure.type, .line = failure.line});
    }
  });
}

} // namespace

void addScripting(Workbench& workbench) {
  Focus& focus = workbench.focus();
  const QList<QAction*> creators = addAtomicCreators(workbench);
  QAction* editScript =
      workbench.addAction(Menu::Model, "editScript", ScriptPanel::tr("Edit &Script"), Qt::Key_F4, "script");
  QAction* tryAlone =
      workbench.addAction(Menu::Model, "tryAlone", ScriptPanel::tr("Try &Alone"), Qt::SHIFT | Qt::Key_F4, "try-alone");
  QAction* specify =
      workbench.addAction(Menu::Export, "exportSpecification", ScriptPanel::tr("&Specification…"), {}, "specification");
  auto* tryScript = new QAction(icon("try-alone"), ScriptPanel::tr("Try this type alone"), &workbench.window());
  auto* specifyScript =
      new QAction(icon("specification"), ScriptPanel::tr("Export this type's specification…"), &workbench.window());

  auto* scripts = new ScriptPanel(workbench.document(), creators, {tryScript, specifyScript});
  auto* trials = new TrialPanel(workbench.document(), focus);
  QDockWidget* scriptDock = workbench.addDock("scriptDock", ScriptPanel::tr("Script"), scripts, DockPlace::Editor);
  QDockWidget* trialDock = workbench.addDock("trialDock", ScriptPanel::tr("Try Alone"), trials, DockPlace::Results);

  const auto openScript = [&workbench, scripts, scriptDock](const std::string& type, int line) {
    const bool isScripted = scripts->showType(type);
    workbench.showDock(scriptDock);
    scripts->edit(isScripted ? line : 0);
  };
  QObject::connect(&focus, &Focus::scriptRequested, scripts, openScript);
  QObject::connect(&focus, &Focus::selectionChanged, scripts, [&focus, scripts] {
    if (const model::Component* component = focus.selectedComponent()) {
      scripts->showType(component->type);
    }
  });
  QObject::connect(editScript, &QAction::triggered, scripts,
                   [&workbench, openScript] { openScript(typeInFocus(workbench), 0); });
  markRunFailures(workbench.run(), *scripts);

  QObject::connect(trialDock, &QDockWidget::visibilityChanged, trials, &TrialPanel::setInView);
  const auto openTrial = [&workbench, &focus, trials, trialDock](const std::string& type) {
    if (const model::Component* component = focus.selectedComponent();
        component != nullptr && component->type == type) {
      trials->tryComponent(focus.typeName(), *component);
    } else {
      trials->tryType(type);
    }
    workbench.showDock(trialDock);
    trials->setFocus();
  };
  QObject::connect(tryScript, &QAction::triggered, trials, [scripts, openTrial] { openTrial(scripts->typeName()); });
  QObject::connect(tryAlone, &QAction::triggered, trials, [&focus, scripts, openTrial] {
    if (scripts->isAncestorOf(scripts->window()->focusWidget())) {
      openTrial(scripts->typeName());
    } else {
      openTrial(focus.selectedComponent() != nullptr ? focus.selectedComponent()->type : focus.typeName());
    }
  });
  QObject::connect(specify, &QAction::triggered, scripts,
                   [&workbench] { exportSpecification(workbench, typeInFocus(workbench)); });
  QObject::connect(specifyScript, &QAction::triggered, scripts,
                   [&workbench, scripts] { exportSpecification(workbench, scripts->typeName()); });
}

} // namespace devs::gui
