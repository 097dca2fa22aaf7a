#include "results/results_panel.h"

#include "document/saving.h"
#include "parameters/value_text.h"
#include "session/counterparts.h"
#include "simulation/kept_runs.h"
#include "simulation/run_controller.h"
#include "theme/shortening.h"
#include "theme/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace devs::gui {
namespace {

constexpr auto whileRunning = "Results appear when the run pauses or ends.";

} // namespace

ResultsPanel::ResultsPanel(RunController& run, Dialogs& dialogs)
    : run_(run), dialogs_(dialogs), status_(new QLabel), filter_(new QLineEdit), warmup_(new QLineEdit),
      export_(new QAction(icon("save"), "&Results…", this)), view_(new ResultsView) {
  status_->setObjectName("resultsStatus");
  status_->setProperty("tone", "muted");
  status_->setTextFormat(Qt::PlainText);
  status_->setWordWrap(true);
  status_->setMinimumWidth(fontMetrics().horizontalAdvance(whileRunning) * 3 / 5);
  filter_->setObjectName("resultsFilter");
  filter_->setPlaceholderText("Filter");
  filter_->setClearButtonEnabled(true);
  filter_->setMaximumWidth(150);
  warmup_->setObjectName("resultsWarmup");
  warmup_->setPlaceholderText("0");
  warmup_->setToolTip("What happens before this time is left out of the results. It is saved with the model.");
  widenWithText(*warmup_, "0000000");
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
  connect(&run.kept(), &KeptRuns::changed, this, [this] {
    clear({});
    follow();
  });
  connect(&measurer_, &Measurer::measured, this, [this](const Measurer::Results& results) {
    rows_ = results.rows;
    end_ = results.end;
    export_->setEnabled(!rows_.empty());
    showRows();
  });
  connect(&measurer_, &Measurer::failed, status_, &QLabel::setText);
  connect(&measurer_, &Measurer::progressed, this, [this](double fraction) {
    status_->setText(fraction < 0 ? "Measuring…" : QString("Measuring… %1%").arg(qRound(100 * fraction)));
  });
  connect(warmup_, &QLineEdit::textChanged, this, &ResultsPanel::follow);
  connect(warmup_, &QLineEdit::editingFinished, this, &ResultsPanel::commitWarmup);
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

void ResultsPanel::setWarmup(std::optional<double> warmup) {
  if (std::exchange(modelWarmup_, warmup) != warmup) {
    showWarmup(warmup);
  }
}

void ResultsPanel::showWarmup(std::optional<double> warmup) {
  warmup_->setText(warmup ? formatForTyping(*warmup) : QString());
}

std::optional<double> ResultsPanel::typedWarmup() const {
  const Calendar calendar = run_.frame().network ? run_.frame().network->calendar() : Calendar();
  return warmup_->text().trimmed().isEmpty() ? std::nullopt : std::optional(readTypedAmount(warmup_->text(), calendar));
}

void ResultsPanel::commitWarmup() {
  try {
    if (warmup_->isModified()) {
      Q_EMIT warmupEdited(typedWarmup());
    }
  } catch (const std::invalid_argument& reason) {
    forget(reason.what());
  }
}

void ResultsPanel::follow() {
  if (const std::optional<double> warmup = run_.variant().warmup; std::exchange(variantWarmup_, warmup) != warmup) {
    showWarmup(warmup ? warmup : modelWarmup_);
  }
  try {
    const Span wanted = wantedSpan();
    if (wanted == span_) {
      return;
    }
    clear(wanted.isRunning ? whileRunning : "Measuring…");
    if (!isVisible()) {
      measurer_.forget();
      return;
    }
    span_ = wanted;
    measurer_.want(wanted);
    if (!wanted.isRunning) {
      measureKeptRuns(wanted);
    }
  } catch (const std::invalid_argument& reason) {
    forget(reason.what());
  }
}

ResultsPanel::Span ResultsPanel::wantedSpan() const {
  const Frame& frame = run_.frame();
  const bool isRunning = run_.state() == RunState::Running;
  if (!frame.network || run_.outdated()) {
    throw std::invalid_argument(isRunning ? whileRunning : "Run the model to see results.");
  }
  return {.network = frame.network,
          .warmup = frame.network->resolution().ticks(typedWarmup().value_or(0)),
          .cursor = frame.cursor,
          .complete = frame.complete && frame.cursor == frame.head,
          .until = frame.until,
          .isRunning = isRunning};
}

/// Beside a whole run stands the whole of each, and beside a part the same part.
void ResultsPanel::measureKeptRuns(const Span& span) {
  for (const auto& kept : run_.kept().runs()) {
    const Resolution& resolution = span.network->resolution();
    const auto inOwnTicks = [&](Ticks time) {
      return kept->network->resolution().parse(resolution.format(time)).value_or(never);
    };
    const Ticks end = span.complete ? kept->end : std::min(kept->end, inOwnTicks(span.cursor.time));
    const auto job = [end, warmup = inOwnTicks(span.warmup), now = span.network,
                      title = kept->title()](Replay& replay) {
      RunSummary summary;
      summary.measure(replay, warmup, endOfStep(end));
      ResultsView::Column column{.title = title, .end = replay.network().resolution().format(end)};
      const Counterparts counterparts(replay.network(), *now);
      for (const trace::Summary::Row& row : summary.rows(end)) {
        if (!row.pathOfAll.empty()) {
          column.values[{row.pathOfAll, row.label}] = row.value;
        } else if (const std::optional<ComponentId> block = counterparts.of(row.component)) {
          column.values[{now->path(*block), row.label}] = row.value;
        }
      }
      return column;
    };
    keptTasks_.push_back(
        startReplay(kept->history, kept->head, job, [this, index = keptColumns_.size()](ResultsView::Column column) {
          keptColumns_[index] = std::move(column);
          showRows();
        }));
    keptColumns_.push_back({kept->title()});
  }
}

void ResultsPanel::forget(const QString& status) {
  measurer_.forget();
  clear(status);
}

void ResultsPanel::clear(const QString& status) {
  keptTasks_.clear();
  keptColumns_.clear();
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
  const auto formatTime = [&](Ticks time) { return QString::fromStdString(resolution.format(time)); };
  if (rows_.empty()) {
    status_->setText("No block of this model has results. Queueing blocks such as Station do.");
  } else if (span_->warmup > *end_) {
    status_->setText("The warm-up goes beyond time " + formatTime(*end_) + '.');
  } else {
    const bool all = view_->setRows(rows_, *span_->network, filter_->text().trimmed(), keptColumns_);
    QString others;
    for (const ResultsView::Column& kept : keptColumns_) {
      if (const QString end = QString::fromStdString(kept.end); !end.isEmpty() && end != formatTime(*end_)) {
        others += (others.isEmpty() ? ", but “" : " and “") + kept.title + "” to " + end;
      }
    }
    QString span = "From time " + formatTime(span_->warmup) + " to " + formatTime(*end_);
    if (const Calendar& calendar = span_->network->calendar(); calendar.hasUnit()) {
      span = QString::fromStdString("In " + std::string(calendar.unit()) + "s, from " +
                                    calendar.format(resolution.units(span_->warmup)) + " to " +
                                    calendar.format(resolution.units(*end_)));
    }
    status_->setText(span + others + (all ? "" : ". There are more: filter or export them."));
  }
}

void ResultsPanel::exportRows() {
  saveCsv(
      dialogs_, tr("Export Results"), "results.csv",
      [rows = rows_, network = span_->network](trace::CsvWriter& csv) { trace::writeSummary(rows, *network, csv); });
}

} // namespace devs::gui
