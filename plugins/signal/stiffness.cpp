#include "stiffness.h"

#include <devs/simulator.h>

namespace devs::qss {
namespace {

constexpr auto stiffnessFinding = "is stiff, which makes the run crawl. ";

std::string remedyFor(std::string_view fastState) {
  if (fastState.empty()) {
    return "Write its loop in one Equations block or, for an Integrator, set the method to LIQSS2";
  }
  return "Its state '" + std::string(fastState) +
         "' settles far faster than the rest. Give such states as algebraic lines, or share the equations among "
         "smaller blocks";
}

} // namespace

void StiffnessWatch::add(const Environment& environment, double damping, std::string_view fastState) {
  constexpr double strong = 1.0 / 3;
  constexpr int enough = 30;
  evidence_ = std::max(evidence_ + (damping > strong ? 1 : -1), 0);
  if (evidence_ >= enough && remedy_.isNone()) {
    remedy_ = remedyFor(fastState);
    environment.print(std::string("it ") + stiffnessFinding + remedy_.text());
  }
}

void remarkOnStiffness(const Simulator& simulator, std::vector<Remark>& remarks) {
  const Network& network = simulator.network();
  std::vector<ComponentId> stiff;
  for (ComponentId block = 0; block < network.componentCount(); ++block) {
    const AtomicType* type = network.type(block);
    if (type != nullptr && type->info().review == remarkOnStiffness && simulator.exists(block) &&
        simulator.contents(block).find("stiff") != nullptr) {
      stiff.push_back(block);
    }
  }
  if (!stiff.empty()) {
    const std::string others = stiff.size() > 1 ? ", like " + std::to_string(stiff.size() - 1) + " more, " : " ";
    const Value contents = simulator.contents(stiff.front());
    remarks.push_back(
        {network.path(stiff.front()) + others + stiffnessFinding + contents.find("stiff")->text(), stiff});
  }
}

} // namespace devs::qss
