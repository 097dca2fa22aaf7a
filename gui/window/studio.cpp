#include "window/studio.h"

#include "document/document.h"
#include "document/files.h"
#include "document/focus.h"
#include "document/recovery.h"
#include "document/trust.h"
#include "library/library.h"
#include "panels/inspector.h"
#include "simulation/run_controller.h"
#include "theme/theme.h"
#include "window/docks.h"
#include "window/features.h"
#include "window/main_window.h"
#include "window/standard_dialogs.h"

#include <QApplication>
#include <QMenuBar>
#include <QStatusBar>
#include <QStyle>
#include <QToolBar>

#include <clocale>
#include <map>

namespace devs::gui {

/// The window comes after all that its widgets refer to, so it is destroyed first.
struct Studio::Parts {
  explicit Parts(Dialogs* injected) : dialogs(injected != nullptr ? *injected : standardDialogs) {}

  StandardDialogs standardDialogs;
  Dialogs& dialogs;
  Trust trust{dialogs};
  Document document{trust.library()};
  Focus focus{document};
  RunController run;
  Files files{document, dialogs};
  Recovery recovery{document, dialogs};
  MainWindow window{document, files};
  Docks* docks = new Docks(window);
  QToolBar* toolBar = window.addToolBar(MainWindow::tr("Toolbar"));
  Inspector* inspector = nullptr;
  std::map<Menu, QMenu*> menus;
};

Studio::Studio(Dialogs* dialogs) {
  applySavedTheme();
  parts_ = std::make_unique<Parts>(dialogs);
  parts_->standardDialogs.setWindow(&window());
  toolBar().setObjectName("mainToolBar");
  toolBar().style()->polish(&toolBar()); // The style sheet knows it by that name.
  toolBar().setMovable(false);
  toolBar().setIconSize({18, 18});
  const auto showNotice = [this](const QString& text) { statusBar().showMessage(text, 8000); };
  QObject::connect(&parts_->files, &Files::notice, &window(), showNotice);
  QObject::connect(&parts_->recovery, &Recovery::notice, &window(), showNotice);
  QObject::connect(&parts_->window, &MainWindow::closing, parts_->docks, &Docks::remember);
  QObject::connect(&parts_->trust, &Trust::granted, &window(), [this, showNotice] {
    run().reset();
    showNotice(MainWindow::tr("The file is trusted until it changes. Run the model again."));
  });
  addMenus();
  addFeatures();
  parts_->docks->addToMenu(menu(Menu::View));
  parts_->docks->restore();
}

Studio::~Studio() {
  // Widgets lose the focus, and finish their edits, while the whole window is still there to hear of it.
  window().hide();
}

/// Menus, the toolbar and the tabs of the docks are filled in this order.
void Studio::addFeatures() {
  addFileCommands(*this);
  addUndo(*this);
  addEditing(*this);
  parts_->inspector = &addPanels(*this);
  addCanvas(*this);

  addRunCommands(*this);
  addPlots(*this);
  addDebugger(*this);
  addResults(*this);
  addComparing(*this);
  addProblems(*this);
  addScripting(*this);
  addExperiment(*this);
  addTypeCommands(*this);
  addLibraries(*this);
  addPreferences(*this);
  addHelp(*this);
}

void Studio::addMenus() {
  const auto add = [this](Menu which, const char* title) {
    parts_->menus[which] = window().menuBar()->addMenu(MainWindow::tr(title));
  };
  add(Menu::File, "&File");
  add(Menu::Edit, "&Edit");
  add(Menu::View, "&View");
  add(Menu::Model, "&Model");
  add(Menu::Arrange, "&Arrange");
  add(Menu::Simulation, "&Simulation");
  add(Menu::Debug, "&Debug");
  add(Menu::Help, "&Help");
  parts_->menus[Menu::Export] = new QMenu(MainWindow::tr("&Export"), &window());
}

void Studio::start(const QString& path) {
  window().show();
  if (const auto& rejections = document().library()->rejections(); !rejections.empty()) {
    statusBar().showMessage(MainWindow::tr("A plugin was refused: %1").arg(QString::fromStdString(rejections.front())));
  }
  if (!parts_->recovery.offerLostWork() && !path.isEmpty()) {
    if (path.startsWith(":/")) {
      files().openCopy(path);
    } else {
      files().open(path);
    }
  }
}

Files& Studio::files() { return parts_->files; }
Document& Studio::document() { return parts_->document; }
Focus& Studio::focus() { return parts_->focus; }
RunController& Studio::run() { return parts_->run; }
Dialogs& Studio::dialogs() { return parts_->dialogs; }
QMainWindow& Studio::window() { return parts_->window; }
QMenu& Studio::menu(Menu menu) { return *parts_->menus.at(menu); }
QToolBar& Studio::toolBar() { return *parts_->toolBar; }
QStatusBar& Studio::statusBar() { return *window().statusBar(); }

QAction* Studio::addAction(Menu menu, const QString& name, const QString& text, const QKeySequence& shortcut,
                           const QString& iconName) {
  auto* action = new QAction(text, &window());
  action->setObjectName(name);
  action->setShortcut(shortcut);
  if (!iconName.isEmpty()) {
    action->setIcon(icon(iconName));
  }
  if (!shortcut.isEmpty()) {
    action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), shortcut.toString(QKeySequence::NativeText)));
  }
  // Connected first, so that saving or running sees a value that is typed but not yet entered.
  if (menu != Menu::Edit) {
    QObject::connect(action, &QAction::triggered, &parts_->window, &MainWindow::finishTyping);
  }
  this->menu(menu).addAction(action);
  return action;
}

QDockWidget* Studio::addDock(const QString& name, const QString& title, QWidget* content, DockPlace place) {
  return parts_->docks->add(name, title, content, place);
}

void Studio::showDock(QDockWidget* dock) { parts_->docks->bringToFront(dock); }

void Studio::addInspectorSection(const QString& title, QWidget* content) {
  parts_->inspector->addSection(title, content);
}

void Studio::setCentralWidget(QWidget* widget) { window().setCentralWidget(widget); }

void prepareApplication() {
  // QApplication has just adopted the user's locale, in which strtod("1.5") may be 1.
  std::setlocale(LC_NUMERIC, "C");
  std::setlocale(LC_COLLATE, "C");
  QCoreApplication::setOrganizationName("devs-studio");
  QCoreApplication::setApplicationName("devs-studio");
  QCoreApplication::setApplicationVersion(DEVS_VERSION);
}

} // namespace devs::gui
