#include "model/faults.h"

#include <algorithm>
#include <tuple>

namespace devs::model {

Place Place::of(const Type& type) { return {.key = "types." + type.name, .type = &type}; }

Place Place::of(const Type& type, const Component& component) {
  const auto index = static_cast<std::size_t>(&component - type.components.data());
  return {(of(type) / "components")[index].key, &type, Section::Components, index, component.id};
}

Place Place::of(const Type& type, const Coupling& coupling) {
  const auto index = static_cast<std::size_t>(&coupling - type.couplings.data());
  return {(of(type) / "couplings")[index].key, &type, Section::Couplings, index, coupling.id};
}

Place Place::operator/(std::string_view name) const {
  Place inner = *this;
  inner.key.append(key.empty() ? "" : ".").append(name);
  return inner;
}

Place Place::operator[](std::size_t position) const {
  Place inner = *this;
  inner.key += '[' + std::to_string(position) + ']';
  return inner;
}

std::string quote(std::string_view name) { return '\'' + std::string(name) + '\''; }

void Faults::error(Place place, std::string message, int line) {
  add({std::move(place), Fault::Severity::Error, std::move(message), line});
}

void Faults::warning(Place place, std::string message) {
  add({std::move(place), Fault::Severity::Warning, std::move(message), 0});
}

void Faults::add(Entry entry) {
  if (reported_.insert(entry.place.key + '\n' + entry.message).second) {
    entries_.push_back(std::move(entry));
  }
}

std::vector<Fault> Faults::inFileOrder() const {
  std::vector<Entry> sorted = entries_;
  std::ranges::stable_sort(sorted, {}, [](const Entry& entry) {
    const Place& place = entry.place;
    const bool afterTypes = place.type == nullptr && place.section == Place::Section::Tail;
    return std::tuple(afterTypes, reinterpret_cast<std::uintptr_t>(place.type), place.section, place.index);
  });
  std::vector<Fault> faults;
  faults.reserve(sorted.size());
  for (Entry& entry : sorted) {
    faults.push_back({.severity = entry.severity,
                      .place = std::move(entry.place.key),
                      .message = std::move(entry.message),
                      .type = entry.place.type != nullptr ? entry.place.type->name : "",
                      .item = entry.place.item,
                      .line = entry.line});
  }
  return faults;
}

} // namespace devs::model
