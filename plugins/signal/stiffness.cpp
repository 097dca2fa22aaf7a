#include "stiffness.h"

#include <devs/simulator.h>

namespace devs::qss {
namespace {

constexpr auto stiffnessRemedy = "is stiff, which makes the run crawl. Write its loop in one Equations block or, for "
                                 "an Integrator, set the method to LIQSS2";

} // namespace

void StiffnessWatch::add(const Environment& environment, double damping) {
  constexpr double strong = 1.0 / 3;
  constexpr int enough = 30;
  evidence_ = std::max(evidence_ + (damping > strong ? 1 : -1), 0);
  if (evidence_ >= enough && !isFound_) {
    isFound_ = true;
    environment.print(std::string("it ") + stiffnessRemedy);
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
    remarks.push_back({network.path(stiff.front()) + others + stiffnessRemedy, stiff});
  }
}

} // namespace devs::qss
