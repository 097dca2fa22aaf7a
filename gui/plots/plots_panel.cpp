#include "plots/plots_panel.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "model/address.h"
#include "plots/chart.h"
#include "plots/chart_grid.h"
#include "plots/chart_menu.h"
#include "plots/figure_dialog.h"
#include "plots/member_chart.h"
#include "plots/plot_edits.h"
#include "plots/sequence_chart.h"
#include "plots/slider_bar.h"
#include "plots/statistics_table.h"
#include "session/plotted.h"
#include "simulation/kept_runs.h"
#include "simulation/run_controller.h"

#include <QBoxLayout>
#include <QElapsedTimer>
#include <QLabel>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>

namespace devs::gui {
namespace {

QWidget* makeEmptyPage() {
  auto* label = new QLabel(PlotsPanel::tr("<p><b>Nothing is plotted yet</b></p>"
                                          "<p>Select a component, and tick a variable or a port under <i>Plot</i> in "
                                          "the inspector.<br>You can do so at any time: the past is filled in.</p>"));
  label->setObjectName(QStringLiteral("plotsEmpty"));
  label->setAlignment(Qt::AlignCenter);
  label->setWordWrap(true);
  label->setForegroundRole(QPalette::PlaceholderText);
  label->setBackgroundRole(QPalette::Base);
  label->setAutoFillBackground(true);
  return label;
}

/// The selected components or, with fewer than two, the first few of the open level.
std::vector<model::Series> firstLifelines(const Focus& focus) {
  std::vector<model::Series> selected;
  std::vector<model::Series> first;
  if (focus.level() != nullptr && !focus.path().empty()) {
    for (const model::Component& component : focus.level()->components) {
      if (selected.size() < 20 && std::ranges::count(focus.selection(), component.id) > 0) {
        selected.push_back({.address = model::Address::of(focus.pathOf(component.name)).format()});
      }
      if (first.size() < 6) {
        first.push_back({.address = model::Address::of(focus.pathOf(component.name)).format()});
      }
    }
  }
  return selected.size() < 2 ? first : selected;
}

} // namespace

PlotsPanel::PlotsPanel(Document& document, Focus& focus, RunController& run, Dialogs& dialogs, QWidget* parent)
    : QWidget(parent), document_(document), focus_(focus), run_(run), dialogs_(dialogs), pages_(new QStackedWidget),
      emptyPage_(makeEmptyPage()), grid_(new ChartGrid), statistics_(new StatisticsTable(document, run)),
      sliders_(new SliderBar(document, run)) {
  setObjectName(QStringLiteral("plotsPanel"));
  pages_->addWidget(emptyPage_);
  pages_->addWidget(grid_);
  pages_->addWidget(statistics_);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(makeTools());
  auto* column = new QVBoxLayout;
  column->addWidget(sliders_);
  column->addWidget(pages_, 1);
  row->addLayout(column, 1);

  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, &PlotsPanel::refresh);
  connect(&run, &RunController::frameReady, this, &PlotsPanel::followRun);
  connect(&run.kept(), &KeptRuns::changed, this, &PlotsPanel::followRun);
  connect(&run.kept(), &KeptRuns::seriesFilled, this, &PlotsPanel::refreshSoon);
  connect(&run, &RunController::seriesFilled, this, &PlotsPanel::refreshSoon);
  connect(&run, &RunController::stateChanged, this, &PlotsPanel::refreshSoon);
  connect(&run, &RunController::cleared, this, [this] {
    if (axis_.mode() == TimeAxis::Mode::Fixed && run_.kept().runs().empty()) {
      axis_.showWholeRun();
    }
    refreshSoon();
  });
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.plots) {
      followPlots();
    }
  });
  connect(&document, &Document::wasReset, this, [this] {
    axis_.showWholeRun();
    showStatistics_->setChecked(false);
    followPlots();
  });
  axis_.setFrame(run.frame());
  followPlots();
}

