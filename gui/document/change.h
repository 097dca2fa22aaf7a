#pragma once

#include "model/model.h"

#include <string>
#include <string_view>
#include <vector>

namespace devs::gui {

struct ItemChanges {
  std::vector<model::Id> added{};
  std::vector<model::Id> removed{};
  /// Edited, or moved within their list.
  std::vector<model::Id> changed{};

  [[nodiscard]] bool empty() const { return added.empty() && removed.empty() && changed.empty(); }
};

/// What happened within a type that is there both before and after.
struct TypeChange {
  std::string type{};
  /// Its ports or parameters, or whether it is atomic: its components elsewhere may look different.
  bool signature = false;
  /// Its script or diagram, invariant, confluence, clock or description.
  bool definition = false;
  bool terminals = false;
  ItemChanges components{};
  ItemChanges couplings{};
  ItemChanges notes{};
};

/// What one edit, undo or redo did to the model.
struct Change {
  std::vector<TypeChange> types{};
  /// Types were added, removed, renamed or reordered, or another became the root. `types` leaves those out.
  bool typeList = false;
  bool simulation = false;
  /// Or sliders.
  bool plots = false;
  bool breakpoints = false;
  bool experiment = false;
  bool tests = false;
  /// False if a run would give the same trace as before, up to its end: positions, bends, notes, descriptions,
  /// plots, breakpoints, the experiment, the warm-up and the end time leave a run current.
  bool outdatesRun = false;

  /// Null if that type is not among `types`.
  [[nodiscard]] const TypeChange* find(std::string_view type) const;
};

} // namespace devs::gui
