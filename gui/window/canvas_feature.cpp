#include "canvas/canvas.h"
#include "canvas/pane.h"
#include "document/focus.h"
#include "simulation/run_controller.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QMenu>

namespace devs::gui {

void addCanvas(Workbench& workbench) {
  auto* pane = new canvas::Pane(workbench.document(), workbench.focus(), workbench.dialogs());
  workbench.setCentralWidget(pane);
  workbench.menu(Menu::Export).addActions(pane->menus().exporting);
  workbench.menu(Menu::Edit).addActions(pane->menus().edit);
  workbench.menu(Menu::View).addActions(pane->menus().view);
  workbench.menu(Menu::Model).addActions(pane->menus().model);
  workbench.menu(Menu::Arrange).addActions(pane->menus().arrange);

  canvas::Canvas* view = &pane->canvas();
  RunController* run = &workbench.run();
  const auto showCurrent = [view, run](const Frame& frame) {
    if (run->outdated()) {
      view->showFrame({});
    } else {
      view->showFrame(frame);
    }
  };
  QObject::connect(run, &RunController::frameReady, view, showCurrent);
  QObject::connect(run, &RunController::cleared, view, [view] { view->showFrame({}); });
  QObject::connect(run, &RunController::stateChanged, view, [view, run] {
    if (run->outdated()) {
      view->showFrame({});
    }
  });
  view->setFocus();
}

} // namespace devs::gui
