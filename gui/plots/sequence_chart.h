#pragma once

#include "plots/chart.h"
#include "plots/sequence.h"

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

private:
  [[nodiscard]] Figure compose(int width) const override;
  [[nodiscard]] Readout read() const override;
  [[nodiscard]] Range shownColumns(int width) const;
  [[nodiscard]] std::optional<int> columnAt(std::optional<double> x) const;
  void load();
  void forget();

  Sequence sequence_;
  std::unique_ptr<ReplayTask> task_;
  QElapsedTimer sinceLoad_;
  /// Set by zooming and panning, until the cursor moves.
  std::optional<double> firstShown_;
  double columnWidth_ = 68;
  Moment cursor_;
  std::optional<int> pointed_;
};

} // namespace devs::gui
