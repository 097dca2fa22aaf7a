#pragma once

#include <devs/plugin.h>

#include <limits>

namespace devs::queueing {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();
/// The most servers, units or jobs in a batch.
inline constexpr double largestSize = 1e9;

/// An icon in the library's line style, from the SVG elements that draw it.
std::string iconOf(std::string_view shapes);

/// Refuses blocks that cannot mean what was drawn, and gives the others their plans and links.
void wireBlocks(Wiring& wiring);
/// Remarks on each cycle of Pools, or of blocked Stations, in which all wait for one another.
void findDeadlocks(const Simulator& simulator, std::vector<Remark>& remarks);

void addSource(Plugin& plugin);
void addStation(Plugin& plugin);
void addQueueAndProcessor(Plugin& plugin);
void addDelayAndAssign(Plugin& plugin);
void addRouter(Plugin& plugin);
void addPool(Plugin& plugin);
void addSeizeAndRelease(Plugin& plugin);
void addBatching(Plugin& plugin);
void addSplitAndJoin(Plugin& plugin);
void addGate(Plugin& plugin);
void addStock(Plugin& plugin);
void addSinkAndTransducer(Plugin& plugin);

} // namespace devs::queueing
