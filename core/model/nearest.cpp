#include "model/nearest.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace devs::model {

namespace {

constexpr std::size_t longestCompared = 80;

char folded(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t editDistance(std::string_view left, std::string_view right) {
  std::array<std::array<std::size_t, longestCompared + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      const std::size_t replacement = folded(left[i - 1]) == folded(right[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replacement});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[left.size() % 3][right.size()];
}

} // namespace

NearestName::NearestName(std::string_view misspelt)
    : misspelt_(misspelt), bestDistance_(std::clamp<std::size_t>((misspelt.size() + 1) / 3, 1, 3) + 1) {}

void NearestName::offer(std::string_view name) {
  if (name.size() > longestCompared || misspelt_.size() > longestCompared) {
    return;
  }
  std::size_t distance = editDistance(misspelt_, name);
  if (const std::size_t dot = name.find('.'); dot != std::string_view::npos) {
    distance = std::min(distance, editDistance(misspelt_, name.substr(dot + 1))); // The library was left out.
  }
  if (distance < bestDistance_) {
    bestDistance_ = distance;
    best_ = name;
  }
}

std::string NearestName::hint() const { return best_.empty() ? "" : "; did you mean '" + best_ + "'?"; }

} // namespace devs::model
