#include "session/counterparts.h"

#include "model/address.h"

namespace devs {

Counterparts::Counterparts(const Network& from, const Network& to) : from_(from), to_(to) {
  for (ComponentId id = 0; id < to.componentCount(); ++id) {
    const bool isInPlace = id < from.componentCount() && from.stream(id) == to.stream(id);
    if (to.type(id) != nullptr && !isInPlace) {
      byStream_.emplace(to.stream(id), id);
    }
  }
}

std::optional<ComponentId> Counterparts::of(ComponentId component) const {
  if (from_.type(component) != nullptr) {
    const std::uint64_t stream = from_.stream(component);
    if (component < to_.componentCount() && to_.type(component) != nullptr && to_.stream(component) == stream) {
      return component;
    }
    if (const auto found = byStream_.find(stream); found != byStream_.end()) {
      return found->second;
    }
  }
  return to_.find(from_.path(component));
}

std::optional<Endpoint> Counterparts::of(Endpoint port) const {
  const std::optional<ComponentId> component = of(port.component);
  const Side side = port.side == Side::Output ? Side::Output : Side::Input;
  return component ? to_.findPort(*component, side, from_.portName(port)) : std::nullopt;
}

std::string Counterparts::ofAddress(const std::string& address) const {
  std::optional<model::Address> parsed = model::Address::parse(address);
  const std::optional<ComponentId> own = parsed ? from_.find(parsed->path()) : std::nullopt;
  const std::optional<ComponentId> other = own ? of(*own) : std::nullopt;
  if (!other || to_.path(*other) == parsed->path()) {
    return address;
  }
  parsed->steps = model::Address::of(to_.path(*other)).steps;
  return parsed->format();
}

} // namespace devs
