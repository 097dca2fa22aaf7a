#pragma once

#include "model/model.h"

#include <QPolygonF>
#include <QRectF>

#include <functional>
#include <unordered_map>

/// One coupled type or state diagram as it is drawn: geometry only, in the units of the model file's positions.
namespace devs::gui::canvas {

using model::Id;

inline constexpr double gridStep = 10;
inline constexpr double rowHeight = 20;
inline constexpr double notePadding = 10;

double snapped(double coordinate);
QPointF snapped(QPointF point);
inline QPointF toQt(model::Point point) { return {point.x, point.y}; }
inline model::Point toModel(QPointF point) { return {point.x(), point.y()}; }

/// Where wires attach. They run from an Output pin to an Input or Parameter pin.
struct Pin {
  std::string name;
  Side side = Side::Input;
  /// From the node's top-left corner.
  QPointF offset{};
  /// Named by a coupling, but not by the node's type.
  bool undeclared = false;
  /// A live parameter with no wire. It hangs under the node, and shows only while a wire is drawn there.
  bool spare = false;
  /// It stands for the whole node, and is not drawn.
  bool isWhole = false;
  /// Written before its name.
  std::string mark{};
};

enum class NodeKind : std::uint8_t { Block, Script, Coupled, UnknownType, Input, Output, Phase };

/// A component, a phase, or a terminal: a port of the coupled type itself.
struct Node {
  Id id = 0;
  NodeKind kind = NodeKind::Block;
  std::string name{};
  std::string type{};
  /// The parameters that the component sets, on one line or two.
  std::string summary{};
  /// Of an array, as in "50 × 50". Empty for any other component.
  std::string size{};
  bool isPopulation = false;
  /// SVG source that outlives it, or null for the usual one of its kind.
  const std::string* icon = nullptr;
  QRectF box{};
  /// How far below the top the ports end and the summary starts.
  double footerTop = 0;
  std::vector<Pin> pins{};
  bool flipped = false;
  /// The position is the model's, not one chosen for display.
  bool placed = false;
  /// A terminal that stands for a coupling's end which names nothing.
  bool loose = false;

  [[nodiscard]] bool isTerminal() const { return kind == NodeKind::Input || kind == NodeKind::Output; }
  /// 1 if wires meet that pin on the node's right, -1 if on its left.
  [[nodiscard]] int facing(const Pin& pin) const { return (pin.side == Side::Output) != flipped ? 1 : -1; }
};

/// Indices of a node and of one of its pins.
struct PinRef {
  std::size_t node = 0;
  std::size_t pin = 0;

  auto operator<=>(const PinRef&) const = default;
};

struct Wire {
  Id id = 0;
  PinRef from{};
  PinRef to{};
  /// Its pattern, or the members or numbered ports at its ends.
  std::string label{};
  std::vector<model::Point> bends{};
  /// Horizontal and vertical segments or, for an arrow, the short pieces of a curve.
  QPolygonF path{};
  QRectF bounds{};
  /// For an arrow, whose label has several lines.
  QRectF labelBox{};
};

struct NoteBox {
  Id id = 0;
  QString text{};
  QRectF box{};
};

struct Diagram {
  /// Its nodes are phases, the first of which is the initial one, and its wires are arrows.
  bool isOfPhases = false;
  std::vector<Node> nodes;
  std::vector<Wire> wires;
  std::vector<NoteBox> notes;
  /// From an item's id to its place in whichever of the three lists holds it.
  std::unordered_map<Id, std::size_t> index;

  /// Each is null if the id is not that of such an item.
  [[nodiscard]] const Node* node(Id id) const;
  [[nodiscard]] const Wire* wire(Id id) const;
  [[nodiscard]] const NoteBox* note(Id id) const;
  /// Nodes, then wires, then notes.
  [[nodiscard]] std::size_t itemCount() const { return nodes.size() + wires.size() + notes.size(); }
  [[nodiscard]] Id itemAt(std::size_t place) const;
  [[nodiscard]] std::size_t placeOf(Id id) const;
  /// The box of a node or a note, or the bounds of a wire.
  [[nodiscard]] QRectF boxOf(Id id) const;

  [[nodiscard]] const Pin& pin(PinRef ref) const { return nodes[ref.node].pins[ref.pin]; }
  [[nodiscard]] QPointF position(PinRef ref) const { return nodes[ref.node].box.topLeft() + pin(ref).offset; }
  [[nodiscard]] model::End end(PinRef ref) const;
  [[nodiscard]] std::optional<PinRef> findPin(const model::End& end, bool source) const;
  [[nodiscard]] QRectF bounds() const;
};

/// What a component's type makes of it.
struct Face {
  NodeKind kind = NodeKind::UnknownType;
  Ports ports{};
  std::vector<std::string> liveParameters{};
  const std::string* icon = nullptr;
  std::vector<std::string> inputMarks{};
  ArrayShape shape{};
  std::span<const ParameterSpec> parameters{};
};
using FaceOf = std::function<Face(const model::Component&)>;

/// Accepts a type with any faults. Whatever has no position is given one, and the wires are routed.
Diagram buildDiagram(const model::Type& type, const FaceOf& faceOf);
NoteBox boxFor(const model::Note& note);
/// A file may hold any number, and painting one far beyond the range of pixels overflows.
QPointF withinReach(model::Point point);
/// A component's node, with no wires, at the origin.
Node looseNode(const model::Component& component, const Face& face);

/// Terminals have no id in the model. This one lasts as long as the port keeps its name.
Id terminalId(Side side, std::string_view port);
/// "component.port", or the bare port.
QString formatPin(const model::End& end);

} // namespace devs::gui::canvas
