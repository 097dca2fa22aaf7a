#include "parameters/cell_grid.h"

#include "theme/theme.h"

#include <QRegularExpression>

namespace devs::gui {

CellGrid::CellGrid(QStringList columns, QObject* parent) : QAbstractTableModel(parent), columns_(std::move(columns)) {}

void CellGrid::setRows(QList<QStringList> rows) {
  beginResetModel();
  rows_ = std::move(rows);
  endResetModel();
}

void CellGrid::insertEmptyRow(int before) {
  beginInsertRows({}, before, before);
  rows_.insert(before, QStringList(columns_.size()));
  endInsertRows();
}

int CellGrid::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : rows_.size() + 1; }

int CellGrid::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : columns_.size(); }

QVariant CellGrid::data(const QModelIndex& index, int role) const {
  if (index.row() < rows_.size()) {
    return role == Qt::DisplayRole || role == Qt::EditRole ? rows_[index.row()][index.column()] : QVariant();
  }
  if (role == Qt::ForegroundRole) {
    return color(Role::MutedText);
  }
  return role == Qt::DisplayRole ? QVariant(columns_[index.column()] + "…") : QVariant();
}

QVariant CellGrid::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role != Qt::DisplayRole) {
    return {};
  }
  return orientation == Qt::Horizontal ? columns_[section] : QString::number(section + 1);
}

Qt::ItemFlags CellGrid::flags(const QModelIndex& index) const {
  return QAbstractTableModel::flags(index) | Qt::ItemIsEditable;
}

bool CellGrid::setBlock(const QModelIndex& corner, const QString& text) {
  static const QRegularExpression lineEnd("[\r\n]+");
  QList<QStringList> rows = rows_;
  qsizetype row = corner.row();
  for (const QString& line : text.split(lineEnd, Qt::SkipEmptyParts)) {
    const QStringList cells = line.split('\t');
    if (corner.column() + cells.size() > columns_.size()) {
      Q_EMIT pasteRefused(tr("What was pasted has %1 columns, and there is room for %2.")
                              .arg(cells.size())
                              .arg(columns_.size() - corner.column()));
      return false;
    }
    rows.resize(std::max(rows.size(), row + 1), QStringList(columns_.size()));
    std::ranges::copy(cells, rows[row].begin() + corner.column());
    ++row;
  }
  // A view is still closing its editor, which a reset would take from under it.
  QMetaObject::invokeMethod(
      this,
      [this, rows] {
        setRows(rows);
        Q_EMIT cellEdited();
      },
      Qt::QueuedConnection);
  return true;
}

bool CellGrid::setData(const QModelIndex& index, const QVariant& value, int /*role*/) {
  if (value.toString().contains('\n') || value.toString().contains('\t')) {
    return setBlock(index, value.toString());
  }
  if (value.toString() == data(index, Qt::EditRole).toString()) {
    return false;
  }
  if (index.row() == rows_.size()) {
    // The view's open editor stays on its row, and the new empty row comes below it.
    beginInsertRows({}, index.row() + 1, index.row() + 1);
    rows_.append(QStringList(columns_.size()));
    endInsertRows();
  }
  rows_[index.row()][index.column()] = value.toString();
  Q_EMIT dataChanged(index.siblingAtColumn(0), index.siblingAtColumn(columns_.size() - 1));
  Q_EMIT cellEdited();
  return true;
}

} // namespace devs::gui
