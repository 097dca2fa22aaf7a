#pragma once

#include "trace/summary.h"

#include <QTableView>

class QStandardItemModel;

namespace devs::gui {

/// Each block's path with its measures under it, flowing into as many columns as a wide, low dock needs.
class ResultsView : public QTableView {
  Q_OBJECT

public:
  /// An item's text is a path or a measure's label. KeptRole has a text for each kept run.
  enum ItemRole : std::uint16_t { PathRole = Qt::UserRole, ValueRole, KeptRole };

  /// A kept run's results, by the path that each block has now, and the label.
  struct Column {
    QString title;
    /// The time up to which it was measured. Empty until it has been.
    std::string end{};
    std::map<std::pair<std::string, std::string>, std::optional<double>> values{};
  };

  ResultsView();
  /// Shows the rows whose path or label holds `filter`, and returns false if they were too many to show all.
  bool setRows(std::span<const trace::Summary::Row> rows, const Network& network, const QString& filter,
               std::span<const Column> kept);
  void clear();

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  struct Line {
    QString path;
    QString label;
    std::optional<double> value;
    QString failure;
    QStringList kept{};
  };
  /// Deals the lines into columns of the view's height, each of which starts with a path.
  void flow();

  std::vector<Line> lines_;
  QStringList keptTitles_;
  QStandardItemModel* items_;
};

} // namespace devs::gui
