#include "document/document.h"
#include "document/focus.h"
#include "results/results_panel.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QDockWidget>
#include <QMenu>

namespace devs::gui {

void addResults(Workbench& workbench) {
  auto* panel = new ResultsPanel(workbench.run(), workbench.dialogs());
  QDockWidget* dock = workbench.addDock("resultsDock", "Results", panel, DockPlace::Results);
  QObject::connect(dock, &QDockWidget::visibilityChanged, panel, &ResultsPanel::setInSight);
  workbench.menu(Menu::Export).addAction(&panel->exportAction());
  QObject::connect(panel, &ResultsPanel::componentChosen, &workbench.focus(), &Focus::revealPath);
  Document& document = workbench.document();
  const auto showWarmup = [&document, panel] { panel->setWarmup(document.model().simulation.warmup); };
  QObject::connect(&document, &Document::wasReset, panel, showWarmup);
  QObject::connect(&document, &Document::changed, panel, showWarmup);
  QObject::connect(panel, &ResultsPanel::warmupEdited, &document, [&document](std::optional<double> warmup) {
    document.edit(ResultsPanel::tr("Set Warm-up"), [&](model::Model& model) { model.simulation.warmup = warmup; });
  });
}

} // namespace devs::gui
