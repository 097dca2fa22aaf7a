#pragma once

#include <devs/network.h>
#include <devs/value.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// A model file as plain data. It may hold any fault: `checkModel` finds them.
namespace devs::model {

/// Tells components, couplings and notes apart while they are edited. Unique in the process, and never saved.
using Id = std::uint64_t;
Id newId();

/// A key that this version does not know, or whose value has the wrong form, kept so that saving loses nothing.
struct UnknownKey {
  std::string name;
  std::string json;

  bool operator==(const UnknownKey&) const = default;
};
using UnknownKeys = std::vector<UnknownKey>;

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

/// A text value that starts with '=' is an expression.
struct Parameter {
  std::string name;
  Value value;

  bool operator==(const Parameter& other) const { return name == other.name && identical(value, other.value); }
};

bool isExpression(const Value& value);
/// Whether a component, type, port or parameter may be called so: not empty, and without '/' or '.'.
bool isName(std::string_view text);

/// What a parameter's expression calls a member's indices.
inline constexpr std::array<std::string_view, 3> indexNames{"i", "j", "k"};

struct Component {
  [[nodiscard]] bool isArray() const { return !count.isNone(); }
  /// Those of `count`, as they are written.
  [[nodiscard]] std::span<const Value> sizes() const {
    return count.isList() ? count.items() : std::span(&count, isArray() ? 1 : 0);
  }
  /// What stands for it in the path that seeds random streams.
  [[nodiscard]] std::vector<std::string> streamNames() const {
    return streamPath.value_or(std::vector{stream.value_or(name)});
  }

  Id id = newId();
  std::string name{};
  std::string type{};
  /// For an array, a size or a list of up to three. Each may be an expression.
  Value count{};
  /// It is a population.
  bool dynamic = false;
  std::vector<Parameter> parameters{};
  /// For some parameters, a list of the members that have values of their own. Each row has indices and then a value.
  std::vector<Parameter> members{};
  std::optional<Confluence> confluence{};
  std::optional<std::string> stream{};
  /// In place of `stream`, for a component that has changed its level or was made around others.
  std::optional<std::vector<std::string>> streamPath{};
  std::optional<Point> position{};
  /// Drawn with its inputs on the right.
  bool flipped = false;
  UnknownKeys unknown{};

  bool operator==(const Component&) const = default;
};

struct End {
  /// Empty for a port of the coupled type itself.
  std::string component;
  std::string port;
  /// For one member of an array.
  Indices member{};

  auto operator<=>(const End&) const = default;
};

/// As in the file: "door.tick", or a bare port.
std::string formatEnd(const End& end);

/// Which members of one array reach which of another.
enum class Pattern : std::uint8_t { Same, Next, VonNeumann, Moore, Offsets, All, Edges };

struct Coupling {
  Id id = newId();
  End from{};
  End to{};
  std::optional<Pattern> pattern{};
  bool wrap = false;
  /// Each is a list of rows, or an expression.
  Value offsets{};
  Value edges{};
  bool bothWays = false;
  std::vector<Point> bends{};
  UnknownKeys unknown{};

  bool operator==(const Coupling&) const = default;
};

struct Note {
  Id id = newId();
  std::string text{};
  Point position{};
  std::optional<double> width{};
  UnknownKeys unknown{};

  bool operator==(const Note&) const = default;
};

/// Where one of a coupled type's own ports is drawn inside it.
struct Terminal {
  Side side = Side::Input;
  std::string port{};
  Point position{};
  UnknownKeys unknown{};

  bool operator==(const Terminal&) const = default;
};

/// The library that a type was copied from, or saved to.
struct Origin {
  /// Empty for the user's own library. In a file it counts from that file's folder.
  std::string folder{};
  /// For a user's own library, what tells it from anybody else's.
  std::string owner{};
  /// The type's name there.
  std::string type{};
  /// Of the library's type at that time.
  std::string digest{};
  UnknownKeys unknown{};

  bool operator==(const Origin&) const = default;
};

// In a state diagram, a value that is a text is a Lua expression.

struct Phase {
  Id id = newId();
  std::string name{};
  /// With none, for ever.
  Value hold{};
  std::optional<Point> position{};
  UnknownKeys unknown{};

  bool operator==(const Phase&) const = default;
};

struct Arrow {
  [[nodiscard]] bool isTimeOut() const { return input.empty(); }

