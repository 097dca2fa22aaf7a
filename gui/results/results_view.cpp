#include "results/results_view.h"

#include "theme/theme.h"

#include <QPainter>
#include <QStandardItemModel>
#include <QStyledItemDelegate>

#include <cmath>

namespace devs::gui {

namespace {

/// More would take the window too long to lay out.
constexpr qsizetype mostItems = 5000;

/// Four significant digits, but every digit of a count.
QString roundedResult(double value) {
  const bool large = std::abs(value) >= 1000 && std::abs(value) < 1e15;
  return large ? QString::number(value, 'f', 0) : QString::number(value, 'g', 4);
}

class ResultDelegate final : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {option.fontMetrics.horizontalAdvance("95th percentile of time in system   00000000") + 2 * margin,
            option.fontMetrics.height() + 6};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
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
  setWrapping(true);
  setResizeMode(Adjust);
  setUniformItemSizes(true);
  setEditTriggers(NoEditTriggers);
  setHorizontalScrollMode(ScrollPerPixel);
}

bool ResultsView::setRows(std::span<const trace::Summary::Row> rows, const Network& network, const QString& filter) {
  QList<QStandardItem*> items;
  QString heading;
  for (const trace::Summary::Row& row : rows) {
    if (items.size() >= mostItems) {
      break;
    }
    const QString path = QString::fromStdString(network.path(row.component));
    const QString label = QString::fromStdString(row.label);
    if (!path.contains(filter, Qt::CaseInsensitive) && !label.contains(filter, Qt::CaseInsensitive)) {
      continue;
    }
    if (std::exchange(heading, path) != path) {
      items.emplace_back(new QStandardItem(path))->setData(path, PathRole);
    }
    QStandardItem* item = items.emplace_back(new QStandardItem(label));
    item->setData(heading, PathRole);
    item->setData(row.value ? roundedResult(*row.value) : "–", ValueRole);
    item->setToolTip(plainToolTip(path + ", " + label + ": " +
                                  (row.value ? QString::fromStdString(toText(*row.value)) : "nothing was observed")));
  }
  clear();
  items_->appendColumn(items);
  return items.size() < mostItems;
}

void ResultsView::clear() { items_->clear(); }

} // namespace devs::gui
