#pragma once

#include "plan.h"

namespace devs::queueing {

/// Fails the run if the job, or one that it is a batch of, keeps a Pool. `fate` is as "ends here".
void requireEmptyHands(const Value& job, const std::string& fate);
/// Sends a job by an output that often has no wire. It must then keep no Pool.
void sendAside(Context& context, const Plan& plan, PortIndex output, const Value& job);

} // namespace devs::queueing
