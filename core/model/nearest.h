#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace devs::model {

/// Finds, among the names offered, the one that a misspelt name most likely meant.
class NearestName {
public:
  explicit NearestName(std::string_view misspelt);

  void offer(std::string_view name);
  /// Empty if none was near.
  [[nodiscard]] const std::string& best() const { return best_; }
  /// "; did you mean 'period'?", or nothing.
  [[nodiscard]] std::string hint() const;

private:
  std::string_view misspelt_;
  std::string best_;
  std::size_t bestDistance_;
};

} // namespace devs::model
