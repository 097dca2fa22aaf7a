#pragma once

#include "powerdevs/section.h"

namespace devs::powerdevs {

/// An end of a line.
struct Pin {
  enum class Kind : std::uint8_t { Block, Port, Junction };

  auto operator<=>(const Pin&) const = default;

  Kind kind;
  /// Among the system's sections of its kind. This and the next count from 0.
  std::size_t node;
  std::size_t port;
  bool sends;
};

/// From each sender to each receiver that lines and junctions join it to, in order of receiver. Lines are drawn in
/// either direction.
std::vector<std::pair<Pin, Pin>> wiresOf(const Section& system);

} // namespace devs::powerdevs
