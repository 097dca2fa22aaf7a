#pragma once

#include "trace/csv.h"
#include "trace/statistics.h"

namespace devs::trace {

/// The results table: the measures that each block of a network declares. An array's totals come before its members.
class Summary {
public:
  struct Row {
    ComponentId component;
    std::string label;
    /// Empty where nothing was observed, and nan where the measure has failed.
    std::optional<double> value{};
    /// Why it is nan.
    std::string failure{};
    /// Set for the total of an array: the path that names `component` and its like in every other member.
    std::string pathOfAll{};

    [[nodiscard]] std::string path(const Network& network) const {
      return pathOfAll.empty() ? network.path(component) : pathOfAll;
    }
  };

  explicit Summary(const Network& network, Ticks warmup = 0);

  [[nodiscard]] bool empty() const { return blankRows_.empty(); }
  void attach(Simulator& simulator) { statistics_.attach(simulator); }
  /// For a run that closes at `end`: see `closingTime`.
  [[nodiscard]] std::vector<Row> rows(Ticks end) const;

private:
  std::vector<Response> listResponses(const Network& network);
  void addTotals(const Network& network, const std::vector<ComponentId>& members, std::vector<Response>& responses);

  std::vector<Row> blankRows_;
  Statistics statistics_;
};

/// A line for each result that has failed.
std::vector<std::string> failuresIn(std::span<const Summary::Row> rows, const Network& network);
/// The columns `model`, `measure` and `value`.
void writeSummary(std::span<const Summary::Row> rows, const Network& network, CsvWriter& writer);

} // namespace devs::trace
