#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <functional>

namespace devs::gui {

/// What a plot's series, a breakpoint, a response or a sweep points at.
struct Address {
  enum class Use : std::uint8_t { Series, Breakpoint, Response, Sweep };

  Use use;
  /// As in model::Series.
  std::string source{};
  std::vector<std::string> path{};
  /// The variable, port or parameter; empty for a bare path.
  std::string name{};
  /// `types[i]` is the type that holds `path[i]`, and the last is the type at the end of the path. Null where that
  /// is no type of the file.
  std::vector<const model::Type*> types{};

  /// The position in `path` of that component of `owner`, if the path goes through it.
  [[nodiscard]] std::optional<std::size_t> stepAt(const model::Type& owner, const std::string& component) const;
};

/// Lets `edit` change the path and name of every address in the model, and removes those for which it returns false,
/// with a notice each. Call it before the edit that it prepares for, while the paths still lead somewhere.
Notices editAddresses(model::Model& model, const std::function<bool(Address&)>& edit);

} // namespace devs::gui
