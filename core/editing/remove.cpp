#include "editing/remove.h"

#include "editing/diagram_edits.h"
#include "editing/references.h"
#include "editing/types.h"

#include <unordered_set>

namespace devs {

namespace {

void eraseItems(model::Type& owner, std::span<const model::Id> items) {
  const std::unordered_set<model::Id> chosen(items.begin(), items.end());
  const auto isChosen = [&](const auto& item) { return chosen.contains(item.id); };
  std::unordered_set<std::string> gone;
  for (const model::Component& component : owner.components) {
    if (isChosen(component) && !component.name.empty()) {
      gone.insert(component.name);
    }
  }
  std::erase_if(owner.components, isChosen);
  std::erase_if(owner.notes, isChosen);
  for (const model::Component& twin : owner.components) {
    gone.erase(twin.name);
  }
  std::erase_if(owner.couplings, [&](const model::Coupling& coupling) {
    return isChosen(coupling) || gone.contains(coupling.from.component) || gone.contains(coupling.to.component);
  });
}

} // namespace

Notices removeItems(model::Model& model, const std::string& owner, std::span<const model::Id> items) {
  if (typeNamed(model, owner).isDiagram()) {
    removeFromDiagram(model, owner, items);
    return {};
  }
  return removingLostReferences(model, [&] { eraseItems(typeNamed(model, owner), items); });
}

} // namespace devs
