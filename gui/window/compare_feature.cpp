#include "debugger/compare_panel.h"
#include "simulation/kept_runs.h"
#include "simulation/run_controller.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QDockWidget>
#include <QMenu>

namespace devs::gui {

void addComparing(Workbench& workbench) {
  RunController& run = workbench.run();
  auto* panel = new ComparePanel(workbench.document(), workbench.focus(), run, workbench.dialogs());
  QDockWidget* dock = workbench.addDock("compare", ComparePanel::tr("Compare"), panel, DockPlace::Results);
  workbench.menu(Menu::Debug).addSeparator();
  QAction* keep = workbench.addAction(Menu::Debug, "keepRun", ComparePanel::tr("&Keep This Run…"),
                                      Qt::CTRL | Qt::SHIFT | Qt::Key_K);
  QAction* go = workbench.addAction(Menu::Debug, "firstDifference", ComparePanel::tr("Go to First &Difference"));
  QObject::connect(keep, &QAction::triggered, panel, &ComparePanel::keepRun);
  QObject::connect(go, &QAction::triggered, panel, [&workbench, dock, panel] {
    workbench.showDock(dock);
    panel->goToFirstDifference();
  });
  const auto enable = [keep, go, &run] {
    keep->setEnabled(run.frame().network != nullptr);
    go->setEnabled(!run.kept().runs().empty());
  };
  QObject::connect(&run, &RunController::frameReady, keep, enable);
  QObject::connect(&run.kept(), &KeptRuns::changed, keep, enable);
  enable();
}

} // namespace devs::gui
