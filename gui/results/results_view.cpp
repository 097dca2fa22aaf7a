#include "results/results_view.h"

#include "theme/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStandardItemModel>
#include <QStyledItemDelegate>

#include <cmath>
#include <ranges>

namespace devs::gui {

namespace {

/// More would take the window too long to lay out.
constexpr std::size_t mostLines = 2000;

/// Four significant digits, but every digit of a count.
QString roundedResult(double value) {
  const bool large = std::abs(value) >= 1000 && std::abs(value) < 1e15;
  return large ? QString::number(value, 'f', 0) : QString::number(value, 'g', 4);
}

int keptColumnWidth(const QFontMetrics& metrics) { return metrics.horizontalAdvance("00000000000"); }

class ResultDelegate final : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    if (!index.data().isValid()) {
      return;
    }
    const QString value = index.data(ResultsView::ValueRole).toString();
    const bool heading = value.isEmpty();
    QRect box = option.rect.adjusted(margin, 0, -margin, 0);
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected) || heading) {
      painter->fillRect(box.adjusted(-6, 0, 6, 0),
                        color(option.state.testFlag(QStyle::State_Selected) ? Role::Selection : Role::Window));
    }
    const QStringList kept = index.data(ResultsView::KeptRole).toStringList();
    const int width = keptColumnWidth(option.fontMetrics);
    painter->setPen(color(Role::MutedText));
    for (const QString& text : std::views::reverse(kept)) {
      painter->drawText(box, Qt::AlignRight | Qt::AlignVCenter,
                        option.fontMetrics.elidedText(text, Qt::ElideRight, width - 8));
      box.setRight(box.right() - width);
    }
    const QString own = heading && !kept.isEmpty() ? ResultsView::tr("this run") : value;
    QFont font = option.font;
    font.setWeight(heading ? QFont::DemiBold : QFont::Normal);
    painter->setFont(font);
    painter->setPen(color(Role::Text));
    painter->drawText(box, Qt::AlignRight | Qt::AlignVCenter, own);
    const QFontMetrics metrics(font);
    painter->setPen(color(heading ? Role::Text : Role::MutedText));
    painter->drawText(box, Qt::AlignVCenter,
                      metrics.elidedText(index.data().toString(), Qt::ElideMiddle,
                                         box.width() - metrics.horizontalAdvance(own + ' ')));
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

bool ResultsView::setRows(std::span<const trace::Summary::Row> rows, const Network& network, const QString& filter,
                          std::span<const Column> kept) {
  lines_.clear();
  keptTitles_.clear();
  std::ranges::transform(kept, std::back_inserter(keptTitles_), &Column::title);
  for (auto row = rows.begin(); row != rows.end() && lines_.size() < mostLines; ++row) {
    Line line{QString::fromStdString(row->path(network)), QString::fromStdString(row->label), row->value,
              QString::fromStdString(row->failure)};
    if (line.path.contains(filter, Qt::CaseInsensitive) || line.label.contains(filter, Qt::CaseInsensitive)) {
      for (const Column& column : kept) {
        const auto found = column.values.find({row->path(network), row->label});
        const QString blank = column.end.empty() ? QStringLiteral("…") : QStringLiteral("–");
        line.kept << (found != column.values.end() && found->second ? roundedResult(*found->second) : blank);
      }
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
  const int narrowest = fontMetrics().horizontalAdvance("95th percentile of time in system  00000000") +
                        static_cast<int>(keptTitles_.size()) * keptColumnWidth(fontMetrics());
  const int shared = space.width() / std::max(1, space.width() / narrowest);
  horizontalHeader()->setDefaultSectionSize(keptTitles_.isEmpty() ? shared
                                                                  : std::clamp(shared, narrowest, narrowest * 5 / 4));

  QList<QList<QStandardItem*>> columns;
  QString heading;
  for (const Line& line : lines_) {
    if (columns.empty() || columns.back().size() + (line.path == heading ? 1 : 2) > height) {
      columns.emplace_back();
    }
    QList<QStandardItem*>& column = columns.back();
    if (std::exchange(heading, line.path) != line.path || column.empty()) {
      column.emplace_back(new QStandardItem(line.path))->setData(line.path, PathRole);
      column.back()->setData(keptTitles_, KeptRole);
    }
    QStandardItem* item = column.emplace_back(new QStandardItem(line.label));
    item->setData(line.path, PathRole);
    item->setData(line.kept, KeptRole);
    item->setData(line.value ? roundedResult(*line.value) : "–", ValueRole);
    item->setToolTip(plainToolTip(line.value ? QString::fromStdString(toText(*line.value)) : "Nothing was observed"));
    if (!line.failure.isEmpty()) {
      item->setData(tr("failed"), ValueRole);
      item->setToolTip(plainToolTip(tr("It has failed: %1").arg(line.failure)));
    }
  }
  items_->clear();
  for (const QList<QStandardItem*>& column : columns) {
    items_->appendColumn(column);
  }
}

} // namespace devs::gui
