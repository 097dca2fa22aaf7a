#pragma once

#include "window/workbench.h"

#include <memory>

namespace devs::gui {

/// The main window with all its features. It only wires them together.
class Studio final : public Workbench {
public:
  /// With no `dialogs` it shows real ones.
  explicit Studio(Dialogs* dialogs = nullptr);
  ~Studio() override;

  /// Shows the window, offers any work that a crash left, and otherwise opens `path` unless that is empty.
  /// A built-in file opens as an untitled copy.
  void start(const QString& path = {});

  Document& document() override;
  Files& files() override;
  Focus& focus() override;
  RunController& run() override;
  Dialogs& dialogs() override;
  QMainWindow& window() override;
  QMenu& menu(Menu menu) override;
  QToolBar& toolBar() override;
  QStatusBar& statusBar() override;
  QAction* addAction(Menu menu, const QString& name, const QString& text, const QKeySequence& shortcut = {},
                     const QString& iconName = {}) override;
  QDockWidget* addDock(const QString& name, const QString& title, QWidget* content, DockPlace place) override;
  void showDock(QDockWidget* dock) override;
  void addInspectorSection(const QString& title, QWidget* content) override;
  void setCentralWidget(QWidget* widget) override;

private:
  void addMenus();
  void addFeatures();

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Names the application and makes its numbers and sorting the same in every locale. Call it straight after
/// constructing the QApplication.
void prepareApplication();

} // namespace devs::gui
