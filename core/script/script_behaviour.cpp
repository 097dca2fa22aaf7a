#include "script/script_behaviour.h"

#include "script/program.h"
#include "script/read_only.h"
#include "script/values.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace devs::script {

namespace {

class ScriptBehaviour;

/// A parameter that holds a continuous signal.
struct SignalParameter {
  PortIndex parameter;
  Value signal;
  Ticks since;
};

struct ScriptState {
  /// References to `s` and `p` in the owner's registry.
  int table = LUA_NOREF;
  int parameters = LUA_NOREF;
  ScriptBehaviour* owner;
  std::vector<SignalParameter> signals{};
};

ScriptState& stateAt(void* state) { return *static_cast<ScriptState*>(state); }
const ScriptState& stateAt(const void* state) { return *static_cast<const ScriptState*>(state); }

class ScriptBehaviour final : public Behaviour {
public:
  ScriptBehaviour(const Definition& definition, const Limits& limits, std::shared_ptr<Budget> budget)
      : program_(definition, limits, std::move(budget)), sandbox_(program_.sandbox), lua_(sandbox_.lua()) {
    for (const Field& parameter : definition.parameters) {
      parameterNames_.push_back(parameter.name);
    }
    sandbox_.protect([this] {
      pushRefusal(lua_, "cannot assign to the parameter '%s': p is read-only, so keep what changes in s");
      refusal_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
    });
  }

  void construct(void* storage, const Setup& setup) override {
    for (const std::string& line : std::exchange(program_.requests.lines, {})) {
      setup.environment.print(line);
    }
    ScriptState state{.owner = this};
    sandbox_.protect([&] {
      pushEmptyParameters();
      state.parameters = luaL_ref(lua_, LUA_REGISTRYINDEX);
    });
    const std::span<const Value> values = setup.parameters.values();
    for (PortIndex parameter = 0; parameter < values.size(); ++parameter) {
      setParameter(&state, setup.environment, parameter, values[parameter]);
    }
    initialise(state, setup);
    sandbox_.checkMemory();
    new (storage) ScriptState(std::move(state));
  }

  void copy(void* storage, const void* original) override {
    const Image image = stateAt(original).owner->capture(stateAt(original), !std::exchange(hasCopied_, true));
    ScriptState state{.owner = this, .signals = stateAt(original).signals};
    sandbox_.protect([&] {
      pushEmptyParameters();
      lua_pushvalue(lua_, 1);
      seeThrough(lua_, 2);
      image.restore(lua_, program_.constants);
      state.table = luaL_ref(lua_, LUA_REGISTRYINDEX);
      lua_pop(lua_, 1);
      state.parameters = luaL_ref(lua_, LUA_REGISTRYINDEX);
    });
    new (storage) ScriptState(std::move(state));
  }

  /// Its tables go with the interpreter, as a simulator's atomics and behaviours end together.
  void destroy(void* state) noexcept override { stateAt(state).~ScriptState(); }

  Ticks ta(const void* state, const Environment& environment) override {
    if (!program_.defines(Function::Ta)) {
      return never;
    }
    invoke<Function::Ta>(stateAt(state), {.environment = &environment});
    const int type = lua_type(lua_, -1);
    const double duration = lua_tonumber(lua_, -1);
    lua_pop(lua_, 1);
    if (type != LUA_TNUMBER) {
      failIn(Function::Ta, std::string("ta must return a duration or inf, but returned ") +
                               (type == LUA_TNIL ? "nothing" : std::string("a ") + lua_typename(lua_, type)));
    }
    try {
      return environment.resolution().ticks(duration);
    } catch (const std::domain_error&) {
      failIn(Function::Ta,
             "ta returned " + toText(duration) + ", which is " + (std::isnan(duration) ? "not a number" : "negative"));
    }
  }

  void output(const void* state, Output& output) override {
    if (program_.defines(Function::Output)) {
      invoke<Function::Output>(stateAt(state), {.environment = &output, .output = &output});
    }
  }

  void internal(void* state, Context& context) override { transition<Function::Internal>(state, context, 0, nullptr); }

  void external(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    transition<Function::External>(state, context, elapsed, &bag);
  }

  void confluent(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    transition<Function::Confluent>(state, context, elapsed, &bag);
  }

  void outputThenInternal(void* state, Context& context) override {
    output(state, context);
    internal(state, context);
  }

  Ticks externalThenTa(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    external(state, context, elapsed, bag);
    return ta(state, context);
  }

