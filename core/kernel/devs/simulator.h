#pragma once

#include <devs/network.h>
#include <devs/observer.h>

#include <atomic>
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

namespace devs {

using Log = std::function<void(Moment moment, const std::string& path, std::string_view line)>;

struct RunOptions {
  /// The last instant of the run. With `never`, it ends when nothing is scheduled.
  Ticks until = never;
  std::uint64_t seed = 1;
  std::uint64_t replication = 0;
  /// Rounds in one step. 0 stands for 100,000, or 10 for each atomic if that is more.
  std::uint32_t maxRounds = 0;
  /// Messages delivered in one round.
  std::uint32_t maxMessages = 10'000'000;
  /// The run fails once the process holds more bytes than this. 0 sets no limit.
  std::size_t memoryLimit = 0;
  bool strict = false;
  /// Fails the run at its end if rounding to ticks has changed an atomic's durations, taken together, by over 0.1%.
  /// It is meant for a resolution that the user did not choose.
  bool limitsRounding = false;
  /// Receives what atomics print.
  Log log{};
};

/// A value from outside, for any component's input or an atomic's live parameter.
struct Input {
  /// It arrives in the first round of that instant whose number is at least this one's.
  Moment moment{.time = 0, .round = 1};
  Endpoint port{};
  Value value{};
};

struct Counts {
  std::uint64_t steps = 0;
  std::uint64_t internal = 0;
  std::uint64_t external = 0;
  std::uint64_t confluent = 0;

  [[nodiscard]] std::uint64_t transitions() const { return internal + external + confluent; }
  friend bool operator==(const Counts&, const Counts&) = default;
};

/// A failed run. `what()` gives the time, the paths and the cause.
class RunError : public std::runtime_error {
public:
  RunError(const std::string& message, Moment moment, std::vector<ComponentId> culprits, int line = 0)
      : std::runtime_error(message), moment_(moment), culprits_(std::move(culprits)), line_(line) {}

  /// The round that did not complete.
  [[nodiscard]] Moment moment() const { return moment_; }
  [[nodiscard]] const std::vector<ComponentId>& culprits() const { return culprits_; }
  /// The line of the culprit's script, from 1, or 0.
  [[nodiscard]] int line() const { return line_; }

private:
  Moment moment_;
  std::vector<ComponentId> culprits_;
  int line_;
};

/// A step that does not end. The culprits are the atomics that keep it going.
class ZeroTimeLoop : public RunError {
public:
  explicit ZeroTimeLoop(const RunError& error) : RunError(error) {}
};

/// A run that has passed its limit of memory, or the machine's. The culprit, if any, is the atomic that holds the most.
class OutOfMemory : public RunError {
public:
  explicit OutOfMemory(const RunError& error) : RunError(error) {}
};

/// Runs a network. One thread at a time may use it. After a RunError it can be read, but goes no further.
class Simulator {
public:
  /// Initialises every atomic, and so may throw RunError.
  explicit Simulator(NetworkPtr network, RunOptions options = {});
  /// An independent run from the same round, with the pending input but no observers or log.
  Simulator(const Simulator& other);
  Simulator(Simulator&& other) noexcept;
  Simulator& operator=(Simulator other) noexcept;
  ~Simulator();
  /// False if the run has failed, or if an atomic's type cannot be copied.
  [[nodiscard]] bool copyable() const;

