#include "experiment/findings_view.h"

#include "document/saving.h"
#include "experiment/response_figure.h"
#include "experiment/tables.h"
#include "plots/chart_view.h"
#include "plots/figure_dialog.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabWidget>
#include <QTableView>
#include <QToolButton>

namespace devs::gui {

namespace {

enum Page : std::uint8_t { TablePage, PlotsPage, RunsPage };

constexpr std::size_t mostBaselines = 1000;

QTableView* makeTableView(const char* name, QAbstractItemModel* table) {
  auto* view = new QTableView;
  view->setObjectName(name);
  view->setModel(table);
  view->setShowGrid(false);
  view->setWordWrap(false);
  view->setTabKeyNavigation(false);
  view->setSelectionBehavior(QAbstractItemView::SelectRows);
  view->setSelectionMode(QAbstractItemView::SingleSelection);
  view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  view->verticalHeader()->hide();
  view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 8);
  QHeaderView* header = view->horizontalHeader();
  header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignBottom);
  header->setHighlightSections(false);
  header->setResizeContentsPrecision(40);
  return view;
}

/// The factors' columns give way, so that the numbers after them stay in sight. Those only grow, so that they keep
/// still while runs come in.
void fitColumns(QTableView& view, int factors) {
  constexpr int padding = 8;
  constexpr int narrowest = 72;
  const int last = view.model()->columnCount() - 1;
  const auto needed = [&](int column) {
    return std::max(static_cast<QAbstractItemView&>(view).sizeHintForColumn(column) + padding,
                    view.horizontalHeader()->sectionSizeHint(column));
  };
  int room = view.width() - view.verticalScrollBar()->sizeHint().width() - needed(last);
  for (int column = factors; column < last; ++column) {
    view.setColumnWidth(column, std::max(view.columnWidth(column), needed(column)));
    room -= view.columnWidth(column);
  }
  for (int column = 0; column < factors; ++column) {
    view.setColumnWidth(column, std::min(needed(column), std::max(room / (factors - column), narrowest)));
    room -= view.columnWidth(column);
  }
  view.setColumnWidth(last, needed(last) + std::max(room, 0));
}

QComboBox* makeChooser(const char* name, const QString& toolTip) {
  auto* chooser = new QComboBox;
  chooser->setObjectName(name);
  chooser->setToolTip(toolTip);
  chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  chooser->setMinimumContentsLength(16);
  return chooser;
}

} // namespace

FindingsView::FindingsView(Dialogs& dialogs)
    : dialogs_(dialogs), tabs_(new QTabWidget),
      baseline_(makeChooser("experimentBaseline", tr("Show means, or paired differences from one scenario"))),
      factor_(makeChooser("experimentAxis", tr("The factor on the horizontal axis"))),
      estimates_(new EstimatesTable(this)), runs_(new RunsTable(this)),
      estimatesView_(makeTableView("experimentTable", estimates_)), runsView_(makeTableView("experimentRuns", runs_)),
      open_(new QPushButton(tr("Open in Debugger"))) {
  tabs_->setObjectName("experimentTabs");
  tabs_->addTab(estimatesView_, tr("Table"));
  tabs_->addTab(makePlotsPage(), tr("Plots"));
  tabs_->addTab(makeRunsPage(), tr("Runs"));

  auto* save = new QToolButton;
  save->setObjectName("exportExperiment");
  save->setIcon(icon("save"));
  save->setToolTip(tr("Export the table, or on the Runs tab the runs, as CSV"));
  auto* corner = new QWidget;
  auto* tools = new QHBoxLayout(corner);
  tools->setContentsMargins(0, 0, 6, 2);
  tools->setSpacing(4);
  tools->addWidget(baseline_);
  tools->addWidget(save);
  tabs_->setCornerWidget(corner);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(tabs_);

  connect(save, &QToolButton::clicked, this, &FindingsView::exportTable);
  connect(baseline_, &QComboBox::currentIndexChanged, this, &FindingsView::showFindings);
  connect(factor_, &QComboBox::currentIndexChanged, this, &FindingsView::drawCharts);
  connect(tabs_, &QTabWidget::currentChanged, this, &FindingsView::refresh);
  connect(&Theme::instance(), &Theme::changed, this, &FindingsView::drawCharts);
}

QWidget* FindingsView::makePlotsPage() {
  auto* page = new QWidget;
  chartColumn_ = new QVBoxLayout(page);
  chartColumn_->setContentsMargins(0, 2, 0, 0);
  chartColumn_->setSpacing(2);
  chartColumn_->addWidget(factor_);
  auto* scroller = new QScrollArea;
  scroller->setWidgetResizable(true);
  scroller->setWidget(page);
  return scroller;
}

QWidget* FindingsView::makeRunsPage() {
  open_->setObjectName("openRun");
  open_->setToolTip(tr("Make the selected run the window's, paused at its start"));
  auto* buttons = new QHBoxLayout;
  buttons->setContentsMargins(6, 4, 6, 4);
  buttons->addStretch();
  buttons->addWidget(open_);
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(runsView_);
  column->addLayout(buttons);
  connect(open_, &QPushButton::clicked, this, &FindingsView::openRun);
  connect(runsView_, &QTableView::activated, this, &FindingsView::openRun);
  return page;
}

