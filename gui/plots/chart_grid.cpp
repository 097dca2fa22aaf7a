#include "plots/chart_grid.h"

#include <QGridLayout>

namespace devs::gui {
namespace {

constexpr QSize smallestChart(240, 130);
constexpr int comfortableHeight = 170;

} // namespace

ChartGrid::ChartGrid(QWidget* parent) : QScrollArea(parent), grid_(new QGridLayout(new QWidget(this))) {
  grid_->setContentsMargins({});
  grid_->setSpacing(1);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setWidgetResizable(true);
  setWidget(grid_->parentWidget());
  // The gaps between the charts show as rules.
  widget()->setBackgroundRole(QPalette::Mid);
}

void ChartGrid::setCharts(std::vector<QWidget*> charts) {
  charts_ = std::move(charts);
  arrange();
}

int ChartGrid::bestColumns() const {
  const int count = std::max(static_cast<int>(charts_.size()), 1);
  const int rows = std::max(height() / comfortableHeight, 1);
  const int most = std::clamp((count + rows - 1) / rows, 1, std::max(width() / smallestChart.width(), 1));
  const int rowsNeeded = (count + most - 1) / most;
  return (count + rowsNeeded - 1) / rowsNeeded;
}

void ChartGrid::arrange() {
  while (const QLayoutItem* item = grid_->takeAt(0)) {
    delete item;
  }
  columns_ = bestColumns();
  for (int column = 0; column < std::max(grid_->columnCount(), columns_); ++column) {
    grid_->setColumnStretch(column, column < columns_ ? 1 : 0);
  }
  for (int index = 0; index < std::ssize(charts_); ++index) {
    const int column = index % columns_;
    charts_[index]->setMinimumHeight(smallestChart.height());
    grid_->addWidget(charts_[index], index / columns_, column, 1,
                     index + 1 == std::ssize(charts_) ? columns_ - column : 1);
    charts_[index]->show();
  }
}

void ChartGrid::resizeEvent(QResizeEvent* event) {
  if (bestColumns() != columns_) {
    arrange();
  }
  QScrollArea::resizeEvent(event);
}

} // namespace devs::gui
