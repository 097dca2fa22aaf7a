#pragma once

#include "trace/summary.h"

#include <QListView>

class QStandardItemModel;

namespace devs::gui {

/// Each block's path with its measures under it, flowing into as many columns as a wide, low dock needs.
class ResultsView : public QListView {
  Q_OBJECT

public:
  /// An item's text is a path or a measure's label.
  enum ItemRole : std::uint16_t { PathRole = Qt::UserRole, ValueRole };

  ResultsView();
  /// Shows the rows whose path or label holds `filter`, and returns false if they were too many to show all.
  bool setRows(std::span<const trace::Summary::Row> rows, const Network& network, const QString& filter);
  void clear();

private:
  QStandardItemModel* items_;
};

} // namespace devs::gui