  Id id = newId();
  std::string from{};
  std::string to{};
  std::string input{};
  bool takesBag = false;
  std::string guard{};
  /// By port.
  std::vector<Parameter> outputs{};
  /// Lua statements, in lines joined by '\n'.
  std::optional<std::string> actions{};
  bool keepsTimer = false;
  /// A point that it passes through.
  std::optional<Point> bend{};
  UnknownKeys unknown{};

  bool operator==(const Arrow&) const = default;
};

struct StateDiagram {
  /// With their first values.
  std::vector<Parameter> variables{};
  /// It starts in the first.
  std::vector<Phase> phases{};
  /// The first that fits is taken. Each is known by its position, from 1.
  std::vector<Arrow> arrows{};
  UnknownKeys unknown{};

  bool operator==(const StateDiagram&) const = default;
};

struct Type {
  /// A module is Lua that other types `require`. No component is of such a type.
  enum class Kind : std::uint8_t { Coupled, Script, Diagram, Module };

  /// The file tells it by the keys that the type has. Only this function knows how.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool isCoupled() const { return kind() == Kind::Coupled; }
  [[nodiscard]] bool isScript() const { return kind() == Kind::Script; }
  [[nodiscard]] bool isDiagram() const { return kind() == Kind::Diagram; }
  [[nodiscard]] bool isModule() const { return kind() == Kind::Module; }
  [[nodiscard]] bool isAtomic() const { return isScript() || isDiagram(); }
  /// Its inputs, outputs or parameters.
  [[nodiscard]] std::vector<std::string> portNames(Side side) const;
  /// The first of that name, or null.
  [[nodiscard]] const Component* findComponent(std::string_view componentName) const;
  /// The component of that full name, or else the array that it is a member of.
  [[nodiscard]] const Component* findStep(const IndexedName& step) const;
  /// The reverse of `formatEnd`.
  [[nodiscard]] End parseEnd(std::string_view text) const;
  /// Whether the end stands for every member of an array.
  [[nodiscard]] bool isWholeArray(const End& end) const;

  std::string name{};
  std::string description{};
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  std::vector<Parameter> parameters{};

  /// Lines joined by '\n'.
  std::optional<std::string> script{};
  /// The script is a module.
  bool module = false;
  std::optional<StateDiagram> diagram{};
  std::optional<Confluence> confluence{};
  std::optional<Clock> clock{};
  /// A Lua expression over the state.
  std::string invariant{};
  bool strictMealy = false;

  std::vector<Component> components{};
  std::vector<Coupling> couplings{};
  std::vector<Note> notes{};
  std::vector<Terminal> terminals{};
  std::optional<Origin> origin{};
  UnknownKeys unknown{};

  bool operator==(const Type&) const = default;
};

struct Simulation {
  /// With no unit or no start where that is at fault.
  [[nodiscard]] Calendar calendar() const;

  std::optional<double> until{};
  /// What happens before this time is left out of results.
  std::optional<double> warmup{};
  std::optional<std::int64_t> seed{};
  std::optional<double> resolution{};
  std::optional<std::int64_t> maxRounds{};
  std::optional<std::int64_t> maxMessages{};
  /// As `Calendar` takes them.
  std::string unit{};
  std::string start{};
  /// For all the model's own atomics.
  bool strictMealy = false;
  UnknownKeys unknown{};

  bool operator==(const Simulation&) const = default;
};

enum class LineStyle : std::uint8_t { Solid, Dashed, Dotted, DashDotted, Points };

struct Series {
  /// A state variable or a port, then any fields: "/station.waiting", "/station.out.wait".
  std::string address{};
  /// "state", "input" or "output" where the name alone is ambiguous; otherwise empty.
  std::string source{};
  /// For the legend, in place of the address.
  std::string name{};
  LineStyle line = LineStyle::Solid;
  UnknownKeys unknown{};

  bool operator==(const Series&) const = default;
};

/// Data from outside the model, drawn over a plot.
struct Measured {
  std::string name{};
  LineStyle line = LineStyle::Points;
  std::vector<Point> points{};
  UnknownKeys unknown{};

  bool operator==(const Measured&) const = default;
};

struct ReferenceLine {
  double value = 0;
  std::string label{};
  UnknownKeys unknown{};

