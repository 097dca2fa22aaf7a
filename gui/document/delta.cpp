#include "document/delta.h"

#include "model/layout.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace devs::gui {
namespace {

using model::Component;
using model::Coupling;
using model::Model;
using model::Type;
template <class Item> using Items = Delta::Items<Item>;

model::Id keyOf(const auto& item) { return item.id; }
std::string_view keyOf(const Type& type) { return type.name; }

/// Walks both lists in step. Items with one key go to `matched`, which says whether it has dealt with them.
template <class Item, class Matched>
Items<Item> compareLists(const std::vector<Item>& before, const std::vector<Item>& after, const Matched& matched) {
  using Keys = std::unordered_set<decltype(keyOf(before.front()))>;
  Keys keysBefore;
  Keys keysAfter;
  const auto holds = [](const std::vector<Item>& list, Keys& keys, const Item& item) {
    if (keys.empty()) {
      std::ranges::for_each(list, [&](const Item& each) { keys.insert(keyOf(each)); });
    }
    return keys.contains(keyOf(item));
  };

  Items<Item> items;
  for (std::size_t b = 0, a = 0; b < before.size() || a < after.size();) {
    bool goes = b < before.size();
    bool comes = a < after.size();
    if (goes && comes && keyOf(before[b]) == keyOf(after[a])) {
      if (matched(b, a)) {
        ++b;
        ++a;
        continue;
      }
    } else if (goes && comes) {
      comes = holds(after, keysAfter, before[b]);
      goes = !comes || holds(before, keysBefore, after[a]);
    }
    if (goes) {
      items[Delta::Before].emplace_back(b, before[b]);
      ++b;
    }
    if (comes) {
      items[Delta::After].emplace_back(a, after[a]);
      ++a;
    }
  }
  return items;
}

template <class Item> Items<Item> compareItems(const std::vector<Item>& before, const std::vector<Item>& after) {
  return compareLists(before, after, [&](std::size_t b, std::size_t a) { return before[b] == after[a]; });
}

template <class Item> bool none(const Items<Item>& items) { return items[0].empty() && items[1].empty(); }

template <class Item> void patch(std::vector<Item>& list, const Items<Item>& items, Delta::Version target) {
  const auto& coming = items[target];
  const auto& going = items[1 - target];
  if (std::ranges::equal(coming, going, [](const auto& c, const auto& g) { return c.first == g.first; })) {
    for (const auto& [index, item] : coming) {
      list[index] = item;
    }
    return;
  }
  std::vector<Item> result;
  result.reserve(list.size() + coming.size() - going.size());
  auto nextComing = coming.begin();
  auto nextGoing = going.begin();
  for (std::size_t index = 0; index < list.size() || nextComing != coming.end();) {
    if (nextComing != coming.end() && nextComing->first == result.size()) {
      result.push_back((nextComing++)->second);
    } else if (nextGoing != going.end() && nextGoing->first == index) {
      ++nextGoing;
      ++index;
    } else {
      result.push_back(std::move(list[index++]));
    }
  }
  list = std::move(result);
}

void swapLists(Type& left, Type& right) {
  left.components.swap(right.components);
  left.couplings.swap(right.couplings);
  left.notes.swap(right.notes);
}
void swapLists(Model& left, Model& right) { left.types.swap(right.types); }

template <class Whole> Whole headOf(Whole& whole) {
  Whole aside;
  swapLists(whole, aside);
  Whole head = whole;
  swapLists(whole, aside);
  return head;
}

template <class Whole> void setHead(Whole& whole, Whole head) {
  swapLists(whole, head);
  whole = std::move(head);
}

template <class Whole> std::optional<std::array<Whole, 2>> compareHeads(Whole& before, Whole& after) {
  std::array heads{headOf(before), headOf(after)};
  return heads[0] == heads[1] ? std::nullopt : std::optional(std::move(heads));
}

template <class Part> bool runsAlike(const Part& left, const Part& right) {
  return model::withoutLayout(left) == model::withoutLayout(right);
}
bool runsAlike(model::Simulation left, const model::Simulation& right) {
  left.until = right.until;
  left.warmup = right.warmup;
  return left == right;
}
template <class Item> bool runsAlike(const Items<Item>& items) {
  return std::ranges::equal(items[0], items[1], [](const auto& left, const auto& right) {
    return left.first == right.first && runsAlike(left.second, right.second);
  });
}

template <class Item> ItemChanges describeItems(const Items<Item>& items, Delta::Version target) {
  std::unordered_set<model::Id> going;
  for (const auto& entry : items[1 - target]) {
    going.insert(entry.second.id);
  }
  ItemChanges changes;
  for (const auto& entry : items[target]) {
    (going.erase(entry.second.id) != 0 ? changes.changed : changes.added).push_back(entry.second.id);
  }
  changes.removed.assign(going.begin(), going.end());
  std::ranges::sort(changes.removed);
  return changes;
}

void describeHeads(const Type& left, const Type& right, TypeChange& change) {
  const auto signature = [](const Type& type) {
    return Type{.inputs = type.inputs, .outputs = type.outputs, .parameters = type.parameters};
  };
  const auto definition = [](const Type& type) {
    return std::tie(type.script, type.confluence, type.clock, type.description, type.diagram, type.invariant);
  };
  change.signature = signature(left) != signature(right) || left.kind() != right.kind();
  change.definition = definition(left) != definition(right);
  change.terminals = left.terminals != right.terminals;
}

} // namespace

