#include "editing/arrivals.h"
#include "editing/grouping.h"
#include "editing/lua_text.h"
#include "editing/references.h"
#include "editing/streams.h"
#include "editing/types.h"

#include "model/members.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

namespace devs {

namespace {

using NewNames = std::unordered_map<std::string, std::string>;

/// Joins the couplings outside and inside a coupled component into direct ones.
class Splice {
public:
  Splice(std::string groupName, const NewNames& names) : groupName_(std::move(groupName)), names_(names) {}

  void addOuter(model::Coupling coupling) {
    const Stop from{coupling.from.component == groupName_ ? Role::Exit : Role::Outside, coupling.from};
    const Stop to{coupling.to.component == groupName_ ? Role::Entry : Role::Outside, coupling.to};
    add(from, to, std::move(coupling));
  }

  void addInner(model::Coupling coupling) {
    const auto stopAt = [&](model::End& end, Role border) {
      if (end.component.empty()) {
        return Stop{border, {groupName_, end.port}};
      }
      const auto renamed = names_.find(end.component);
      end.component = renamed != names_.end() ? renamed->second : end.component;
      return Stop{Role::Outside, end};
    };
    const Stop from = stopAt(coupling.from, Role::Entry);
    const Stop to = stopAt(coupling.to, Role::Exit);
    coupling.id = model::newId();
    add(from, to, std::move(coupling));
  }

  /// Of those that passed through no port of the group. Call it before `finish`.
  [[nodiscard]] std::unordered_set<model::Id> directIds() const {
    std::unordered_set<model::Id> ids;
    std::ranges::transform(couplings_, std::inserter(ids, ids.end()), &model::Coupling::id);
    return ids;
  }

  std::vector<model::Coupling> finish() {
    for (const auto& [source, entry] : entries_) {
      follow(source, entry);
    }
    return std::move(couplings_);
  }

private:
  enum class Role : std::uint8_t { Outside, Entry, Exit };
  using Stop = std::pair<Role, model::End>;

  void add(const Stop& from, const Stop& to, model::Coupling coupling) {
    const bool isNew = hops_.emplace(from, to).second;
    if (from.first == Role::Outside && to.first == Role::Outside) {
      couplings_.push_back(std::move(coupling));
    } else if (isNew && from.first == Role::Outside) {
      entries_.emplace_back(from.second, to);
    } else if (isNew) {
      onward_[from].push_back(to);
    }
  }

  void follow(const model::End& source, const Stop& entry) {
    std::set<Stop> passed;
    for (std::vector<Stop> stops{entry}; !stops.empty();) {
      for (const Stop& stop : std::exchange(stops, {})) {
        const bool arrives = stop.first == Role::Outside;
        if (!(arrives ? hops_.emplace(Stop{Role::Outside, source}, stop).second : passed.insert(stop).second)) {
          throw EditError("'" + groupName_ + "' cannot be ungrouped: what leaves '" + formatEnd(source) +
                          "' reaches '" + formatEnd(stop.second) +
                          "' by more than one route, and a single wire would deliver it once.");
        }
        if (arrives) {
          couplings_.push_back({.from = source, .to = stop.second});
        } else {
          std::ranges::copy(onward_[stop], std::back_inserter(stops));
        }
      }
    }
  }

