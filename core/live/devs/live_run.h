#pragma once

#include <devs/value.h>

#include <filesystem>
#include <functional>
#include <limits>
#include <memory>

namespace devs {

struct PreparedRun;

/// A run that a program drives. Times are in the model's units. One thread at a time may use it. A call that is at
/// fault throws std::invalid_argument, and a model or a run std::runtime_error.
class LiveRun {
public:
  struct Options {
    /// In place of the model's.
    std::optional<double> until{};
    std::optional<std::uint64_t> seed{};
    /// As for --set.
    std::vector<Field> settings{};
    bool trustsFmus = false;
  };

  static LiveRun load(const std::filesystem::path& model, const Options& options);
  static LiveRun load(const std::filesystem::path& model) { return load(model, Options()); }
  explicit LiveRun(PreparedRun run);
  LiveRun(LiveRun&& other) noexcept;
  LiveRun& operator=(LiveRun&& other) noexcept;
  ~LiveRun();

  /// Runs all that happens up to and at `time`, or to the end time if that is sooner.
  void advance(double time);
  /// Delivers what was injected, and runs the next new instant. Returns false if nothing was left to happen.
  bool step();
  /// Runs until a port sends, but not past `time`. Returns what it sent at that instant.
  std::vector<Value> nextOutput(const std::string& port, double time = std::numeric_limits<double>::infinity());
  /// The value arrives at the present time, with the next move. `port` is an input of the root, or an address of any
  /// input or live parameter.
  void inject(const std::string& port, Value value);
  /// A variable or a port's last message, by an address as for --watch. A signal reads as its present level.
  Value read(const std::string& address);
  /// An independent run from here on, with the same random numbers to come.
  [[nodiscard]] LiveRun fork() const;

  [[nodiscard]] double time() const;
  /// Whether nothing more will happen unless something is injected.
  [[nodiscard]] bool finished() const;
  /// `poll` is called between rounds, some twenty times a second. If it throws, the move can be taken up again.
  void setPoll(std::function<void()> poll);

private:
  class State;
  explicit LiveRun(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

} // namespace devs
