#include "editing/identities.h"

#include <map>

namespace devs {

namespace {

template <class Item, class KeyOf> void adoptIds(const std::vector<Item>& old, std::vector<Item>& fresh, KeyOf keyOf) {
  std::multimap<std::string, model::Id> unclaimed;
  for (const Item& item : old) {
    unclaimed.emplace(keyOf(item), item.id);
  }
  for (Item& item : fresh) {
    const std::string key = keyOf(item);
    if (const auto found = unclaimed.lower_bound(key); found != unclaimed.end() && found->first == key) {
      item.id = unclaimed.extract(found).mapped();
    }
  }
}

} // namespace

void adoptIdentities(const model::Model& old, model::Model& fresh) {
  adoptIds(old.tests, fresh.tests, [](const model::Test& item) { return item.name; });
  for (model::Type& type : fresh.types) {
    if (const model::Type* before = old.findType(type.name)) {
      adoptIds(before->components, type.components, [](const model::Component& item) { return item.name; });
      if (before->diagram && type.diagram) {
        adoptIds(before->diagram->phases, type.diagram->phases, [](const model::Phase& item) { return item.name; });
        adoptIds(before->diagram->arrows, type.diagram->arrows,
                 [](const model::Arrow& item) { return item.from + '>' + item.to; });
      }
      adoptIds(before->notes, type.notes, [](const model::Note& item) { return item.text; });
      adoptIds(before->couplings, type.couplings, [](const model::Coupling& item) {
        return model::formatEnd(item.from) + '>' + model::formatEnd(item.to);
      });
    }
  }
}

} // namespace devs
