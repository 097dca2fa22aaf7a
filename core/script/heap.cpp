#include "script/heap.h"

#include "script/ordering.h"
#include "script/read_only.h"
#include "script/sandbox.h"
#include "script/values.h"

#include <bit>
#include <deque>
#include <stdexcept>

namespace devs::script {

namespace {

bool isObject(lua_State* lua, int index) { return lua_type(lua, index) >= LUA_TTABLE; }

/// Numbers distinct objects from 1, and hands each back once. It keeps a list on the stack, and never recurses.
class Walk {
public:
  explicit Walk(lua_State* lua) : lua_(lua), list_(lua_gettop(lua) + 1) { lua_newtable(lua); }

  int add(int index) {
    const auto [entry, isNew] = numbers.try_emplace(lua_topointer(lua_, index), size() + 1);
    if (isNew) {
      lua_pushvalue(lua_, index);
      lua_rawseti(lua_, list_, entry->second);
    }
    return entry->second;
  }
  /// Pushes the next object and returns its number, or returns 0.
  int pushNext() {
    if (visited_ == size()) {
      return 0;
    }
    lua_rawgeti(lua_, list_, ++visited_);
    return visited_;
  }
  [[nodiscard]] int size() const { return static_cast<int>(numbers.size()); }

  std::unordered_map<const void*, int> numbers;

private:
  lua_State* lua_;
  int list_;
  int visited_ = 0;
};

/// The finaliser of SplitMix64.
std::uint64_t mixBits(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// An object counts by its identity.
std::uint64_t digestOfValue(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  std::uint64_t bits = 0;
  if (type == LUA_TNUMBER) {
    bits = lua_isinteger(lua, index) != 0 ? lua_tointeger(lua, index)
                                          : mixBits(~std::bit_cast<std::uint64_t>(lua_tonumber(lua, index)));
  } else if (type == LUA_TSTRING) {
    bits = std::hash<std::string_view>()(viewText(lua, index));
  } else if (type == LUA_TBOOLEAN) {
    bits = lua_toboolean(lua, index);
  } else {
    bits = std::bit_cast<std::uintptr_t>(lua_topointer(lua, index));
  }
  return mixBits(mixBits(type + 1) + bits);
}

/// Of the key and the value on top of the stack. These are summed, so their order does not matter.
std::uint64_t digestOfEntry(lua_State* lua) { return mixBits(3 * digestOfValue(lua, -2) + digestOfValue(lua, -1)); }

/// Of the object on top of the stack: one upvalue of a function or, for 0, a table's entries and metatable.
std::uint64_t digestOfPart(lua_State* lua, int upvalue) {
  std::uint64_t digest = 0;
  if (upvalue != 0 ? lua_getupvalue(lua, -1, upvalue) != nullptr : lua_getmetatable(lua, -1) != 0) {
    digest = digestOfValue(lua, -1);
    lua_pop(lua, 1);
  }
  if (upvalue == 0) {
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
      digest += digestOfEntry(lua);
    }
  }
  return digest;
}

/// Throws unless the object at `index` may be part of a state.
void requirePlainTable(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) {
    throw std::invalid_argument(lua_isfunction(lua, index) ? "a function" : "a bag");
  }
  if (lua_getmetatable(lua, index) != 0) {
    lua_pop(lua, 1);
    if (!isReadOnly(lua, index)) {
      throw std::invalid_argument("a table with a metatable");
    }
  }
}

/// Whether the table on top of the stack has a metatable, or may be one. Such a table must stay as it is.
bool involvesMetatables(lua_State* lua) {
  if (lua_getmetatable(lua, -1) != 0) {
    lua_pop(lua, 1);
    return true;
  }
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (lua_type(lua, -2) == LUA_TSTRING && viewText(lua, -2).starts_with("__")) {
      lua_pop(lua, 2);
      return true;
    }
  }
  return false;
}

} // namespace

Constants::Constants(lua_State* lua, int index, const std::set<std::string>& assigned) {
  const int globals = lua_absindex(lua, index);
  Walk walk(lua);
  walk.add(globals);
  // Each object goes by the name of the global or local through which it was first reached.
  std::deque<std::string> names{"", LUA_GNAME};
  const auto addTop = [&](const std::string& name) {
    if (isObject(lua, -1) && walk.add(-1) == std::ssize(names)) {
      names.push_back(name);
    }
    lua_pop(lua, 1);
  };
  while (const int object = walk.pushNext()) {
    if (lua_istable(lua, -1) && !isReadOnly(lua, -1)) {
      const std::string& name = names[object];
      if (lua_getmetatable(lua, -1) != 0) {
        addTop(name);
      }
      pushOrderedKeys(lua, -1);
      for (lua_Integer at = 1; lua_rawgeti(lua, -1, at) != LUA_TNIL; ++at) {
        const std::string inner = object == 1 ? toText(showValue(lua, -1)) : name;
        lua_rawget(lua, -3);
        addTop(inner);
      }
      lua_pop(lua, 2);
      // The globals themselves are behind a read-only view already.
      if (object != 1 && involvesMetatables(lua)) {
        parts_.push_back({object, 0, name, digestOfPart(lua, 0)});
      } else if (object != 1) {
        freeze(lua, "cannot change '" + name + "': " + constantRule);
      }
    } else if (lua_isfunction(lua, -1) && lua_iscfunction(lua, -1) == 0) {
      for (int upvalue = 1; const char* name = lua_getupvalue(lua, -1, upvalue); ++upvalue) {
        addTop(name);
        if (assigned.contains(name)) {
          parts_.push_back({object, upvalue, name, digestOfPart(lua, upvalue)});
        }
      }
    }
    lua_pop(lua, 1);
  }
  numbers_ = std::move(walk.numbers);
  listReference_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

int Constants::numberOf(lua_State* lua, int index) const {
  const auto found = numbers_.find(lua_topointer(lua, index));
  return found != numbers_.end() ? found->second : 0;
}

void Constants::push(lua_State* lua, int number) const {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, listReference_);
  lua_rawgeti(lua, -1, number);
  lua_remove(lua, -2);
}