  bool operator==(const ReferenceLine&) const = default;
};

struct Axis {
  /// Why its limits cannot be used. Empty if they can.
  [[nodiscard]] std::string problem() const;

  std::string title{};
  std::string unit{};
  std::optional<double> minimum{};
  std::optional<double> maximum{};
  bool logarithmic = false;
  std::vector<ReferenceLine> lines{};
  UnknownKeys unknown{};

  bool operator==(const Axis&) const = default;
};

struct Plot {
  std::string title{};
  /// "time", "histogram", "xy" or "sequence". The addresses of a sequence chart are bare paths.
  std::string kind = "time";
  std::vector<Series> series{};
  Axis x{};
  Axis y{};
  std::vector<Measured> measured{};
  UnknownKeys unknown{};

  bool operator==(const Plot&) const = default;
};

struct Slider {
  [[nodiscard]] bool hasRange() const { return minimum < maximum && step.value_or(1) > 0; }

  /// One of the root's, spelt as in a setting.
  std::string parameter{};
  double minimum = 0;
  double maximum = 1;
  /// With none, a hundredth of the range.
  std::optional<double> step{};
  UnknownKeys unknown{};

  bool operator==(const Slider&) const = default;
};

struct Breakpoint {
  /// "transition", "message", "condition", "phase" or "arrow".
  std::string kind{};
  /// An atomic's path; for a message, the path and the port, as in "/station.in".
  std::string address{};
  /// An expression over the atomic's state, a transition's kind, a phase's name or an arrow's number.
  std::string condition{};
  bool enabled = true;
  /// It was set in the window, and is kept with the user's settings. It is never written to a model file.
  bool isPersonal = false;
  UnknownKeys unknown{};

  bool operator==(const Breakpoint&) const = default;
};

struct Scenario {
  std::string name{};
  /// Each is named as a sweep is.
  std::vector<Parameter> settings{};
  UnknownKeys unknown{};

  bool operator==(const Scenario&) const = default;
};

/// What `devs optimise` looks for. Its texts are spelt as that command's options are.
struct Optimisation {
  std::vector<std::string> factors{};
  /// One of these two is set.
  std::string minimise{};
  std::string maximise{};
  std::vector<std::string> constraints{};
  std::optional<double> indifference{};
  std::optional<std::int64_t> replications{};
  UnknownKeys unknown{};

  bool operator==(const Optimisation&) const = default;
};

/// Responses and sweeps are spelt as on the command line: "/station.waiting:mean", "servers=2,3,4".
struct Experiment {
  std::vector<std::string> responses{};
  std::vector<std::string> sweeps{};
  std::optional<std::int64_t> replications{};
  /// In place of the model's.
  std::optional<double> warmup{};
  /// Each is run with every combination of the sweeps.
  std::vector<Scenario> scenarios{};
  /// "2%", or "cost=0.5, line=2%".
  std::string precision{};
  std::optional<std::int64_t> maxReplications{};
  /// The address whose course is plotted.
  std::string overTime{};
  Optimisation optimisation{};
  UnknownKeys unknown{};

  bool operator==(const Experiment&) const = default;
};

/// What one type must send, when it is run alone on an input.
struct Test {
  Id id = newId();
  std::string name{};
  /// Empty for the root.
  std::string type{};
  std::vector<Parameter> parameters{};
  std::optional<Confluence> confluence{};
  std::optional<double> until{};
  std::optional<double> tolerance{};
  /// Each is a list of rows: a time, a port and perhaps a value.
  Value input{};
  Value expect{};
  UnknownKeys unknown{};

  bool operator==(const Test&) const = default;
};

struct Model {
  std::string root{};
  Simulation simulation{};
  std::vector<Type> types{};
  std::vector<Plot> plots{};
  std::vector<Slider> sliders{};
  std::vector<Breakpoint> breakpoints{};
  Experiment experiment{};
  std::vector<Test> tests{};
  UnknownKeys unknown{};
  /// Where its file is, and so the tables that it names. It is set only on a model that is about to be built.
  std::string folder{};

  /// Null if the file defines no such type.
  [[nodiscard]] const Type* findType(std::string_view name) const;
  Type* findType(std::string_view name);

  bool operator==(const Model&) const = default;
};

/// The root's parameter that a slider moves, or null.
const Parameter* parameterOf(const Model& model, const Slider& slider);

} // namespace devs::model
