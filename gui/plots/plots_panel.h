#pragma once

#include "plots/time_axis.h"

#include <QTimer>
#include <QWidget>

#include <vector>

class QStackedWidget;
class QToolBar;

namespace devs::gui {

class Chart;
class ChartGrid;
class Dialogs;
class Document;
class Focus;
class RunController;
class SliderBar;
class StatisticsTable;

/// A chart for each of the model's plots, or their statistics, and the tools to move about in time.
class PlotsPanel : public QWidget {
  Q_OBJECT

public:
  PlotsPanel(Document& document, Focus& focus, RunController& run, Dialogs& dialogs, QWidget* parent = nullptr);

  /// In the order of the model's plots.
  [[nodiscard]] const std::vector<Chart*>& charts() const { return charts_; }
  [[nodiscard]] QSize sizeHint() const override { return {700, 210}; }
  /// Nothing is drawn while it is out of sight. A dock behind another tab cannot tell that by itself.
  void setInSight(bool inSight);
  /// Opens the dialog with that chart ticked, or else those over time.
  void exportFigure(std::optional<std::size_t> chart = {});

private:
  QToolBar* makeTools();
  void addNewChartButton(QToolBar& tools);
  void addChart(std::string_view kind);
  Chart* makeChart(std::size_t index);
  void showMenu(Chart& chart, QPoint position);
  void followRun();
  void followPlots();
  void showPage();
  void refreshSoon();
  void refresh();

  Document& document_;
  Focus& focus_;
  RunController& run_;
  Dialogs& dialogs_;
  TimeAxis axis_;
  QStackedWidget* pages_;
  QWidget* emptyPage_;
  ChartGrid* grid_;
  StatisticsTable* statistics_;
  SliderBar* sliders_;
  QAction* showStatistics_ = nullptr;
  std::vector<Chart*> charts_;
  /// Runs from each refresh until the next may come.
  QTimer rest_;
  bool stale_ = false;
  bool inSight_ = true;
};

} // namespace devs::gui
