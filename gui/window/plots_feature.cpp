#include "plots/plots_panel.h"
#include "plots/series_picker.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QDockWidget>
#include <QMenu>

namespace devs::gui {

void addPlots(Workbench& workbench) {
  auto* panel = new PlotsPanel(workbench.document(), workbench.focus(), workbench.run(), workbench.dialogs());
  QDockWidget* dock = workbench.addDock(QStringLiteral("plotsDock"), QObject::tr("Plots"), panel, DockPlace::Results);
  QObject::connect(dock, &QDockWidget::visibilityChanged, panel, &PlotsPanel::setInSight);
  QMenu* menu = workbench.menu(Menu::View).addMenu(QObject::tr("Plot&s"));
  menu->addActions(panel->actions());
  QObject::connect(menu, &QMenu::triggered, panel, [&workbench, dock] { workbench.showDock(dock); });
  QAction* figure = workbench.addAction(Menu::Export, "exportFigure", QObject::tr("Fi&gure…"));
  QObject::connect(figure, &QAction::triggered, panel, [panel] { panel->exportFigure(); });

  auto* picker = new SeriesPicker(workbench.document(), workbench.focus(), workbench.run());
  workbench.addInspectorSection(QObject::tr("Plot"), picker);
  QObject::connect(picker, &SeriesPicker::ticked, panel, [&workbench, dock] { workbench.showDock(dock); });
}

} // namespace devs::gui
