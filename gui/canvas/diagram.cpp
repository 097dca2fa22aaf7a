#include "canvas/diagram.h"

#include "canvas/lettering.h"
#include "canvas/phases.h"
#include "canvas/placement.h"
#include "canvas/routing.h"
#include "model/pairs.h"

#include <algorithm>
#include <cmath>

namespace devs::gui::canvas {
namespace {

constexpr double nodeWidth = 150;
constexpr double defaultNoteWidth = 280;
/// Widths come from counts of characters, so that a model's geometry does not depend on the machine's fonts.
constexpr double characterWidth = 6.6;

template <typename Item> const Item* lookUp(const Diagram& diagram, const std::vector<Item>& items, Id id) {
  const auto found = diagram.index.find(id);
  if (found == diagram.index.end() || found->second >= items.size() || items[found->second].id != id) {
    return nullptr;
  }
  return &items[found->second];
}

std::size_t lettersIn(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
}

double roundedUp(double length) { return std::ceil(length / gridStep) * gridStep; }

bool holdsLines(const model::Parameter& parameter, const Face& face) {
  const auto spec = std::ranges::find(face.parameters, parameter.name, &ParameterSpec::name);
  return spec != face.parameters.end() && spec->meaning == Meaning::Lines && parameter.value.isList();
}

std::string summaryOf(const model::Component& component, const Face& face) {
  constexpr std::size_t lineLength = 26;
  std::string summary;
  for (const model::Parameter& parameter : component.parameters) {
    if (holdsLines(parameter, face) && !parameter.value.items().empty()) {
      const std::span<const Value> lines = parameter.value.items();
      return lines.size() == 1 ? toText(lines[0]) : toText(lines[0]) + '\n' + toText(lines[1]);
    }
    const std::string setting = parameter.name + " = " + briefSetting(parameter.value).toStdString();
    if (!summary.empty()) {
      const bool wraps = summary.find('\n') == std::string::npos && lettersIn(summary + setting) + 2 > lineLength;
      summary += wraps ? "\n" : ",  ";
    }
    summary += setting;
  }
  return summary;
}

Node unsizedNode(const model::Component& component, const Face& face) {
  Node node{.id = component.id,
            .kind = face.kind,
            .name = component.name,
            .type = component.type,
            .summary = summaryOf(component, face),
            .size = component.isArray() && face.shape.sizes.empty() ? "?" : face.shape.format(),
            .isPopulation = component.dynamic,
            .icon = face.icon,
            .flipped = component.flipped,
            .placed = component.position.has_value()};
  node.box.moveTopLeft(withinReach(component.position.value_or(model::Point{})));
  for (const std::string& name : face.ports.inputs) {
    const std::size_t index = node.pins.size();
    node.pins.push_back(
        {.name = name, .side = Side::Input, .mark = index < face.inputMarks.size() ? face.inputMarks[index] : ""});
  }
  for (const std::string& name : face.liveParameters) {
    node.pins.push_back({.name = name, .side = Side::Parameter, .spare = true});
  }
  for (const std::string& name : face.ports.outputs) {
    node.pins.push_back({.name = name, .side = Side::Output});
  }
  return node;
}

void sizeTerminal(Node& node) {
  node.box.setSize({roundedUp(std::clamp(28 + characterWidth * lettersIn(node.name), 60.0, 220.0)), rowHeight});
  node.pins.front().offset = {node.kind == NodeKind::Input ? node.box.width() : 0, rowHeight / 2};
}

void sizeComponent(Node& node) {
  struct Column {
    int rows = 0;
    std::size_t longest = 0;
  } inputs, outputs;
  for (Pin& pin : node.pins) {
    if (!pin.spare) {
      Column& column = pin.side == Side::Output ? outputs : inputs;
      pin.offset.setY(50 + rowHeight * column.rows++);
      column.longest = std::max(column.longest, lettersIn(pin.name));
    }
  }
  const double width = roundedUp(std::max(26 + characterWidth * (inputs.longest + outputs.longest),
                                          48 + 1.1 * characterWidth * lettersIn(node.name)));
  const int rows = std::max({inputs.rows, outputs.rows, 1});
  node.footerTop = 40 + rowHeight * rows;
  // A tall card can spare the room for a second line of state, and a script needs it.
  const bool hasTwoLines = rows > 3 || node.kind == NodeKind::Script || node.summary.find('\n') != std::string::npos;
  const double height = node.footerTop + (hasTwoLines ? 30 : 20);
  node.box.setSize({std::clamp(width, nodeWidth, 2 * nodeWidth), height});
  int spares = 0;
  for (Pin& pin : node.pins) {
    pin.offset.setX(node.facing(pin) > 0 ? node.box.width() : 0);
    if (pin.spare) {
      pin.offset.setY(height + rowHeight * (0.7 + spares++));
    }
  }
}

std::optional<std::size_t> pinNamed(const Node& node, const std::string& name, bool source) {
  const auto found = std::ranges::find_if(
      node.pins, [&](const Pin& pin) { return (pin.side == Side::Output) == source && pin.name == name; });
  return found == node.pins.end() ? std::nullopt : std::optional<std::size_t>(found - node.pins.begin());
}

std::string labelOf(const model::Coupling& coupling) {
  const auto detailOf = [](const model::End& end) {
    return IndexedName{"", end.member}.format() + (end.port.find('#') != std::string::npos ? end.port : "");
  };
  const std::string from = detailOf(coupling.from);
  const std::string to = detailOf(coupling.to);
  if (from.empty() && to.empty()) {
    return model::describePattern(coupling);
  }
  return (from.empty() ? "" : from + ' ') + "→" + (to.empty() ? "" : ' ' + to);
}

/// A wire to a port for each member is drawn to the first of those.
std::string firstNumbered(std::string port) {
  const std::size_t mark = port.find('#');
  return mark == std::string::npos ? port : port.replace(mark, 1, "1");
}

class DiagramBuilder {
public:
  Diagram build(const model::Type& type, const FaceOf& faceOf) {
    diagram_.nodes.reserve(type.components.size() + type.inputs.size() + type.outputs.size());
    for (const model::Component& component : type.components) {
      components_.try_emplace(component.name, diagram_.nodes.size());
      add(diagram_.nodes, unsizedNode(component, faceOf(component)));
    }
    addTerminals(type);
    for (const model::Coupling& coupling : type.couplings) {
      Wire wire{.id = coupling.id,
                .from = attach(coupling.from, true),
                .to = attach(coupling.to, false),
                .label = labelOf(coupling)};
      for (const model::Point bend : coupling.bends) {
        wire.bends.push_back(toModel(withinReach(bend)));
      }
      add(diagram_.wires, std::move(wire));
    }
    for (Node& node : diagram_.nodes) {
      if (node.isTerminal()) {
        sizeTerminal(node);
      } else {
        sizeComponent(node);
      }
    }
    for (const model::Note& note : type.notes) {
      add(diagram_.notes, boxFor(note));
    }
    return std::move(diagram_);
  }

private:
  template <typename Item> void add(std::vector<Item>& items, Item item) {
    diagram_.index[item.id] = items.size();
    items.push_back(std::move(item));
  }

