#pragma once

#include <optional>
#include <string>
#include <vector>

namespace devs::experiment {

/// See Design.
struct Run {
  std::size_t point = 0;
  std::size_t replication = 0;

  friend auto operator<=>(const Run&, const Run&) = default;
};

/// What one run gave.
struct Outcome {
  [[nodiscard]] Run run() const { return {point, replication}; }

  std::size_t point = 0;
  std::size_t replication = 0;
  /// One for each response, and nan where that has failed or observed nothing. Empty if the run did not end.
  std::vector<double> values{};
  /// Why the run did not end, or else why some of its responses have failed.
  std::string error{};
  /// What the blocks had to say at the end of a run that did not fail.
  std::vector<std::string> remarks{};

  [[nodiscard]] bool failed() const { return values.empty() || !error.empty(); }
};

/// A text that `decode` reads back exactly. That of a successful run is one line.
std::string encode(const Outcome& outcome);
/// Empty if the text is malformed.
std::optional<Outcome> decode(std::string_view text);

} // namespace devs::experiment
