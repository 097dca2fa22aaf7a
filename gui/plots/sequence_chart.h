#pragma once

#include "plots/chart.h"
#include "plots/sequence.h"
#include "simulation/replay_task.h"

#include <QElapsedTimer>

#include <memory>

namespace devs::gui {

class ReplayTask;

/// The messages between some components, around the debugger's cursor. A replay finds them.
class SequenceChart final : public Chart {
public:
  SequenceChart(const model::Plot& plot, RunController& run, TimeAxis& axis);
  ~SequenceChart() override;

  void refresh() override;
  /// Shows `factor` times as many columns.
  void zoom(double factor);

private:
  [[nodiscard]] Figure compose(const Request& request) const override;
  [[nodiscard]] Readout read() const override;
  [[nodiscard]] Range shownColumns(int width) const;
  [[nodiscard]] std::optional<int> columnAt(std::optional<double> x) const;
  void showColumns(Range columns);
  void load();
  void forget();

  Sequence sequence_;
  std::unique_ptr<ReplayTask> task_;
  QElapsedTimer sinceLoad_;
  /// Set by zooming and panning, until the cursor moves.
  std::optional<double> firstShown_;
  /// Of a column: as the user has zoomed, or else as the labels need.
  std::optional<double> chosenWidth_;
  double fittingWidth_ = columnWidthFor({});
  Moment cursor_;
  std::optional<int> pointed_;
};

} // namespace devs::gui
