#pragma once

#include <devs/context.h>

#include <any>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace devs {

/// What δcon is.
enum class Confluence : std::uint8_t { InternalFirst, ExternalFirst, Custom };
/// What `e` and `ta` count from: the last transition of any kind, or the last one that was due.
enum class Clock : std::uint8_t { Transition, Internal };

struct Ports {
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};

  friend auto operator<=>(const Ports&, const Ports&) = default;
};

/// A row that a block adds to the results table, such as {"mean line", "waiting:mean"}.
struct Measure {
  std::string label;
  /// A state variable, an output or a field of one, then a colon and a statistic: "out.wait:p95".
  std::string response;
  /// If set, a second response that divides the first, as for a utilisation.
  std::string per{};
  /// If set, a response of this block that this measure answers, so that experiments can ask for it.
  std::string answers{};
};

/// What a user should know about a run whose results are right, such as that it ended in a deadlock.
struct Remark {
  /// Complete in itself, and the same in every run that has the same cause.
  std::string text;
  std::vector<ComponentId> components{};
};

class Simulator;
class Wiring;

struct TypeInfo {
  /// A plugin's types are named "library.Type".
  std::string name;
  std::string help{};
  /// SVG source with a 24 × 24 view box, drawn in `currentColor`.
  std::string icon{};
  /// Its heading in the palette, if that is not its library's name.
  std::string group{};
  std::vector<ParameterSpec> parameters{};
  /// The state variables, where they are known before a run.
  std::vector<std::string> variables{};
  std::vector<Measure> measures{};
  /// The variables whose measures still fit their labels when those are summed over the members of an array.
  std::vector<std::string> additiveVariables{};
  Confluence confluence = Confluence::InternalFirst;
  Clock clock = Clock::Transition;
  bool hasConfluent = false;
  /// Every input is answered with no time passing, so a loop of such blocks cannot end.
  bool answersAtOnce = false;
  /// Each output is a level that holds until the next, so its statistics are weighted by time.
  bool holdsOutputs = false;
  /// The outputs that are levels, if only some are.
  std::vector<std::string> levelOutputs{};
  /// The exceptions to `holdsOutputs`, where parameters decide them.
  bool (*sendsEvents)(const Parameters& parameters, std::string_view output) = nullptr;
  /// What comes to the first input leaves unchanged, so a level stays one.
  bool passesValuesOn = false;
  /// Whether an input keeps its last value as a level. Two blocks that send levels cannot share such an input.
  bool (*holdsInput)(std::string_view input) = nullptr;
  /// What the canvas writes before each input's name, such as the sign that it is added with.
  std::vector<std::string> (*inputMarks)(const Parameters& parameters) = nullptr;
  /// What it sends may still change at an instant after `settled`, as it waits for later stages.
  bool decidesInStages = false;
  /// Looks over the whole network as it is built. Types may share one function, which is then called once.
  void (*wire)(Wiring& wiring) = nullptr;
  /// Looks over a run between two steps, for `Simulator::remarks`. It is shared as `wire` is.
  void (*review)(const Simulator& simulator, std::vector<Remark>& remarks) = nullptr;
  /// It must be set for a block to call `Context::structure`. A network with such a block runs more slowly.
  bool changesStructure = false;
  /// Atomics may have state variables besides `variables`, as a script's do.
  bool hasOpenState = false;
  bool copyable = true;
  /// The exceptions to that, where parameters decide them.
  bool (*isCopyable)(const Parameters& parameters) = nullptr;
  /// A file with this ending that is dropped on the canvas makes such a block, and becomes its first parameter.
  std::string fileSuffix{};
  /// The other parameters that such a block starts with. May throw ParameterError.
  std::vector<Field> (*parametersFromFile)(const Value& file) = nullptr;
  /// Bytes of one atomic's state, which is aligned as std::max_align_t is.
  std::size_t stateSize = 0;
  /// The state variables that its parameters add to `variables`.
  std::vector<std::string> (*moreVariables)(const Parameters& parameters) = nullptr;
};

/// A top-level state variable. The name lives as long as the simulator that gave it.
struct Variable {
  std::string_view name;
  Value value;
};

/// How much of a variable is read. Where it is for the eye, a long list may have a note in place of its middle.
enum class Detail : std::uint8_t { Whole, ForTheEye };

