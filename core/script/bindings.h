#pragma once

#include <devs/atomic_type.h>

#include <string>
#include <vector>

struct lua_State;

namespace devs::script {

/// What scripts of one type asked for at a point where the kernel could not yet be told.
struct Requests {
  /// From `output`: the transition that follows in the same round passes it on.
  bool stop = false;
  /// From the top level, which runs for no atomic in particular.
  std::vector<std::string> lines;
  /// From the current call of `ta`: the durations that `at` gave, with their exact instants, and whether it asked the
  /// time.
  std::vector<std::pair<double, Ticks>> aims;
  bool askedTime = false;
  /// From a transition of a state diagram, the arrows that it took.
  std::vector<std::size_t> arrows;
};

/// Adds `emit`, `now`, `at`, `settled`, `stop`, `print`, `random` and `math.random` to the globals. They act on the
/// sandbox's current call. `requests` must outlive it.
void openBindings(lua_State* lua, const Ports& ports, Requests& requests);

/// Adds `arrowReporter` to the globals.
void openArrowReporter(lua_State* lua, Requests& requests);

/// Pushes the one bag object of a sandbox. It holds nothing, and shows the bag of whichever call is running.
void pushBag(lua_State* lua, const Ports& ports);

} // namespace devs::script
