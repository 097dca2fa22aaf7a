#include "script/bindings.h"

#include "script/deadline.h"
#include "script/sandbox.h"
#include "script/script_type.h"
#include "script/standard_library.h"
#include "script/values.h"

#include <devs/distribution.h>

#include <stdexcept>

namespace devs::script {

namespace {

/// The first upvalue of a binding that takes a port: a table from names to indices, and from indices to names.
constexpr int portTable = lua_upvalueindex(1);

void pushPortTable(lua_State* lua, const std::vector<std::string>& names) {
  lua_newtable(lua);
  for (lua_Integer port = 0; port < std::ssize(names); ++port) {
    pushText(lua, names[port]);
    lua_rawseti(lua, -2, port + 1);
    pushText(lua, names[port]);
    lua_pushinteger(lua, port);
    lua_rawset(lua, -3);
  }
}

[[noreturn]] void rejectPort(lua_State* lua, int argument, const std::string& side) {
  constexpr lua_Integer mostListed = 12;
  if (lua_type(lua, argument) != LUA_TSTRING) {
    throw std::invalid_argument("the name of an " + side + " port is needed here, not " +
                                (lua_isnoneornil(lua, argument) ? "" : "a ") + luaL_typename(lua, argument));
  }
  std::string known;
  for (lua_Integer at = 1; at <= mostListed + 1 && lua_rawgeti(lua, portTable, at) != LUA_TNIL; ++at) {
    known += at > 1 ? ", " : "";
    known += at > mostListed ? "…" : "'" + std::string(viewText(lua, -1)) + "'";
    lua_pop(lua, 1);
  }
  throw std::invalid_argument("there is no " + side + " port '" + std::string(viewText(lua, argument)) + "' (" +
                              (known.empty() ? "the type has none" : "the type has " + known) + ")");
}

/// Leaves one value on the stack.
PortIndex portArgument(lua_State* lua, int argument, const char* side) {
  if (lua_gettop(lua) >= argument) {
    lua_pushvalue(lua, argument);
    if (lua_rawget(lua, portTable) == LUA_TNUMBER) {
      return static_cast<PortIndex>(lua_tointeger(lua, -1));
    }
  }
  rejectPort(lua, argument, side);
}

/// `confluent` may call either transition, so the innermost of them decides.
[[gnu::noinline]] void requireInternal(lua_State* lua, const MealyRoles& roles, std::string_view called) {
  lua_Debug frame;
  for (int level = 1; called == "confluent" && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "ft", &frame);
    const void* function = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    if (function == roles.external || function == roles.output) {
      called = function == roles.external ? "external" : "output";
      break;
    }
    // A tail call hides who made it.
    if (function == roles.internal || frame.istailcall != 0) {
      return;
    }
  }
  if (called != "internal") {
    throw std::invalid_argument(std::string(called) + mealyRejection);
  }
}

int bindEmit(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  if (sandbox.call.output == nullptr) {
    return luaL_error(lua, "%s may not emit: only output and the transitions may", sandbox.call.function);
  }
  if (sandbox.mealyRoles) [[unlikely]] {
    requireInternal(lua, *sandbox.mealyRoles, sandbox.call.function);
  }
  const bool hasValue = lua_gettop(lua) > 1;
  const PortIndex port = portArgument(lua, 1, "output");
  std::size_t bytes = 2 * sizeof(detail::Emission);
  Value value = true;
  try {
    if (hasValue) {
      value = lua_isinteger(lua, 2) != 0 ? Value(lua_tointeger(lua, 2)) : takeValue(lua, 2, &bytes);
    }
  } catch (const std::invalid_argument& unfit) {
    return luaL_error(lua, "cannot emit %s on '%s'", unfit.what(), lua_tostring(lua, 1));
  }
  if (value.isNone()) {
    const char* advice = std::string_view(sandbox.call.function) == "output"
                             ? ". Note that output runs before internal, so it does not see what that internal sets"
                             : "";
    return luaL_error(lua, "cannot emit nil on '%s'%s", lua_tostring(lua, 1), advice);
  }
  sandbox.charge(bytes);
  sandbox.call.hasEmitted = true;
  sandbox.call.output->emit(port, std::move(value));
  return 0;
}

Requests& boundRequests(lua_State* lua) { return *static_cast<Requests*>(lua_touserdata(lua, lua_upvalueindex(1))); }

int bindNow(lua_State* lua) {
  const Call& call = Sandbox::of(lua).call;
  const Environment* environment = call.environment;
  boundRequests(lua).askedTime = true;
  lua_pushnumber(lua,
                 environment != nullptr ? environment->resolution().units(environment->now() - call.clockSetBack) : 0);
  return 1;
}

int bindAt(lua_State* lua) {
  const Call& call = Sandbox::of(lua).call;
  const double time = luaL_checknumber(lua, 1);
  if (call.deadline == nullptr) {
    return luaL_error(lua, "%s may not call at: keep the instant in s, and let ta return at(s.due)", call.function);
  }
  if (time == settledDuration || !(time >= 0)) {
    // What is not an instant is judged as a duration would be.
    lua_pushnumber(lua, time);
    return 1;
  }
  const Environment& environment = *call.environment;
  const Ticks instant = call.deadline->instantFor(environment, time);
  if (instant < environment.now()) {
    lua_pushnumber(lua, -environment.resolution().units(environment.now() - instant));
    return 1;
  }
  const double duration = environment.resolution().units(remaining(instant, call.origin));
  Sandbox::of(lua).charge(sizeof(std::pair<double, Ticks>));
  boundRequests(lua).aims.emplace_back(duration, instant);
  lua_pushnumber(lua, duration);
  return 1;
}

int bindStop(lua_State* lua) {
  const Call& call = Sandbox::of(lua).call;
  if (call.output == nullptr) {
    return luaL_error(lua, "%s may not call stop: only output and the transitions may", call.function);
  }
  boundRequests(lua).stop = true;
  return 0;
}

int bindPrint(lua_State* lua) {
  constexpr std::size_t lineOverhead = 128;
  Sandbox& sandbox = Sandbox::of(lua);
  std::string line;
  sandbox.charge(lineOverhead);
  for (int argument = 1, count = lua_gettop(lua); argument <= count; ++argument) {
    pushReadable(lua, argument);
    sandbox.charge(viewText(lua, -1).size());
    line.append(argument > 1 ? "\t" : "").append(viewText(lua, -1));
    lua_pop(lua, 1);
  }
  if (sandbox.call.environment != nullptr) {
    sandbox.call.environment->print(line);
  } else {
    boundRequests(lua).lines.push_back(std::move(line));
  }
  return 0;
}

Random& currentStream(lua_State* lua) {
  const Call& call = Sandbox::of(lua).call;
  if (call.context == nullptr && call.setupRandom == nullptr) {
    throw std::invalid_argument(std::string(call.function) +
                                " may not draw random numbers: draw in init or a transition, and keep the result in s");
  }
  return call.context != nullptr ? call.context->random() : *call.setupRandom;
}

/// Unbiased: it draws as many bits as the span has, until they fall within it.
int pushIntegerBetween(lua_State* lua, Random& random, lua_Integer low, lua_Integer high) {
  if (low > high) {
    return luaL_error(lua, "there is no integer from %I to %I", low, high);
  }
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  std::uint64_t offset = 0;
  if (span != 0) {
    do {
      offset = random() >> std::countl_zero(span);
    } while (offset > span);
  }
  lua_pushinteger(lua, std::bit_cast<lua_Integer>(static_cast<std::uint64_t>(low) + offset));
  return 1;
}

int bindRandomInteger(lua_State* lua) {
  Random& random = currentStream(lua);
  const lua_Integer low = luaL_checkinteger(lua, 1);
  return pushIntegerBetween(lua, random, low, luaL_checkinteger(lua, 2));
}

int bindMathRandom(lua_State* lua) {
  if (lua_gettop(lua) > 1) {
    return bindRandomInteger(lua);
  }
  Random& random = currentStream(lua);
  if (lua_gettop(lua) == 0) {
    lua_pushnumber(lua, random.unit());
    return 1;
  }
  const lua_Integer high = luaL_checkinteger(lua, 1);
  return high == 0 ? pushIntegerBetween(lua, random, LUA_MININTEGER, LUA_MAXINTEGER)
                   : pushIntegerBetween(lua, random, 1, high);
}

int bindRandomSeed(lua_State* lua) {
  return luaL_error(lua, "a script cannot set the seed: each atomic's stream comes from the seed of the run");
}

/// Its upvalue is the family's name.
int bindDistribution(lua_State* lua) {
  Random& random = currentStream(lua);
  const std::string_view family = viewText(lua, lua_upvalueindex(1));
  std::vector<Value> arguments(lua_gettop(lua));
  for (int at = 0; at < std::ssize(arguments); ++at) {
    try {
      arguments[at] = takeValue(lua, at + 1);
    } catch (const std::invalid_argument& unfit) {
      return luaL_argerror(lua, at + 1, unfit.what());
    }
  }
  pushValue(lua, Distribution::of(family, arguments).draw(random));
  return 1;
}

void openRandom(lua_State* lua) {
  lua_newtable(lua);
  for (const Distribution::Family& family : Distribution::families()) {
    pushText(lua, family.name);
    lua_pushvalue(lua, -1);
    lua_pushcclosure(lua, guarded<bindDistribution>, 1);
    lua_rawset(lua, -3);
  }
  lua_pushcfunction(lua, guarded<bindRandomInteger>);
  lua_setfield(lua, -2, "integer");
  lua_setglobal(lua, "random");

  lua_getglobal(lua, LUA_MATHLIBNAME);
  lua_pushcfunction(lua, guarded<bindMathRandom>);
  lua_setfield(lua, -2, "random");
  lua_pushcfunction(lua, bindRandomSeed);
  lua_setfield(lua, -2, "randomseed");
  lua_pop(lua, 1);
}

const Bag& currentBag(lua_State* lua) {
  const Bag* bag = Sandbox::of(lua).call.bag;
  if (bag == nullptr) {
    throw std::invalid_argument("a bag lasts only for the transition that received it: keep its values instead");
  }
  return *bag;
}

/// The port that a method of the bag was given, if any.
std::optional<PortIndex> bagPort(lua_State* lua) {
  if (lua_type(lua, 1) != LUA_TUSERDATA) {
    throw std::invalid_argument("a bag's functions are called with a colon, as in bag:last(port)");
  }
  return lua_gettop(lua) > 1 ? std::optional(portArgument(lua, 2, "input")) : std::nullopt;
}

int bindBagSize(lua_State* lua) {
  lua_pushinteger(lua, static_cast<lua_Integer>(currentBag(lua).size()));
  return 1;
}

int bindBagCount(lua_State* lua) {
  const auto port = bagPort(lua);
  const Bag& bag = currentBag(lua);
  lua_pushinteger(lua, static_cast<lua_Integer>(port ? bag.count(*port) : bag.size()));
  return 1;
}

int bindBagLast(lua_State* lua) {
  const auto port = bagPort(lua);
  const Bag& bag = currentBag(lua);
  const Value* value = nullptr;
  if (port) {
    value = bag.last(*port);
  } else if (bag.size() > 0) {
    value = &(bag.end() - 1)->value;
  }
  pushValue(lua, value != nullptr ? *value : Value());
  return 1;
}

/// After the port table, its upvalues are the port wanted (or -1) and the position of the next message.
int nextMessage(lua_State* lua) {
  const Bag& bag = currentBag(lua);
  const lua_Integer wanted = lua_tointeger(lua, lua_upvalueindex(2));
  for (lua_Integer at = lua_tointeger(lua, lua_upvalueindex(3)); at < std::ssize(bag); ++at) {
    const Message& message = bag.begin()[at];
    if (wanted < 0 || wanted == message.port) {
      lua_pushinteger(lua, at + 1);
      lua_replace(lua, lua_upvalueindex(3));
      lua_rawgeti(lua, portTable, message.port + 1);
      pushValue(lua, message.value);
      return 2;
    }
  }
  return 0;
}

int bindBagEach(lua_State* lua) {
  const auto port = bagPort(lua);
  lua_pushvalue(lua, portTable);
  lua_pushinteger(lua, port ? lua_Integer{*port} : -1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, guarded<nextMessage>, 3);
  return 1;
}

int rejectBagField(lua_State* lua) {
  return luaL_error(lua, "a bag is not a table: use #bag, bag:count(port), bag:each(port) or bag:last(port)");
}

} // namespace

