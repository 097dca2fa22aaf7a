#pragma once

#include <span>
#include <string>
#include <unordered_map>

struct lua_State;

namespace devs::script {

/// Finds a part of a state variable, as `partOf` would in its value, without reading the rest.
class PartFinder {
public:
  /// Within `Sandbox::protect`: replaces the value on top of the stack with the part that `path` leads to, or nil.
  void descend(lua_State* lua, std::span<const std::string> path);

private:
  /// A long list that had no other keys when they were last counted.
  struct KnownList {
    long long length;
    long long readsLeft;
  };

  long long countKeys(lua_State* lua);

  std::unordered_map<const void*, KnownList> lists_;
};

/// Replaces the table on top of the stack with its item of that name, which may spell an integer.
void takeItem(lua_State* lua, const std::string& name);

} // namespace devs::script
