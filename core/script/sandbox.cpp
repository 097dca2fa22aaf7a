#include "script/sandbox.h"

#include "script/length.h"
#include "script/standard_library.h"

#include <devs/network.h>

#include <charconv>
#include <cstdlib>

namespace devs::script {

namespace {

constexpr std::string_view chunkName = "=script";
/// The bottom of the stack holds the message handler for good.
constexpr int handlerSlot = 1;

/// Lua reads, prints, compares and capitalises by the thread's locale, which must not show in a run.
class PlainLocale {
public:
  PlainLocale() : previous_(uselocale(plain())) {}
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale() { uselocale(previous_); }

private:
  static locale_t plain() {
    static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return locale;
  }
  locale_t previous_;
};

/// Removes Lua's "script:12: " from the front of `message`, and returns the line or 0.
int takeLine(std::string& message) {
  const std::string prefix = std::string(chunkName.substr(1)) + ':';
  if (!message.starts_with(prefix)) {
    return 0;
  }
  int line = 0;
  const char* end = std::from_chars(message.data() + prefix.size(), message.data() + message.size(), line).ptr;
  if (line > 0) {
    message.erase(0, end - message.data() + 2);
  }
  return line;
}

void rejectCollectorHooks(lua_State* lua, int metatable) {
  for (const char* field : {"__gc", "__mode"}) {
    lua_pushstring(lua, field);
    if (lua_rawget(lua, metatable) != LUA_TNIL) {
      luaL_error(lua, "a metatable cannot have %s, as the garbage collector would then show in a run", field);
    }
    lua_pop(lua, 1);
  }
}

} // namespace

Sandbox::Sandbox(std::string subject, const Limits& limits, std::shared_ptr<Budget> budget)
    : subject_(std::move(subject)), limits_(limits), budget_(std::move(budget)),
      lua_(lua_newstate(allocate, this), lua_close) {
  if (!lua_) {
    throw std::bad_alloc();
  }
  *static_cast<Sandbox**>(lua_getextraspace(lua())) = this;
  lua_pushcfunction(lua(), noteErrorLine);
  protect([this] { openStandardLibrary(lua()); });
}

Sandbox::~Sandbox() { clearLimitHit(); }

void* Sandbox::allocate(void* sandbox, void* block, std::size_t oldSize, std::size_t newSize) {
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  const std::size_t others = self.budget_->used - (block != nullptr ? oldSize : 0);
  if (newSize == 0) {
    if (self.limitHit_ != LimitHit::None) {
      // `abort` may be walking Lua's call frames on another thread, and this block may be one of them.
      const auto wait = Watch::lock();
    }
    std::free(block);
    self.budget_->used = others;
    return nullptr;
  }
  const bool grows = others + newSize > self.budget_->used;
  const bool allowed = !self.running_ || !grows || others + newSize <= self.limits_.memoryBytes;
  void* resized = allowed ? std::realloc(block, newSize) : nullptr;
  if (resized == nullptr) {
    self.rejected_ = newSize;
    return nullptr;
  }
  if (self.rejected_ == newSize) {
    self.rejected_ = 0;
  }
  self.budget_->used = others + newSize;
  return resized;
}

int Sandbox::noteErrorLine(lua_State* lua) {
  constexpr int deepestSearch = 50;
  lua_Debug frame;
  for (int level = 1; level < deepestSearch && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.source == chunkName) {
      of(lua).errorLine_ = frame.currentline;
      break;
    }
  }
  if (lua_type(lua, 1) != LUA_TSTRING) {
    pushReadable(lua, 1);
  }
  return 1;
}

void Sandbox::protect(void (*body)(void*), void* argument) {
  struct Task {
    void (*body)(void*);
    void* argument;
    std::exception_ptr thrown;
  } task{body, argument, nullptr};
  lua_pushcfunction(lua(), [](lua_State* state) {
    Task& given = *static_cast<Task*>(lua_touserdata(state, 1));
    lua_pop(state, 1);
    try {
      given.body(given.argument);
    } catch (const std::exception&) {
      given.thrown = std::current_exception();
      return 0;
    }
    return lua_gettop(state);
  });
  lua_pushlightuserdata(lua(), &task);
  if (lua_pcall(lua(), 1, LUA_MULTRET, 0) != LUA_OK) {
    failWithError();
  }
  if (task.thrown) {
    std::rethrow_exception(task.thrown);
  }
}

void Sandbox::compile(std::string_view source, const std::string& otherChunk) {
  const PlainLocale locale;
  const std::string name = otherChunk.empty() ? std::string(chunkName) : '=' + otherChunk;
  const auto load = [&](std::string_view text) {
    if (luaL_loadbufferx(lua(), text.data(), text.size(), name.c_str(), "t") != LUA_OK) {
      lua_error(lua());
    }
  };
  // As it was written first, so that a syntax error quotes the user's text.
  load(source);
  if (source.find('#') != std::string_view::npos) {
    lua_pop(lua(), 1);
    load(withSteadyLengths(source));
  }
}

