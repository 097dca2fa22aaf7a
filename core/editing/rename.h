#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

/// Renaming keeps every wire, plot, breakpoint, response, sweep and random stream, at every level.
/// Each function throws EditError for a name that is not valid or is taken, and does nothing for the same name.
namespace devs {

void renameComponent(model::Model& model, const std::string& owner, model::Id component, const std::string& name);
void renameType(model::Model& model, const std::string& type, const std::string& name);

/// Renames an input, an output or, with Side::Parameter, a parameter. Expressions follow a parameter where its new
/// name is one that Lua can spell. The notices name each script line and expression that still uses the old name.
Notices renamePort(model::Model& model, const std::string& type, Side side, const std::string& from,
                   const std::string& to);
/// Removes an input, an output or a parameter, with its wires at every level and the values, plots, breakpoints,
/// responses and sweeps that name it. The notices are as for `renamePort`.
Notices removePort(model::Model& model, const std::string& type, Side side, const std::string& name);
/// Moves an input, an output or a parameter to another position in its list.
void movePort(model::Type& type, Side side, const std::string& name, std::size_t position);

} // namespace devs
