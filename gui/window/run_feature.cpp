#include "debugger/run_controls.h"
#include "debugger/run_notice.h"
#include "debugger/run_status.h"
#include "debugger/wording.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "parameters/value_text.h"
#include "window/features.h"
#include "window/workbench.h"

#include "simulation/kept_runs.h"

#include <QAction>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>
#include <QToolBar>

namespace devs::gui {
namespace {

void feedRun(RunController& run, Document& document, Focus& focus) {
  run.setSource([&document] {
    return RunSource{.model = document.snapshot(), .library = document.library(), .limits = document.scriptLimits()};
  });
  QObject::connect(&document, &Document::changed, &run, [&](const Change& change) {
    const model::Model& model = document.model();
    if (change.outdatesRun) {
      run.outdate();
    }
    if (change.simulation) {
      run.setUntil(model.simulation.until);
    }
    if (change.plots) {
      run.setPlots(model.plots);
    }
    if (change.breakpoints) {
      run.setBreakpoints(model.breakpoints);
    }
  });
  QObject::connect(&document, &Document::wasReset, &run, [&] {
    run.setVariant({});
    run.kept().clear();
    run.setPlots(document.model().plots);
    run.setBreakpoints(document.model().breakpoints);
  });
  QObject::connect(&focus, &Focus::levelChanged, &run, [&] { run.setLevel(focus.path()); });
}

/// Asks until `accept` takes an amount, or the user cancels. It refuses one by throwing std::invalid_argument.
void askAmount(Dialogs& dialogs, const QString& title, const QString& label, QString typed,
               const std::function<void(double)>& accept, const Calendar& calendar = {}) {
  QString prompt = label;
  while (const auto answer = dialogs.askText(title, prompt, typed)) {
    try {
      accept(readTypedAmount(*answer, calendar));
      return;
    } catch (const std::invalid_argument& error) {
      typed = *answer;
      prompt = label + "\n" + QString::fromUtf8(error.what());
    }
  }
}

void goToTime(Workbench& workbench) {
  RunController& run = workbench.run();
  const auto tick = workbench.document().model().simulation.resolution;
  const Resolution resolution = (tick ? Resolution::of(*tick) : std::nullopt).value_or(Resolution());
  askAmount(
      workbench.dialogs(), RunController::tr("Go to Time"),
      RunController::tr("Run ahead, or go back, to the end of the step at this time:"), {},
      [&](double time) { run.seek(endOfStep(resolution.ticks(time))); },
      workbench.document().model().simulation.calendar());
}

void addMoves(Workbench& workbench, SpeedControl* speed) {
  RunController& run = workbench.run();
  const auto add = [&](const char* name, const char* text, const QKeySequence& keys, const char* icon, auto slot) {
    QAction* action = workbench.addAction(Menu::Simulation, name, RunController::tr(text), keys, icon);
    QObject::connect(action, &QAction::triggered, &run, slot);
    return action;
  };
  QAction* go = add("run", "&Run", Qt::Key_F5, "run", [speed] { speed->run(); });
  go->setIcon(icon("run", Role::Success));
  QAction* pause = add("pause", "&Pause", Qt::Key_F6, "pause", &RunController::pause);
  QAction* reset = add("reset", "R&eset", Qt::SHIFT | Qt::Key_F5, "reset", &RunController::reset);
  workbench.menu(Menu::Simulation).addSeparator();
  QAction* step = add("step", "&Step", Qt::Key_F10, "step", &RunController::step);
  QAction* round = add("stepRound", "Step One R&ound", Qt::Key_F11, "step-round", &RunController::stepRound);
  QAction* back = add("stepBack", "Step &Back", Qt::SHIFT | Qt::Key_F10, "step-back", &RunController::stepBack);
  QAction* roundBack = add("stepRoundBack", "Step Bac&k One Round", Qt::SHIFT | Qt::Key_F11, "step-round-back",
                           &RunController::stepRoundBack);
  QAction* seek = add("goToTime", "Go to &Time…", {}, "", [&workbench] { goToTime(workbench); });
  // Xfce and KDE take the second for themselves.
  seek->setShortcuts({Qt::CTRL | Qt::Key_J, Qt::CTRL | Qt::Key_F10});

  const auto follow = [=, &run] {
    const bool running = run.state() == RunState::Running;
    const bool canGoBack = !run.outdated() && (running || run.frame().cursor > Moment{});
    pause->setEnabled(running);
    reset->setEnabled(run.state() != RunState::Idle);
    back->setEnabled(canGoBack);
    roundBack->setEnabled(canGoBack);
  };
  QObject::connect(&run, &RunController::stateChanged, go, follow);
  follow();
  workbench.toolBar().addSeparator();
  workbench.toolBar().addActions({go, pause, reset});
  workbench.toolBar().addSeparator();
  workbench.toolBar().addActions({back, roundBack, round, step});
}

void addSpeedCommands(Workbench& workbench, SpeedControl* speed) {
  workbench.menu(Menu::Simulation).addSeparator();
  QAction* slower = workbench.addAction(Menu::Simulation, "slower", SpeedControl::tr("S&lower"), Qt::Key_F7);
  QAction* faster = workbench.addAction(Menu::Simulation, "faster", SpeedControl::tr("&Faster"), Qt::Key_F8);
  QAction* realTime = workbench.addAction(Menu::Simulation, "realTime", SpeedControl::tr("Pace in Re&al Time…"));
  realTime->setCheckable(true);
  QObject::connect(slower, &QAction::triggered, speed, [speed] { speed->shift(-1); });
  QObject::connect(faster, &QAction::triggered, speed, [speed] { speed->shift(1); });
  QObject::connect(speed, &SpeedControl::changed, realTime,
                   [=] { realTime->setChecked(speed->realTime().has_value()); });
  QObject::connect(realTime, &QAction::triggered, speed, [=, &workbench](bool wanted) {
    speed->setRealTime(std::nullopt);
    if (wanted) {
      askAmount(workbench.dialogs(), SpeedControl::tr("Pace in Real Time"),
                SpeedControl::tr("Seconds that one unit of the model's time takes:"), "1", [speed](double seconds) {
                  if (seconds == 0) {
                    throw std::invalid_argument("Type a number above 0, such as 0.5.");
                  }
                  speed->setRealTime(seconds);
                });
    }
  });
}

void addCaptioned(QToolBar& toolBar, const QString& caption, QWidget* control) {
  QLabel* label = plainLabel({}, "muted");
  label->setText(caption);
  label->setContentsMargins(8, 0, 4, 0);
  toolBar.addWidget(label);
  toolBar.addWidget(control);
}

} // namespace

void addRunCommands(Workbench& workbench) {
  RunController& run = workbench.run();
  feedRun(run, workbench.document(), workbench.focus());
  auto* speed = new SpeedControl(run);
  QObject::connect(&workbench.document(), &Document::wasReset, speed, &SpeedControl::expectFirstRun);
  QObject::connect(speed, &SpeedControl::startedSlowly, speed, [&workbench] {
    workbench.statusBar().showMessage(SpeedControl::tr("A first run starts slowly. Press F5 again for full speed"),
                                      8000);
  });
  QObject::connect(speed, &SpeedControl::skippedSlowStart, &workbench.statusBar(), &QStatusBar::clearMessage);
  addMoves(workbench, speed);
  addSpeedCommands(workbench, speed);
  addCaptioned(workbench.toolBar(), RunController::tr("Time"), new TimeSlider(run));
  addCaptioned(workbench.toolBar(), RunController::tr("Until"), new EndTimeField(workbench.document()));
  addCaptioned(workbench.toolBar(), RunController::tr("Speed"), speed);
  workbench.statusBar().addPermanentWidget(new RunStatus(run));
  new RunNotice(run, workbench.focus(), *workbench.window().centralWidget());
}

} // namespace devs::gui
