#pragma once

#include <optional>
#include <string>
#include <vector>

namespace devs::experiment {

/// What one run gave.
struct Outcome {
  std::size_t scenario = 0;
  std::size_t replication = 0;
  /// One for each response, and nan where the run observed nothing. Empty if it failed.
  std::vector<double> values{};
  std::string error{};

  [[nodiscard]] bool failed() const { return values.empty(); }
};

/// A text that `decode` reads back exactly. That of a successful run is one line.
std::string encode(const Outcome& outcome);
/// Empty if the text is malformed.
std::optional<Outcome> decode(std::string_view text);

} // namespace devs::experiment
