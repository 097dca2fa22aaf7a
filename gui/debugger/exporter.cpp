#include "debugger/exporter.h"

#include "debugger/table_dialog.h"
#include "debugger/wording.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/saving.h"
#include "simulation/run_controller.h"
#include "trace/journal.h"

#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace devs::gui {
namespace {

constexpr int progressNotches = 1000;

} // namespace

Exporter::Exporter(RunController& run, Document& document, Dialogs& dialogs)
    : run_(run), document_(document), dialogs_(dialogs), progress_(new QProgressBar) {
  progress_->setTextVisible(false);
  progress_->setFixedSize(120, 8);
  auto* cancel = new QToolButton;
  cancel->setObjectName("cancelExport");
  cancel->setIcon(icon("dismiss"));
  cancel->setToolTip(tr("Cancel the export"));
  QLabel* label = plainLabel("exporting");
  label->setText(tr("Exporting"));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(label);
  layout->addWidget(progress_);
  layout->addWidget(cancel);
  hide();
  connect(cancel, &QToolButton::clicked, this, [this] {
    end();
    Q_EMIT notice(tr("The export was cancelled, and no file was written."));
  });
}

bool Exporter::mayWrite(const QString& title, const QString& path) {
  const bool isModel = QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(document_.filePath());
  if (isModel) {
    dialogs_.showError(title, tr("%1 is the model's own file. Choose another name.").arg(path));
  }
  return !isModel && !path.isEmpty();
}

void Exporter::exportCsv(ExportRequest request, const QString& title, const QString& stem) {
  if (task_) {
    dialogs_.showError(title, tr("Another export is under way. Wait for it, or cancel it in the status bar."));
    return;
  }
  const CsvTarget target = chooseCsvTarget(dialogs_, title, document_.baseName() + "." + stem + ".csv");
  request.path = target.path;
  request.style = target.style;
  if (mayWrite(title, request.path)) {
    start(request);
  }
}

void Exporter::start(const ExportRequest& request) {
  const Frame& frame = run_.frame();
  const bool ofThisRun = frame.network && !run_.outdated();
  QString outcome = tr("Exported %1").arg(request.path);
  if (ofThisRun && !frame.complete) {
    outcome = tr("%1, up to time %2").arg(outcome, momentText(*frame.network, frame.head));
  }
  const auto job = [request](Replay& replay) { return exportRun(replay, request); };
  const auto done = [this, outcome](const std::string& failure) {
    end();
    Q_EMIT notice(outcome);
    if (!failure.empty()) {
      dialogs_.showError(tr("The Run Failed"),
                         tr("The file holds the run up to its failure %1").arg(QString::fromStdString(failure)));
    }
  };
  task_ = ofThisRun ? run_.replay(job, done) : run_.replayAfresh(job, done);
  connect(task_.get(), &ReplayTask::progressed, this, [this](double fraction) {
    progress_->setMaximum(fraction < 0 ? 0 : progressNotches);
    progress_->setValue(qRound(fraction * progressNotches));
  });
  connect(
      task_.get(), &ReplayTask::failed, this,
      [this, path = request.path](const QString& message) {
        end();
        dialogs_.showError(tr("Nothing Was Exported"), tr("Cannot write %1: %2").arg(path, message));
      },
      Qt::QueuedConnection);
  progress_->setRange(0, progressNotches);
  progress_->setValue(0);
  show();
}

bool Exporter::mayAbandon() {
  return !task_ || dialogs_.ask(tr("Export Under Way"), tr("An export is not finished. Quit, and write no file?"),
                                {tr("Quit"), tr("Keep Exporting")}) == 0;
}

void Exporter::end() {
  task_.reset();
  hide();
}

void Exporter::exportTable() {
  QStringList addresses;
  for (const model::Plot& plot : document_.model().plots) {
    for (const model::Series& series : plot.series) {
      if (plot.kind != "sequence") {
        addresses << QString::fromStdString((series.source.empty() ? "" : series.source + ":") + series.address);
      }
    }
  }
  addresses.removeDuplicates();
  auto* dialog = new TableDialog(addresses, run_.outdated() ? nullptr : run_.frame().network, window());
  connect(dialog, &TableDialog::chosen, this,
          [this](const ExportRequest& request) { exportCsv(request, tr("Export Table"), "table"); });
  dialog->open();
}

void Exporter::saveJournal() {
  const QByteArray bytes = QByteArray::fromStdString(trace::writeInputs(run_.journal(), *run_.frame().network));
  const QString title = tr("Save Journal");
  const QString path = dialogs_.saveFile(title, document_.baseName() + ".journal.csv", tr("CSV (*.csv)"));
  if (mayWrite(title, path) && saveBytes(dialogs_, title, path, bytes)) {
    Q_EMIT notice(tr("Saved %1. Replay it with devs run --input.").arg(path));
  }
}

} // namespace devs::gui
