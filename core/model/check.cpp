#include "model/check.h"

#include "model/plan.h"

namespace devs::model {

std::string describe(const Fault& fault) {
  return fault.place.empty() ? fault.message : fault.place + ": " + fault.message;
}

Report inspectModel(const Model& model, const Library& library, const script::Limits& limits) {
  const Plan plan(model, library, {.scriptLimits = limits});
  Report report = plan.report();
  report.faults = plan.faults();
  // What only the flattened network shows is left to the run, where building after each edit would be slow.
  constexpr double mostAtomicsBuilt = 200'000;
  if (plan.atomicCount() <= mostAtomicsBuilt) {
    buildNetwork(plan, report.faults);
  }
  return report;
}

std::vector<Fault> checkModel(const Model& model, const Library& library, const script::Limits& limits) {
  return inspectModel(model, library, limits).faults;
}

} // namespace devs::model