  void setParameter(void* storage, const Environment& environment, PortIndex parameter, const Value& value) override {
    ScriptState& state = stateAt(storage);
    std::erase_if(state.signals, [&](const SignalParameter& old) { return old.parameter == parameter; });
    if (signalCoefficients(value).empty()) {
      storeParameter(state, parameter, value);
      sandbox_.checkMemory();
    } else {
      state.signals.push_back({parameter, value, environment.now()});
    }
  }

  void readState(const void* state, const Resolution& /*resolution*/, std::vector<Variable>& into) override {
    const auto first = std::ssize(into);
    sandbox_.protect([&] {
      pushReference(stateAt(state).table);
      for (lua_pushnil(lua_); lua_next(lua_, 1) != 0; lua_pop(lua_, 1)) {
        const bool isText = lua_type(lua_, 2) == LUA_TSTRING;
        const int index = isText ? variableIndex(viewText(lua_, 2)) : variableIndex(toText(showValue(lua_, 2)));
        into.push_back({variableNames_[index], takeTop(variableNames_[index])});
      }
      lua_pop(lua_, 1);
    });
    std::sort(into.begin() + first, into.end(), [](const Variable& a, const Variable& b) { return a.name < b.name; });
  }

  int variableIndex(std::string_view name) override {
    auto found = variableIndices_.find(name);
    if (found == variableIndices_.end()) {
      const auto index = static_cast<int>(variableNames_.size());
      found = variableIndices_.emplace(variableNames_.emplace_back(name), index).first;
    }
    return found->second;
  }

  Value readVariable(const void* state, const Resolution& /*resolution*/, int index) override {
    const std::string& name = variableNames_.at(index);
    Value value;
    sandbox_.protect([&] {
      pushReference(stateAt(state).table);
      pushText(lua_, name);
      if (lua_rawget(lua_, 1) == LUA_TNIL && lua_stringtonumber(lua_, name.c_str()) != 0) {
        lua_rawget(lua_, 1);
      }
      value = takeTop(name);
      lua_settop(lua_, 0);
    });
    return value;
  }

private:
  void pushReference(int reference) { lua_rawgeti(lua_, LUA_REGISTRYINDEX, reference); }

  void pushEmptyParameters() {
    lua_createtable(lua_, 0, static_cast<int>(parameterNames_.size()));
    pushReference(refusal_);
    makeReadOnly(lua_);
  }

  void storeParameter(const ScriptState& state, PortIndex parameter, const Value& value) {
    sandbox_.protect([&] {
      pushReference(state.parameters);
      seeThrough(lua_, 1);
      pushText(lua_, parameterNames_[parameter]);
      pushValue(lua_, value);
      lua_rawset(lua_, 1);
      lua_pop(lua_, 1);
    });
  }

  void readSignals(const ScriptState& state, const Environment& environment) {
    for (const auto& [parameter, signal, since] : state.signals) {
      storeParameter(state, parameter, *levelOf(signal, environment.resolution().units(environment.now() - since)));
    }
  }

  void initialise(ScriptState& state, const Setup& setup) {
    if (program_.defines(Function::Init)) {
      readSignals(state, setup.environment);
      begin(Function::Init, {.environment = &setup.environment, .setupRandom = &setup.random});
      pushReference(state.parameters);
      sandbox_.run(1, 1);
      if (!lua_istable(lua_, -1) || isReadOnly(lua_, -1)) {
        lua_pop(lua_, 1);
        failIn(Function::Init, "init must return the state, a table such as { n = 0 }");
      }
    } else {
      sandbox_.protect([this] { lua_newtable(lua_); });
    }
    // Outside a call no limit applies, so this cannot fail short of the machine's memory.
    state.table = luaL_ref(lua_, LUA_REGISTRYINDEX);
    if (program_.defines(Function::Init)) {
      digest(state, Function::Init);
      if (setup.environment.strict()) {
        checkConstants(program_.line(Function::Init));
      }
    }
  }

  void begin(Function function, const Call& call) {
    sandbox_.call = call;
    sandbox_.call.function = functionNames[static_cast<int>(function)];
    sandbox_.call.line = program_.line(function);
    lua_pushvalue(lua_, Program::slotOf(function));
  }

  template <Function Called> void transition(void* state, Context& context, Ticks elapsed, const Bag* bag) {
    if (program_.defines(Called)) {
      invoke<Called>(stateAt(state), {.environment = &context, .output = &context, .context = &context, .bag = bag},
                     elapsed);
    }
    if (std::exchange(program_.requests.stop, false)) {
      context.stop();
    }
  }