  std::size_t terminal(Side side, const std::string& name, bool loose) {
    const Id id = terminalId(side, name);
    if (!diagram_.index.contains(id)) {
      const bool input = side == Side::Input;
      add(diagram_.nodes, {.id = id,
                           .kind = input ? NodeKind::Input : NodeKind::Output,
                           .name = name,
                           .pins = {{.name = name, .side = input ? Side::Output : Side::Input, .undeclared = loose}},
                           .loose = loose});
    }
    return diagram_.index[id];
  }

  void addTerminals(const model::Type& type) {
    for (const std::string& name : type.inputs) {
      terminal(Side::Input, name, false);
    }
    for (const std::string& name : type.outputs) {
      terminal(Side::Output, name, false);
    }
    for (const model::Terminal& stored : type.terminals) {
      if (const auto found = diagram_.index.find(terminalId(stored.side, stored.port)); found != diagram_.index.end()) {
        diagram_.nodes[found->second].box.moveTopLeft(withinReach(stored.position));
        diagram_.nodes[found->second].placed = true;
      }
    }
  }

  /// The pin for a coupling's end, made up if need be so that every coupling can be seen and deleted.
  PinRef attach(const model::End& end, bool source) {
    const auto component = components_.find(end.component);
    if (const auto first =
            diagram_.index.find(terminalId(source ? Side::Input : Side::Output, firstNumbered(end.port)));
        end.component.empty() && first != diagram_.index.end()) {
      return {first->second, 0};
    }
    if (end.component.empty() || component == components_.end()) {
      return {terminal(source ? Side::Input : Side::Output, formatPin(end).toStdString(), true), 0};
    }
    Node& node = diagram_.nodes[component->second];
    for (const std::string& name : {end.port, firstNumbered(end.port)}) {
      if (const auto pin = pinNamed(node, name, source)) {
        node.pins[*pin].spare = false;
        return {component->second, *pin};
      }
    }
    node.pins.push_back({.name = end.port,
                         .side = source ? Side::Output : Side::Input,
                         .undeclared = node.kind != NodeKind::UnknownType});
    return {component->second, node.pins.size() - 1};
  }