void openBindings(lua_State* lua, const Ports& ports, Requests& requests) {
  pushPortTable(lua, ports.outputs);
  lua_pushcclosure(lua, guarded<bindEmit>, 1);
  lua_setglobal(lua, "emit");
  lua_pushnumber(lua, settledDuration);
  lua_setglobal(lua, "settled");
  for (const luaL_Reg& binding : {luaL_Reg{"now", bindNow}, luaL_Reg{"at", guarded<bindAt>}, luaL_Reg{"stop", bindStop},
                                  luaL_Reg{"print", guarded<bindPrint>}}) {
    lua_pushlightuserdata(lua, &requests);
    lua_pushcclosure(lua, binding.func, 1);
    lua_setglobal(lua, binding.name);
  }
  openRandom(lua);
}

void openArrowReporter(lua_State* lua, Requests& requests) {
  const lua_CFunction report = [](lua_State* state) {
    boundRequests(state).arrows.push_back(static_cast<std::size_t>(luaL_checkinteger(state, 1)));
    return 0;
  };
  lua_pushlightuserdata(lua, &requests);
  lua_pushcclosure(lua, report, 1);
  lua_setglobal(lua, arrowReporter);
}

void pushBag(lua_State* lua, const Ports& ports) {
  static constexpr luaL_Reg methods[] = {
      {"count", guarded<bindBagCount>}, {"each", guarded<bindBagEach>}, {"last", guarded<bindBagLast>}, {}};
  static constexpr luaL_Reg operators[] = {
      {"__len", guarded<bindBagSize>}, {"__newindex", rejectBagField}, {"__pairs", rejectBagField}, {}};
  lua_newuserdatauv(lua, 0, 0);
  lua_newtable(lua);
  luaL_setfuncs(lua, operators, 0);
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");

  lua_newtable(lua);
  pushPortTable(lua, ports.inputs);
  luaL_setfuncs(lua, methods, 1);
  lua_newtable(lua);
  lua_pushcfunction(lua, rejectBagField);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

} // namespace devs::script
