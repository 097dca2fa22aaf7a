#pragma once

#include <cstddef>

namespace devs::script {

/// The user's to raise. A model file cannot, or someone else's model could lift them.
struct Limits {
  double secondsPerCall = 10;
  /// For all the scripts of one simulator together.
  std::size_t memoryBytes = std::size_t{2} << 30;
  /// For the whole process while it runs a model. With 0 it follows what the process may use.
  std::size_t processBytes = 0;
};

} // namespace devs::script
