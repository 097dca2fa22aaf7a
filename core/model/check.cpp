#include "model/check.h"

#include "model/plan.h"

namespace devs::model {

std::string describe(const Fault& fault) {
  return fault.place.empty() ? fault.message : fault.place + ": " + fault.message;
}

Report inspectModel(const Model& model, const Library& library, const script::Limits& limits) {
  const Plan plan(model, library, {.scriptLimits = limits});
  return {plan.faults(), plan.ports()};
}

std::vector<Fault> checkModel(const Model& model, const Library& library, const script::Limits& limits) {
  return Plan(model, library, {.scriptLimits = limits}).faults();
}

} // namespace devs::model
