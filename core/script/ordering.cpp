#include "script/ordering.h"

#include "script/length.h"
#include "script/read_only.h"
#include "script/sandbox.h"

#include <algorithm>
#include <climits>
#include <optional>
#include <vector>

namespace devs::script {

namespace {

struct OrderedKey {
  enum class Kind : std::uint8_t { Number, Text, Boolean };
  Kind kind;
  /// Holds any integer and any real exactly, on x86-64 and on 64-bit Arm Linux.
  long double number = 0;
  std::string_view text{};

  friend auto operator<=>(const OrderedKey&, const OrderedKey&) = default;
};

std::optional<OrderedKey> orderedKeyAt(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
  case LUA_TNUMBER:
    return OrderedKey{OrderedKey::Kind::Number, lua_isinteger(lua, index) != 0
                                                    ? static_cast<long double>(lua_tointeger(lua, index))
                                                    : lua_tonumber(lua, index)};
  case LUA_TSTRING:
    return OrderedKey{OrderedKey::Kind::Text, 0, viewText(lua, index)};
  case LUA_TBOOLEAN:
    return OrderedKey{OrderedKey::Kind::Boolean, static_cast<long double>(lua_toboolean(lua, index))};
  default:
    return std::nullopt;
  }
}

int rejectUnorderedKey(lua_State* lua) {
  return luaL_error(lua, "cannot go through a table that has a table or a function as a key: it has no fixed order");
}

/// Pushes the first key after `position` in the list at `keys` that is still in the table, and its value.
/// Returns that key's position, or 0 having pushed nothing.
lua_Integer pushEntryAfter(lua_State* lua, int table, int keys, lua_Integer position) {
  while (lua_rawgeti(lua, keys, ++position) != LUA_TNIL) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, table) != LUA_TNIL) {
      return position;
    }
    lua_pop(lua, 2);
  }
  lua_pop(lua, 1);
  return 0;
}

// The upvalues of a traversal. Only `next` has the last.
constexpr int traversedTable = lua_upvalueindex(1);
constexpr int traversedKeys = lua_upvalueindex(2);
constexpr int traversedPosition = lua_upvalueindex(3);
constexpr int traversedInCall = lua_upvalueindex(4);

int advanceTraversal(lua_State* lua) {
  const lua_Integer at = pushEntryAfter(lua, traversedTable, traversedKeys, lua_tointeger(lua, traversedPosition));
  if (at == 0) {
    lua_pushnil(lua);
    return 1;
  }
  lua_pushinteger(lua, at);
  lua_replace(lua, traversedPosition);
  return 2;
}

int firstEntry(lua_State* lua) {
  std::optional<OrderedKey> least;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    const auto key = orderedKeyAt(lua, -2);
    if (!key) {
      return rejectUnorderedKey(lua);
    }
    if (!least || *key < *least) {
      least = key;
      lua_copy(lua, -2, 2);
    }
  }
  lua_pushvalue(lua, 2);
  lua_rawget(lua, 1);
  return least ? 2 : 1;
}

bool continuesTraversal(lua_State* lua) {
  if (lua_rawequal(lua, 1, traversedTable) == 0 ||
      lua_tointeger(lua, traversedInCall) != Sandbox::of(lua).callNumber()) {
    return false;
  }
  lua_rawgeti(lua, traversedKeys, lua_tointeger(lua, traversedPosition));
  const bool same = lua_rawequal(lua, 2, -1) != 0;
  lua_pop(lua, 1);
  return same;
}

void startTraversalAfterKey(lua_State* lua) {
  const auto after = orderedKeyAt(lua, 2);
  if (!after || !pushOrderedKeys(lua, 1)) {
    rejectUnorderedKey(lua);
  }
  lua_replace(lua, traversedKeys);
  lua_Integer position = 0;
  while (lua_rawgeti(lua, traversedKeys, position + 1) != LUA_TNIL && orderedKeyAt(lua, -1) <= after) {
    lua_pop(lua, 1);
    ++position;
  }
  lua_pushinteger(lua, position);
  lua_replace(lua, traversedPosition);
  lua_pushinteger(lua, Sandbox::of(lua).callNumber());
  lua_replace(lua, traversedInCall);
  lua_copy(lua, 1, traversedTable);
}

