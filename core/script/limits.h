#pragma once

#include <cstddef>

namespace devs::script {

/// The user's to raise. A model file cannot, or someone else's model could lift them.
struct Limits {
  double secondsPerCall = 10;
  /// For all the scripts of one simulator together.
  std::size_t memoryBytes = std::size_t{2} << 30;
};

} // namespace devs::script
