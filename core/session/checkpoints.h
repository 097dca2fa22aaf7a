#pragma once

#include <devs/simulator.h>

#include <map>
#include <memory>
#include <mutex>

namespace devs {

/// A copy of the simulator between two rounds. Any thread may copy it again.
class Checkpoint {
public:
  /// `inputs` is how many of the journal's entries the simulator was given, and `heldBytes` is its `bytes()`.
  Checkpoint(const Simulator& simulator, std::size_t inputs, std::size_t heldBytes = 0);

  [[nodiscard]] Simulator copy() const;
  [[nodiscard]] Moment moment() const { return moment_; }
  [[nodiscard]] std::uint64_t transitions() const { return transitions_; }
  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  /// The processor time that copying took.
  [[nodiscard]] double seconds() const { return seconds_; }
  /// What the copy allocated or, if that is more, what it keeps alive, such as the jobs that it shares with the run.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
  double seconds_;
  std::size_t bytes_;
  Moment moment_;
  std::uint64_t transitions_;
  std::size_t inputs_;
  /// Copying reads through a script's interpreter, which one thread at a time may use.
  mutable std::mutex mutex_;
  Simulator simulator_;
};

/// The checkpoints of a run within a budget: close together near the latest one added, and sparser further away.
class Checkpoints {
public:
  static constexpr std::size_t defaultBudget = std::size_t{384} << 20;

  explicit Checkpoints(std::size_t budgetBytes = defaultBudget) : budget_(budgetBytes) {}

  void add(const std::shared_ptr<const Checkpoint>& checkpoint);
  /// The latest that is not after `moment`, or null.
  [[nodiscard]] std::shared_ptr<const Checkpoint> latest(Moment moment) const;
  /// Drops those after `moment`, and those that were given more than `inputs` inputs.
  void dropBeyond(Moment moment, std::size_t inputs);
  [[nodiscard]] std::size_t bytes() const;

private:
  void dropLeastUseful(std::uint64_t focus);

  std::map<Moment, std::shared_ptr<const Checkpoint>> checkpoints_;
  std::size_t budget_;
};

} // namespace devs
