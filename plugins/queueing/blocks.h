#pragma once

#include <devs/plugin.h>

#include <limits>

namespace devs::queueing {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();
/// The most servers, units or jobs in a batch.
inline constexpr double largestSize = 1e9;

/// An icon in the library's line style, from the SVG elements that draw it.
std::string iconOf(std::string_view shapes);

void addSource(Plugin& plugin);
void addStation(Plugin& plugin);
void addQueueAndProcessor(Plugin& plugin);
void addDelayAndAssign(Plugin& plugin);
void addRouter(Plugin& plugin);
void addResources(Plugin& plugin);
void addBatching(Plugin& plugin);
void addSinkAndTransducer(Plugin& plugin);

} // namespace devs::queueing
