#pragma once

#include "editing/edit_error.h"
#include "model/address.h"
#include "model/model.h"

#include <functional>
#include <map>

/// All that a model says about its own parts follows an edit through these.
namespace devs {

/// What a plot's series, a breakpoint, a response, a sweep or a slider points at. A slider counts as a sweep.
struct Reference {
  enum class Use : std::uint8_t { Series, Breakpoint, Response, Sweep };

  /// The position in the path of that component of `owner`, if the path goes through it.
  [[nodiscard]] std::optional<std::size_t> stepAt(const model::Type& owner, const std::string& component) const;

  Use use;
  model::Address address;
  /// The address's own source, or else the one that its series gives.
  std::string source{};
  /// `types[i]` is the type that holds step i, and the last is the type at the end of the path. Null where that is no
  /// type of the file.
  std::vector<const model::Type*> types{};
  /// Whether every step names a component.
  bool leadsSomewhere = true;
};

/// Follows a component's new name, and keeps any indices of a member.
void renameStep(model::Address::Step& step, const std::string& from, const std::string& to);

/// Lets `edit` change the address of every reference in the model, and removes those for which it returns false,
/// with a notice each. Call it before the edit that it prepares for, while the paths still lead somewhere.
Notices editReferences(model::Model& model, const std::function<bool(Reference&)>& edit);

/// Makes an edit that may take components away, and removes the references that it leaves with nothing to point at.
Notices removingLostReferences(model::Model& model, const std::function<void()>& edit);

/// Gives `model` the references that `earlier` had, where the components at the paths that are the keys of `moved` are
/// now at its values. Those that then lead nowhere are left out.
void restoreReferences(model::Model& model, model::Model earlier, const std::map<std::string, std::string>& moved);

} // namespace devs
