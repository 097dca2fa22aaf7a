#include "document/files.h"
#include "document/model_file.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QCoreApplication>
#include <QDir>
#include <QMainWindow>
#include <QMenu>
#include <QProcess>
#include <QToolBar>

namespace devs::gui {
namespace {

QString asMenuText(QString text) { return text.replace('&', "&&"); }

void addRecentFiles(QMenu& fileMenu, Files& files) {
  QMenu* menu = fileMenu.addMenu(Files::tr("Open &Recent"));
  menu->setObjectName("recentFiles");
  QObject::connect(&fileMenu, &QMenu::aboutToShow, menu, [menu, &files] {
    menu->clear();
    const QStringList paths = Files::recent();
    for (const QString& path : paths) {
      menu->addAction(asMenuText(path), &files, [&files, path] { files.open(path); });
    }
    menu->addSeparator();
    menu->addAction(Files::tr("&Clear List"), &Files::clearRecent);
    menu->setEnabled(!paths.isEmpty());
  });
}

void addExamples(QMenu& fileMenu, Files& files) {
  QMenu* menu = fileMenu.addMenu(Files::tr("Open E&xample"));
  menu->setObjectName("examples");
  QMenu* atomics = menu->addMenu(Files::tr("&Scripts and State Diagrams"));
  QMenu* queues = menu->addMenu(Files::tr("&Queues and Operations"));
  QMenu* signalling = menu->addMenu(Files::tr("&Continuous and Hybrid"));
  QMenu* arrays = menu->addMenu(Files::tr("&Arrays and Networks"));
  const auto menuFor = [&](const QByteArray& model) {
    for (const auto& [mark, group] : {std::pair("\"queueing.Station", queues),
                                      {"\"signal.", signalling},
                                      {"\"count\":", arrays},
                                      {"\"queueing.Stock", queues},
                                      {"\"queueing.Pool", queues}}) {
      if (model.contains(mark)) {
        return group;
      }
    }
    return atomics;
  };
  for (const QFileInfo& example : QDir(":/examples").entryInfoList(QDir::Files, QDir::Name)) {
    menuFor(readModelBytes(example.filePath()))
        ->addAction(example.baseName(), &files, [&files, path = example.filePath()] { files.openCopy(path); })
        ->setObjectName("example-" + example.baseName());
  }
}

} // namespace

void addFileCommands(Workbench& workbench) {
  Files& files = workbench.files();
  const auto add = [&](const char* name, const char* text, const QKeySequence& keys, const QString& icon, auto slot) {
    QAction* action = workbench.addAction(Menu::File, name, Files::tr(text), keys, icon);
    QObject::connect(action, &QAction::triggered, &files, slot);
    if (!icon.isEmpty()) {
      workbench.toolBar().addAction(action);
    }
  };
  QMenu& menu = workbench.menu(Menu::File);
  add("new", "&New", QKeySequence::New, "new", &Files::startNew);
  add("newWindow", "New &Window", Qt::CTRL | Qt::SHIFT | Qt::Key_N, {},
      [] { QProcess::startDetached(QCoreApplication::applicationDirPath() + "/devs-studio", {}); });
  add("open", "&Open…", QKeySequence::Open, "open", &Files::chooseAndOpen);
  addRecentFiles(menu, files);
  addExamples(menu, files);
  menu.addSeparator();
  add("save", "&Save", QKeySequence::Save, "save", &Files::save);
  add("saveAs", "Save &As…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, {}, &Files::saveAs);
  add("reload", "Re&load", {}, {}, &Files::reload);
  menu.addMenu(&workbench.menu(Menu::Export));
  menu.addSeparator();
  add("quit", "&Quit", Qt::CTRL | Qt::Key_Q, {}, [&workbench] { workbench.window().close(); });
}

} // namespace devs::gui
