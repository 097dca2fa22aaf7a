#pragma once

#include "job.h"
#include "timetable.h"

// A crew is the units of a Pool, or the servers of a Station. A client is a line whose jobs need crews. The blocks that
// share crews form a group, whose first block holds the Dispatcher that decides for them all.

namespace devs::queueing {

/// The most units of a crew, as each is followed by itself.
inline constexpr std::int64_t largestCrew = 100'000;

struct CrewPlan {
  enum class ShiftEnd : std::uint8_t { Finish, PutBackBreak, Interrupt };
  enum class Wear : std::uint8_t { ByClock, ByWork, ByJobs };

  /// `countName` is the parameter that gives the units. Throws ParameterError.
  CrewPlan(const Network& network, ComponentId block, const char* countName);
  /// Those that Pools and Stations share.
  static std::vector<ParameterSpec> parameters();
  static void check(const Parameters& parameters);
  /// Whether those ask for a roster or for breakdowns.
  static bool isWanted(const Parameters& parameters);

  ComponentId owner;
  /// From the host to the owner.
  PortIndex link = 0;
  Roster roster;
  ShiftEnd shiftEnd;
  Wear wear;
  bool breaks;
  Duration uptime;
  Quantity jobsBetweenBreakdowns;
  Duration repairTime;
  /// Its repairs' position among the clients.
  std::size_t repairs = 0;
  /// The clients that need it.
  std::vector<std::size_t> users{};
};

/// So many units, all of one of some crews.
struct Need {
  std::vector<std::size_t> crews;
  std::int64_t units = 1;
};

struct ClientPlan {
  enum class Kind : std::uint8_t { Station, Seize, Wires, Repairs };
  /// Which of a Station's own jobs may take what another of them has.
  enum class Order : std::uint8_t { Fifo, Lifo, Priority };

  Kind kind;
  ComponentId block;
  PortIndex link = 0;
  /// A Station's first need is one of its own servers, if it `hasServers`.
  std::vector<Need> needs{};
  bool hasServers = false;
  bool yields = false;
  Order order = Order::Fifo;
  /// For repairs, the crew whose units they mend.
  std::size_t mends = 0;
};

struct Staffing {
  std::vector<CrewPlan> crews;
  std::vector<ClientPlan> clients;
};

ParameterSpec needsParameter(std::string name, std::string help, std::string group);
/// Throws ParameterError unless each of a record's values is a number of units.
void checkNeeds(const Parameters& parameters, const char* name);
/// Whether a Station leaves its servers to a Dispatcher.
bool isStaffed(const Parameters& station);
/// Fails the run if a member of a population has other values than those that its group was planned with.
void requireAsPlanned(const Setup& setup, std::initializer_list<const char*> names);

} // namespace devs::queueing
