#include "document/focus.h"

#include "document/document.h"
#include "model/address.h"
#include "model/diagram_code.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace devs::gui {
namespace {

const model::Type* openableType(const model::Model& model, std::string_view name) {
  const model::Type* type = model.findType(name);
  return type != nullptr && (type->isCoupled() || (type->isDiagram() && name != model.root)) ? type : nullptr;
}

const model::Component* findBy(const model::Type* type, const auto& value, auto member) {
  if (type == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find(type->components, value, member);
  return found == type->components.end() ? nullptr : &*found;
}

/// The shortest way from the root to a component of `target`.
std::optional<std::vector<model::Id>> trailTo(const model::Model& model, std::string_view target) {
  std::unordered_map<std::string_view, std::pair<std::string_view, model::Id>> cameFrom{{model.root, {}}};
  for (std::deque<std::string_view> queue{model.root}; !queue.empty(); queue.pop_front()) {
    if (const model::Type* type = openableType(model, queue.front())) {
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
    if (level->diagram) {
      std::ranges::for_each(level->diagram->phases, found);
      std::ranges::for_each(level->diagram->arrows, found);
    }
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

const model::Type* Focus::level() const { return openableType(document_.model(), typeName_); }

bool Focus::isInDiagram() const { return level() != nullptr && level()->isDiagram(); }

std::string Focus::pathOf(std::string_view componentName) const {
  if (path_.empty()) {
    return {};
  }
  return (path_ == "/" ? path_ : path_ + '/') + std::string(componentName);
}

/// Empty if there is no such path.
std::optional<std::vector<Focus::Step>> Focus::stepsAlong(std::string_view path) const {
  std::vector<Step> steps;
  const model::Type* type = openableType(document_.model(), document_.model().root);
  for (const IndexedName& name : model::Address::of(path).steps) {
    const model::Component* component = type != nullptr ? type->findStep(name) : nullptr;
    if (component == nullptr) {
      return std::nullopt;
    }
    const bool isMember = component->name != name.format() && std::ranges::count(name.indices, anyIndex) == 0;
    steps.push_back({component->id, isMember ? name.indices : Indices()});
    type = openableType(document_.model(), component->type);
  }
  return path.starts_with('/') ? std::optional(std::move(steps)) : std::nullopt;
}

bool Focus::open(std::string_view path) {
  std::optional<std::vector<Step>> steps = stepsAlong(path);
  const model::Type* type = openableType(document_.model(), document_.model().root);
  for (const Step& step : steps.value_or(std::vector<Step>())) {
    type = openableType(document_.model(), findBy(type, step.component, &model::Component::id)->type);
  }
  if (!steps || type == nullptr) {
    return false;
  }
  if (!steps->empty() && steps->back().member.empty() && selection_ == std::vector{steps->back().component}) {
    steps->back().member = member_;
  }
  looseType_.clear();
  enter(std::move(*steps));
  return true;
}

void Focus::openType(const std::string& type) {
  if (type == typeName_ || openableType(document_.model(), type) == nullptr) {
    return;
  }
  const auto trail = trailTo(document_.model(), type);
  looseType_ = trail ? "" : type;
  std::vector<Step> steps;
  std::ranges::transform(trail.value_or(std::vector<model::Id>()), std::back_inserter(steps),
                         [](model::Id id) { return Step{id}; });
  enter(std::move(steps));
}

void Focus::up() {
  if (trail_.empty()) {
    open("/");
    return;
  }
  const model::Id left = trail_.back().component;
  enter({trail_.begin(), trail_.end() - 1});
  select({left});
}

void Focus::select(std::vector<model::Id> items) {
  if (items != selection_) {
    selection_ = std::move(items);
    member_.clear();
    Q_EMIT selectionChanged();
  }
}

void Focus::selectMember(Indices member) {
  if (std::exchange(member_, std::move(member)) != member_) {
    Q_EMIT selectionChanged();
  }
}

std::string Focus::selectedPath() const {
  const model::Component* component = selectedComponent();
  if (component == nullptr) {
    return {};
  }
  return pathOf(IndexedName{component->name, component->isArray() ? member_ : Indices()}.format());
}

const model::Component* Focus::selectedComponent() const {
  return selection_.size() == 1 ? findBy(level(), selection_.front(), &model::Component::id) : nullptr;
}

void Focus::revealPath(std::string_view path) {
  const std::optional<std::vector<Step>> steps = stepsAlong(path);
  if (!steps) {
    return;
  }
  looseType_.clear();
  enter({steps->begin(), steps->empty() ? steps->end() : steps->end() - 1});
  select(steps->empty() ? std::vector<model::Id>() : std::vector{steps->back().component});
  selectMember(steps->empty() ? Indices() : steps->back().member);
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
  if (found->isDiagram() && item == 0 && line > 0) {
    item = model::DiagramCode(document_.model(), *found, model::DiagramCode::Purpose::Reading).ownerOf(line).item;
  }
  openType(type);
  select(keepExisting({item}, level()));
  Q_EMIT revealed();
}

void Focus::enter(std::vector<Step> trail) {
  trail_ = std::move(trail);
  if (!resolveTrail()) {
    return;
  }
  member_.clear();
  const bool hadSelection = !std::exchange(selection_, {}).empty();
  Q_EMIT levelChanged();
  if (hadSelection) {
    Q_EMIT selectionChanged();
  }
}

/// Follows the trail as far as it still leads, and says whether that changed the path or the type.
bool Focus::resolveTrail() {
  const model::Model& model = document_.model();
  if (openableType(model, looseType_) == nullptr) {
    looseType_.clear();
  }
  std::string path;
  std::string type = looseType_.empty() ? model.root : looseType_;
  for (std::size_t depth = 0; depth < trail_.size(); ++depth) {
    const model::Component* step = findBy(openableType(model, type), trail_[depth].component, &model::Component::id);
    if (step == nullptr || openableType(model, step->type) == nullptr) {
      trail_.resize(depth);
      break;
    }
    Indices& member = trail_[depth].member;
    const std::size_t dimensions = std::max(document_.shapeOf(*step).sizes.size(), step->sizes().size());
    member.resize(dimensions, 1);
    path += '/' + IndexedName{step->name, member}.format();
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
