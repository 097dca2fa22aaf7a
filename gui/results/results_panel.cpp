#include "results/results_panel.h"

#include "document/saving.h"
#include "parameters/value_text.h"
#include "results/results_view.h"
#include "simulation/run_controller.h"
#include "theme/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace devs::gui {

ResultsPanel::ResultsPanel(RunController& run, Dialogs& dialogs)
    : run_(run), dialogs_(dialogs), status_(new QLabel), filter_(new QLineEdit), warmup_(new QLineEdit),
      export_(new QAction(icon("save"), "&Results…", this)), view_(new ResultsView) {
  status_->setObjectName("resultsStatus");
  status_->setProperty("tone", "muted");
  status_->setTextFormat(Qt::PlainText);
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  filter_->setObjectName("resultsFilter");
  filter_->setPlaceholderText("Filter");
  filter_->setClearButtonEnabled(true);
  filter_->setMaximumWidth(150);
  warmup_->setObjectName("resultsWarmup");
  warmup_->setPlaceholderText("0");
  warmup_->setToolTip("What happens before this time is left out of the results");
  warmup_->setMaximumWidth(80);
  export_->setObjectName("exportResults");
  export_->setToolTip("Export the results as CSV");
  auto* exportButton = new QToolButton;
  exportButton->setDefaultAction(export_);

  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(12, 4, 6, 4);
  bar->setSpacing(6);
  bar->addWidget(status_, 1);
  bar->addWidget(new QLabel("Warm-up"));
  bar->addWidget(warmup_);
  bar->addWidget(filter_);
  bar->addWidget(exportButton);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(bar);
  layout->addWidget(view_);

  connect(&run, &RunController::frameReady, this, &ResultsPanel::follow);
  connect(&run, &RunController::stateChanged, this, &ResultsPanel::follow);
  connect(&run, &RunController::futureDiscarded, this, [this] { forget({}); });
  connect(warmup_, &QLineEdit::textChanged, this, &ResultsPanel::follow);
  connect(filter_, &QLineEdit::textChanged, this, &ResultsPanel::showRows);
  connect(export_, &QAction::triggered, this, &ResultsPanel::exportRows);
  connect(view_, &ResultsView::activated, this, [this](const QModelIndex& index) {
    if (const QVariant path = index.data(ResultsView::PathRole); path.isValid()) {
      Q_EMIT componentChosen(path.toString().toStdString());
    }
  });
  follow();
}

void ResultsPanel::showEvent(QShowEvent* /*event*/) { follow(); }

void ResultsPanel::setWarmup(double warmup) { warmup_->setText(warmup > 0 ? typedSpelling(warmup) : QString()); }

void ResultsPanel::follow() {
  if (const double warmup = run_.variant().warmup; std::exchange(variantWarmup_, warmup) != warmup) {
    setWarmup(warmup);
  }
  try {
    if (const Span wanted = wantedSpan(); wanted != span_) {
      forget("Measuring…");
      if (isVisible()) {
        measure(wanted);
      }
    }
  } catch (const std::invalid_argument& reason) {
    forget(reason.what());
  }
}

ResultsPanel::Span ResultsPanel::wantedSpan() const {
  const Frame& frame = run_.frame();
  if (run_.state() == RunState::Running) {
    throw std::invalid_argument("Results appear when the run pauses or ends.");
  }
  if (!frame.network || run_.outdated()) {
    throw std::invalid_argument("Run the model to see results.");
  }
  const double warmup = warmup_->text().trimmed().isEmpty() ? 0 : readTypedAmount(warmup_->text());
  return {.network = frame.network,
          .warmup = frame.network->resolution().ticks(warmup),
          .cursor = frame.cursor,
          .complete = frame.complete && frame.cursor == frame.head,
          .until = frame.until};
}

void ResultsPanel::measure(const Span& span) {
  span_ = span;
  const auto job = [span](Replay& replay) {
    trace::Summary summary(replay.network(), span.warmup);
    Simulator& simulator = replay.start();
    summary.attach(simulator);
    replay.runTo(span.cursor);
    const Ticks end = span.complete ? trace::closingTime(simulator) : span.cursor.time;
    return std::pair(summary.rows(end), end);
  };
  task_ = run_.replay(job, [this](auto result) {
    std::tie(rows_, end_) = std::move(result);
    export_->setEnabled(!rows_.empty());
    showRows();
  });
  connect(task_.get(), &ReplayTask::failed, status_, &QLabel::setText);
  connect(task_.get(), &ReplayTask::progressed, this, [this](double fraction) {
    status_->setText(fraction < 0 ? "Measuring…" : QString("Measuring… %1%").arg(qRound(100 * fraction)));
  });
}

void ResultsPanel::forget(const QString& status) {
  task_.reset();
  span_.reset();
  end_.reset();
  rows_.clear();
  view_->clear();
  export_->setEnabled(false);
  status_->setText(status);
}

void ResultsPanel::showRows() {
  if (!end_) {
    return;
  }
  const Resolution& resolution = span_->network->resolution();
  const auto spell = [&](Ticks time) { return QString::fromStdString(resolution.format(time)); };
  if (rows_.empty()) {
    status_->setText("No block of this model has results. Queueing blocks such as Station do.");
  } else if (span_->warmup > *end_) {
    status_->setText("The warm-up goes beyond time " + spell(*end_) + '.');
  } else {
    const bool all = view_->setRows(rows_, *span_->network, filter_->text().trimmed());
    status_->setText("From time " + spell(span_->warmup) + " to " + spell(*end_) +
                     (all ? "" : ". There are more: filter or export them."));
  }
}

void ResultsPanel::exportRows() {
  saveCsv(
      dialogs_, tr("Export Results"), "results.csv",
      [rows = rows_, network = span_->network](trace::CsvWriter& csv) { trace::writeSummary(rows, *network, csv); });
}

} // namespace devs::gui
