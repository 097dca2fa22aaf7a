#include "blocks.h"

std::string devs::queueing::iconOf(std::string_view shapes) {
  return R"(<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="1.8" )"
         R"(stroke-linecap="round" stroke-linejoin="round">)" +
         std::string(shapes) + "</svg>";
}

DEVS_PLUGIN(queueing, plugin) {
  using namespace devs::queueing;
  addSource(plugin);
  addStation(plugin);
  addQueueAndProcessor(plugin);
  addDelayAndAssign(plugin);
  addRouter(plugin);
  addPool(plugin);
  addSeizeAndRelease(plugin);
  addBatching(plugin);
  addSplitAndJoin(plugin);
  addGate(plugin);
  addStock(plugin);
  addSinkAndTransducer(plugin);
}
