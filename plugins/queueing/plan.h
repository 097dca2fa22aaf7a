#pragma once

#include <devs/context.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

namespace devs::queueing {

// An instant settles in this order: shifts and breakdowns take effect, places are handed out, gates open, the impatient
// leave, and then the blocks pick and drop, each after all that can send it a job at once. After every decision it
// starts again from the top. The stages before these are the signal blocks'.
inline constexpr Ticks rosterStage = settledStage(1U << 28);
inline constexpr Ticks placesStage = rosterStage + 1;
inline constexpr Ticks firstChoiceStage = placesStage + 1;
inline constexpr Ticks firstGateStage = settledStage(1U << 29);
inline constexpr Ticks renegeStage = settledStage(1U << 30);
inline constexpr Ticks firstHandOnStage = renegeStage + 1;

/// How a job that has a place is told from others, once it has come through the blocks on its way.
enum class Likeness : std::uint8_t {
  /// It is the same but for its `wait` and `holding`.
  Same,
  /// A script may have changed all but its `id` and `created`.
  SameKey,
  /// A script may have changed anything, but no other job comes this way.
  Any,
};

struct Staffing;

/// A block's part in a group that one Dispatcher serves.
struct StaffRole {
  std::shared_ptr<const Staffing> staffing{};
  /// The block that holds the Dispatcher, which may be this one, and the link to it.
  ComponentId host = 0;
  PortIndex link = 0;
  /// Its positions among the group's clients and crews.
  std::size_t client = 0;
  std::size_t crew = 0;
};

/// What a block knows of the network around it. See `wireBlocks`.
struct Plan {
  /// When a Router picks among the Stations that offer a blocked job a place.
  Ticks choiceStage = firstChoiceStage;
  Ticks handOnStage = firstHandOnStage;
  Ticks dropStage = firstHandOnStage + 1;
  Ticks dispatchStage = firstHandOnStage;

  /// By the Station where a job is blocked and by this block's output: the links to those that must be asked next.
  std::map<std::pair<ComponentId, PortIndex>, std::vector<PortIndex>> onward;
  /// The link back to each block that may ask.
  std::map<ComponentId, PortIndex> back;
  /// By the block that delivers a job, then by the block that asked for it.
  std::map<std::pair<ComponentId, ComponentId>, Likeness> approaches;
  /// The Stations whose jobs an Assign must change ahead of time, as a Router further on tests them.
  std::set<ComponentId> assignsAhead;
  /// The blocks whose messages on `next_room` only repeat the room of a Station that is asked for places.
  std::set<ComponentId> roomSenders;
  /// Whether other numbers come on `next_room`.
  bool gated = false;

  /// The links to the Routers that count the jobs held here as part of a line.
  std::vector<PortIndex> counters;
  /// For each of a Router's outputs, the blocks that hold jobs on the way to its line.
  std::vector<std::vector<ComponentId>> holders;
  /// For each of a Router's outputs under `free_server`, its Station; and at that Station, the links to such Routers.
  std::vector<ComponentId> stations;
  std::vector<PortIndex> watchers;
  /// For a Router that follows routes, the output that leads to each block, by its name.
  std::map<std::string, PortIndex, std::less<>> destinations;

  std::optional<StaffRole> role;
  /// For a Release, the Pools that it gives back, by their paths.
  std::map<std::string, StaffRole, std::less<>> givesBack;
  /// For a Sink, whether a job can come that still holds a Pool.
  bool mayMeetHolders = false;
  /// The outputs that have no wire, if jobs can hold Pools.
  std::set<PortIndex> deadEnds;
};

/// Lives as long as the network.
const Plan& planOf(const Environment& environment);

/// Tells the plan's `counters` how many jobs this block holds.
inline void reportHeld(Context& context, const Plan& plan, std::size_t count) {
  for (const PortIndex link : plan.counters) {
    context.emit(link, count);
  }
}

} // namespace devs::queueing
