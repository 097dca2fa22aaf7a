#include "results/results_view.h"

#include "theme/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStandardItemModel>
#include <QStyledItemDelegate>

#include <cmath>

namespace devs::gui {

namespace {

/// More would take the window too long to lay out.
constexpr std::size_t mostLines = 2000;

/// Four significant digits, but every digit of a count.
QString roundedResult(double value) {
  const bool large = std::abs(value) >= 1000 && std::abs(value) < 1e15;
  return large ? QString::number(value, 'f', 0) : QString::number(value, 'g', 4);
}

class ResultDelegate final : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    if (!index.data().isValid()) {
      return;
    }
    const QString value = index.data(ResultsView::ValueRole).toString();
    const bool heading = value.isEmpty();
    const QRect box = option.rect.adjusted(margin, 0, -margin, 0);
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected) || heading) {
      painter->fillRect(box.adjusted(-6, 0, 6, 0),
                        color(option.state.testFlag(QStyle::State_Selected) ? Role::Selection : Role::Window));
    }
    QFont font = option.font;
    font.setWeight(heading ? QFont::DemiBold : QFont::Normal);
    painter->setFont(font);
    painter->setPen(color(Role::Text));
    painter->drawText(box, Qt::AlignRight | Qt::AlignVCenter, value);
    const QFontMetrics metrics(font);
    painter->setPen(color(heading ? Role::Text : Role::MutedText));
    painter->drawText(box, Qt::AlignVCenter,
                      metrics.elidedText(index.data().toString(), Qt::ElideMiddle,
                                         box.width() - metrics.horizontalAdvance(value + ' ')));
    painter->restore();
  }

private:
  static constexpr int margin = 14;
};

} // namespace

ResultsView::ResultsView() : items_(new QStandardItemModel(this)) {
  setObjectName("resultsView");
  setModel(items_);
  setItemDelegate(new ResultDelegate(this));
  setShowGrid(false);
  setEditTriggers(NoEditTriggers);
  setSelectionMode(SingleSelection);
  setTabKeyNavigation(false);
  horizontalHeader()->hide();
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
}

bool ResultsView::setRows(std::span<const trace::Summary::Row> rows, const Network& network, const QString& filter) {
  lines_.clear();
  for (auto row = rows.begin(); row != rows.end() && lines_.size() < mostLines; ++row) {
    Line line{QString::fromStdString(network.path(row->component)), QString::fromStdString(row->label), row->value};
    if (line.path.contains(filter, Qt::CaseInsensitive) || line.label.contains(filter, Qt::CaseInsensitive)) {
      lines_.push_back(std::move(line));
    }
  }
  flow();
  return lines_.size() < mostLines;
}

void ResultsView::clear() {
  lines_.clear();
  items_->clear();
}

void ResultsView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  flow();
}

void ResultsView::flow() {
  // Sizes that do not depend on whether a scroll bar shows, or one could make itself come and go.
  const QSize space = maximumViewportSize() - QSize(0, horizontalScrollBar()->sizeHint().height());
  const int height = std::max(2, space.height() / verticalHeader()->defaultSectionSize());
  const int narrowest = fontMetrics().horizontalAdvance("95th percentile of time in system  00000000");
  horizontalHeader()->setDefaultSectionSize(space.width() / std::max(1, space.width() / narrowest));

  QList<QList<QStandardItem*>> columns;
  QString heading;
  for (const Line& line : lines_) {
    if (columns.empty() || columns.back().size() + (line.path == heading ? 1 : 2) > height) {
      columns.emplace_back();
    }
    QList<QStandardItem*>& column = columns.back();
    if (std::exchange(heading, line.path) != line.path || column.empty()) {
      column.emplace_back(new QStandardItem(line.path))->setData(line.path, PathRole);
    }
    QStandardItem* item = column.emplace_back(new QStandardItem(line.label));
    item->setData(line.path, PathRole);
    item->setData(line.value ? roundedResult(*line.value) : "–", ValueRole);
    item->setToolTip(plainToolTip(line.value ? QString::fromStdString(toText(*line.value)) : "Nothing was observed"));
  }
  items_->clear();
  for (const QList<QStandardItem*>& column : columns) {
    items_->appendColumn(column);
  }
}

} // namespace devs::gui