  std::string groupName_;
  const NewNames& names_;
  std::set<std::pair<Stop, Stop>> hops_;
  std::vector<std::pair<model::End, Stop>> entries_;
  std::map<Stop, std::vector<Stop>> onward_;
  std::vector<model::Coupling> couplings_;
};

/// Writes the values that the coupled component gave its parameters into the expressions that read them.
void bindParameters(model::Type& inner, const model::Component& component) {
  std::unordered_map<std::string, Value> values;
  for (const model::Parameter& parameter : inner.parameters) {
    values[parameter.name] = parameter.value;
  }
  for (const model::Parameter& parameter : component.parameters) {
    if (const auto declared = values.find(parameter.name); declared != values.end()) {
      declared->second = parameter.value;
    }
  }
  forEachExpression(inner, [&](Value& value, const std::string& what, std::span<const std::string_view> hidden) {
    std::unordered_map<std::string, Value> visible = values;
    for (const std::string_view index : hidden) {
      visible.erase(std::string(index));
    }
    for (const std::string& variable : variablesOf(value)) {
      if (visible.contains(variable) && !model::indicesReadBy(visible[variable], hidden.size()).empty()) {
        throw EditError("'" + component.name + "' cannot be ungrouped: in the expression for " + what +
                        ", a member's index would hide a parameter.");
      }
    }
    value = substitute(value, visible);
  });
}

/// Through the group's port, each member of one array reached every member of another.
void joinArrays(model::Type& outer, const std::unordered_set<model::Id>& earlier) {
  if (std::ranges::none_of(outer.components, &model::Component::isArray)) {
    return;
  }
  std::vector<model::Coupling> toItself;
  for (model::Coupling& wire : outer.couplings) {
    if (earlier.contains(wire.id)) {
      continue;
    }
    if (outer.isWholeArray(wire.from) && outer.isWholeArray(wire.to)) {
      wire.pattern = model::Pattern::All;
      if (wire.from.component == wire.to.component) {
        toItself.push_back({.from = wire.from, .to = wire.to});
      }
    }
  }
  std::ranges::move(toItself, std::back_inserter(outer.couplings));
}

Notices liftAddresses(model::Model& model, const model::Type& outer, const std::string& groupName,
                      const NewNames& names) {
  return editReferences(model, [&](Reference& reference) {
    const auto step = reference.stepAt(outer, groupName);
    if (!step) {
      return true;
    }
    auto& steps = reference.address.steps;
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(*step));
    const model::Component* named = *step < steps.size() ? reference.types[*step + 1]->findStep(steps[*step]) : nullptr;
    const auto renamed = named != nullptr ? names.find(named->name) : names.end();
    if (renamed != names.end()) {
      renameStep(steps[*step], renamed->first, renamed->second);
    }
    return renamed != names.end();
  });
}

} // namespace

Ungrouped ungroup(model::Model& model, const std::string& owner, model::Id component) {
  model::Type& outer = typeNamed(model, owner);
  const model::Component whole = componentWithId(outer, component);
  const model::Type* type = model.findType(whole.type);
  if (type == nullptr || !type->isCoupled() || type == &outer || whole.name.empty()) {
    throw EditError("'" + whole.name + "' is no coupled component that can be ungrouped.");
  }
  if (whole.isArray()) {
    throw EditError("'" + whole.name + "' is an array. Clear its count to ungroup it.");
  }
  const auto isNumberedThere = [&](const model::Coupling& wire) {
    return std::ranges::any_of(std::array{wire.from, wire.to}, [&](const model::End& end) {
      return end.component == whole.name && end.port.find('#') != std::string::npos;
    });
  };
  const auto isNumberedInside = [](const model::Coupling& wire) {
    return std::ranges::any_of(std::array{wire.from, wire.to}, [](const model::End& end) {
      return end.component.empty() && end.port.find('#') != std::string::npos;
    });
  };
  if (std::ranges::any_of(outer.couplings, isNumberedThere) || std::ranges::any_of(type->couplings, isNumberedInside)) {
    throw EditError("'" + whole.name + "' cannot be ungrouped, as its ports are coupled by number.");
  }
  model::Type inner = *type;
  bindParameters(inner, whole);
  // A group that is still where it was made has its contents' old places free.
  const std::optional<model::Point> centre = centreOf(inner.components);
  const bool standsOnFirst =
      centre && whole.streamNames().empty() && inner.components.front().position == whole.position;
  if (centre && whole.position && centre != whole.position && !standsOnFirst) {
    shiftContents(inner, {whole.position->x - centre->x, whole.position->y - centre->y});
    makeRoom(outer, *whole.position, inner.components);
  }
  liftStreams(inner.components, whole);
  const NewNames names = admitComponents(outer, inner.components);
  Ungrouped result{.items = {}, .notices = liftAddresses(model, outer, whole.name, names)};

  Splice splice(whole.name, names);
  for (model::Coupling& coupling : outer.couplings) {
    splice.addOuter(std::move(coupling));
  }
  for (model::Coupling& coupling : inner.couplings) {
    splice.addInner(std::move(coupling));
  }
  const std::unordered_set<model::Id> direct = splice.directIds();
  outer.couplings = splice.finish();

  const auto place = outer.components.erase(std::ranges::find(outer.components, component, &model::Component::id));
  outer.components.insert(place, inner.components.begin(), inner.components.end());
  joinArrays(outer, direct);
  std::ranges::transform(inner.components, std::back_inserter(result.items), &model::Component::id);
  for (model::Note& note : inner.notes) {
    note.id = model::newId();
    result.items.push_back(note.id);
    outer.notes.push_back(std::move(note));
  }
  if (!isNeeded(model, whole.type)) {
    model.types.erase(model.types.begin() + (type - model.types.data()));
  }
  return result;
}

} // namespace devs