  /// Leaves what `ta` returns on the stack.
  template <Function Called> void invoke(const ScriptState& state, const Call& call, Ticks elapsed = 0) {
    const auto run = [&] {
      constexpr bool hasInput = Called == Function::External || Called == Function::Confluent;
      begin(Called, call);
      pushReference(state.table);
      if constexpr (hasInput) {
        lua_pushnumber(lua_, call.environment->resolution().units(elapsed));
        lua_pushvalue(lua_, Program::bagSlot);
      }
      pushReference(state.parameters);
      sandbox_.run(hasInput ? 4 : 2, Called == Function::Ta ? 1 : 0);
    };
    if (!state.signals.empty()) {
      readSignals(state, *call.environment);
    }
    if (call.environment->strict()) [[unlikely]] {
      runStrictly(state, Called, run);
    } else {
      run();
    }
  }

  void runStrictly(const ScriptState& state, Function function, const std::function<void()>& run) {
    const bool readsOnly = function == Function::Ta || function == Function::Output;
    const Digests before = readsOnly ? digest(state, function) : Digests();
    run();
    checkConstants(program_.line(function));
    const Digests after = digest(state, function);
    if (readsOnly && before != after) {
      Digests changed;
      std::ranges::set_symmetric_difference(before, after, std::inserter(changed, changed.end()));
      failIn(function, std::string(sandbox_.call.function) + " changed the state ('" + changed.begin()->first +
                           "'), which only the transitions may do");
    }
  }

  /// Of the state and the parameters. Fails unless they hold values only.
  Digests digest(const ScriptState& state, Function function) {
    Digests digests;
    try {
      sandbox_.protect([&] {
        pushReference(state.table);
        if (lua_getmetatable(lua_, 1) != 0) {
          throw std::invalid_argument("it has a metatable");
        }
        digests = digestFields(lua_, 1, program_.constants);
        pushReference(state.parameters);
        seeThrough(lua_, 2);
        for (const auto& [name, parameter] : digestFields(lua_, 2, program_.constants)) {
          digests["p." + name] += parameter;
        }
        lua_settop(lua_, 0);
      });
    } catch (const std::invalid_argument& unfit) {
      refuseState(unfit.what(), program_.line(function));
    }
    return digests;
  }

  void checkConstants(int line) {
    sandbox_.protect([&] {
      if (const auto name = program_.constants.findChange(lua_)) {
        sandbox_.fail("'" + *name +
                          "' has changed, but what the top level defines is constant, as all atomics of the type "
                          "share it: keep what changes in s",
                      line);
      }
    });
  }

  /// A copy runs the top level afresh, so the first atomic of a type must find that the original's is unchanged.
  Image capture(const ScriptState& state, bool isFirst) {
    const std::scoped_lock turn(sandbox_.budget().copying);
    if (isFirst) {
      checkConstants(0);
    }
    std::optional<Image> image;
    try {
      sandbox_.protect([&] {
        pushReference(state.table);
        pushReference(state.parameters);
        lua_pushvalue(lua_, 2);
        seeThrough(lua_, 3);
        image.emplace(lua_, program_.constants);
        lua_settop(lua_, 0);
      });
    } catch (const std::invalid_argument& unfit) {
      refuseState(std::string("it holds ") + unfit.what(), 0);
    }
    return std::move(*image);
  }

  Value takeTop(const std::string& variable) {
    try {
      return takeVariable(lua_, -1);
    } catch (const std::invalid_argument& unfit) {
      refuseState("'" + variable + "' holds " + unfit.what(), 0);
    }
  }

  [[noreturn]] void refuseState(const std::string& finding, int line) const {
    sandbox_.fail("the state may hold only values, but " + finding, line);
  }

  [[noreturn]] void failIn(Function function, const std::string& reason) const {
    sandbox_.fail(reason, program_.line(function));
  }

  Program program_;
  Sandbox& sandbox_;
  lua_State* lua_;
  std::vector<std::string> parameterNames_;
  int refusal_ = LUA_NOREF;
  bool hasCopied_ = false;
  std::deque<std::string> variableNames_;
  std::unordered_map<std::string_view, int> variableIndices_;
};

} // namespace

std::size_t scriptStateSize() { return sizeof(ScriptState); }

std::unique_ptr<Behaviour> makeScriptBehaviour(const Definition& definition, const Limits& limits,
                                               Workspace& workspace) {
  const std::any& budget = workspace.try_emplace("script.budget", std::make_shared<Budget>()).first->second;
  return std::make_unique<ScriptBehaviour>(definition, limits, std::any_cast<std::shared_ptr<Budget>>(budget));
}

} // namespace devs::script
