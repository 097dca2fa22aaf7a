#include "editing/streams.h"

#include "editing/edit_error.h"
#include "editing/types.h"
#include "model/address.h"

#include <QRandomGenerator>
#include <QString>

#include <algorithm>

namespace devs {

namespace {

void setStreamNames(model::Component& component, std::vector<std::string> names) {
  if (names == component.streamNames()) {
    return;
  }
  component.stream.reset();
  component.streamPath.reset();
  if (names.size() != 1) {
    component.streamPath = std::move(names);
  } else if (names.front() != component.name) {
    component.stream = names.front();
  }
}

/// The coupled components that hold the one at `path`, outermost first.
std::vector<const model::Component*> holdersAlong(const model::Model& model, const std::string& path) {
  std::vector<std::string> names = model::namesAlong(path);
  names.pop_back();
  std::vector<const model::Component*> holders;
  holders.reserve(names.size());
  for (const std::string& name : names) {
    holders.push_back(
        typeNamed(model, holders.empty() ? model.root : holders.back()->type).findStep(IndexedName::parse(name)));
  }
  return holders;
}

template <class Level> auto membersByName(Level& level) {
  std::unordered_map<std::string, decltype(&level.components.front())> members;
  for (auto& component : level.components) {
    members.emplace(component.name, &component);
  }
  return members;
}

} // namespace

std::string freshStream() {
  // Up to ten digits and letters.
  return QString::number(QRandomGenerator::global()->generate64() >> 13, 36).toStdString();
}

void liftStreams(std::vector<model::Component>& members, const model::Component& outer) {
  for (model::Component& member : members) {
    std::vector<std::string> names = outer.streamNames();
    std::ranges::copy(member.streamNames(), std::back_inserter(names));
    setStreamNames(member, std::move(names));
  }
}

bool restoreStreams(model::Model& model, const model::Model& earlier, const std::map<std::string, std::string>& moved) {
  if (moved.empty()) {
    return true;
  }
  const std::vector<const model::Component*> oldHolders = holdersAlong(earlier, moved.begin()->first);
  const std::vector<const model::Component*> holders = holdersAlong(model, moved.begin()->second);
  const bool isInArray = std::ranges::any_of(holders, &model::Component::isArray);
  const bool wasInArray = std::ranges::any_of(oldHolders, &model::Component::isArray);
  const auto ids = &model::Component::id;
  if ((isInArray || wasInArray) && !std::ranges::equal(holders, oldHolders, {}, ids, ids)) {
    return false;
  }
  std::vector<std::string> names;
  for (const model::Component* holder : oldHolders) {
    std::ranges::copy(holder->streamNames(), std::back_inserter(names));
  }
  // The levels that the old names start with stay as they are. The others hand their names down to their members.
  auto kept = holders.begin();
  for (; kept != holders.end(); ++kept) {
    const std::vector<std::string> own = (*kept)->streamNames();
    if (std::ranges::mismatch(own, names).in1 != own.end()) {
      break;
    }
    names.erase(names.begin(), names.begin() + std::ssize(own));
  }
  if (std::any_of(kept, holders.end(),
                  [&](const model::Component* holder) { return useCount(model, holder->type) > 1; })) {
    return false;
  }
  model::Type* level = &typeNamed(model, kept == holders.begin() ? model.root : (*std::prev(kept))->type);
  for (; kept != holders.end(); ++kept) {
    model::Component& holder = componentWithId(*level, (*kept)->id);
    level = &typeNamed(model, holder.type);
    liftStreams(level->components, holder);
    setStreamNames(holder, {});
  }

  const auto originals = membersByName(typeNamed(earlier, oldHolders.empty() ? earlier.root : oldHolders.back()->type));
  const auto members = membersByName(*level);
  for (const auto& [from, to] : moved) {
    std::vector<std::string> wanted = names;
    std::ranges::copy(originals.at(model::namesAlong(from).back())->streamNames(), std::back_inserter(wanted));
    setStreamNames(*members.at(model::namesAlong(to).back()), std::move(wanted));
  }
  return true;
}

void setStream(model::Type& owner, model::Id component, const std::optional<std::string>& stream) {
  model::Component& changed = componentWithId(owner, component);
  const std::string wanted = stream.value_or(changed.name);
  for (const model::Component& sibling : owner.components) {
    if (sibling.id != component && sibling.streamNames() == std::vector{wanted}) {
      throw EditError("'" + sibling.name + "' has the stream '" + wanted +
                      "', so the two would draw the same random numbers.");
    }
  }
  changed.stream = stream;
  changed.streamPath.reset();
}

} // namespace devs