  Diagram diagram_;
  std::unordered_map<std::string_view, std::size_t> components_;
};

} // namespace

QPointF withinReach(model::Point point) {
  constexpr double reach = 1e7;
  return {std::clamp(point.x, -reach, reach), std::clamp(point.y, -reach, reach)};
}

NoteBox boxFor(const model::Note& note) {
  const QString text = QString::fromStdString(note.text);
  const double width = std::clamp(note.width.value_or(defaultNoteWidth), 60.0, 4000.0);
  return {note.id, text, {withinReach(note.position), noteSize(text, width)}};
}

double snapped(double coordinate) { return std::round(coordinate / gridStep) * gridStep + 0.0; }

QPointF snapped(QPointF point) { return {snapped(point.x()), snapped(point.y())}; }

const Node* Diagram::node(Id id) const { return lookUp(*this, nodes, id); }

const Wire* Diagram::wire(Id id) const { return lookUp(*this, wires, id); }

const NoteBox* Diagram::note(Id id) const { return lookUp(*this, notes, id); }

Id Diagram::itemAt(std::size_t place) const {
  if (place < nodes.size()) {
    return nodes[place].id;
  }
  place -= nodes.size();
  return place < wires.size() ? wires[place].id : notes.at(place - wires.size()).id;
}

std::size_t Diagram::placeOf(Id id) const {
  if (node(id) != nullptr) {
    return index.at(id);
  }
  return nodes.size() + (wire(id) != nullptr ? 0 : wires.size()) + index.at(id);
}

QRectF Diagram::boxOf(Id id) const {
  if (const Node* found = node(id)) {
    return found->box;
  }
  if (const NoteBox* found = note(id)) {
    return found->box;
  }
  const Wire* found = wire(id);
  return found ? found->bounds : QRectF();
}

model::End Diagram::end(PinRef ref) const {
  const Node& owner = nodes[ref.node];
  if (pin(ref).isWhole) {
    return {"", owner.name};
  }
  if (const std::size_t dot = owner.name.find('.'); owner.loose && dot != std::string::npos) {
    return {owner.name.substr(0, dot), owner.name.substr(dot + 1)};
  }
  return {owner.isTerminal() ? std::string() : owner.name, pin(ref).name};
}

std::optional<PinRef> Diagram::findPin(const model::End& end, bool source) const {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].isTerminal() ? end.component.empty() : nodes[i].name == end.component) {
      if (const auto found = pinNamed(nodes[i], end.port, source)) {
        return PinRef{i, *found};
      }
    }
  }
  return std::nullopt;
}

QRectF Diagram::bounds() const {
  QRectF all;
  for (const Node& each : nodes) {
    all |= each.box.adjusted(isOfPhases && &each == nodes.data() ? -startMarkLength : 0, 0, 0, 0);
  }
  for (const Wire& each : wires) {
    all |= each.bounds;
  }
  for (const NoteBox& each : notes) {
    all |= each.box;
  }
  return all;
}

Diagram buildDiagram(const model::Type& type, const FaceOf& faceOf) {
  if (type.isDiagram()) {
    return buildPhases(type);
  }
  Diagram diagram = DiagramBuilder().build(type, faceOf);
  placeUnplaced(diagram);
  routeWires(diagram);
  return diagram;
}

Node looseNode(const model::Component& component, const Face& face) {
  Node node = unsizedNode(component, face);
  sizeComponent(node);
  return node;
}

Id terminalId(Side side, std::string_view port) {
  // The model counts its ids up from 1, so none has the top bit.
  return (Id{1} << 63U) | (std::hash<std::string_view>{}(port) << 1U) | (side == Side::Input ? 0U : 1U);
}

QString formatPin(const model::End& end) { return QString::fromStdString(model::formatEnd(end)); }

} // namespace devs::gui::canvas
