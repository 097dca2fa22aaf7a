#pragma once

#include "trace/csv.h"
#include "trace/statistics.h"

namespace devs::trace {

/// The results table: the measures that each block of a network declares.
class Summary {
public:
  struct Row {
    ComponentId component;
    std::string label;
    /// Empty where nothing was observed.
    std::optional<double> value{};
  };

  explicit Summary(const Network& network, Ticks warmup = 0);

  void attach(Simulator& simulator) { statistics_.attach(simulator); }
  /// For a run that closes at `end`: see `closingTime`.
  [[nodiscard]] std::vector<Row> rows(Ticks end) const;

private:
  std::vector<Response> listResponses(const Network& network);

  /// Each with whether a second response divides it.
  std::vector<std::pair<Row, bool>> measures_;
  Statistics statistics_;
};

/// The columns `model`, `measure` and `value`.
void writeSummary(std::span<const Summary::Row> rows, const Network& network, CsvWriter& writer);

} // namespace devs::trace
