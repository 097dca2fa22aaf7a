#pragma once

#include "experiment/result_tables.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QPushButton;
class QTabWidget;
class QTableView;

namespace devs::gui {

class ChartView;
class Dialogs;

/// An experiment's results on three tabs: the table of estimates, a plot of each response, and the single runs.
class FindingsView : public QWidget {
  Q_OBJECT

public:
  explicit FindingsView(Dialogs& dialogs);

  /// Null for none.
  void setResults(std::shared_ptr<const experiment::Results> results);
  /// More runs have finished.
  void refresh();
  /// The model has been edited, so its runs are no longer these.
  void setOutdated(bool outdated);

Q_SIGNALS:
  void runChosen(std::size_t run);

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  QWidget* makePlotsPage();
  QWidget* makeRunsPage();
  void showFindings();
  void fitTable();
  void drawCharts();
  void openRun();
  void exportTable();
  void saveChart(const ChartView& chart);

  Dialogs& dialogs_;
  Findings findings_;
  bool outdated_ = false;
  QTabWidget* tabs_;
  QComboBox* baseline_;
  QComboBox* factor_;
  EstimatesTable* estimates_;
  RunsTable* runs_;
  QTableView* estimatesView_;
  QTableView* runsView_;
  QPushButton* open_;
  QBoxLayout* chartColumn_ = nullptr;
  std::vector<ChartView*> charts_;
};

} // namespace devs::gui
