#pragma once

#include "simulation/replay_task.h"

#include <devs/time.h>

#include <QDeadlineTimer>
#include <QTableWidget>

#include <memory>
#include <optional>

namespace devs::gui {

class Document;
class ReplayTask;
class RunController;

/// A row of statistics for each plotted series. They come from a replay, so coarsening does not affect them.
class StatisticsTable : public QTableWidget {
  Q_OBJECT

public:
  enum Column : std::uint8_t {
    Name,
    Mean,
    Sd,
    Rms,
    Minimum,
    Maximum,
    Median,
    P90,
    P95,
    P99,
    Count,
    Integral,
    Weighting
  };

  StatisticsTable(Document& document, RunController& run, QWidget* parent = nullptr);
  ~StatisticsTable() override;

  /// Sums up the run from its start to `through`, in the background.
  void refresh(Moment through);

private:
  void compute();
  void forget();

  Document& document_;
  RunController& run_;
  Moment wanted_;
  std::optional<Moment> computed_;
  std::unique_ptr<ReplayTask> task_;
  /// While the model runs, no replay starts before this.
  QDeadlineTimer rest_;
};

} // namespace devs::gui