  /// Reports every round to `observer`, which must stay alive until it is forgotten or the run is over.
  void observe(Observer& observer);
  /// The same, but rounds in which none of `components` sends, receives or makes a transition may be left out.
  void observe(Observer& observer, std::span<const ComponentId> components);
  void forget(Observer& observer);
  /// Passes on what `path` leads to, as for `partOf`, in each message through a port. A prototype's port stands for
  /// that of every member. `sink` must stay alive as an observer must.
  void sampleMessages(SampleSink& sink, std::size_t key, Endpoint port, const std::vector<std::string>& path);
  /// The same in a variable: now, and after each round that changes it. A removed atomic's has no value. For a
  /// prototype, each member's values come with that member's id as their key.
  void sampleVariable(SampleSink& sink, std::size_t key, ComponentId atomic, int index, std::vector<std::string> path);
  /// Keeps a relay, whose samples are set up already, until `owner` is forgotten.
  void adopt(const SampleSink& owner, std::unique_ptr<SampleRelay> relay);
  void forget(SampleSink& sink);
  void setLog(Log log);
  void setStrict(bool strict);
  void setUntil(Ticks until);
  void setMemoryLimit(std::size_t bytes);
  /// Inputs for one round keep the order of these calls. Throws std::invalid_argument unless it is after `now()`.
  void inject(Input input);

  /// Runs one round, or returns false if there is none up to `limit` and the end time.
  bool round(Ticks limit = never);
  /// Runs the rest of this step or, if it is complete, the next. Returns false if there was no round to run.
  bool step(Ticks limit = never);
  /// Runs every round up to `limit`. Returns false if it paused between two rounds because `pause` was set.
  bool run(Ticks limit = never, const std::atomic<bool>* pause = nullptr);

  [[nodiscard]] const Network& network() const;
  [[nodiscard]] const RunOptions& options() const;
  /// The last round that ran.
  [[nodiscard]] Moment now() const;
  /// The time of the next round, whatever the end time is; `never` if nothing is scheduled.
  [[nodiscard]] Ticks nextTime() const;
  /// Whether another round follows at this instant.
  [[nodiscard]] bool inStep() const;
  /// Whether an atomic called `stop`.
  [[nodiscard]] bool stopped() const;
  /// Whether no round is left: the run stopped, failed, reached its end time or has nothing scheduled.
  [[nodiscard]] bool finished() const;
  [[nodiscard]] Counts counts() const;
  /// The atomics' states, with all that they say they have allocated, as if nothing were shared.
  [[nodiscard]] std::size_t bytes() const;

  /// What the blocks have to say about the run so far. There are none in the middle of a step.
  [[nodiscard]] std::vector<Remark> remarks() const;

  /// Those that exist now, in bag order. What follows gives no state and no deadline for any other.
  [[nodiscard]] std::vector<ComponentId> atomics() const;
  [[nodiscard]] bool exists(ComponentId component) const;
  /// For a prototype or a part of one: what each member that exists now has in its place, in order.
  [[nodiscard]] std::vector<ComponentId> membersLike(ComponentId prototype) const;
  /// Where the couplings that start at a port end now. Some that lead to no atomic may be left out.
  [[nodiscard]] std::vector<Endpoint> targetsOf(Endpoint port) const;

  /// The present instant for an atomic that waits for it to settle.
  [[nodiscard]] Ticks deadline(ComponentId atomic) const;
  [[nodiscard]] bool waitsToSettle(ComponentId atomic) const;
  /// The instant that the atomic's clock counts from.
  [[nodiscard]] Ticks clockStart(ComponentId atomic) const;
  /// Replaces the contents of `into` with the atomic's state variables.
  void readState(ComponentId atomic, std::vector<Variable>& into, Detail detail = Detail::Whole) const;
  /// An index for `variable`, valid in this simulator only; -1 if the atomic can have no such variable.
  [[nodiscard]] int variableIndex(ComponentId atomic, std::string_view name) const;
  [[nodiscard]] Value variable(ComponentId atomic, int index) const;
  /// What `path` leads to within a variable, as for `partOf`, at a cost that need not grow with the variable.
  [[nodiscard]] Value variable(ComponentId atomic, int index, std::span<const std::string> path) const;
  /// What is too large to trace, such as the jobs in a line.
  [[nodiscard]] Value contents(ComponentId atomic) const;

private:
  std::unique_ptr<detail::Engine> engine_;
};

} // namespace devs