/// Thrown by an atomic that can name the line of its script at fault. Any other exception fails the run too.
class ScriptError : public std::runtime_error {
public:
  ScriptError(const std::string& message, int line) : std::runtime_error(message), line_(line) {}
  /// From 1, or 0 if unknown.
  [[nodiscard]] int line() const { return line_; }

private:
  int line_;
};

/// Reads one variable from the state of an atomic.
class VariableReader {
public:
  virtual ~VariableReader() = default;
  [[nodiscard]] virtual Value read(const void* state, const Resolution& resolution) const = 0;
  /// Reads it into `last`, and returns true, unless that equals it.
  virtual bool refresh(const void* state, const Resolution& resolution, Value& last) const = 0;
  /// A count in the state that changes whenever the variable does.
  struct Marker {
    /// Null if there is none.
    const std::int64_t* count = nullptr;
    bool isTheVariable = false;
  };
  [[nodiscard]] virtual Marker markerIn(const void* state) const = 0;
};

/// The functions of one type in one simulator. Each `state` is storage that `construct` or `copy` filled.
class Behaviour {
public:
  virtual ~Behaviour() = default;

  virtual void construct(void* state, const Setup& setup) = 0;
  /// `original` belongs to the same type in another simulator, which is not running.
  virtual void copy(void* state, const void* original) = 0;
  virtual void destroy(void* state) noexcept = 0;

  virtual Ticks ta(const void* state, const Environment& environment) = 0;
  virtual void output(const void* state, Output& output) = 0;
  virtual void internal(void* state, Context& context) = 0;
  virtual void external(void* state, Context& context, Ticks elapsed, const Bag& bag) = 0;
  virtual void confluent(void* state, Context& context, Ticks elapsed, const Bag& bag) = 0;
  virtual void setParameter(void* state, const Environment& environment, PortIndex parameter, const Value& value) = 0;

  /// The commonest runs of calls, which a behaviour may fuse to save a dispatch. Each must do just what it does here.
  virtual void outputThenInternal(void* state, Context& context) {
    output(state, context);
    internal(state, context);
  }
  virtual Ticks outputThenInternalThenTa(void* state, Context& context) {
    outputThenInternal(state, context);
    return ta(state, context);
  }
  virtual Ticks externalThenTa(void* state, Context& context, Ticks elapsed, const Bag& bag) {
    external(state, context, elapsed, bag);
    return ta(state, context);
  }

  /// Appends the variables that are set, in an order that depends on their names alone.
  virtual void readState(const void* state, const Resolution& resolution, std::vector<Variable>& into,
                         Detail detail) = 0;
  /// An index for `readVariable`, or -1 if no atomic of this type can ever have that variable.
  virtual int variableIndex(std::string_view name) = 0;
  virtual Value readVariable(const void* state, const Resolution& resolution, int index) = 0;
  virtual Value readPart(const void* state, const Resolution& resolution, int index,
                         std::span<const std::string> path) {
    return partOf(readVariable(state, resolution, index), path);
  }
  /// Roughly what the state has allocated, for naming the atomic that has filled the memory.
  virtual std::size_t bytes(const void* /*state*/) { return 0; }
  /// What is too large to trace, such as the jobs in a line. No value if there is nothing more to show.
  virtual Value contents(const void* /*state*/, const Resolution& /*resolution*/) { return {}; }
  /// Does as `readVariable` with one dispatch less, and lives as long as the type. Null if there is none.
  virtual const VariableReader* readerOf(int /*index*/) { return nullptr; }
};

/// Whatever the behaviours of one simulator share, such as a memory budget. It outlives them.
using Workspace = std::map<std::string, std::any, std::less<>>;

/// A kind of atomic. Immutable, so that networks on any thread can share it. Most are made by `makeType`.
class AtomicType {
public:
  virtual ~AtomicType() = default;

  [[nodiscard]] virtual const TypeInfo& info() const = 0;
  /// Takes values that passed `checkParameter`, and throws ParameterError if they do not go together.
  [[nodiscard]] virtual Ports ports(const Parameters& parameters) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Behaviour> behaviour(Workspace& workspace) const = 0;
};

using AtomicTypePtr = std::shared_ptr<const AtomicType>;

} // namespace devs
