#include "script/script_behaviour.h"

#include "script/deadline.h"
#include "script/parts.h"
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
  /// It remembers what `ta` last said.
  mutable Deadline deadline{};
  /// Whether a transition has called `now` since then.
  mutable bool askedTime = false;
  /// For a state diagram: the number of the last arrow taken, and then how often each was.
  std::vector<std::int64_t> arrows{};
};

ScriptState& stateAt(void* state) { return *static_cast<ScriptState*>(state); }
const ScriptState& stateAt(const void* state) { return *static_cast<const ScriptState*>(state); }

class ScriptBehaviour final : public Behaviour {
public:
  ScriptBehaviour(const Definition& definition, const Limits& limits, std::shared_ptr<Budget> budget)
      : program_(definition, limits, std::move(budget)), sandbox_(program_.sandbox), lua_(sandbox_.lua()),
        clock_(definition.clock), arrowCount_(definition.arrowCount), invariantText_(definition.invariantText) {
    for (const Field& parameter : definition.parameters) {
      parameterNames_.push_back(parameter.name);
    }
    sandbox_.protect([this] {
      pushRejection(lua_, "cannot assign to the parameter '%s': p is read-only, so keep what changes in s");
      rejection_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
    });
  }

  void construct(void* storage, const Setup& setup) override {
    for (const std::string& line : std::exchange(program_.requests.lines, {})) {
      setup.environment.print(line);
    }
    ScriptState state{.owner = this};
    state.deadline.reach(setup.environment.now());
    sandbox_.protect([&] {
      pushEmptyParameters();
      state.parameters = luaL_ref(lua_, LUA_REGISTRYINDEX);
    });
    const std::span<const Value> values = setup.parameters.values();
    for (PortIndex parameter = 0; parameter < values.size(); ++parameter) {
      setParameter(&state, setup.environment, parameter, values[parameter]);
    }
    initialise(state, setup);
    state.arrows.resize(arrowCount_ > 0 ? arrowCount_ + 1 : 0);
    sandbox_.checkMemory();
    new (storage) ScriptState(std::move(state));
    ++atomics_;
  }

  void copy(void* storage, const void* original) override {
    const Image image = stateAt(original).owner->capture(stateAt(original));
    ScriptState state{.owner = this,
                      .signals = stateAt(original).signals,
                      .deadline = stateAt(original).deadline,
                      .arrows = stateAt(original).arrows};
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
    ++atomics_;
  }

  void destroy(void* state) noexcept override {
    luaL_unref(lua_, LUA_REGISTRYINDEX, stateAt(state).table);
    luaL_unref(lua_, LUA_REGISTRYINDEX, stateAt(state).parameters);
    stateAt(state).~ScriptState();
    --atomics_;
  }

