#pragma once

#include "model/model.h"

namespace devs {

/// Gives the components, couplings and notes of `fresh` the ids of their namesakes in `old`, so that replacing one
/// model with the other changes only what differs, and the selection lasts.
void adoptIdentities(const model::Model& old, model::Model& fresh);

} // namespace devs