std::optional<std::string> Constants::findChange(lua_State* lua) const {
  for (const Part& part : parts_) {
    push(lua, part.object);
    const bool same = digestOfPart(lua, part.upvalue) == part.digest;
    lua_pop(lua, 1);
    if (!same) {
      return part.name;
    }
  }
  return std::nullopt;
}

Digests digestFields(lua_State* lua, int index, const Constants& constants) {
  const int table = lua_absindex(lua, index);
  Digests digests;
  Walk walk(lua);
  const auto visitEntry = [&] {
    for (const int slot : {-2, -1}) {
      if (isObject(lua, slot)) {
        requirePlainTable(lua, slot);
        if (constants.numberOf(lua, slot) == 0) {
          walk.add(slot);
        }
      }
    }
    return digestOfEntry(lua);
  };
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    const std::string name = toText(showValue(lua, -2));
    try {
      std::uint64_t digest = visitEntry();
      while (walk.pushNext() != 0) {
        for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
          digest += mixBits(digestOfValue(lua, -3) + visitEntry());
        }
        lua_pop(lua, 1);
      }
      digests[name] += digest;
    } catch (const std::invalid_argument& unfit) {
      throw std::invalid_argument("'" + name + "' holds " + unfit.what());
    }
  }
  lua_pop(lua, 1);
  return digests;
}

std::size_t estimateBytes(lua_State* lua, int index) {
  constexpr std::size_t tableBytes = 64;
  constexpr std::size_t entryBytes = 32;
  const int root = lua_absindex(lua, index);
  std::size_t bytes = 0;
  Walk walk(lua);
  walk.add(root);
  while (walk.pushNext() != 0) {
    bytes += tableBytes;
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
      bytes += entryBytes + (lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) : 0);
      if (lua_istable(lua, -1)) {
        walk.add(-1);
      }
    }
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return bytes;
}

Image::Image(lua_State* lua, const Constants& constants) {
  const int state = lua_gettop(lua) - 2;
  Walk walk(lua);
  walk.add(state + 1);
  walk.add(state + 2);
  const auto cellAt = [&](int index) -> Cell {
    if (!isObject(lua, index)) {
      return {lua_type(lua, index) == LUA_TSTRING ? Value(viewText(lua, index)) : takeValue(lua, index)};
    }
    if (const int constant = constants.numberOf(lua, index)) {
      return {{}, -constant};
    }
    requirePlainTable(lua, index);
    return {{}, walk.add(index)};
  };
  state_ = cellAt(state);
  while (walk.pushNext() != 0) {
    Table table{};
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
      table.entries.emplace_back(cellAt(-2), cellAt(-1));
    }
    table.length = static_cast<int>(std::min<std::size_t>(lua_rawlen(lua, -1), table.entries.size()));
    tables_.push_back(std::move(table));
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
}

void Image::restore(lua_State* lua, const Constants& constants) const {
  constexpr int given = 2;
  lua_createtable(lua, static_cast<int>(tables_.size()), 0);
  const int list = lua_gettop(lua);
  for (int number = 1; number <= std::ssize(tables_); ++number) {
    const Table& table = tables_[number - 1];
    if (number <= given) {
      lua_pushvalue(lua, list - given - 1 + number);
    } else {
      lua_createtable(lua, table.length, std::max(static_cast<int>(table.entries.size()) - table.length, 0));
    }
    lua_rawseti(lua, list, number);
  }
  const auto pushCell = [&](const Cell& cell) {
    if (cell.object > 0) {
      lua_rawgeti(lua, list, cell.object);
    } else if (cell.object < 0) {
      constants.push(lua, -cell.object);
    } else {
      pushValue(lua, cell.plain);
    }
  };
  for (int number = 1; number <= std::ssize(tables_); ++number) {
    lua_rawgeti(lua, list, number);
    for (const auto& [key, value] : tables_[number - 1].entries) {
      pushCell(key);
      pushCell(value);
      lua_rawset(lua, -3);
    }
    lua_pop(lua, 1);
  }
  pushCell(state_);
  lua_remove(lua, list);
}

} // namespace devs::script
