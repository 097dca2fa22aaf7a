#pragma once

#include <string>
#include <vector>

namespace devs::experiment {

/// How narrow a response's 95% interval must be.
struct Precision {
  [[nodiscard]] bool concerns(const std::string& heading) const {
    return response.empty() || heading == response || heading.starts_with(response + '[');
  }

  /// Empty for all.
  std::string response;
  double halfWidth;
  /// It is then a share of the mean.
  bool isRelative;
};

/// Reads "2%", or "cost=0.5, line=2%". Throws std::invalid_argument.
std::vector<Precision> readPrecision(const std::string& text);

} // namespace devs::experiment
