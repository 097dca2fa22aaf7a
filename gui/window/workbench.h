#pragma once

#include <QKeySequence>
#include <QString>

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;
class QStatusBar;
class QToolBar;
class QWidget;

namespace devs::gui {

class Dialogs;
class Document;
class Files;
class Focus;
class RunController;

/// Export is a submenu of File.
enum class Menu : std::uint8_t { File, Export, Edit, View, Model, Arrange, Simulation, Debug, Help };

/// Docks of one place share it as tabs.
enum class DockPlace : std::uint8_t {
  /// Left of the canvas, narrow: the palette, the model tree.
  Library,
  /// The same column, but closed until `showDock`: "Why?".
  Aside,
  /// Right of the canvas, about 300 pixels wide: the inspector, state, breakpoints.
  Details,
  /// Below the canvas, wide: plots, results, the log, problems.
  Results,
  /// Beside the canvas, tall, and closed until `showDock`: the script editor, experiments.
  Editor,
};

/// What a feature needs to join the window. All that it returns outlives the window's widgets and any object
/// whose parent is `window()`.
class Workbench {
public:
  virtual ~Workbench() = default;

  virtual Document& document() = 0;
  virtual Files& files() = 0;
  virtual Focus& focus() = 0;
  virtual RunController& run() = 0;
  virtual Dialogs& dialogs() = 0;

  virtual QMainWindow& window() = 0;
  /// Features append to menus and to the toolbar, each starting with a separator.
  virtual QMenu& menu(Menu menu) = 0;
  virtual QToolBar& toolBar() = 0;
  virtual QStatusBar& statusBar() = 0;

  /// Appends an action to a menu. `name` is its object name, and `iconName` is as for `icon`.
  virtual QAction* addAction(Menu menu, const QString& name, const QString& text, const QKeySequence& shortcut = {},
                             const QString& iconName = {}) = 0;
  /// The dock is listed in the View menu, and its place is remembered under `name`, its object name.
  virtual QDockWidget* addDock(const QString& name, const QString& title, QWidget* content, DockPlace place) = 0;
  /// Opens the dock and brings its tab to the front.
  virtual void showDock(QDockWidget* dock) = 0;
  /// Adds a titled section to the inspector. `content` follows the focus itself; hiding it hides its title too.
  virtual void addInspectorSection(const QString& title, QWidget* content) = 0;
  virtual void setCentralWidget(QWidget* widget) = 0;
};

} // namespace devs::gui
