#pragma once

#include "flow.h"
#include "plan.h"

#include <devs/wiring.h>

namespace devs::queueing {

/// What the steps of `wireBlocks` share.
struct Planning {
  Wiring& wiring;
  Flow flow;
  std::map<ComponentId, Plan> plans{};
};

/// Finds the Pools that blocks name, and gives each group that shares units a Dispatcher.
void planStaffing(Planning& planning);
/// Lays the links over which blocked jobs claim their places.
void planBlocking(Planning& planning);
/// Orders the blocks that decide, so that each has all the jobs of an instant before it does.
void planStages(Planning& planning);

} // namespace devs::queueing
