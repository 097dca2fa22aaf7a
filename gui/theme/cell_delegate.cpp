#include "theme/cell_delegate.h"

#include "theme/shortening.h"

#include <QApplication>
#include <QLineEdit>

namespace devs::gui {
namespace {

constexpr auto openedWith = "openedWith";

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  QStyleOptionViewItem cell = option;
  initStyleOption(&cell, index);
  const QStyle& style = cell.widget != nullptr ? *cell.widget->style() : *QApplication::style();
  const bool mayWrap = cell.features.testFlag(QStyleOptionViewItem::WrapText) &&
                       cell.rect.height() >= 2 * cell.fontMetrics.lineSpacing();
  if (cell.textElideMode == Qt::ElideRight && !mayWrap && !cell.text.contains(QChar::LineSeparator)) {
    const int margin = style.pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, cell.widget) + 1;
    const int room = style.subElementRect(QStyle::SE_ItemViewItemText, &cell, cell.widget).width() - 2 * margin;
    cell.text = shortenToFit(QFontMetricsF(cell.font), cell.text, room + 0.5);
    cell.textElideMode = Qt::ElideNone;
  }
  // Under a style sheet, Qt 6.4 would draw the icon twice, a pixel apart.
  const QIcon picture = std::exchange(cell.icon, {});
  style.drawControl(QStyle::CE_ItemViewItem, &cell, painter, cell.widget);
  picture.paint(painter, style.subElementRect(QStyle::SE_ItemViewItemDecoration, &cell, cell.widget),
                cell.decorationAlignment, cell.state.testFlag(QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled);
}

void CellDelegate::setEditorData(QWidget* editor, const QModelIndex& index) const {
  auto* line = qobject_cast<QLineEdit*>(editor);
  if (line != nullptr) {
    line->setMaxLength(std::numeric_limits<int>::max());
  }
  QStyledItemDelegate::setEditorData(editor, index);
  if (line != nullptr) {
    line->setProperty(openedWith, line->text());
  }
}

void CellDelegate::setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const {
  const auto* line = qobject_cast<QLineEdit*>(editor);
  if (line == nullptr || line->property(openedWith) != line->text()) {
    QStyledItemDelegate::setModelData(editor, model, index);
  }
}

} // namespace devs::gui