/// Keeps the sorted keys from one use to the next, so that a loop over a table sorts them once.
int orderedNext(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  seeThrough(lua, 1);
  if (lua_isnil(lua, 2)) {
    if (lua_rawequal(lua, 1, traversedTable) != 0) {
      lua_copy(lua, 2, traversedTable);
    }
    return firstEntry(lua);
  }
  if (!continuesTraversal(lua)) {
    startTraversalAfterKey(lua);
  }
  return advanceTraversal(lua);
}

// The stack of a sort.
constexpr int sortedList = 1;
constexpr int sortOrder = 2;
constexpr int mergeSource = 3;
constexpr int mergeTarget = 4;

bool sortsBefore(lua_State* lua, lua_Integer left, lua_Integer right) {
  const bool hasOrder = !lua_isnil(lua, sortOrder);
  lua_pushvalue(lua, sortOrder);
  lua_rawgeti(lua, mergeSource, left);
  lua_rawgeti(lua, mergeSource, right);
  if (hasOrder) {
    lua_call(lua, 2, 1);
  }
  const bool before = (hasOrder ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT)) != 0;
  lua_settop(lua, mergeTarget);
  return before;
}

void mergeRuns(lua_State* lua, lua_Integer begin, lua_Integer middle, lua_Integer end) {
  lua_Integer left = begin;
  lua_Integer right = middle;
  for (lua_Integer to = begin; to < end; ++to) {
    Sandbox::of(lua).raiseIfBreached();
    const bool takeRight = left == middle || (right < end && sortsBefore(lua, right, left));
    lua_rawgeti(lua, mergeSource, takeRight ? right++ : left++);
    lua_rawseti(lua, mergeTarget, to);
  }
}

} // namespace

bool pushOrderedKeys(lua_State* lua, int index) {
  const int table = lua_absindex(lua, index);
  std::vector<std::pair<OrderedKey, lua_Integer>> keys;
  bool complete = true;
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    lua_pop(lua, 1);
    if (const auto key = orderedKeyAt(lua, -1)) {
      keys.emplace_back(*key, std::ssize(keys) + 1);
      lua_pushvalue(lua, -1);
      lua_rawseti(lua, -3, std::ssize(keys));
    } else {
      complete = false;
    }
  }
  if (!std::is_sorted(keys.begin(), keys.end())) {
    std::sort(keys.begin(), keys.end());
    lua_createtable(lua, static_cast<int>(keys.size()), 0);
    lua_Integer position = 0;
    for (const auto& [key, found] : keys) {
      lua_rawgeti(lua, -2, found);
      lua_rawseti(lua, -2, ++position);
    }
    lua_remove(lua, -2);
  }
  return complete;
}

int orderedPairs(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  lua_pushvalue(lua, 1);
  seeThrough(lua, 2);
  if (!pushOrderedKeys(lua, 2)) {
    return rejectUnorderedKey(lua);
  }
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, advanceTraversal, 3);
  lua_insert(lua, 1);
  lua_pushnil(lua);
  return 3;
}

void pushOrderedNext(lua_State* lua) {
  constexpr int upvalues = 4;
  lua_settop(lua, lua_gettop(lua) + upvalues);
  lua_pushcclosure(lua, guarded<orderedNext>, upvalues);
}

/// A merge sort of our own, as std::stable_sort may run out of bounds when a script's order is inconsistent.
int stableSort(lua_State* lua) {
  luaL_checktype(lua, sortedList, LUA_TTABLE);
  if (!lua_isnoneornil(lua, sortOrder)) {
    luaL_checktype(lua, sortOrder, LUA_TFUNCTION);
  }
  lua_settop(lua, sortOrder);
  const lua_Integer size = std::max<lua_Integer>(lengthOf(lua, sortedList), 0);
  luaL_argcheck(lua, size < INT_MAX, sortedList, "array too big");
  lua_createtable(lua, static_cast<int>(size), 0);
  lua_createtable(lua, static_cast<int>(size), 0);
  for (lua_Integer at = 1; at <= size; ++at) {
    lua_geti(lua, sortedList, at);
    lua_rawseti(lua, mergeSource, at);
  }
  for (lua_Integer run = 1; run < size; run *= 2) {
    for (lua_Integer begin = 1; begin <= size; begin += 2 * run) {
      mergeRuns(lua, begin, std::min(begin + run, size + 1), std::min(begin + 2 * run, size + 1));
    }
    lua_insert(lua, mergeSource);
  }
  for (lua_Integer at = 1; at <= size; ++at) {
    lua_rawgeti(lua, mergeSource, at);
    lua_seti(lua, sortedList, at);
  }
  return 0;
}

} // namespace devs::script
