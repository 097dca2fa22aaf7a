#include "plots/statistics_table.h"

#include "document/document.h"
#include "plots/figures.h"
#include "plots/plot_edits.h"
#include "simulation/kept_runs.h"
#include "simulation/run_controller.h"
#include "trace/statistics.h"

#include <QElapsedTimer>
#include <QHeaderView>

namespace devs::gui {
namespace {

struct Subject {
  SeriesKey key;
  QString name;
  trace::Tally::Options options;
};

/// Each recorded series, once for each way in which the plots weigh it.
std::vector<Subject> subjectsOf(const model::Model& model, const RunController& run) {
  std::vector<Subject> subjects;
  for (const model::Plot& saved : model.plots) {
    const model::Plot plot = withMembers({.kind = saved.kind, .series = saved.series}, run.frame().network.get());
    const std::vector<Plotted> plotted = plottedSeries(plot, run.series(), run.frame().network.get());
    for (std::size_t index = 0; index < plotted.size(); ++index) {
      const Plotted& one = plotted[index];
      const SeriesKey key = keyOf(plot.series[index]);
      const auto isSame = [&](const Subject& other) { return other.key == key && other.options.isPort != one.held; };
      if (one.series != nullptr && std::ranges::none_of(subjects, isSame)) {
        // Percentiles keep every value, which a series that had to be coarsened has too many for.
        const bool percentiles = !one.held && one.series->firstExact() == 0;
        subjects.push_back({.key = key,
                            .name = one.name,
                            .options = {.isPort = !one.held, .percentiles = percentiles, .spread = true}});
      }
    }
  }
  return subjects;
}

struct KeptSubjects {
  std::shared_ptr<History> history;
  Moment through;
  std::vector<Subject> subjects{};
};

/// The same series in each run that has a name.
std::vector<KeptSubjects> keptSubjects(const std::vector<Subject>& subjects, const RunController& run, Moment through) {
  std::vector<KeptSubjects> all;
  for (const auto& kept : run.kept().runs()) {
    if (kept->isPrevious() || kept->network->resolution() != run.frame().network->resolution()) {
      continue;
    }
    KeptSubjects& own = all.emplace_back(KeptSubjects{kept->history, std::min(through, endOfStep(kept->end))});
    for (const Subject& subject : subjects) {
      if (kept->find(subject.key) != nullptr && kept->ownKeys.contains(subject.key)) {
        own.subjects.push_back(
            {kept->ownKeys.at(subject.key), subject.name + " (" + kept->name + ')', subject.options});
      }
    }
  }
  return all;
}

/// The cells of each row.
std::vector<QStringList> tallyRun(Replay& replay, const std::vector<Subject>& subjects, Moment through) {
  std::vector<trace::Probe> probes;
  std::vector<trace::Tally> tallies;
  for (const Subject& subject : subjects) {
    probes.push_back(trace::resolveProbe(replay.network(), subject.key.address, subject.key.source));
    tallies.emplace_back(replay.network().resolution(), subject.options);
  }
  trace::Sampler sampler(
      probes, [&](std::size_t index, Moment moment, const Value& value) { tallies[index].add(moment.time, value); });
  Simulator& simulator = replay.start();
  sampler.attach(simulator);
  replay.runTo(through);
  simulator.forget(sampler);

  std::vector<QStringList> rows;
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    const trace::Tally::Options& options = subjects[index].options;
    QStringList cells{subjects[index].name};
    for (const char* name : {"mean", "sd", "rms", "min", "max", "p50", "p90", "p95", "p99", "count", "integral"}) {
      const auto statistic = trace::Statistic::parse(name);
      using Kind = trace::Statistic::Kind;
      const bool applies =
          statistic.kind == Kind::Percentile ? options.percentiles : statistic.kind != Kind::Count || options.isPort;
      const bool hasNumbers = statistic.kind != Kind::Integral || tallies[index].result({}, through.time);
      const auto result = applies && hasNumbers ? tallies[index].result(statistic, through.time) : std::nullopt;
      cells << (result ? numberText(*result) : QStringLiteral("–"));
    }
    rows.push_back(cells << (options.isPort ? StatisticsTable::tr("message") : StatisticsTable::tr("time")));
  }
  return rows;
}

void fillTable(QTableWidget& table, const std::vector<QStringList>& rows) {
  table.clearSpans();
  table.setRowCount(static_cast<int>(rows.size()));
  for (int row = 0; row < table.rowCount(); ++row) {
    for (int column = 0; column < table.columnCount(); ++column) {
      auto* item = new QTableWidgetItem(rows[row].value(column));
      item->setTextAlignment(Qt::AlignVCenter | (column == StatisticsTable::Name ? Qt::AlignLeft : Qt::AlignRight));
      table.setItem(row, column, item);
    }
    if (rows[row].size() == 1) {
      table.setSpan(row, 0, 1, table.columnCount());
    }
  }
}

} // namespace

