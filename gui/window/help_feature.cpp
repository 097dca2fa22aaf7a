#include "panels/manual.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QAction>
#include <QCoreApplication>
#include <QMainWindow>
#include <QMessageBox>

namespace devs::gui {
namespace {

void showManual(QMainWindow& window) {
  auto* manual = window.findChild<Manual*>();
  if (manual == nullptr) {
    manual = new Manual(&window);
  }
  manual->show();
  manual->raise();
  manual->activateWindow();
}

void showAbout(QMainWindow& window) {
  QMessageBox::about(&window, Manual::tr("About DEVS Studio"),
                     Manual::tr("<h3>DEVS Studio %1</h3><p>Draw, run and study Parallel DEVS models.</p>"
                                "<p>Free software under the GNU General Public License, version 3 or later.<br>"
                                "It uses Qt, QCustomPlot, QScintilla, Lua, Boost and JSON for Modern C++.</p>")
                         .arg(QCoreApplication::applicationVersion()));
}

} // namespace

void addHelp(Workbench& workbench) {
  QMainWindow& window = workbench.window();
  QAction* manual = workbench.addAction(Menu::Help, "manual", Manual::tr("&Manual"), Qt::Key_F1, "help");
  QObject::connect(manual, &QAction::triggered, &window, [&window] { showManual(window); });
  QAction* about = workbench.addAction(Menu::Help, "about", Manual::tr("&About DEVS Studio"));
  QObject::connect(about, &QAction::triggered, &window, [&window] { showAbout(window); });
}

} // namespace devs::gui
