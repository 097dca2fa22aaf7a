#pragma once

#include <devs/value.h>

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

struct lua_State;

namespace devs::script {

// Lua's objects as a graph, with its sharing and its cycles. All of this runs within `Sandbox::protect`.

inline constexpr const char* constantRule =
    "what the top level defines is constant, as all atomics of the type share it: keep what changes in s";

/// The tables and functions that a script's top level left behind. They have the same numbers in every
/// interpreter that ran that top level.
class Constants {
public:
  Constants() = default;
  /// Takes in everything that can be reached from the table of globals at `index`, and makes the tables read-only.
  /// `assigned` names the local variables that a function may assign to.
  Constants(lua_State* lua, int index, const std::set<std::string>& assigned);

  /// The number of the object at `index`, or 0 if it is not a constant.
  [[nodiscard]] int numberOf(lua_State* lua, int index) const;
  void push(lua_State* lua, int number) const;
  /// Whether there is anything that `findChange` must be asked about, as nothing stops it from changing.
  [[nodiscard]] bool canChange() const { return !parts_.empty(); }
  /// The name of a variable that is no longer as the top level left it.
  [[nodiscard]] std::optional<std::string> findChange(lua_State* lua) const;

private:
  /// A table's contents, or one local that a function sees.
  struct Part {
    int object;
    int upvalue;
    std::string name;
    std::uint64_t digest;
  };

  int listReference_ = 0;
  std::unordered_map<const void*, int> numbers_;
  std::vector<Part> parts_;
};

/// A digest of each field of the table at `index`, with all that it leads to. Comparable within one interpreter.
using Digests = std::map<std::string, std::uint64_t>;
/// Throws std::invalid_argument, naming the field, if it finds anything but values.
Digests digestFields(lua_State* lua, int index, const Constants& constants);

/// Roughly what the table at `index` takes, with the tables and texts that it leads to.
std::size_t estimateBytes(lua_State* lua, int index);

/// An atomic's tables on their way from one interpreter to another.
class Image {
public:
  /// From the top of the stack: the state, the read-only parameters and their contents.
  /// Throws std::invalid_argument if it finds anything but values.
  Image(lua_State* lua, const Constants& constants);
  /// With the new read-only parameters and their empty contents on top of the stack, fills those and pushes the state.
  void restore(lua_State* lua, const Constants& constants) const;

private:
  /// A plain value, or else the number of one of `tables_` or, if negative, of a constant.
  struct Cell {
    Value plain;
    int object = 0;
  };
  struct Table {
    int length;
    std::vector<std::pair<Cell, Cell>> entries;
  };

  Cell state_;
  std::vector<Table> tables_;
};

} // namespace devs::script
