#include "base/background.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/files.h"
#include "experiment/experiment_panel.h"
#include "report/report.h"
#include "script/stuck.h"
#include "session/replay.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QAction>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QProgressDialog>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolBar>

namespace devs::gui {

namespace {

using ExperimentPanels = std::vector<ExperimentPanel*>;

/// The dialog keeps the model from being edited while the runs are made.
void exportReport(Workbench& workbench, const ExperimentPanels& panels) {
  const QString title = QObject::tr("Export Report");
  const Document& document = workbench.document();
  const QString path =
      workbench.dialogs().saveFile(title, document.baseName() + ".html", QObject::tr("Web page (*.html);;PDF (*.pdf)"));
  if (path.isEmpty()) {
    return;
  }
  std::vector<experiment::Record> known;
  for (const ExperimentPanel* panel : panels) {
    if (const auto record = panel->lastFinished()) {
      known.push_back(*record);
      known.back().results = std::make_shared<experiment::Results>(*record->results);
    }
  }
  auto* waiting = new QProgressDialog(QObject::tr("Running what the report needs…"), QObject::tr("Cancel"), 0, 0,
                                      &workbench.window());
  waiting->setWindowTitle(title);
  const auto channel = std::make_shared<Channel>();
  QObject::connect(waiting, &QProgressDialog::canceled, waiting, [channel, waiting] {
    channel->close();
    waiting->deleteLater();
  });
  QObject::connect(waiting, &QObject::destroyed, [channel] { channel->close(); });
  waiting->open();
  const auto finish = [&workbench, waiting, title, path](const std::function<void()>& write) {
    delete waiting;
    try {
      write();
      workbench.statusBar().showMessage(QObject::tr("Wrote %1").arg(path), 5000);
    } catch (const std::exception& error) {
      workbench.dialogs().showError(title, QObject::tr("No report was written.\n\n%1").arg(error.what()));
    }
  };
  channel->start([channel, finish, known, path, &document,
                  source = RunSource{document.snapshot(), document.library(), document.scriptLimits()}] {
    const auto fail = [&](const std::string& message) {
      channel->post([finish, message] { finish([&] { throw std::runtime_error(message); }); });
    };
    const script::StuckHandler stuck([&](const std::string& message, const std::string& /*path*/) { fail(message); });
    try {
      validateReportPath(path);
      channel->post([finish, path, &document, evidence = gatherEvidence(source, known, channel->closed())] {
        finish([&] { writeReport(document, evidence, path); });
      });
    } catch (const ReplayCancelled&) {
      return;
    } catch (const std::exception& error) {
      fail(error.what());
    }
  });
}

} // namespace

void addExperiment(Workbench& workbench) {
  auto* tabs = new QTabWidget;
  tabs->setObjectName("experimentTasks");
  QDockWidget* dock = workbench.addDock("experimentDock", QObject::tr("Experiment"), tabs, DockPlace::Editor);
  const std::array titles{QObject::tr("Estimate"), QObject::tr("Optimise"), QObject::tr("Over Time")};
  ExperimentPanels panels;
  for (const experiment::Task task : experiment::allTasks) {
    panels.push_back(new ExperimentPanel(task, workbench.document(), workbench.run(), workbench.dialogs()));
    tabs->addTab(panels.back(), titles.at(static_cast<std::size_t>(task)));
    QObject::connect(panels.back(), &ExperimentPanel::progressChanged, dock,
                     [dock, title = dock->windowTitle()](std::optional<int> percent) {
                       dock->setWindowTitle(percent ? QStringLiteral("%1 %2%").arg(title).arg(*percent) : title);
                     });
  }
  workbench.files().addGuard([panels, &dialogs = workbench.dialogs()] {
    return std::ranges::none_of(panels, &ExperimentPanel::running) ||
           dialogs.ask(QObject::tr("Experiment Running"),
                       QObject::tr("An experiment is running. Stop it, and drop its results?"),
                       {QObject::tr("Stop"), QObject::tr("Keep Running")}) == 0;
  });
  QObject::connect(workbench.addAction(Menu::Export, "exportReport", QObject::tr("Re&port…")), &QAction::triggered,
                   tabs, [&workbench, panels] { exportReport(workbench, panels); });

  workbench.menu(Menu::Simulation).addSeparator();
  QAction* show =
      workbench.addAction(Menu::Simulation, "showExperiment", QObject::tr("E&xperiment…"), {}, "experiment");
  QAction* run = workbench.addAction(Menu::Simulation, "runExperiment", QObject::tr("Run Experime&nt"));
  // Xfce takes the second for itself.
  run->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_R, Qt::CTRL | Qt::Key_F5});
  workbench.toolBar().addSeparator();
  workbench.toolBar().addAction(show);
  for (QAction* action : {show, run}) {
    QObject::connect(action, &QAction::triggered, tabs, [&workbench, dock] { workbench.showDock(dock); });
  }
  QObject::connect(run, &QAction::triggered, tabs,
                   [tabs, panels] { panels.at(static_cast<std::size_t>(tabs->currentIndex()))->start(); });
}

} // namespace devs::gui
