#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

namespace devs {

/// Makes a new wire from a Router's output to an array of Stations one for each member, with the loads that it needs.
/// It leaves any other wire, and a Router that has others, as they are.
void spreadOverStations(model::Type& owner, model::Id coupling);

/// Makes a component an array, another array, or with no count a single one. Wires get a pattern that it can have, and
/// what named a member is dropped if it has none.
Notices setCount(model::Model& model, const std::string& owner, model::Id component, const Value& count, bool dynamic);

/// With the rows and flags that go with it, and no others.
void setPattern(model::Coupling& coupling, std::optional<model::Pattern> pattern, std::size_t dimensions);
/// Call after changing a coupling's ends. It keeps the pattern if that still can be.
void fitPattern(const model::Type& owner, model::Coupling& coupling);

} // namespace devs