void PlotsPanel::followRun() {
  double keptEnd = 0;
  for (const auto& kept : run_.kept().runs()) {
    keptEnd = std::max(keptEnd, kept->network->resolution().units(kept->end));
  }
  axis_.setFrame(run_.frame(), keptEnd);
  refreshSoon();
}

void PlotsPanel::exportFigure(std::optional<std::size_t> chart) {
  if (charts_.empty() || (!run_.frame().network && run_.kept().runs().empty())) {
    dialogs_.showError(tr("Export Figure"),
                       charts_.empty() ? tr("Nothing is plotted yet.") : tr("Run the model (F5) first."));
    return;
  }
  std::vector<Panel> panels;
  std::ranges::transform(charts_, std::back_inserter(panels), &Chart::asPanel);
  (new FigureDialog(dialogs_, document_.baseName() + "-figure", std::move(panels), chart, this))->open();
}

QToolBar* PlotsPanel::makeTools() {
  auto* tools = new QToolBar;
  tools->setObjectName(QStringLiteral("plotTools"));
  tools->setOrientation(Qt::Vertical);
  tools->setIconSize({16, 16});
  addNewChartButton(*tools);
  const auto add = [&](const char* name, const char* iconName, const QString& text, const auto& slot) {
    QAction* action = tools->addAction(icon(QString::fromLatin1(iconName)), text);
    addAction(action);
    action->setObjectName(QString::fromLatin1(name));
    connect(action, &QAction::triggered, this, slot);
    return action;
  };
  add("zoomTimeIn", "chart-zoom-in", tr("Zoom In on Time"), [this] { axis_.zoom(0.5); });
  add("zoomTimeOut", "chart-zoom-out", tr("Zoom Out on Time"), [this] { axis_.zoom(2); });
  add("showWholeRun", "chart-whole", tr("Show the Whole Run"), [this] { axis_.showWholeRun(); });
  QAction* follow = add("followRun", "chart-follow", tr("Follow the Run"),
                        [this](bool on) { axis_.setMode(on ? TimeAxis::Mode::Follow : TimeAxis::Mode::Fixed); });
  follow->setCheckable(true);
  connect(&axis_, &TimeAxis::changed, follow,
          [this, follow] { follow->setChecked(axis_.mode() == TimeAxis::Mode::Follow); });
  showStatistics_ = add("showStatistics", "chart-statistics", tr("Statistics"), &PlotsPanel::showPage);
  showStatistics_->setCheckable(true);
  return tools;
}

void PlotsPanel::addNewChartButton(QToolBar& tools) {
  auto* menu = new QMenu(tr("Add"), this);
  addAction(menu->menuAction());
  for (const auto& [kind, label] :
       {std::pair(plot_kind::time, tr("Chart over Time")), std::pair(plot_kind::histogram, tr("Histogram")),
        std::pair(plot_kind::xy, tr("One Variable against Another")),
        std::pair(plot_kind::sequence, tr("Sequence Chart"))}) {
    menu->addAction(label, this, [this, chosen = kind] { addChart(chosen); })
        ->setObjectName(QStringLiteral("newChart.") + QString::fromUtf8(QByteArrayView(kind)));
  }
  menu->addSeparator();
  QMenu* sliders = menu->addMenu(tr("Slider"));
  sliders->setObjectName(QStringLiteral("sliderMenu"));
  connect(sliders, &QMenu::aboutToShow, sliders_, [this, sliders] { sliders_->fillMenu(*sliders); });
  QAction* action = tools.addAction(icon(QStringLiteral("add")), tr("Add a chart or a slider"));
  connect(action, &QAction::triggered, menu, [menu, button = tools.widgetForAction(action)] {
    menu->popup(button->mapToGlobal(button->rect().topRight()));
  });
}

void PlotsPanel::addChart(std::string_view kind) {
  showStatistics_->setChecked(false);
  document_.edit(tr("Add chart"), [&](model::Model& model) {
    model.plots.push_back({.kind = std::string(kind)});
    if (kind == plot_kind::sequence) {
      model.plots.back().series = firstLifelines(focus_);
    }
  });
}

