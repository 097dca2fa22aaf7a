#pragma once

#include "session/trace_export.h"
#include "simulation/replay_task.h"

#include <QWidget>

class QProgressBar;

namespace devs::gui {

class Dialogs;
class Document;
class RunController;

/// Writes the run's files. As a widget, it is the progress and the cancel button of the export under way.
class Exporter : public QWidget {
  Q_OBJECT

public:
  Exporter(RunController& run, Document& document, Dialogs& dialogs);

  /// Asks for a file, named after the model and `stem`, and fills it in the background. With no current run,
  /// it runs the model to its end.
  void exportCsv(ExportRequest request, const QString& title, const QString& stem);
  /// Asks for the columns first.
  void exportTable();
  void saveJournal();
  /// Asks, if an export is under way.
  bool mayAbandon();

Q_SIGNALS:
  void notice(const QString& text);

private:
  bool mayWrite(const QString& title, const QString& path);
  void start(const ExportRequest& request);
  void end();

  RunController& run_;
  Document& document_;
  Dialogs& dialogs_;
  QProgressBar* progress_;
  std::unique_ptr<ReplayTask> task_;
};

} // namespace devs::gui
