#pragma once

#include "model/model.h"

/// Models compare exactly with ==. To compare what they do, compare what these leave: no positions, bends, notes,
/// descriptions, plots, breakpoints or experiment.
namespace devs::model {

Component withoutLayout(Component component);
Coupling withoutLayout(Coupling coupling);
Type withoutLayout(Type type);
Model withoutLayout(const Model& model);

} // namespace devs::model
