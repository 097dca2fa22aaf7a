#include "editing/addresses.h"
#include "editing/arrivals.h"
#include "editing/grouping.h"
#include "editing/lua_text.h"
#include "editing/types.h"

#include <algorithm>
#include <map>
#include <set>

namespace devs::gui {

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
          throw EditError("'" + groupName_ + "' cannot be ungrouped: what leaves '" + spell(source) + "' reaches '" +
                          spell(stop.second) + "' by more than one route, and a single wire would deliver it once.");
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
  for (model::Component& member : inner.components) {
    for (model::Parameter& parameter : member.parameters) {
      parameter.value = substitute(parameter.value, values);
    }
  }
}

Notices liftAddresses(model::Model& model, const model::Type& outer, const std::string& groupName,
                      const NewNames& names) {
  return editAddresses(model, [&](Address& address) {
    const auto step = address.stepAt(outer, groupName);
    if (!step) {
      return true;
    }
    address.path.erase(address.path.begin() + static_cast<std::ptrdiff_t>(*step));
    const auto renamed = *step < address.path.size() ? names.find(address.path[*step]) : names.end();
    if (renamed != names.end()) {
      address.path[*step] = renamed->second;
    }
    return renamed != names.end();
  });
}

} // namespace

Ungrouped ungroup(model::Model& model, const std::string& owner, model::Id component) {
  model::Type& outer = typeNamed(model, owner);
  const model::Component whole = componentWithId(outer, component);
  const model::Type* type = model.findType(whole.type);
  if (type == nullptr || type->script || type == &outer || whole.name.empty()) {
    throw EditError("'" + whole.name + "' is no coupled component that can be ungrouped.");
  }
  model::Type inner = *type;
  bindParameters(inner, whole);
  // A group that is still where it was made has its contents' old places free.
  if (const auto centre = centreOf(inner.components); centre && whole.position && centre != whole.position) {
    shiftContents(inner, {whole.position->x - centre->x, whole.position->y - centre->y});
    makeRoom(outer, *whole.position, inner.components);
  }
  const NewNames names = admitComponents(outer, inner.components);
  Ungrouped result{.items = {}, .notices = liftAddresses(model, outer, whole.name, names)};

  Splice splice(whole.name, names);
  for (model::Coupling& coupling : outer.couplings) {
    splice.addOuter(std::move(coupling));
  }
  for (model::Coupling& coupling : inner.couplings) {
    splice.addInner(std::move(coupling));
  }
  outer.couplings = splice.finish();

  const auto place = outer.components.erase(std::ranges::find(outer.components, component, &model::Component::id));
  outer.components.insert(place, inner.components.begin(), inner.components.end());
  std::ranges::transform(inner.components, std::back_inserter(result.items), &model::Component::id);
  for (model::Note& note : inner.notes) {
    result.items.push_back(note.id = model::newId());
    outer.notes.push_back(std::move(note));
  }
  if (useCount(model, whole.type) == 0 && whole.type != model.root) {
    model.types.erase(model.types.begin() + (type - model.types.data()));
  }
  return result;
}

} // namespace devs::gui
