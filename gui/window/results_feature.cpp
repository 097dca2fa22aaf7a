#include "document/document.h"
#include "document/focus.h"
#include "results/results_panel.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QMenu>

namespace devs::gui {

void addResults(Workbench& workbench) {
  auto* panel = new ResultsPanel(workbench.run(), workbench.dialogs());
  workbench.addDock("resultsDock", "Results", panel, DockPlace::Results);
  workbench.menu(Menu::Export).addAction(&panel->exportAction());
  QObject::connect(panel, &ResultsPanel::componentChosen, &workbench.focus(), &Focus::revealPath);
  QObject::connect(&workbench.document(), &Document::wasReset, panel, [panel] { panel->setWarmup(0); });
}

} // namespace devs::gui
