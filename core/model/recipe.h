#pragma once

#include "model/plan.h"

namespace devs::model {

/// How a run works out the parameters of each new member of the population that is component `position` of `parent`.
/// It needs neither the plan nor the model.
MemberParameters recipeFor(const Instance& parent, std::size_t position, const script::Limits& limits,
                           const Surroundings& surroundings);

} // namespace devs::model
