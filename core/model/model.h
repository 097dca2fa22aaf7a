#pragma once

#include <devs/network.h>
#include <devs/value.h>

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

  bool operator==(const Parameter&) const = default;
};

bool isExpression(const Value& value);
/// Whether a component, type, port or parameter may be called so: not empty, and without '/' or '.'.
bool isName(std::string_view text);

struct Component {
  Id id = newId();
  std::string name{};
  std::string type{};
  std::vector<Parameter> parameters{};
  std::optional<Confluence> confluence{};
  std::optional<std::string> stream{};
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

  auto operator<=>(const End&) const = default;
};

/// As in the file: "door.tick", or a bare port.
std::string spell(const End& end);

struct Coupling {
  Id id = newId();
  End from{};
  End to{};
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

struct Type {
  std::string name{};
  std::string description{};
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  std::vector<Parameter> parameters{};

  /// Lines joined by '\n'. A type with a script is atomic; any other is coupled.
  std::optional<std::string> script{};
  std::optional<Confluence> confluence{};
  std::optional<Clock> clock{};

  std::vector<Component> components{};
  std::vector<Coupling> couplings{};
  std::vector<Note> notes{};
  std::vector<Terminal> terminals{};
  UnknownKeys unknown{};

  bool operator==(const Type&) const = default;
};

struct Simulation {
  std::optional<double> until{};
  std::optional<std::int64_t> seed{};
  std::optional<double> resolution{};
  std::optional<std::int64_t> maxRounds{};
  std::optional<std::int64_t> maxMessages{};
  UnknownKeys unknown{};

  bool operator==(const Simulation&) const = default;
};

struct Series {
  /// A state variable or a port, then any fields: "/station.waiting", "/station.out.wait".
  std::string address{};
  /// "state", "input" or "output" where the name alone is ambiguous; otherwise empty.
  std::string source{};
  UnknownKeys unknown{};

  bool operator==(const Series&) const = default;
};

struct Plot {
  std::string title{};
  /// "time", "histogram", "xy" or "sequence". The addresses of a sequence chart are bare paths.
  std::string kind = "time";
  std::vector<Series> series{};
  UnknownKeys unknown{};

  bool operator==(const Plot&) const = default;
};

struct Breakpoint {
  /// "transition", "message" or "condition".
  std::string kind{};
  /// An atomic's path; for a message, the path and the port, as in "/station.in".
  std::string address{};
  /// An expression over the atomic's state, or for a transition its kind; empty for any.
  std::string condition{};
  bool enabled = true;
  UnknownKeys unknown{};

  bool operator==(const Breakpoint&) const = default;
};

/// Responses and sweeps are spelt as on the command line: "/station.waiting:mean", "servers=2,3,4".
struct Experiment {
  std::vector<std::string> responses{};
  std::vector<std::string> sweeps{};
  std::optional<std::int64_t> replications{};
  std::optional<double> warmup{};
  UnknownKeys unknown{};

  bool operator==(const Experiment&) const = default;
};

struct Model {
  std::string root{};
  Simulation simulation{};
  std::vector<Type> types{};
  std::vector<Plot> plots{};
  std::vector<Breakpoint> breakpoints{};
  Experiment experiment{};
  UnknownKeys unknown{};

  /// Null if the file defines no such type.
  [[nodiscard]] const Type* findType(std::string_view name) const;
  Type* findType(std::string_view name);

  bool operator==(const Model&) const = default;
};

} // namespace devs::model