void Sandbox::run(int arguments, int results) {
  if (limitHit_.load(std::memory_order_relaxed) != LimitHit::None) {
    clearLimitHit(); // It came just too late for the last call.
  }
  ++callNumber_;
  handedOver_ = 0;
  rejected_ = 0;
  const PlainLocale locale;
  Watch& watch = Watch::ofThisThread();
  running_ = true;
  watch.enter(*this);
  const int status = lua_pcall(lua(), arguments, results, handlerSlot);
  watch.leave();
  running_ = false;
  if (status != LUA_OK) {
    failWithError();
  }
  if (limitHit_.load(std::memory_order_relaxed) != LimitHit::None) {
    lua_pop(lua(), std::max(results, 0));
    fail(describe(clearLimitHit()), call.line);
  }
  if (metatables_ != LUA_NOREF) {
    recheckMetatables();
  }
}

void Sandbox::checkMemory() {
  if (budget_->used > limits_.memoryBytes) {
    lua_gc(lua(), LUA_GCCOLLECT);
    if (budget_->used > limits_.memoryBytes) {
      fail(describe(LimitHit::Memory), 0);
    }
  }
}

void Sandbox::failWithError() {
  std::string message(lua_type(lua(), -1) == LUA_TSTRING ? viewText(lua(), -1) : "unknown error");
  lua_pop(lua(), 1);
  const int raisedAt = std::exchange(errorLine_, 0);
  const int namedLine = takeLine(message);
  const int knownLine = raisedAt > 0 ? raisedAt : call.line;
  const int line = namedLine > 0 ? namedLine : knownLine;
  const bool outOfMemory = std::exchange(rejected_, 0) != 0;
  if (const LimitHit limitHit = clearLimitHit(); limitHit != LimitHit::None || outOfMemory) {
    message = describe(outOfMemory ? LimitHit::Memory : limitHit);
  }
  fail(message, line);
}

void Sandbox::fail(const std::string& reason, int line) const {
  throw ScriptError(placed(reason, line), subject_.empty() ? 0 : line);
}

std::string Sandbox::placed(const std::string& reason, int line) const {
  if (subject_.empty()) {
    return reason;
  }
  if (line > 0 && line <= std::ssize(lineNames)) {
    const std::string& name = lineNames[static_cast<std::size_t>(line) - 1];
    return subject_ + (name.empty() ? "" : ", ") + name + ": " + reason;
  }
  return subject_ + (line > 0 ? ", line " + std::to_string(line) : "") + ": " + reason;
}

void Sandbox::raiseIfBreached() {
  if (rejected_ != 0) {
    limitHit_ = LimitHit::Memory;
  }
  if (limitHit_ != LimitHit::None) {
    lua_pushliteral(lua(), "aborted");
    lua_error(lua());
  }
}

void Sandbox::abort(LimitHit limitHit) {
  LimitHit none = LimitHit::None;
  limitHit_.compare_exchange_strong(none, limitHit);
  lua_sethook(lua(), [](lua_State* state, lua_Debug*) { of(state).raiseIfBreached(); }, LUA_MASKCOUNT, 1);
}

LimitHit Sandbox::clearLimitHit() {
  const auto guard = Watch::lock();
  lua_sethook(lua(), nullptr, 0, 0);
  return limitHit_.exchange(LimitHit::None);
}

void Sandbox::checkMetatable(int index) {
  rejectCollectorHooks(lua(), index);
  if (metatables_ == LUA_NOREF) {
    lua_newtable(lua());
    metatables_ = luaL_ref(lua(), LUA_REGISTRYINDEX);
  }
  lua_rawgeti(lua(), LUA_REGISTRYINDEX, metatables_);
  lua_pushvalue(lua(), index);
  lua_pushboolean(lua(), 1);
  lua_rawset(lua(), -3);
  lua_pop(lua(), 1);
}

void Sandbox::recheckMetatables() {
  protect([this] {
    lua_rawgeti(lua(), LUA_REGISTRYINDEX, metatables_);
    luaL_unref(lua(), LUA_REGISTRYINDEX, std::exchange(metatables_, LUA_NOREF));
    for (lua_pushnil(lua()); lua_next(lua(), 1) != 0; lua_pop(lua(), 1)) {
      rejectCollectorHooks(lua(), 2);
    }
    lua_pop(lua(), 1);
  });
}

std::string Sandbox::describe(LimitHit limitHit) const {
  switch (limitHit) {
  case LimitHit::Time:
    return std::string(call.function) + " ran for more than the limit of " + toText(limits_.secondsPerCall) +
           " seconds";
  case LimitHit::Memory:
    return "scripts need more memory than the limit of " +
           toText(static_cast<double>(limits_.memoryBytes) / (1 << 20)) + " MiB";
  default:
    return std::string(call.function) + " was interrupted";
  }
}

std::string Sandbox::path() const {
  return call.environment != nullptr ? call.environment->network().path(call.environment->component()) : "";
}

std::string Sandbox::stuckMessage() const {
  std::string message = placed(describe(LimitHit::Time) + ", and is stuck in a call to Lua's library", call.line);
  if (call.environment == nullptr) {
    return message;
  }
  return "at time " + call.environment->resolution().format(call.environment->now()) + ", " + path() + ": " + message;
}

} // namespace devs::script
