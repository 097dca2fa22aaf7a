#pragma once

#include <QScrollArea>

#include <vector>

class QGridLayout;

namespace devs::gui {

/// Lays charts out in one column if there is the height for it, else side by side, and scrolls as a last resort.
class ChartGrid : public QScrollArea {
public:
  explicit ChartGrid(QWidget* parent = nullptr);

  /// Takes the charts as its children. Those that it had before are the caller's to delete.
  void setCharts(std::vector<QWidget*> charts);

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  [[nodiscard]] int bestColumns() const;
  void arrange();

  QGridLayout* grid_;
  std::vector<QWidget*> charts_;
  int columns_ = 0;
};

} // namespace devs::gui
