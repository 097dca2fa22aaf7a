#pragma once

#include "model/model.h"

#include <unordered_map>

namespace devs {

/// Readies components from elsewhere to join `owner`: each gets a new id and a name that is free there, and keeps its
/// stream. Returns the new name for each old one.
std::unordered_map<std::string, std::string> admitComponents(const model::Type& owner,
                                                             std::vector<model::Component>& components);

/// Moves all that is drawn in a type.
void shiftContents(model::Type& type, model::Point offset);
/// Pushes all that is drawn in `owner` outwards, as the node at `around` grows to the extent of `arriving`.
void makeRoom(model::Type& owner, model::Point around, const std::vector<model::Component>& arriving);

/// The middle of the components that have a position, on the canvas's grid.
std::optional<model::Point> centreOf(const std::vector<model::Component>& components);

} // namespace devs
