#pragma once

#include "experiment/record.h"
#include "plots/printing.h"
#include "session/run_source.h"

namespace devs::gui {

inline const PrintSize reportChartSize{{165, 62}, 9};

/// All of a report that takes runs to know.
struct Evidence {
  /// For each task that the model sets up or, with none, for its blocks' own results.
  std::vector<experiment::Record> records;
  /// The model's plots, from one run.
  std::vector<Figure> plots;
};

/// Runs what `known` lacks, or has out of date. Any thread may call it. It throws if the model cannot be run, and gives
/// something unfinished once `cancelled`.
Evidence gatherEvidence(const RunSource& source, const std::vector<experiment::Record>& known,
                        const std::atomic<bool>& cancelled);

} // namespace devs::gui
