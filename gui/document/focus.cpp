#include "document/focus.h"

#include "document/document.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace devs::gui {
namespace {

const model::Type* coupledType(const model::Model& model, std::string_view name) {
  const model::Type* type = model.findType(name);
  return type != nullptr && !type->script ? type : nullptr;
}

const model::Component* findBy(const model::Type* type, const auto& value, auto member) {
  if (type == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find(type->components, value, member);
  return found == type->components.end() ? nullptr : &*found;
}

/// The components along a path; empty if there is no such path.
std::optional<std::vector<const model::Component*>> walkPath(const model::Model& model, std::string_view path) {
  if (!path.starts_with('/')) {
    return std::nullopt;
  }
  std::vector<const model::Component*> steps;
  while (path.size() > 1) {
    const std::string_view name = path.substr(1, path.find('/', 1) - 1);
    path.remove_prefix(name.size() + 1);
    steps.push_back(
        findBy(coupledType(model, steps.empty() ? model.root : steps.back()->type), name, &model::Component::name));
    if (steps.back() == nullptr) {
      return std::nullopt;
    }
  }
  return steps;
}

std::vector<model::Id> idsOf(const std::vector<const model::Component*>& components) {
  std::vector<model::Id> ids;
  std::ranges::transform(components, std::back_inserter(ids), &model::Component::id);
  return ids;
}

/// The shortest way from the root to a component of `target`.
std::optional<std::vector<model::Id>> trailTo(const model::Model& model, std::string_view target) {
  std::unordered_map<std::string_view, std::pair<std::string_view, model::Id>> cameFrom{{model.root, {}}};
  for (std::deque<std::string_view> queue{model.root}; !queue.empty(); queue.pop_front()) {
    if (const model::Type* type = coupledType(model, queue.front())) {
      for (const model::Component& component : type->components) {
        if (cameFrom.try_emplace(component.type, queue.front(), component.id).second) {
          queue.emplace_back(component.type);
        }
      }
    }
  }
  if (!cameFrom.contains(target)) {
    return std::nullopt;
  }
  std::vector<model::Id> trail;
  for (; target != model.root; target = cameFrom[target].first) {
    trail.push_back(cameFrom[target].second);
  }
  std::ranges::reverse(trail);
  return trail;
}

std::vector<model::Id> keepExisting(std::vector<model::Id> items, const model::Type* level) {
  std::unordered_set<model::Id> missing(items.begin(), items.end());
  if (level != nullptr && !items.empty()) {
    const auto found = [&](const auto& item) { missing.erase(item.id); };
    std::ranges::for_each(level->components, found);
    std::ranges::for_each(level->couplings, found);
    std::ranges::for_each(level->notes, found);
  }
  std::erase_if(items, [&](model::Id id) { return missing.contains(id); });
  return items;
}

} // namespace

Focus::Focus(Document& document, QObject* parent) : QObject(parent), document_(document) {
  resolveTrail();
  connect(&document, &Document::changed, this, &Focus::followEdit);
  connect(&document, &Document::wasReset, this, [this] {
    typeName_.clear();
    path_.clear();
    looseType_.clear();
    enter({});
  });
}

const model::Type* Focus::level() const { return coupledType(document_.model(), typeName_); }

std::string Focus::pathOf(std::string_view componentName) const {
  return path_.empty() ? path_ : (path_ == "/" ? path_ : path_ + '/') + std::string(componentName);
}

bool Focus::open(std::string_view path) {
  const model::Model& model = document_.model();
  const auto steps = walkPath(model, path);
  if (!steps || coupledType(model, steps->empty() ? model.root : steps->back()->type) == nullptr) {
    return false;
  }
  looseType_.clear();
  enter(idsOf(*steps));
  return true;
}

void Focus::openType(const std::string& type) {
  if (type == typeName_ || coupledType(document_.model(), type) == nullptr) {
    return;
  }
  const auto trail = trailTo(document_.model(), type);
  looseType_ = trail ? "" : type;
  enter(trail.value_or(std::vector<model::Id>{}));
}

void Focus::up() {
  if (trail_.empty()) {
    open("/");
    return;
  }
  const model::Id left = trail_.back();
  enter({trail_.begin(), trail_.end() - 1});
  select({left});
}

void Focus::select(std::vector<model::Id> items) {
  if (items != selection_) {
    selection_ = std::move(items);
    Q_EMIT selectionChanged();
  }
}

const model::Component* Focus::selectedComponent() const {
  return selection_.size() == 1 ? findBy(level(), selection_.front(), &model::Component::id) : nullptr;
}

void Focus::revealPath(std::string_view path) {
  const auto steps = walkPath(document_.model(), path);
  if (!steps) {
    return;
  }
  const std::vector<model::Id> ids = idsOf(*steps);
  const auto last = ids.empty() ? ids.end() : ids.end() - 1;
  looseType_.clear();
  enter({ids.begin(), last});
  select({last, ids.end()});
  Q_EMIT revealed();
}

void Focus::revealItem(const std::string& type, model::Id item, int line) {
  const model::Type* found = document_.model().findType(type);
  if (found == nullptr) {
    return;
  }
  if (found->script) {
    requestScript(type, line);
    return;
  }
  openType(type);
  select(keepExisting({item}, level()));
  Q_EMIT revealed();
}

void Focus::enter(std::vector<model::Id> trail) {
  trail_ = std::move(trail);
  if (!resolveTrail()) {
    return;
  }
  const bool hadSelection = !std::exchange(selection_, {}).empty();
  Q_EMIT levelChanged();
  if (hadSelection) {
    Q_EMIT selectionChanged();
  }
}

/// Follows the trail as far as it still leads, and says whether that changed the path or the type.
bool Focus::resolveTrail() {
  const model::Model& model = document_.model();
  if (coupledType(model, looseType_) == nullptr) {
    looseType_.clear();
  }
  std::string path;
  std::string type = looseType_.empty() ? model.root : looseType_;
  for (std::size_t depth = 0; depth < trail_.size(); ++depth) {
    const model::Component* step = findBy(coupledType(model, type), trail_[depth], &model::Component::id);
    if (step == nullptr || coupledType(model, step->type) == nullptr) {
      trail_.resize(depth);
      break;
    }
    path += '/' + step->name;
    type = step->type;
  }
  if (path.empty() && looseType_.empty()) {
    path = "/";
  }
  const bool moved = path != path_ || type != typeName_;
  path_ = std::move(path);
  typeName_ = std::move(type);
  return moved;
}

void Focus::followEdit() {
  const bool moved = resolveTrail();
  const std::size_t selected = selection_.size();
  selection_ = keepExisting(std::move(selection_), level());
  const bool shrank = selection_.size() != selected;
  if (moved) {
    Q_EMIT levelChanged();
  }
  if (shrank) {
    Q_EMIT selectionChanged();
  }
}

} // namespace devs::gui
