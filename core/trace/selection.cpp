#include "trace/selection.h"

#include <algorithm>
#include <stdexcept>

namespace devs::trace {
namespace {

/// Adds the members that fit, and returns the sizes of the open indices. Empty if `step` is of no array here.
std::optional<Indices> addMembers(const Network& network, ComponentId parent, const IndexedName& step,
                                  std::vector<ComponentId>& found) {
  const Array* array = network.findArray(parent, step.name);
  if (array == nullptr || step.indices.size() > array->shape.sizes.size()) {
    return std::nullopt;
  }
  Indices open;
  for (std::size_t dimension = 0; dimension < array->shape.sizes.size(); ++dimension) {
    if (dimension >= step.indices.size() || step.indices[dimension] == anyIndex) {
      open.push_back(array->shape.sizes[dimension]);
    } else if (step.indices[dimension] > array->shape.sizes[dimension]) {
      return std::nullopt;
    }
  }
  const std::vector<ComponentId> members = network.members(parent, *array);
  for (std::uint32_t number = 1; number <= members.size(); ++number) {
    if (open.size() == array->shape.sizes.size() || step.selects(array->shape.indicesOf(number))) {
      found.push_back(members[number - 1]);
    }
  }
  return open;
}

} // namespace

Selection Selection::of(const Network& network, const model::Address& address) {
  Selection selection{.components = {rootComponent}};
  for (const IndexedName& step : address.steps) {
    const std::vector<ComponentId> parents = std::exchange(selection.components, {});
    std::optional<Indices> open = parents.empty() ? std::optional(Indices()) : std::nullopt;
    for (const ComponentId parent : parents) {
      const std::optional<ComponentId> child = network.findChild(parent, step.format());
      if (child && (network.arrayOf(*child) == nullptr || network.numberOf(*child) != anyIndex)) {
        selection.components.push_back(*child);
        open = open.value_or(Indices());
      } else if (const auto sizes = addMembers(network, parent, step, selection.components)) {
        open = sizes;
      }
    }
    if (!open) {
      throw std::invalid_argument("there is no component " + address.path());
    }
    std::ranges::copy(*open, std::back_inserter(selection.shape.sizes));
  }
  if (!selection.shape.sizes.empty() && selection.shape.count() != selection.components.size()) {
    selection.shape = {{static_cast<std::uint32_t>(selection.components.size())}};
  }
  return selection;
}

std::vector<std::string> expandAddress(const Network& network, const std::string& address, std::size_t most) {
  std::optional<model::Address> parsed = model::Address::parse(address);
  Selection selection;
  try {
    selection = parsed && parsed->aggregate.empty() ? Selection::of(network, *parsed) : Selection();
  } catch (const std::invalid_argument&) {
    return {address};
  }
  const bool isOnePopulation = selection.components.size() == 1 && network.isPrototype(selection.components.front());
  if (selection.shape.sizes.empty() || isOnePopulation || selection.components.size() > most) {
    return {address};
  }
  std::vector<std::string> addresses;
  for (const ComponentId member : selection.components) {
    parsed->steps = model::Address::of(network.path(member)).steps;
    addresses.push_back(parsed->format());
  }
  return addresses;
}

std::string pathOfAll(const Network& network, ComponentId component) {
  std::string path;
  for (; component != rootComponent; component = network.parent(component)) {
    const Array* array = network.arrayOf(component);
    path.insert(0, '/' + (array != nullptr ? array->name : network.name(component)));
  }
  return path.empty() ? "/" : path;
}

} // namespace devs::trace
