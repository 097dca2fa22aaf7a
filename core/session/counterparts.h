#pragma once

#include <devs/network.h>

#include <unordered_map>

namespace devs {

/// Finds the components of one version of a model in another. An atomic is known by its random stream, which it keeps
/// through renames and moves, and anything else by its path.
class Counterparts {
public:
  /// Both must outlive it.
  Counterparts(const Network& from, const Network& to);

  [[nodiscard]] std::optional<ComponentId> of(ComponentId component) const;
  /// The port or parameter of that name.
  [[nodiscard]] std::optional<Endpoint> of(Endpoint port) const;
  /// The address as it is if there is none.
  [[nodiscard]] std::string ofAddress(const std::string& address) const;

private:
  const Network& from_;
  const Network& to_;
  std::unordered_map<std::uint64_t, ComponentId> byStream_;
};

} // namespace devs
