#pragma once

#include "model/address.h"

#include <devs/network.h>

namespace devs::trace {

/// The components that a path names, where a step with too few indices names every member that fits.
struct Selection {
  /// Throws std::invalid_argument if a step names nothing.
  static Selection of(const Network& network, const model::Address& address);

  /// In order. A prototype stands for all of its population's members.
  std::vector<ComponentId> components{};
  /// Of the indices that were left open. It has no dimension if the path names one component.
  ArrayShape shape{};
};

/// An address for each member of a fixed array that `address` names. It stays as it is if it is wrong, names one
/// series, or names more than `most`.
std::vector<std::string> expandAddress(const Network& network, const std::string& address, std::size_t most = SIZE_MAX);
/// Its path with no indices, which names it together with its like in every other member.
std::string pathOfAll(const Network& network, ComponentId component);

} // namespace devs::trace
