#include "canvas/commands.h"

#include "canvas/editor.h"
#include "canvas/hit.h"
#include "canvas/phase_commands.h"
#include "canvas/placement.h"
#include "document/catalog.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/add.h"
#include "editing/arrays.h"
#include "editing/diagram_edits.h"
#include "editing/names.h"
#include "editing/remove.h"
#include "editing/rename.h"

#include <algorithm>

namespace devs::gui::canvas {
namespace {

using Positions = std::unordered_map<Id, QPointF>;

/// Room for an arrow and a turn.
constexpr double wireRoom = 50;

model::End endAt(const Node& node, Side side) { return {node.name, node.pins[*firstPin(node, side)].name}; }

void spliceInto(model::Type& type, Id wire, const Node& node) {
  const auto coupling = std::ranges::find(type.couplings, wire, &model::Coupling::id);
  if (coupling != type.couplings.end()) {
    model::End target = std::exchange(coupling->to, endAt(node, Side::Input));
    coupling->bends.clear();
    fitPattern(type, *coupling);
    type.couplings.insert(coupling + 1, {.from = endAt(node, Side::Output), .to = std::move(target)});
  }
}

/// Puts a node in line with a wire that runs rightwards, and moves what lies ahead if there is no room for it.
void makeRoom(model::Type& type, const Diagram& diagram, const Wire& wire, Node& node) {
  const QPointF start = diagram.position(wire.from);
  const QPointF end = diagram.position(wire.to);
  if (end.x() <= start.x() || diagram.nodes[wire.from.node].flipped || diagram.nodes[wire.to.node].flipped) {
    return;
  }
  const double level =
      std::abs(node.box.center().y() - start.y()) <= std::abs(node.box.center().y() - end.y()) ? start.y() : end.y();
  node.box.moveTop(level - node.pins[*firstPin(node, Side::Input)].offset.y());
  node.box.moveLeft(std::max(std::min(node.box.left(), end.x() - wireRoom - node.box.width()), start.x() + wireRoom));
  const double shift = snapped(node.box.right() + wireRoom - end.x());
  if (shift <= 0) {
    return;
  }
  Positions moved;
  for (const Node& other : diagram.nodes) {
    if (other.box.left() > start.x()) {
      moved[other.id] = other.box.topLeft() + QPointF(shift, 0);
    }
  }
  setPositions(type, moved);
  for (model::Coupling& coupling : type.couplings) {
    for (model::Point& bend : coupling.bends) {
      bend.x += bend.x > start.x() ? shift : 0;
    }
  }
}

/// The selected nodes and notes.
std::vector<std::pair<Id, QRectF>> selectedBoxes(const Editor& editor) {
  std::vector<std::pair<Id, QRectF>> boxes;
  for (const Id id : editor.selection()) {
    if (!editor.diagram().wire(id)) {
      boxes.emplace_back(id, editor.diagram().boxOf(id));
    }
  }
  return boxes;
}

std::span<model::Arrow> arrowsOf(model::Type& type) {
  return type.diagram ? type.diagram->arrows : std::span<model::Arrow>();
}

Side sideOf(const Node& terminal) { return terminal.kind == NodeKind::Input ? Side::Input : Side::Output; }

} // namespace

void showNotices(Editor& editor, const Notices& notices) {
  if (!notices.empty()) {
    constexpr std::size_t mostShown = 5;
    QStringList lines;
    for (const std::string& notice : std::span(notices).first(std::min(notices.size(), mostShown))) {
      lines << QString::fromStdString(notice);
    }
    if (notices.size() > mostShown) {
      lines << QStringLiteral("And %1 more.").arg(notices.size() - mostShown);
    }
    editor.notify(lines.join('\n'));
  }
}

QPointF cornerFor(const Node& node, QPointF at) { return snapped(at - QPointF(node.box.width() / 2, 40)); }

bool canSplice(const Node& node) {
  return !node.isTerminal() && node.kind != NodeKind::Phase && firstPin(node, Side::Input) &&
         firstPin(node, Side::Output);
}

void addNode(Editor& editor, const std::string& type, QPointF at, const Attachment& attachment) {
  const std::string level = editor.focus().typeName();
  Id added = 0;
  Notices notices;
  const bool done = editor.editModel("Add Component", [&](model::Model& model) {
    model::Component& component = addComponent(model, level, type, std::nullopt);
    model::Type& owner = *model.findType(level);
    added = component.id;
    std::ranges::copy(attachment.parameters, std::back_inserter(component.parameters));
    if (type.starts_with('/') && component.type != bareTypeName(type) &&
        editor.document().model().findType(component.type) == nullptr) {
      notices.push_back("It was added as '" + component.type + "', since the model has another '" +
                        std::string(bareTypeName(type)) + "'. To replace that, drop this on one of its cards.");
    }
    Face face = faceOf(editor.document(), owner, component);
    if (const model::Type* own = model.findType(component.type)) {
      // The document does not know it yet if it has just been copied from the user's library.
      face.ports = {own->inputs, own->outputs};
    }
    Node node = looseNode(component, face);
    node.box.moveTopLeft(cornerFor(node, at));
    const Side side = attachment.endSends ? Side::Input : Side::Output;
    const Wire* wire = editor.diagram().wire(attachment.splice);
    if (wire && canSplice(node)) {
      makeRoom(owner, editor.diagram(), *wire, node);
      spliceInto(owner, wire->id, node);
    } else {
      if (const auto pin = firstPin(node, side); pin && attachment.end) {
        node.box.moveTopLeft(snapped(at - node.pins[*pin].offset));
        owner.couplings.push_back({.from = attachment.endSends ? *attachment.end : endAt(node, side),
                                   .to = attachment.endSends ? endAt(node, side) : *attachment.end});
      }
      node.box.moveTopLeft(freePlace(editor.diagram(), node.box));
    }
    component.position = toModel(node.box.topLeft());
  });
  if (done) {
    editor.select({added});
    showNotices(editor, notices);
  }
}

void moveSelection(Editor& editor, QPointF offset, Id splice, const QString& mergeKey) {
  const Diagram& diagram = editor.diagram();
  const model::Type* level = editor.focus().level();
  if (!level) {
    return;
  }
  Positions positions;
  for (const auto& [id, box] : selectedBoxes(editor)) {
    positions[id] = box.topLeft() + offset;
  }
  const auto change = [&](model::Type& type) {
    setPositions(type, positions);
    for (model::Coupling& coupling : type.couplings) {
      const Wire& wire = *diagram.wire(coupling.id);
      if (positions.contains(diagram.nodes[wire.from.node].id) && positions.contains(diagram.nodes[wire.to.node].id)) {
        for (model::Point& bend : coupling.bends) {
          bend = toModel(toQt(bend) + offset);
        }
      }
    }
    for (model::Arrow& arrow : arrowsOf(type)) {
      const Wire& wire = *diagram.wire(arrow.id);
      if (arrow.bend && positions.contains(diagram.nodes[wire.from.node].id) &&
          positions.contains(diagram.nodes[wire.to.node].id)) {
        arrow.bend = toModel(toQt(*arrow.bend) + offset);
      }
    }
    if (const Wire* wire = diagram.wire(splice)) {
      Node node = *editor.selectedNode();
      node.box.translate(offset);
      makeRoom(type, diagram, *wire, node);
      setPositions(type, {{node.id, node.box.topLeft()}});
      spliceInto(type, splice, node);
    }
  };
  editor.edit(splice != 0 ? "Splice" : "Move", change, mergeKey);
}

void deleteSelection(Editor& editor) {
  const Diagram& diagram = editor.diagram();
  const std::string level = editor.focus().typeName();
  editor.editModel("Delete", [&](model::Model& model) {
    std::vector<Id> items = editor.selection();
    // A node may stand for a component that is missing, and then only its wires are there to remove.
    for (const Wire& wire : diagram.wires) {
      if (editor.isSelected(diagram.nodes[wire.from.node].id) || editor.isSelected(diagram.nodes[wire.to.node].id)) {
        items.push_back(wire.id);
      }
    }
    showNotices(editor, removeItems(model, level, items));
    for (const Node& node : diagram.nodes) {
      if (node.isTerminal() && !node.loose && editor.isSelected(node.id)) {
        showNotices(editor, removePort(model, level, sideOf(node), node.name));
      }
    }
  });
}

void couple(Editor& editor, PinRef first, PinRef second, Id moved) {
  const Diagram& diagram = editor.diagram();
  if (const QString reason = rejection(diagram, first, second, moved); !reason.isEmpty()) {
    editor.notify(reason);
    return;
  }
  if (diagram.pin(first).side != Side::Output) {
    std::swap(first, second);
  }
  if (diagram.isOfPhases) {
    drawArrow(editor, first, second, moved);
    return;
  }
  editor.edit(moved != 0 ? "Move Wire" : "Add Wire", [&](model::Type& type) {
    const auto found = std::ranges::find(type.couplings, moved, &model::Coupling::id);
    model::Coupling& coupling = found == type.couplings.end() ? type.couplings.emplace_back() : *found;
    const Wire* old = diagram.wire(moved);
    for (const auto& [end, pin, oldPin] :
         {std::tuple(&coupling.from, first, &Wire::from), std::tuple(&coupling.to, second, &Wire::to)}) {
      if (old == nullptr || old->*oldPin != pin) {
        *end = diagram.end(pin);
        coupling.bends.clear();
      }
    }
    fitPattern(type, coupling);
    if (old == nullptr) {
      spreadOverStations(type, coupling.id);
    }
  });
}

void setBends(Editor& editor, Id wire, const std::vector<model::Point>& bends) {
  if (editor.diagram().isOfPhases) {
    editor.edit("Bend Arrow", [&](model::Type& type) { arrowWithId(type, wire).bend = bends.front(); });
    return;
  }
  editor.edit("Bend Wire",
              [&](model::Type& type) { std::ranges::find(type.couplings, wire, &model::Coupling::id)->bends = bends; });
}

void straightenSelection(Editor& editor) {
  editor.edit("Remove Bends", [&](model::Type& type) {
    for (model::Arrow& arrow : arrowsOf(type)) {
      arrow.bend = editor.isSelected(arrow.id) ? std::nullopt : arrow.bend;
    }
    for (model::Coupling& coupling : type.couplings) {
      if (editor.isSelected(coupling.id)) {
        coupling.bends.clear();
      }
    }
  });
}

void flipSelection(Editor& editor) {
  editor.edit("Flip", [&](model::Type& type) {
    for (model::Component& component : type.components) {
      component.flipped = component.flipped != editor.isSelected(component.id);
    }
  });
}

void alignSelection(Editor& editor, Qt::AlignmentFlag edge) {
  const auto boxes = selectedBoxes(editor);
  QRectF all;
  for (const auto& [id, box] : boxes) {
    all |= box;
  }
  const bool horizontal = (edge & Qt::AlignHorizontal_Mask) != 0;
  double share = 0.5;
  if (edge == Qt::AlignLeft || edge == Qt::AlignTop) {
    share = 0;
  } else if (edge == Qt::AlignRight || edge == Qt::AlignBottom) {
    share = 1;
  }
  Positions positions;
  for (const auto& [id, box] : boxes) {
    positions[id] = horizontal ? QPointF(all.left() + (all.width() - box.width()) * share, box.top())
                               : QPointF(box.left(), all.top() + (all.height() - box.height()) * share);
  }
  editor.edit("Align", [&](model::Type& type) { setPositions(type, positions); });
}

void distributeSelection(Editor& editor, Qt::Orientation orientation) {
  auto boxes = selectedBoxes(editor);
  if (boxes.size() < 3) {
    return;
  }
  const QPointF axis = orientation == Qt::Horizontal ? QPointF(1, 0) : QPointF(0, 1);
  const auto start = [&](const auto& item) { return QPointF::dotProduct(item.second.topLeft(), axis); };
  const auto end = [&](const auto& item) { return QPointF::dotProduct(item.second.bottomRight(), axis); };
  std::ranges::stable_sort(boxes, {}, start);
  double spare = end(boxes.back()) - start(boxes.front());
  for (const auto& item : boxes) {
    spare -= end(item) - start(item);
  }
  Positions positions;
  double next = start(boxes.front());
  for (const auto& item : boxes) {
    positions[item.first] = item.second.topLeft() + axis * std::round(next - start(item));
    next += end(item) - start(item) + spare / static_cast<double>(boxes.size() - 1);
  }
  editor.edit("Distribute", [&](model::Type& type) { setPositions(type, positions); });
}

void applyLayout(Editor& editor, const Positions& positions) {
  editor.edit("Lay Out", [&](model::Type& type) {
    for (model::Arrow& arrow : arrowsOf(type)) {
      arrow.bend = positions.contains(arrow.id) ? std::optional(toModel(positions.at(arrow.id))) : std::nullopt;
    }
    setPositions(type, positions);
    for (model::Component& component : type.components) {
      component.flipped = false;
    }
    for (model::Coupling& coupling : type.couplings) {
      coupling.bends.clear();
    }
  });
}

void writeNote(model::Type& type, Id note, QPointF position, const QString& text) {
  const auto found = std::ranges::find(type.notes, note, &model::Note::id);
  if (text.trimmed().isEmpty()) {
    std::erase_if(type.notes, [&](const model::Note& each) { return each.id == note; });
  } else if (found != type.notes.end()) {
    found->text = text.toStdString();
  } else {
    type.notes.push_back({.id = note, .text = text.toStdString(), .position = toModel(position)});
  }
}

void setNoteText(Editor& editor, Id note, QPointF position, const QString& text) {
  const Id id = note != 0 ? note : model::newId();
  const bool done = editor.edit(note != 0 ? "Edit Note" : "Add Note",
                                [&](model::Type& type) { writeNote(type, id, position, text); });
  if (done && editor.diagram().note(id)) {
    editor.select({id});
  }
}

void setNoteWidth(Editor& editor, Id note, double width) {
  editor.edit("Resize Note",
              [&](model::Type& type) { std::ranges::find(type.notes, note, &model::Note::id)->width = width; });
}

std::string freshPortName(const Editor& editor, const std::string& stem) {
  const model::Type* level = editor.focus().level();
  return level ? FreshNames::forPorts(*level).take(stem) : stem;
}

void addTerminal(Editor& editor, Side side, const std::string& name, std::optional<QPointF> position,
                 const std::optional<model::End>& wiredTo) {
  const bool input = side == Side::Input;
  const bool done = editor.edit(input ? "Add Input" : "Add Output", [&](model::Type& type) {
    std::vector<std::string>& ports = input ? type.inputs : type.outputs;
    if (!model::isName(name)) {
      throw std::runtime_error("A port's name cannot be empty, or hold “/” or “.”");
    }
    if (std::ranges::count(ports, name) > 0) {
      throw std::runtime_error("There is a port “" + name + "” already");
    }
    if (input && std::ranges::count(type.parameters, name, &model::Parameter::name) > 0) {
      throw std::runtime_error("“" + name + "” is the name of a parameter");
    }
    ports.push_back(name);
    if (position) {
      setPositions(type, {{terminalId(side, name), snapped(*position)}});
    }
    if (wiredTo) {
      const model::End own{"", name};
      type.couplings.push_back({.from = input ? own : *wiredTo, .to = input ? *wiredTo : own});
    }
  });
  if (done) {
    editor.select({terminalId(side, name)});
  }
}

void renameNode(Editor& editor, Id id, const std::string& name) {
  const Node* node = editor.diagram().node(id);
  if (!node) {
    return;
  }
  if (node->kind == NodeKind::Phase) {
    editor.editModel("Rename", [&](model::Model& model) { renamePhase(model, editor.focus().typeName(), id, name); });
    return;
  }
  if (!node->isTerminal()) {
    editor.editModel("Rename",
                     [&](model::Model& model) { renameComponent(model, editor.focus().typeName(), id, name); });
    return;
  }
  const Side side = sideOf(*node);
  const auto rename = [&](model::Model& model) {
    showNotices(editor, renamePort(model, editor.focus().typeName(), side, node->name, name));
  };
  if (editor.editModel("Rename Port", rename)) {
    editor.select({terminalId(side, name)});
  }
}

void reorderTerminal(Editor& editor, int step) {
  const Node* node = editor.selectedNode();
  if (!node || !node->isTerminal() || node->loose) {
    return;
  }
  editor.edit("Reorder Ports", [&](model::Type& type) {
    std::vector<std::string>& ports = node->kind == NodeKind::Input ? type.inputs : type.outputs;
    const auto place = std::ranges::find(ports, node->name) - ports.begin();
    if (place + step >= 0 && place + step < std::ssize(ports)) {
      const Node& other = *editor.diagram().node(terminalId(sideOf(*node), ports[place + step]));
      setPositions(type, {{node->id, other.box.topLeft()}, {other.id, node->box.topLeft()}});
      std::swap(ports[place], ports[place + step]);
    }
  });
}

} // namespace devs::gui::canvas
