#pragma once

#include <QStyledItemDelegate>

namespace devs::gui {

/// What the theme gives every list and table in place of Qt's delegate, which cuts numbers in the middle when it shows
/// them, and texts at 32,767 characters when it edits them.
class CellDelegate : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  void setEditorData(QWidget* editor, const QModelIndex& index) const override;
  /// Leaves the model alone if the text is as it was.
  void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override;
};

} // namespace devs::gui