Chart* PlotsPanel::makeChart(std::size_t index) {
  const model::Plot& plot = document_.model().plots[index];
  MemberChart* members = showsMembers(plot) ? new MemberChart(plot, document_, focus_, run_, axis_, dialogs_) : nullptr;
  Chart* chart = members != nullptr ? members : Chart::create(plot, run_, axis_);
  chart->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(chart, &QWidget::customContextMenuRequested, this,
          [this, chart](QPoint position) { showMenu(*chart, chart->mapToGlobal(position)); });
  auto* corner = new QHBoxLayout(chart);
  corner->setContentsMargins(2, 2, 2, 2);
  corner->setSpacing(0);
  corner->addStretch();
  const auto addButton = [corner](const QString& name, const QString& iconName, const QString& toolTip) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(icon(iconName, Role::MutedText));
    button->setToolTip(toolTip);
    button->setAccessibleName(toolTip);
    button->setAutoRaise(true);
    button->setFixedSize(26, 22);
    corner->addWidget(button, 0, Qt::AlignTop);
    return button;
  };
  if (auto* sequence = dynamic_cast<SequenceChart*>(chart)) {
    connect(addButton("sequenceZoomIn", "chart-zoom-in", tr("Zoom in")), &QToolButton::clicked, sequence,
            [sequence] { sequence->zoom(2.0 / 3); });
    connect(addButton("sequenceZoomOut", "chart-zoom-out", tr("Zoom out")), &QToolButton::clicked, sequence,
            [sequence] { sequence->zoom(1.5); });
  }
  if (members != nullptr) {
    QToolButton* paint = addButton("paintMembers", "paint", tr("Paint initial values"));
    paint->setCheckable(true);
    connect(paint, &QToolButton::clicked, members,
            [members, paint](bool on) { paint->setChecked(members->setPainting(on)); });
  }
  QToolButton* button = addButton("chartMenuButton", "chart-menu", tr("Change or export this chart"));
  connect(button, &QToolButton::clicked, this,
          [this, chart, button] { showMenu(*chart, button->mapToGlobal(button->rect().bottomLeft())); });
  return chart;
}

void PlotsPanel::showMenu(Chart& chart, QPoint position) {
  const std::size_t index = std::ranges::find(charts_, &chart) - charts_.begin();
  auto* menu = new ChartMenu(document_, focus_, dialogs_, chart, index, this);
  connect(menu, &ChartMenu::exportRequested, this, [this, index] { exportFigure(index); });
  menu->popup(position);
}

void PlotsPanel::followPlots() {
  std::vector<Chart*> old = std::exchange(charts_, {});
  for (const model::Plot& plot : document_.model().plots) {
    const auto same = std::ranges::find(old, plot, &Chart::plot);
    charts_.push_back(same == old.end() ? makeChart(charts_.size()) : *same);
    std::erase(old, charts_.back());
  }
  grid_->setCharts({charts_.begin(), charts_.end()});
  for (Chart* chart : old) {
    chart->hide();
    chart->deleteLater();
  }
  showPage();
}

void PlotsPanel::showPage() {
  QWidget* filled = showStatistics_->isChecked() ? static_cast<QWidget*>(statistics_) : grid_;
  pages_->setCurrentWidget(charts_.empty() ? emptyPage_ : filled);
  refreshSoon();
}

void PlotsPanel::setInSight(bool inSight) {
  inSight_ = inSight;
  refreshSoon();
}

void PlotsPanel::refreshSoon() {
  stale_ = true;
  if (!rest_.isActive()) {
    rest_.start(0);
  }
}

void PlotsPanel::refresh() {
  if (!stale_ || !inSight_) {
    return;
  }
  stale_ = false;
  QElapsedTimer clock;
  clock.start();
  if (pages_->currentWidget() == statistics_) {
    statistics_->refresh(axis_.now());
  } else {
    for (Chart* chart : charts_) {
      chart->refresh();
    }
  }
  // Drawing takes at most a fifth of the window's time, whatever the charts hold.
  rest_.start(static_cast<int>(std::clamp<qint64>(4 * clock.elapsed(), 40, 2000)));
}

} // namespace devs::gui
