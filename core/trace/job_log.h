#pragma once

#include "trace/csv.h"

#include <devs/simulator.h>

#include <map>

namespace devs::trace {

/// A row for each job: its attributes, and its times at each step. A job is a record with `created`. It is followed
/// along the wires and, among those in one block, is known by its `created`, its `id`, its maker and which copy it is.
class JobLog final : public Observer {
public:
  explicit JobLog(const Network& network) : network_(network) {}

  void attach(Simulator& simulator) { simulator.observe(*this); }
  void onRound(const Simulator& simulator, const Round& round) override;
  void write(CsvWriter& writer) const;

private:
  /// Of all its visits to one block: the first arrival, the last leaving and the sum of the waits.
  struct Stay {
    ComponentId block;
    Ticks arrived;
    Ticks left = never;
    double wait = 0;
    std::int64_t visits = 0;
  };
  struct Job {
    ComponentId source;
    /// As it was last seen.
    Value value;
    /// Where it is, or the port by which it left for nowhere.
    Endpoint place{};
    Ticks ended = never;
    std::vector<Stay> stays{};
  };
  /// A block, and a job's `created` and `id`.
  using Key = std::tuple<ComponentId, double, std::string>;

  /// Finds the rows of a job and of those within it, as they leave a block.
  void leave(Endpoint from, const Value& job, Ticks time, bool isMember, std::vector<std::size_t>& rows);
  /// The row of the job that is most like it among those in a block.
  std::optional<std::size_t> takeOut(ComponentId block, const Value& job);
  /// A second row for a job that has just arrived, and that another wire takes elsewhere too.
  std::size_t fork(std::size_t row);
  void arrive(Endpoint to, std::size_t row, Ticks time);
  [[nodiscard]] bool takesJobs(Endpoint receiver) const;
  [[nodiscard]] bool hasLine(ComponentId block) const;
  [[nodiscard]] std::vector<std::string> attributeNames() const;
  void writeStay(const Job& job, ComponentId step, bool isRevisited, CsvWriter& writer) const;

  const Network& network_;
  std::vector<Job> jobs_;
  std::multimap<Key, std::size_t> inside_;
};

} // namespace devs::trace
