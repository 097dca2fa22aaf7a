#include "holders.h"

#include "job.h"

#include <devs/network.h>

namespace devs::queueing {

void requireEmptyHands(const Value& job, const std::string& fate) {
  if (const Value* holding = job.find(field::holding);
      holding != nullptr && holding->isList() && !holding->items().empty()) {
    throw std::runtime_error("the job " + toJson(job) + ' ' + fate +
                             " with a Pool that it would keep for ever. Put a Release on its way");
  }
  const Value* members = job.find("jobs");
  for (const Value& member : members != nullptr && members->isList() ? members->items() : std::span<const Value>()) {
    requireEmptyHands(member, fate);
  }
}

void sendAside(Context& context, const Plan& plan, PortIndex output, const Value& job) {
  if (plan.deadEnds.contains(output)) {
    requireEmptyHands(job,
                      "leaves for nowhere by '" + context.network().ports(context.component()).outputs[output] + "',");
  }
  context.emit(output, job);
}

} // namespace devs::queueing