  Ticks ta(const void* state, const Environment& environment) override {
    if (!program_.defines(Function::Ta)) {
      return never;
    }
    Deadline& deadline = stateAt(state).deadline;
    const Ticks origin = clock_ == Clock::Internal ? deadline.lastReached() : environment.now();
    const Call call{.environment = &environment, .deadline = &deadline, .origin = origin};
    const double duration = askDuration(stateAt(state), call);
    const bool readsClock = std::exchange(stateAt(state).askedTime, false) || program_.requests.askedTime;
    if (duration == settledDuration) {
      deadline.set(never, duration);
      return settled;
    }
    for (const auto& [given, instant] : program_.requests.aims) {
      if (given == duration) {
        deadline.set(instant, duration);
        return remaining(instant, origin);
      }
    }
    try {
      if (origin == environment.now()) {
        return deadline.advanceFor(environment, duration, readsClock);
      }
      rejectCountdown(stateAt(state), call, duration);
      return deadline.advanceFrom(environment, origin, duration);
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

  void readState(const void* state, const Resolution& /*resolution*/, std::vector<Variable>& into,
                 Detail detail) override {
    const auto first = std::ssize(into);
    sandbox_.protect([&] {
      pushReference(stateAt(state).table);
      for (lua_pushnil(lua_); lua_next(lua_, 1) != 0; lua_pop(lua_, 1)) {
        const bool isText = lua_type(lua_, 2) == LUA_TSTRING;
        const int index = isText ? variableIndex(viewText(lua_, 2)) : variableIndex(toText(showValue(lua_, 2)));
        into.push_back({variableNames_[index], takeTop(variableNames_[index], detail)});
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

  Value readVariable(const void* state, const Resolution& resolution, int index) override {
    return readPart(state, resolution, index, {});
  }

  Value readPart(const void* state, const Resolution& /*resolution*/, int index,
                 std::span<const std::string> path) override {
    const std::string& name = variableNames_.at(index);
    Value value;
    sandbox_.protect([&] {
      pushReference(stateAt(state).table);
      takeItem(lua_, name);
      parts_.descend(lua_, path);
      value = takeTop(name, Detail::Whole);
      lua_settop(lua_, 0);
    });
    return value;
  }

  Value contents(const void* state, const Resolution& /*resolution*/) override {
    const std::vector<std::int64_t>& arrows = stateAt(state).arrows;
    if (arrows.empty()) {
      return {};
    }
    return Value::record({{"last_arrow", arrows.front()},
                          {"times_taken", Value::list(std::vector<Value>(arrows.begin() + 1, arrows.end()))}});
  }

  std::size_t bytes(const void* state) override {
    if (atomics_ == 1) {
      return static_cast<std::size_t>(lua_gc(lua_, LUA_GCCOUNT)) << 10;
    }
    const std::scoped_lock turn(sandbox_.budget().copying);
    std::size_t bytes = 0;
    sandbox_.protect([&] {
      pushReference(stateAt(state).table);
      bytes = estimateBytes(lua_, 1);
      lua_settop(lua_, 0);
    });
    return bytes;
  }

private:
  void pushReference(int reference) { lua_rawgeti(lua_, LUA_REGISTRYINDEX, reference); }

  /// What the textbook's `ta` would return, at a quarter of the cost of calling it. Empty if it must be called.
  std::optional<double> readSigma(const ScriptState& state) {
    if (!program_.hasSigma()) {
      return std::nullopt;
    }
    pushReference(state.table);
    lua_pushvalue(lua_, Program::sigmaSlot);
    const bool isNumber = lua_rawget(lua_, -2) == LUA_TNUMBER;
    const double sigma = lua_tonumber(lua_, -1);
    lua_pop(lua_, 2);
    return isNumber ? std::optional(sigma) : std::nullopt;
  }

  double askDuration(const ScriptState& state, const Call& call) {
    program_.requests.aims.clear();
    if (const std::optional<double> sigma = readSigma(state)) {
      program_.requests.askedTime = false;
      return *sigma;
    }
    invoke<Function::Ta>(state, call);
    const int type = lua_type(lua_, -1);
    const double duration = lua_tonumber(lua_, -1);
    lua_pop(lua_, 1);
    if (type != LUA_TNUMBER) {
      failIn(Function::Ta, std::string("ta must return a duration or inf, but returned ") +
                               (type == LUA_TNIL ? "nothing" : std::string("a ") + lua_typename(lua_, type)));
    }
    return duration;
  }

  /// On the internal clock, fails if the duration shrinks as `now()` grows, however the script came to write that.
  void rejectCountdown(const ScriptState& state, Call call, double duration) {
    if (!program_.requests.askedTime || !std::isfinite(duration)) {
      return;
    }
    call.clockSetBack = call.environment->now() - call.origin;
    const double elapsed = call.environment->resolution().units(call.clockSetBack);
    constexpr double tolerance = 1e-3;
    if (std::abs(askDuration(state, call) - duration - elapsed) < tolerance * elapsed) {
      failIn(Function::Ta, countdownRejection);
    }
  }

  /// Whether the table on top of the stack is not the state, but most of its keys are the state's too.
  bool hasKeysOfState(const ScriptState& state) {
    pushReference(state.table);
    const int own = lua_gettop(lua_);
    int keys = 0;
    int shared = 0;
    for (lua_pushnil(lua_); lua_next(lua_, own - 1) != 0; lua_pop(lua_, 2)) {
      lua_pushvalue(lua_, -2);
      ++keys;
      shared += lua_rawget(lua_, own) != LUA_TNIL ? 1 : 0;
    }
    const bool isOther = lua_rawequal(lua_, own, own - 1) == 0;
    lua_pop(lua_, 1);
    return isOther && shared > 0 && 2 * shared >= keys;
  }

  /// Takes what `output` or a transition returned off the stack. Fails if it looks like a message or a new state.
  [[gnu::noinline]] void dropResults(const ScriptState& state, Function function) {
    lua_settop(lua_, Program::lastSlot + 1);
    const bool isOutput = function == Function::Output;
    const bool isUnsent = isOutput && lua_toboolean(lua_, -1) != 0 && !sandbox_.call.hasEmitted;
    const bool isNewState = !isOutput && lua_istable(lua_, -1) && hasKeysOfState(state);
    lua_pop(lua_, 1);
    if (isUnsent) {
      failIn(function, returnedOutputRejection);
    }
    if (isNewState) {
      failIn(function, std::string(sandbox_.call.function) + returnedStateRejection);
    }
  }

  void pushEmptyParameters() {
    lua_createtable(lua_, 0, static_cast<int>(parameterNames_.size()));
    pushReference(rejection_);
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
        const bool isShared = lua_istable(lua_, -1) && program_.constants.numberOf(lua_, -1) != 0;
        lua_pop(lua_, 1);
        failIn(Function::Init,
               std::string("init must return the state, a table such as { n = 0 }") +
                   (isShared ? ", and make it itself: all atomics would share one from the top level" : ""));
      }
    } else {
      sandbox_.protect([this] { lua_newtable(lua_); });
    }
    // Outside a call no limit applies, so this cannot fail short of the machine's memory.
    state.table = luaL_ref(lua_, LUA_REGISTRYINDEX);
    if (program_.defines(Function::Init)) {
      const auto isTable = [](const Value& value) { return value.isList() || value.isRecord(); };
      digest(state, Function::Init, std::ranges::any_of(setup.parameters.values(), isTable));
      checkConstants(program_.line(Function::Init));
    }
  }

  void begin(Function function, const Call& call) {
    sandbox_.call = call;
    sandbox_.call.function = functionNames[static_cast<int>(function)];
    sandbox_.call.line = program_.line(function);
    lua_pushvalue(lua_, Program::slotOf(function));
  }

  template <Function Called> void transition(void* state, Context& context, Ticks elapsed, const Bag* bag) {
    if constexpr (Called != Function::External) {
      stateAt(state).deadline.reach(context.now());
    } else if (clock_ == Clock::Transition) {
      stateAt(state).deadline.interrupt(context.resolution().units(elapsed));
    }
    if (program_.defines(Called)) {
      invoke<Called>(stateAt(state), {.environment = &context, .output = &context, .context = &context, .bag = bag},
                     elapsed);
    }
    if (arrowCount_ > 0) {
      countArrows(stateAt(state));
    }
    if (std::exchange(program_.requests.stop, false)) {
      context.stop();
    }
  }

  void countArrows(ScriptState& state) {
    for (const std::size_t number : program_.requests.arrows) {
      state.arrows.front() = static_cast<std::int64_t>(number);
      ++state.arrows.at(number);
    }
    program_.requests.arrows.clear();
  }

  void checkInvariant(const ScriptState& state, Function after) {
    const Environment* environment = sandbox_.call.environment;
    sandbox_.call = {.function = "the invariant", .environment = environment};
    pushReference(program_.invariant);
    pushReference(state.table);
    pushReference(state.parameters);
    sandbox_.run(2, 1);
    const bool isBoolean = lua_isboolean(lua_, -1);
    const bool holds = lua_toboolean(lua_, -1) != 0;
    lua_pop(lua_, 1);
    if (!isBoolean) {
      sandbox_.fail("the invariant '" + invariantText_ + "' is neither true nor false", 0);
    }
    if (!holds) {
      const std::string arrow =
          program_.requests.arrows.empty() ? "" : ", by arrow " + toText(program_.requests.arrows.back());
      failIn(after, "the invariant '" + invariantText_ + "' does not hold after " +
                        functionNames[static_cast<int>(after)] + arrow);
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
      int arguments = hasInput ? 3 : 1;
      if (program_.takes(Called, arguments + 1)) {
        pushReference(state.parameters);
        ++arguments;
      }
      program_.requests.askedTime = false;
      sandbox_.run(arguments, Called == Function::Ta ? 1 : LUA_MULTRET);
      if constexpr (Called != Function::Ta && Called != Function::Output) {
        state.askedTime = state.askedTime || program_.requests.askedTime;
      }
      if (Called != Function::Ta && lua_gettop(lua_) > Program::lastSlot) [[unlikely]] {
        dropResults(state, Called);
      }
      checkConstants(program_.line(Called));
    };
    if (!state.signals.empty()) [[unlikely]] {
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
    const Digests after = digest(state, function);
    if (readsOnly && before != after) {
      Digests changed;
      std::ranges::set_symmetric_difference(before, after, std::inserter(changed, changed.end()));
      failIn(function, std::string(sandbox_.call.function) + " changed the state ('" + changed.begin()->first +
                           "'), which only the transitions may do");
    }
    if (!readsOnly && program_.invariant != LUA_NOREF) {
      checkInvariant(state, function);
    }
  }

  /// Of the state and the parameters. Fails unless they hold values only.
  Digests digest(const ScriptState& state, Function function, bool withParameters = true) {
    Digests digests;
    try {
      sandbox_.protect([&] {
        pushReference(state.table);
        if (lua_getmetatable(lua_, 1) != 0) {
          throw std::invalid_argument("it has a metatable");
        }
        digests = digestFields(lua_, 1, program_.constants);
        if (withParameters) {
          pushReference(state.parameters);
          seeThrough(lua_, 2);
          for (const auto& [name, parameter] : digestFields(lua_, 2, program_.constants)) {
            digests["p." + name] += parameter;
          }
        }
        lua_settop(lua_, 0);
      });
    } catch (const std::invalid_argument& unfit) {
      rejectState(unfit.what(), program_.line(function));
    }
    return digests;
  }

  void checkConstants(int line) {
    if (!program_.constants.canChange()) [[likely]] {
      return;
    }
    sandbox_.protect([&] {
      if (const auto name = program_.constants.findChange(lua_)) {
        sandbox_.fail("'" + *name + "' has changed, but " + constantRule, line);
      }
    });
  }

  Image capture(const ScriptState& state) {
    const std::scoped_lock turn(sandbox_.budget().copying);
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
      rejectState(std::string("it holds ") + unfit.what(), 0);
    }
    return std::move(*image);
  }

  Value takeTop(const std::string& variable, Detail detail) {
    try {
      return takeVariable(lua_, -1, detail);
    } catch (const std::invalid_argument& unfit) {
      rejectState("'" + variable + "' holds " + unfit.what(), 0);
    }
  }

  [[noreturn]] void rejectState(const std::string& finding, int line) const {
    sandbox_.fail("the state may hold only values, but " + finding, line);
  }

  [[noreturn]] void failIn(Function function, const std::string& reason) const {
    sandbox_.fail(reason, program_.line(function));
  }

  Program program_;
  Sandbox& sandbox_;
  lua_State* lua_;
  Clock clock_;
  std::size_t arrowCount_;
  std::string invariantText_;
  std::vector<std::string> parameterNames_;
  int rejection_ = LUA_NOREF;
  std::size_t atomics_ = 0;
  PartFinder parts_;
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