void FindingsView::setResults(std::shared_ptr<const experiment::Results> results) {
  const QSignalBlocker quietBaseline(baseline_);
  const QSignalBlocker quietFactor(factor_);
  const QString baseline = baseline_->currentText();
  const QString factor = factor_->currentText();
  baseline_->clear();
  factor_->clear();
  qDeleteAll(std::exchange(charts_, {}));
  findings_.results = std::move(results);
  if (findings_.results) {
    const experiment::Design& design = findings_.results->design();
    baseline_->addItem(tr("Means"));
    for (std::size_t scenario = 0; scenario < std::min(design.scenarioCount(), mostBaselines); ++scenario) {
      baseline_->addItem(tr("Minus %1").arg(QString::fromStdString(design.label(scenario))));
    }
    for (const experiment::Sweep& sweep : design.sweeps) {
      factor_->addItem(tr("Against %1").arg(QString::fromStdString(sweep.name)));
    }
    baseline_->setCurrentText(baseline);
    baseline_->setEnabled(design.scenarioCount() > 1);
    baseline_->view()->setMinimumWidth(baseline_->view()->sizeHintForColumn(0) + 24);
    factor_->setCurrentText(factor);
    factor_->setVisible(design.sweeps.size() > 1 && design.overTime.empty());
    for (const int page : {TablePage, RunsPage}) {
      tabs_->setTabVisible(page, design.overTime.empty());
    }
    while (charts_.size() < figureCount(design)) {
      ChartView* chart = charts_.emplace_back(new ChartView);
      chart->setContextMenuPolicy(Qt::ActionsContextMenu);
      chart->addAction(tr("Export Figure…"), this, [this, chart] { saveChart(*chart); });
      chartColumn_->addWidget(chart, 1);
    }
  }
  runs_->setFindings({tabs_->isTabVisible(RunsPage) ? findings_.results : nullptr});
  runsView_->resizeColumnsToContents();
  runsView_->selectRow(0);
  showFindings();
}

void FindingsView::showFindings() {
  const int chosen = baseline_->currentIndex();
  findings_.baseline = chosen > 0 ? std::optional<std::size_t>(chosen - 1) : std::nullopt;
  estimates_->setFindings(tabs_->isTabVisible(TablePage) ? findings_ : Findings());
  estimatesView_->clearSpans();
  for (int row = 0; row < estimates_->rowCount(); row += static_cast<int>(estimates_->rowsPerResponse())) {
    estimatesView_->setSpan(row, 0, 1, estimates_->columnCount());
  }
  estimatesView_->resizeColumnsToContents();
  refresh();
}

void FindingsView::refresh() {
  estimates_->refresh();
  runs_->refresh();
  fitTable();
  drawCharts();
}

void FindingsView::resizeEvent(QResizeEvent* /*event*/) { fitTable(); }

void FindingsView::fitTable() {
  if (findings_.results && tabs_->currentIndex() != PlotsPage) {
    fitColumns(tabs_->currentIndex() == RunsPage ? *runsView_ : *estimatesView_,
               static_cast<int>(findings_.results->design().sweeps.size()));
  }
}

void FindingsView::setOutdated(bool outdated) {
  outdated_ = outdated;
  open_->setEnabled(!outdated);
  drawCharts();
}

void FindingsView::drawCharts() {
  for (std::size_t response = 0; tabs_->currentIndex() == PlotsPage && response < charts_.size(); ++response) {
    Figure figure = findingsFigure(findings_, response, static_cast<std::size_t>(std::max(factor_->currentIndex(), 0)));
    figure.outdated = outdated_;
    figure.mostHeadingRows = figure.legend.size() + 1;
    charts_[response]->setMinimumHeight(150 + 18 * static_cast<int>(figure.legend.size()));
    charts_[response]->setFigure(std::move(figure));
  }
}

void FindingsView::openRun() {
  if (const QModelIndex chosen = runsView_->currentIndex(); chosen.isValid() && !outdated_) {
    Q_EMIT runChosen(static_cast<std::size_t>(chosen.row()));
  }
}

void FindingsView::exportTable() {
  const bool runs = tabs_->currentIndex() == RunsPage;
  const auto write = [runs, findings = findings_](trace::CsvWriter& csv) {
    if (runs) {
      experiment::RunTable(*findings.results, csv).finish();
    } else if (findings.baseline) {
      experiment::writeDifferences(*findings.results, *findings.baseline, csv);
    } else {
      experiment::writeEstimates(*findings.results, csv);
    }
  };
  saveCsv(dialogs_, tr("Export Experiment"), runs ? "runs.csv" : "experiment.csv", write);
}

void FindingsView::saveChart(const ChartView& chart) {
  (new FigureDialog(dialogs_, "experiment", {panelOf(chart.figure())}, 0, this))->open();
}

} // namespace devs::gui
