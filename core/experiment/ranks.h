#pragma once

#include <optional>
#include <string>

namespace devs::experiment {

/// The processes of an MPI job. A module implements it, so that only a launch under MPI loads that library.
class Ranks {
public:
  struct Message {
    int from;
    std::string text;
  };

  /// Returns once every rank has come this far.
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  virtual void send(int to, const std::string& text) = 0;
  /// Does not wait.
  virtual std::optional<Message> receive() = 0;
};

} // namespace devs::experiment

/// The module's one entry point. The caller owns the result.
extern "C" [[gnu::visibility("default")]] devs::experiment::Ranks* devsJoinRanks();
