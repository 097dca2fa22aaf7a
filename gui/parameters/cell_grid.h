#pragma once

#include <QAbstractTableModel>

namespace devs::gui {

/// Rows of text as typed, and below them an empty row that becomes one of them when it is filled in.
class CellGrid final : public QAbstractTableModel {
  Q_OBJECT

public:
  CellGrid(QStringList columns, QObject* parent);

  [[nodiscard]] const QStringList& columns() const { return columns_; }
  [[nodiscard]] const QList<QStringList>& rows() const { return rows_; }
  void setRows(QList<QStringList> rows);
  void insertEmptyRow(int before);

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
  void cellEdited();
  void pasteRefused(const QString& reason);

private:
  /// Spreads lines with tabs, as a spreadsheet copies them, over the cells from `corner` on.
  bool setBlock(const QModelIndex& corner, const QString& text);

  QStringList columns_;
  QList<QStringList> rows_;
};

} // namespace devs::gui
