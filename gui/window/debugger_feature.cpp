#include "debugger/breakpoints_panel.h"
#include "debugger/exporter.h"
#include "debugger/inject_dialog.h"
#include "debugger/log_panel.h"
#include "debugger/moment_inspector.h"
#include "debugger/schedule_view.h"
#include "document/document.h"
#include "document/focus.h"
#include "window/features.h"
#include "window/workbench.h"

#include "debugger/cause_view.h"
#include "debugger/input_dialog.h"
#include "document/files.h"

#include <QAction>
#include <QApplication>
#include <QDockWidget>
#include <QKeyEvent>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>

namespace devs::gui {
namespace {

constexpr int debuggerNoticeMilliseconds = 8000;

/// On X11 a text field takes Ctrl+E for "end of line". This leaves an action's key to the action.
class ShortcutKeeper : public QObject {
public:
  explicit ShortcutKeeper(QAction* action) : QObject(action), keys_(action->shortcut()) {
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* focused) {
      if (focused != nullptr) {
        focused->installEventFilter(this);
      }
    });
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    return event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->keyCombination() == keys_[0];
  }

private:
  QKeySequence keys_;
};

template <class Slot>
QAction* addDebuggerAction(Workbench& workbench, Menu menu, const char* name, const char* text,
                           const QKeySequence& keys, Slot slot) {
  QAction* action = workbench.addAction(menu, name, LogPanel::tr(text), keys);
  QObject::connect(action, &QAction::triggered, action, slot);
  return action;
}

void addRunExports(Workbench& workbench, const EventLog& log) {
  auto* exporter = new Exporter(workbench.run(), workbench.document(), workbench.dialogs());
  workbench.statusBar().insertPermanentWidget(0, exporter);
  workbench.files().addQuitGuard([exporter] { return exporter->mayAbandon(); });
  QObject::connect(exporter, &Exporter::notice, exporter, [&workbench](const QString& text) {
    workbench.statusBar().showMessage(text, debuggerNoticeMilliseconds);
  });
  workbench.menu(Menu::Export).addSeparator();
  QAction* trace = addDebuggerAction(workbench, Menu::Export, "exportTrace", "&Trace…", Qt::CTRL | Qt::Key_E,
                                     [exporter] { exporter->exportCsv({}, Exporter::tr("Export Trace"), "trace"); });
  new ShortcutKeeper(trace);
  addDebuggerAction(workbench, Menu::Export, "exportFilteredTrace", "Trace as &Filtered in the Log…", {},
                    [exporter, &log] {
                      exporter->exportCsv({.filter = log.filter()}, Exporter::tr("Export Filtered Trace"), "filtered");
                    });
  addDebuggerAction(workbench, Menu::Export, "exportTable", "Ta&ble of Variables…", {},
                    [exporter] { exporter->exportTable(); });
  addDebuggerAction(workbench, Menu::Export, "exportJobLog", "&Job Log…", {},
                    [exporter] { exporter->exportCsv({.ofJobs = true}, Exporter::tr("Export Job Log"), "jobs"); });

  QAction* journal = addDebuggerAction(workbench, Menu::Debug, "saveJournal", "Save &Journal…", {},
                                       [exporter] { exporter->saveJournal(); });
  journal->setEnabled(false);
  RunController& run = workbench.run();
  QObject::connect(&run, &RunController::frameReady, journal,
                   [journal, &run] { journal->setEnabled(run.frame().network && !run.journal().empty()); });
}

/// Has the model built, and the run stand still.
void prepareForInput(RunController& run) {
  if (run.state() == RunState::Running) {
    run.pause();
  } else if (!run.frame().network || run.outdated()) {
    run.seek({});
  }
}

void addInputCommands(Workbench& workbench) {
  RunController& run = workbench.run();
  workbench.menu(Menu::Debug).addSeparator();
  addDebuggerAction(workbench, Menu::Debug, "inject", "&Inject a Value…", Qt::CTRL | Qt::SHIFT | Qt::Key_I, [&] {
    prepareForInput(run);
    (new InjectDialog(run, workbench.focus(), workbench.dialogs(), &workbench.window()))->open();
  });
  addDebuggerAction(workbench, Menu::Debug, "editInput", "I&nput of the Run…", {}, [&] {
    prepareForInput(run);
    (new InputDialog(run,
                     workbench.focus().selectedComponent() != nullptr ? workbench.focus().selectedPath()
                                                                      : workbench.focus().path(),
                     workbench.dialogs(), &workbench.window()))
        ->open();
  });
  QObject::connect(&workbench.document(), &Document::wasReset, &run, &RunController::forgetInput);
  QObject::connect(&run, &RunController::inputLeftOut, &run, [&](const std::vector<std::string>& reasons) {
    const QString more = reasons.size() > 1 ? LogPanel::tr(", as was that to %1 more").arg(reasons.size() - 1) : "";
    workbench.statusBar().showMessage(
        LogPanel::tr("After the edit, %1%2.").arg(QString::fromStdString(reasons.front()), more));
  });
}

} // namespace

void addDebugger(Workbench& workbench) {
  RunController& run = workbench.run();
  Focus& focus = workbench.focus();
  auto* moment = new MomentInspector(run, focus);
  workbench.addInspectorSection(LogPanel::tr("At this moment"), moment);

  auto* causes = new CauseView(run);
  QDockWidget* causesDock = workbench.addDock("why", LogPanel::tr("Why?"), causes, DockPlace::Aside);
  QObject::connect(moment, &MomentInspector::variableQuestioned, causes, &CauseView::explainValue);
  QObject::connect(moment, &MomentInspector::variableQuestioned, causes,
                   [&workbench, causesDock] { workbench.showDock(causesDock); });
  auto* log = new LogPanel(run, focus, *causes);
  QObject::connect(log, &LogPanel::explained, log, [&workbench, causesDock] { workbench.showDock(causesDock); });
  QDockWidget* logDock = workbench.addDock("log", LogPanel::tr("Log"), log, DockPlace::Results);
  QObject::connect(logDock, &QDockWidget::visibilityChanged, &log->log(), &EventLog::setActive);

  auto* schedule = new ScheduleView(run, focus);
  QDockWidget* scheduleDock = workbench.addDock("schedule", LogPanel::tr("Schedule"), schedule, DockPlace::Details);
  QObject::connect(scheduleDock, &QDockWidget::visibilityChanged, schedule, &ScheduleView::setActive);

  auto* breakpoints = new BreakpointsPanel(workbench.document(), focus);
  QDockWidget* breakpointsDock =
      workbench.addDock("breakpoints", LogPanel::tr("Breakpoints"), breakpoints, DockPlace::Details);

  addDebuggerAction(workbench, Menu::Debug, "toggleBreakpoint", "&Toggle Breakpoint", Qt::Key_F9, [=, &workbench] {
    workbench.statusBar().showMessage(breakpoints->toggleOnSelection(), debuggerNoticeMilliseconds);
  });
  addDebuggerAction(workbench, Menu::Debug, "showBreakpoints", "&Breakpoints…", Qt::SHIFT | Qt::Key_F9,
                    [=, &workbench] { workbench.showDock(breakpointsDock); });
  addDebuggerAction(workbench, Menu::Debug, "why", "&Why Did This Happen?", {}, [=, &workbench] {
    workbench.showDock(logDock);
    log->explainSelected();
  });
  addInputCommands(workbench);
  addRunExports(workbench, log->log());
}

} // namespace devs::gui