const TypeChange* Change::find(std::string_view type) const {
  const auto found = std::ranges::find(types, type, &TypeChange::type);
  return found == types.end() ? nullptr : &*found;
}

Delta::Delta(Model& before, Model& after) : head_(compareHeads(before, after)) {
  types_ = compareLists(before.types, after.types, [&](std::size_t b, std::size_t a) {
    Type& old = before.types[b];
    Type& fresh = after.types[a];
    Within within{.name = old.name,
                  .index = {b, a},
                  .head = compareHeads(old, fresh),
                  .components = compareItems(old.components, fresh.components),
                  .couplings = compareItems(old.couplings, fresh.couplings),
                  .notes = compareItems(old.notes, fresh.notes)};
    if (within.head || !none(within.components) || !none(within.couplings) || !none(within.notes)) {
      within_.push_back(std::move(within));
    }
    return true;
  });
}

bool Delta::empty() const { return !head_ && none(types_) && within_.empty(); }

bool Delta::isOfBreakpointsAlone() const {
  if (!head_ || !none(types_) || !within_.empty()) {
    return false;
  }
  std::array<Model, 2> shared = *head_;
  for (Model& version : shared) {
    std::erase_if(version.breakpoints, std::mem_fn(&model::Breakpoint::isPersonal));
  }
  return shared[Before] == shared[After];
}

void Delta::turnInto(Version target, Model& model) const {
  if (head_) {
    setHead(model, (*head_)[target]);
  }
  patch(model.types, types_, target);
  for (const Within& within : within_) {
    Type& type = model.types[within.index[target]];
    if (within.head) {
      setHead(type, (*within.head)[target]);
    }
    patch(type.components, within.components, target);
    patch(type.couplings, within.couplings, target);
    patch(type.notes, within.notes, target);
  }
}

Change Delta::describe(Version target) const {
  Change change{.typeList = !none(types_)};
  if (head_) {
    const auto& [before, after] = *head_;
    change.typeList |= before.root != after.root;
    change.simulation = before.simulation != after.simulation;
    change.plots = before.plots != after.plots || before.sliders != after.sliders;
    change.breakpoints = before.breakpoints != after.breakpoints;
    change.tests = before.tests != after.tests;
    change.experiment = before.experiment != after.experiment;
    change.outdatesRun = !runsAlike(before.simulation, after.simulation);
  }
  change.outdatesRun |= change.typeList;
  for (const Within& within : within_) {
    TypeChange& type = change.types.emplace_back(TypeChange{.type = within.name,
                                                            .components = describeItems(within.components, target),
                                                            .couplings = describeItems(within.couplings, target),
                                                            .notes = describeItems(within.notes, target)});
    if (within.head) {
      describeHeads((*within.head)[Before], (*within.head)[After], type);
      change.outdatesRun |= !runsAlike((*within.head)[Before], (*within.head)[After]);
    }
    change.outdatesRun |= !runsAlike(within.components) || !runsAlike(within.couplings);
  }
  return change;
}

} // namespace devs::gui
