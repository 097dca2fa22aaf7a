#pragma once

#include "model/model.h"

#include <QDialog>

#include <functional>

class QGridLayout;
class QLabel;

namespace devs::gui {

/// Edits a plot's title, axes and series. It deletes itself when it closes.
class ChartSettings : public QDialog {
  Q_OBJECT

public:
  ChartSettings(model::Plot plot, std::function<void(const model::Plot&)> apply, QWidget* parent);
  /// Stays open if something cannot be read, and says why.
  void accept() override;

private:
  QGridLayout* makeAxes();
  void addAxis(QGridLayout& grid, int column, model::Axis model::Plot::* member);
  QWidget* makeSeriesRows();

  model::Plot plot_;
  std::function<void(const model::Plot&)> apply_;
  /// Each takes some fields into a plot, or throws std::invalid_argument.
  std::vector<std::function<void(model::Plot&)>> readers_;
  QLabel* problem_;
};

} // namespace devs::gui
