#pragma once

#include "script/limits.h"
#include "script/watchdog.h"

#include <devs/atomic_type.h>

#include "script/lua_api.h"

#include <atomic>
#include <clocale>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace devs::script {

class Deadline;

/// A reason to end a call that the script cannot catch.
enum class LimitHit : std::uint8_t { None, Time, Memory, Interrupt };

/// The memory that a group of sandboxes holds. One thread at a time uses the group.
struct Budget {
  std::size_t used = 0;
  /// Reading a Lua state writes to it, so threads that copy from the group at once take turns.
  std::mutex copying;
};

/// The functions of a script under the strict Mealy discipline, as Lua tells them apart.
struct MealyRoles {
  const void* internal = nullptr;
  const void* external = nullptr;
  const void* output = nullptr;
};

/// What the running function may reach. Null stands for what it may not.
struct Call {
  /// As messages name it.
  const char* function = "the script's top level";
  /// Where that function begins, for errors that have no line of their own.
  int line = 0;
  const Environment* environment = nullptr;
  Output* output = nullptr;
  Context* context = nullptr;
  Random* setupRandom = nullptr;
  const Bag* bag = nullptr;
  const Deadline* deadline = nullptr;
  /// The instant that a duration from `at` counts from.
  Ticks origin = 0;
  /// Makes `now()` tell an earlier time, for finding out how an answer depends on it.
  Ticks clockSetBack = 0;
  bool hasEmitted = false;
};

/// A Lua interpreter under limits of time and memory, with the safe part of Lua's library among its globals.
/// Every failure leaves it as a ScriptError.
class Sandbox {
public:
  /// Messages begin with `subject`, such as "type 'Clock'", and the line. With no subject they give neither.
  Sandbox(std::string subject, const Limits& limits, std::shared_ptr<Budget> budget);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }
  [[nodiscard]] lua_State* lua() const { return lua_.get(); }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] Budget& budget() const { return *budget_; }

  /// Runs `body`, which may use any of Lua's interface but runs no script. It starts on an empty stack, and what
  /// it leaves there is added to the caller's.
  template <class Body> void protect(Body body) {
    protect([](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
  }
  /// Within `protect`: pushes the compiled text. One that is not the script itself is named in its errors.
  void compile(std::string_view source, const std::string& otherChunk = {});
  /// Outside `protect`: calls the function that lies under its arguments on the stack, with the limits in force.
  void run(int arguments, int results);
  /// Outside `protect`: fails if what the host has put in takes the group past its limit of memory.
  void checkMemory();
  [[noreturn]] void fail(const std::string& reason, int line) const;

  /// For bindings. Numbers the calls to `run`, so that what one call left behind is known to be stale.
  [[nodiscard]] lua_Integer callNumber() const { return callNumber_; }
  /// Counts memory that the call has handed to the host, as by emitting.
  void charge(std::size_t bytes) {
    handedOver_ += bytes;
    if (handedOver_ > limits_.memoryBytes) {
      limitHit_ = LimitHit::Memory;
      raiseIfBreached();
    }
  }
  /// For bindings that loop, or that have caught an error.
  void raiseIfBreached();
  /// Keeps the table at `index` until the call ends, and fails the call if it is then unfit to be a metatable.
  void checkMetatable(int index);

  /// For the holder of `Watch::lock()`, on any thread: makes the running call fail.
  void abort(LimitHit limitHit);
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::string stuckMessage() const;

  Call call;
  std::optional<MealyRoles> mealyRoles;
  /// As `Definition::lineNames`.
  std::vector<std::string> lineNames;

private:
  static void* allocate(void* sandbox, void* block, std::size_t oldSize, std::size_t newSize);
  static int noteErrorLine(lua_State* lua);
  void protect(void (*body)(void*), void* argument);
  LimitHit clearLimitHit();
  void recheckMetatables();
  [[noreturn]] void failWithError();
  [[nodiscard]] std::string describe(LimitHit limitHit) const;
  [[nodiscard]] std::string placed(const std::string& reason, int line) const;

  std::string subject_;
  Limits limits_;
  std::shared_ptr<Budget> budget_;
  std::atomic<LimitHit> limitHit_ = LimitHit::None;
  bool running_ = false;
  /// The size of a refused allocation, until Lua has collected garbage and got it after all.
  std::size_t rejected_ = 0;
  std::size_t handedOver_ = 0;
  lua_Integer callNumber_ = 0;
  int errorLine_ = 0;
  /// A reference to the set of metatables that this call has set.
  int metatables_ = LUA_NOREF;
  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

/// Turns the C++ exceptions of a binding into Lua errors, as Lua would lose their messages.
template <lua_CFunction Binding> int guarded(lua_State* lua) {
  try {
    return Binding(lua);
  } catch (const std::exception& error) {
    return luaL_error(lua, "%s", error.what());
  }
}

inline std::string_view viewText(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return {text, size};
}

inline void pushText(lua_State* lua, std::string_view text) { lua_pushlstring(lua, text.data(), text.size()); }

} // namespace devs::script
