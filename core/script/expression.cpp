#include "script/expression.h"

#include "script/graphs.h"
#include "script/read_only.h"
#include "script/sandbox.h"
#include "script/tokens.h"
#include "script/values.h"

#include <algorithm>
#include <map>

namespace devs::script {

namespace {

bool comparesWithNil(std::string condition, const std::string& name) {
  std::erase(condition, ' ');
  return condition.find(name + "~=nil") != std::string::npos || condition.find(name + "==nil") != std::string::npos;
}

} // namespace

struct Evaluator::State {
  explicit State(const Limits& limits) : sandbox("", limits, std::make_shared<Budget>()), lua(sandbox.lua()) {
    sandbox.call.function = "the expression";
    sandbox.protect([this] {
      lua_pushlightuserdata(lua, this);
      lua_createtable(lua, 0, 2);
      lua_getglobal(lua, LUA_MATHLIBNAME);
      pushRejection(lua, "an expression cannot assign to 'math.%s'");
      makeReadOnly(lua);
      lua_setfield(lua, -2, LUA_MATHLIBNAME);
      pushGraphs(lua);
      pushRejection(lua, "an expression cannot assign to 'graph.%s'");
      makeReadOnly(lua);
      lua_setfield(lua, -2, "graph");
      lua_getglobal(lua, "inf");
      lua_setfield(lua, -2, "inf");
      lua_pushcclosure(lua, guarded<readName>, 2);
      lua_pushcfunction(lua, [](lua_State* state) { return luaL_error(state, "an expression cannot assign"); });
      makeReadOnly(lua);
      lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    });
  }

  /// Its upvalues are the state, and a table of the names that every expression sees.
  static int readName(lua_State* lua) {
    State& self = *static_cast<State*>(lua_touserdata(lua, lua_upvalueindex(1)));
    const char* name = luaL_checkstring(lua, 2);
    if (const Value value = (*self.lookup)(name); !value.isNone()) {
      self.push(name, value);
    } else if (lua_getfield(lua, lua_upvalueindex(2), name) == LUA_TNIL) {
      if (self.condition.empty()) {
        return luaL_error(lua, "unknown name '%s'", name);
      }
      if (!comparesWithNil(self.condition, name)) {
        return luaL_error(lua, "unknown name '%s' (if it is set only at times, begin with: %s ~= nil and)", name, name);
      }
    }
    return 1;
  }

  /// A long list is made once, since each member of an array may look one item up in it.
  void push(const std::string& name, const Value& value) {
    constexpr std::size_t shortList = 32;
    if (!value.isList() || value.items().size() <= shortList || !condition.empty()) {
      pushValue(lua, value);
      return;
    }
    auto& [list, reference] = longLists.try_emplace(name, Value::list({}), LUA_NOREF).first->second;
    if (list.items().data() != value.items().data()) {
      pushValue(lua, value);
      luaL_unref(lua, LUA_REGISTRYINDEX, std::exchange(reference, luaL_ref(lua, LUA_REGISTRYINDEX)));
      list = value;
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
  }

  /// A reference to the compiled expression.
  int compiled(std::string_view expression) {
    auto found = functions.find(expression);
    if (found == functions.end()) {
      const std::string text(expression);
      // The bare form gives the clearer syntax errors, but it also takes an empty text, or a list such as 62,5.
      sandbox.protect([&] {
        sandbox.compile("return " + text);
        lua_pop(lua, 1);
      });
      try {
        sandbox.protect([&] {
          sandbox.compile("return (" + text + "\n)");
          found = functions.emplace(text, luaL_ref(lua, LUA_REGISTRYINDEX)).first;
        });
      } catch (const ScriptError&) {
        sandbox.fail("an expression must give exactly one value (decimals are written with a point)", 0);
      }
    }
    return found->second;
  }

  Value evaluate(std::string_view expression, const Lookup& names) {
    lookup = &names;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, compiled(expression));
    sandbox.run(0, 1);
    if (lua_isnil(lua, -1)) {
      lua_pop(lua, 1);
      sandbox.fail("the expression gives nil, which is not a value", 0);
    }
    const int result = luaL_ref(lua, LUA_REGISTRYINDEX);
    Value value;
    try {
      sandbox.protect([&] {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, result);
        luaL_unref(lua, LUA_REGISTRYINDEX, result);
        value = takeValue(lua, 1);
        lua_pop(lua, 1);
      });
    } catch (const std::invalid_argument& unfit) {
      sandbox.fail(std::string("the expression gives ") + unfit.what() + ", which cannot be used", 0);
    }
    return value;
  }

  Sandbox sandbox;
  lua_State* lua;
  std::map<std::string, int, std::less<>> functions;
  std::map<std::string, std::pair<Value, int>> longLists;
  const Lookup* lookup = nullptr;
  /// The text that is being evaluated, if it is a condition.
  std::string condition;
};

Evaluator::Evaluator(const Limits& limits) : state_(std::make_unique<State>(limits)) {}

Evaluator::~Evaluator() = default;

Value Evaluator::evaluate(std::string_view expression, std::span<const Field> names) {
  // The commonest expression needs no Lua, which matters where each member of a large array has some.
  const auto named = std::ranges::find(names, expression, &Field::name);
  if (named != names.end() && named->value.isNumber() && isLuaName(expression)) {
    return named->value;
  }
  state_->condition.clear();
  return state_->evaluate(expression, [names](std::string_view name) {
    const auto found = std::ranges::find(names, name, &Field::name);
    return found != names.end() ? found->value : Value();
  });
}

bool Evaluator::holds(std::string_view condition, const Lookup& lookup) {
  state_->condition = condition;
  const Value result = state_->evaluate(condition, lookup);
  if (result.kind() != Value::Kind::Boolean) {
    throw ScriptError("it gives " + toJson(result) + ", not true or false", 0);
  }
  return result.boolean();
}

} // namespace devs::script
