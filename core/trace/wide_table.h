#pragma once

#include "trace/csv.h"
#include "trace/probe.h"

namespace devs::trace {

/// Writes a column for each address, and a row for each step or each fixed interval, from time 0. A row shows
/// what the step at its time left: a port's last message, and a signal's level at that time.
class WideTable final : public Observer {
public:
  /// `every` is 0 for a row at each step. Throws std::invalid_argument for a wrong address.
  WideTable(const Network& network, std::span<const std::string> addresses, Ticks every, CsvWriter& writer);
  WideTable(const WideTable&) = delete;
  WideTable& operator=(const WideTable&) = delete;

  /// An address of every member has a column for each. Throws as the constructor does.
  static std::vector<std::string> columnsFor(const Network& network, std::span<const std::string> addresses);
  /// A hundred times what a spreadsheet opens.
  static constexpr Ticks mostRows = 100'000'000;
  /// Throws std::invalid_argument if a row at each `every` up to `end` would be too many.
  static void checkInterval(Ticks every, Ticks end, const Resolution& resolution);

  /// Call before the first round.
  void attach(Simulator& simulator);
  /// No more rows are written once `flag` is set. A short interval can put very many between two rounds.
  void stopAt(const std::atomic<bool>& flag) { stop_ = &flag; }
  /// Writes the rows that are left, up to and including `end`.
  void close(Ticks end);
  void onRound(const Simulator& simulator, const Round& round) override;

private:
  struct Held {
    Value value;
    Ticks since = 0;
  };
  void writeRowsBefore(Ticks time);

  Resolution resolution_;
  Ticks every_;
  CsvWriter& writer_;
  std::vector<std::string> columns_;
  std::vector<Held> held_;
  Sampler sampler_;
  Ticks nextRow_ = 0;
  const std::atomic<bool>* stop_ = nullptr;
};

} // namespace devs::trace
