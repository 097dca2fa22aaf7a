#include "document/dialogs.h"
#include "document/files.h"
#include "experiment/experiment_panel.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QAction>
#include <QDockWidget>
#include <QMenu>
#include <QToolBar>

namespace devs::gui {

void addExperiment(Workbench& workbench) {
  auto* panel = new ExperimentPanel(workbench.document(), workbench.run(), workbench.dialogs());
  QDockWidget* dock = workbench.addDock("experimentDock", QObject::tr("Experiment"), panel, DockPlace::Editor);
  QObject::connect(panel, &ExperimentPanel::progressChanged, dock,
                   [dock, title = dock->windowTitle()](std::optional<int> percent) {
                     dock->setWindowTitle(percent ? QStringLiteral("%1 %2%").arg(title).arg(*percent) : title);
                   });
  workbench.files().addGuard([panel, &dialogs = workbench.dialogs()] {
    return !panel->running() || dialogs.ask(QObject::tr("Experiment Running"),
                                            QObject::tr("An experiment is running. Stop it, and drop its results?"),
                                            {QObject::tr("Stop"), QObject::tr("Keep Running")}) == 0;
  });

  workbench.menu(Menu::Simulation).addSeparator();
  QAction* show =
      workbench.addAction(Menu::Simulation, "showExperiment", QObject::tr("E&xperiment…"), {}, "experiment");
  QAction* run =
      workbench.addAction(Menu::Simulation, "runExperiment", QObject::tr("Run Experime&nt"), Qt::CTRL | Qt::Key_F5);
  workbench.toolBar().addSeparator();
  workbench.toolBar().addAction(show);
  for (QAction* action : {show, run}) {
    QObject::connect(action, &QAction::triggered, panel, [&workbench, dock] { workbench.showDock(dock); });
  }
  QObject::connect(run, &QAction::triggered, panel, &ExperimentPanel::start);
}

} // namespace devs::gui
