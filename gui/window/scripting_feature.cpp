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

#include "canvas/export.h"
#include "editing/lua_text.h"
#include "editing/rename.h"
#include "editing/types.h"
#include "files/files.h"
#include "model/json.h"
#include "scripting/tests_panel.h"

#include <QAction>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>
#include <QTemporaryDir>
#include <QToolBar>
#include <QToolButton>
#include <QUndoStack>

namespace devs::gui {

namespace {

void createModule(Workbench& workbench) {
  const QString label = ScriptPanel::tr("New Module");
  const std::optional<std::string> name = askNewTypeName(workbench, label, "helpers");
  if (name && !isVariableName(*name)) {
    workbench.dialogs().showError(label, ScriptPanel::tr("A module's name is one word of letters, digits and '_'."));
  } else if (name) {
    workbench.document().edit(
        label, [&](model::Model& model) { model.types.push_back(atomicFromTemplate(ScriptTemplate::Module, *name)); });
    workbench.focus().requestScript(*name);
  }
}

void renameModule(Workbench& workbench, const std::string& module) {
  const QString label = ScriptPanel::tr("Rename Module");
  try {
    if (const auto name =
            workbench.dialogs().askText(label, ScriptPanel::tr("Name:"), QString::fromStdString(module))) {
      workbench.document().edit(label,
                                [&](model::Model& model) { renameType(model, module, name->trimmed().toStdString()); });
    }
  } catch (const EditError& error) {
    workbench.dialogs().showError(label, error.what());
  }
}

void createAtomic(Workbench& workbench, ScriptTemplate kind) {
  const QString label = ScriptPanel::tr("New Atomic");
  const std::optional<std::string> name =
      askNewTypeName(workbench, label, kind == ScriptTemplate::Cell ? "Cell" : "Atomic");
  if (!name) {
    return;
  }
  workbench.document().undoStack().beginMacro(label);
  addTypeWithComponent(workbench, label, atomicFromTemplate(kind, *name));
  const Focus& focus = workbench.focus();
  if (const model::Component* added = focus.selectedComponent();
      kind == ScriptTemplate::Cell && added != nullptr && added->type == *name) {
    workbench.document().edit(label, [&, id = added->id](model::Model& model) {
      model::Type& level = typeNamed(model, focus.typeName());
      makeCellSpace(model, level, componentWithId(level, id), focus.selectedPath());
    });
  }
  workbench.document().undoStack().endMacro();
  workbench.focus().revealItem(*name, 0);
}

QList<QAction*> addAtomicCreators(Workbench& workbench) {
  workbench.menu(Menu::Model).addSeparator();
  QList<QAction*> creators;
  const auto add = [&](ScriptTemplate kind, const char* name, const char* text, const QKeySequence& keys,
                       const char* help) {
    const bool isDrawn = kind == ScriptTemplate::StateDiagram;
    QAction* action =
        workbench.addAction(Menu::Model, name, ScriptPanel::tr(text), keys, isDrawn ? "state-diagram" : "new-atomic");
    action->setToolTip(ScriptPanel::tr(help));
    QObject::connect(action, &QAction::triggered, [&workbench, kind] {
      kind == ScriptTemplate::Module ? createModule(workbench) : createAtomic(workbench, kind);
    });
    creators << action;
  };
  add(ScriptTemplate::StateDiagram, "newStateDiagram", "New State &Diagram…", Qt::CTRL | Qt::SHIFT | Qt::Key_D,
      "An atomic that is drawn as phases and arrows");
  add(ScriptTemplate::Textbook, "newTextbookAtomic", "New &Textbook Atomic…", Qt::CTRL | Qt::SHIFT | Qt::Key_T,
      "A script with ta, output and the transitions of Parallel DEVS");
  add(ScriptTemplate::Mealy, "newMealyAtomic", "New &Mealy Atomic…", Qt::CTRL | Qt::SHIFT | Qt::Key_M,
      "A script whose internal emits and whose external only stores the input");
  add(ScriptTemplate::PhaseAndSigma, "newPhaseAndSigma", "New Phase-and-Sigma Atomic…", {},
      "A script that keeps a phase and the time left in it");
  add(ScriptTemplate::Cell, "newCell", "New Cell…", {},
      "A grid of cells that follow a rule over their neighbours' values");
  add(ScriptTemplate::Module, "newModule", "New Module…", {}, "Lua that several types share");

  auto* button = new QToolButton;
  button->setObjectName("newAtomic");
  button->setIcon(icon("new-atomic"));
  button->setIconSize(workbench.toolBar().iconSize());
  button->setToolTip(ScriptPanel::tr("New atomic"));
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  button->menu()->addActions(creators);
  workbench.toolBar().addSeparator();
  workbench.toolBar().addWidget(button);
  return creators;
}

void exportSpecification(Workbench& workbench, const std::string& type) {
  const QString title = ScriptPanel::tr("Export Specification");
  std::string text;
  try {
    text = specification(workbench.document(), type, [&](const std::string& drawn) {
      const QTemporaryDir folder;
      exportDiagram(workbench.document(), drawn, folder.filePath("diagram.svg"));
      return QByteArray::fromStdString(files::readFile(folder.filePath("diagram.svg"), model::maxFileBytes));
    });
  } catch (const std::runtime_error& error) {
    workbench.dialogs().showError(title, error.what());
    return;
  }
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

void addTests(Workbench& workbench, TrialPanel& trials, QDockWidget* trialDock) {
  auto* tests = new TestsPanel(workbench.document());
  QDockWidget* dock = workbench.addDock("testsDock", ScriptPanel::tr("Tests"), tests, DockPlace::Results);
  QObject::connect(dock, &QDockWidget::visibilityChanged, tests, &TestsPanel::setInView);
  QObject::connect(tests, &TestsPanel::judged, dock, [dock, title = dock->windowTitle()](std::size_t failures) {
    dock->setWindowTitle(failures > 0 ? ScriptPanel::tr("%1: %2 failing").arg(title).arg(failures) : title);
  });
  QObject::connect(tests, &TestsPanel::reworkRequested, &trials,
                   [&workbench, &trials, trialDock](const model::Test& test) {
                     trials.tryTest(test);
                     workbench.showDock(trialDock);
                   });
  QObject::connect(tests, &TestsPanel::debuggerRequested, tests, [&workbench](const model::Test& test, Moment moment) {
    const std::string path = Bench(workbench.document().model(), test).path;
    if (!workbench.focus().open(path)) {
      workbench.focus().revealPath(path);
    }
    workbench.run().setVariant({.test = test});
    workbench.run().goTo(moment);
  });
}

/// For a state diagram, the same command shows its Lua.
void followTypeInFocus(Workbench& workbench, QAction& editScript) {
  const auto follow = [&workbench, &editScript] {
    const model::Type* type = workbench.document().model().findType(typeInFocus(workbench));
    editScript.setText(type != nullptr && type->isDiagram() ? ScriptPanel::tr("&Show as Lua")
                                                            : ScriptPanel::tr("Edit &Script"));
  };
  QObject::connect(&workbench.focus(), &Focus::selectionChanged, &editScript, follow);
  QObject::connect(&workbench.focus(), &Focus::levelChanged, &editScript, follow);
  QObject::connect(&workbench.document(), &Document::changed, &editScript, follow);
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
  QObject::connect(scripts, &ScriptPanel::renameRequested, scripts,
                   [&workbench, scripts] { renameModule(workbench, std::string(scripts->typeName())); });
  markRunFailures(workbench.run(), *scripts);
  followTypeInFocus(workbench, *editScript);
  addTests(workbench, *trials, trialDock);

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
