#pragma once

#include "model/model.h"

namespace devs::powerdevs {

/// Moves things to the right, in their order, until cards that stand side by side have room for a wire between them.
/// Every component must have a position.
void makeRoomForWires(model::Type& type);

} // namespace devs::powerdevs