StatisticsTable::StatisticsTable(Document& document, RunController& run, QWidget* parent)
    : QTableWidget(0, Weighting + 1, parent), document_(document), run_(run) {
  setObjectName(QStringLiteral("statisticsTable"));
  setHorizontalHeaderLabels({tr("Series"), tr("Mean"), tr("SD"), tr("RMS"), tr("Min"), tr("Max"), tr("Median"),
                             tr("90%"), tr("95%"), tr("99%"), tr("Count"), tr("Integral"), tr("Mean by")});
  for (int column = 0; column < columnCount(); ++column) {
    horizontalHeaderItem(column)->setTextAlignment(Qt::AlignVCenter |
                                                   (column == Name ? Qt::AlignLeft : Qt::AlignRight));
  }
  horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setMinimumSectionSize(44);
  setStyleSheet(QStringLiteral("QTableView::item { padding: 0 5px; }"));
  horizontalHeader()->setHighlightSections(false);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
  setEditTriggers(NoEditTriggers);
  setFrameShape(NoFrame);
  setShowGrid(false);
  setWordWrap(false);
  setAlternatingRowColors(true);
  connect(&run, &RunController::cleared, this, &StatisticsTable::forget);
  connect(&run, &RunController::futureDiscarded, this, &StatisticsTable::forget);
  connect(&run, &RunController::seriesFilled, this, &StatisticsTable::forget);
  connect(&run.kept(), &KeptRuns::changed, this, &StatisticsTable::forget);
  connect(&run.kept(), &KeptRuns::seriesFilled, this, &StatisticsTable::forget);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.plots) {
      forget();
    }
  });
}

StatisticsTable::~StatisticsTable() = default;

void StatisticsTable::forget() {
  task_.reset();
  computed_.reset();
  setRowCount(0);
}

void StatisticsTable::refresh(Moment through) {
  wanted_ = through;
  if (!run_.frame().network || run_.outdated()) {
    forget();
    fillTable(*this, {{tr("Run the model (F5) to see the statistics of the plotted series.")}});
  } else if (computed_ != through && !task_ && (run_.state() != RunState::Running || rest_.hasExpired())) {
    compute();
  }
}

void StatisticsTable::compute() {
  if (!computed_) {
    fillTable(*this, {{tr("Going over the run…")}});
  }
  QElapsedTimer clock;
  clock.start();
  const auto finish = [this, clock, through = wanted_](const std::vector<QStringList>& rows) {
    task_.reset();
    computed_ = through;
    rest_.setRemainingTime(300 + 3 * clock.elapsed());
    fillTable(*this, rows);
    refresh(wanted_);
  };
  const std::vector<Subject> subjects = subjectsOf(document_.model(), run_);
  const auto job = [subjects, kept = keptSubjects(subjects, run_, wanted_), through = wanted_](Replay& replay) {
    std::vector<QStringList> rows = tallyRun(replay, subjects, through);
    for (const KeptSubjects& run : kept) {
      Replay other(replay, run.history, run.through);
      std::ranges::move(tallyRun(other, run.subjects, run.through), std::back_inserter(rows));
    }
    return rows;
  };
  task_ = run_.replay(job, finish);
  connect(
      task_.get(), &ReplayTask::failed, this, [finish](const QString& message) { finish({{message}}); },
      Qt::QueuedConnection);
}

} // namespace devs::gui
