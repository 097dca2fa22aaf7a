#include "canvas/editor.h"

#include "document/document.h"
#include "document/focus.h"
#include "editing/pool_names.h"
#include "model/address.h"

#include <QScopedValueRollback>

#include <algorithm>
#include <set>

namespace devs::gui::canvas {
namespace {

/// The types that have an error, in themselves or anywhere below.
std::set<std::string> typesAtFault(const Document& document) {
  std::set<std::string> faulty;
  for (const model::Fault& fault : document.faults()) {
    if (fault.severity == model::Fault::Severity::Error && !fault.type.empty()) {
      faulty.insert(fault.type);
    }
  }
  if (faulty.empty()) {
    return faulty;
  }
  std::unordered_map<std::string, std::set<std::string>> users;
  for (const model::Type& type : document.model().types) {
    for (const model::Component& component : type.components) {
      users[component.type].insert(type.name);
    }
  }
  std::vector<std::string> waiting(faulty.begin(), faulty.end());
  while (!waiting.empty()) {
    const std::string type = std::move(waiting.back());
    waiting.pop_back();
    for (const std::string& user : users[type]) {
      if (faulty.insert(user).second) {
        waiting.push_back(user);
      }
    }
  }
  return faulty;
}

void setTerminalPositions(model::Type& type, Side side, const std::unordered_map<Id, QPointF>& positions) {
  for (const std::string& port : side == Side::Input ? type.inputs : type.outputs) {
    const auto position = positions.find(terminalId(side, port));
    if (position == positions.end()) {
      continue;
    }
    const auto stored = std::ranges::find_if(type.terminals, [&](const model::Terminal& terminal) {
      return terminal.side == side && terminal.port == port;
    });
    if (stored == type.terminals.end()) {
      type.terminals.push_back({side, port, toModel(position->second)});
    } else {
      stored->position = toModel(position->second);
    }
  }
}

} // namespace

Face faceOf(const Document& document, const model::Type& owner, const model::Component& component) {
  constexpr std::array kinds{NodeKind::UnknownType, NodeKind::Block, NodeKind::Script, NodeKind::Coupled};
  static const std::string diagramIcon = iconSource("state-diagram").toStdString();
  const model::Type* own = document.model().findType(component.type);
  const std::string* ownIcon = own != nullptr && own->isDiagram() ? &diagramIcon : nullptr;
  Outline outline = document.outline(owner, component);
  return {.kind = kinds.at(static_cast<std::size_t>(outline.kind)),
          .ports = std::move(outline.ports),
          .liveParameters = std::move(outline.liveParameters),
          .icon = outline.native ? &outline.native->info().icon : ownIcon,
          .inputMarks = std::move(outline.inputMarks),
          .shape = document.shapeOf(component),
          .parameters = outline.native ? outline.native->info().parameters : std::span<const ParameterSpec>()};
}

Diagram diagramOf(const Document& document, const model::Type& type) {
  return buildDiagram(type, [&](const model::Component& component) { return faceOf(document, type, component); });
}

void setPositions(model::Type& type, const std::unordered_map<Id, QPointF>& positions) {
  for (model::Component& component : type.components) {
    if (const auto found = positions.find(component.id); found != positions.end()) {
      component.position = toModel(found->second);
    }
  }
  for (model::Note& note : type.notes) {
    if (const auto found = positions.find(note.id); found != positions.end()) {
      note.position = toModel(found->second);
    }
  }
  for (model::Phase& phase : type.diagram ? type.diagram->phases : std::span<model::Phase>()) {
    if (const auto found = positions.find(phase.id); found != positions.end()) {
      phase.position = toModel(found->second);
    }
  }
  setTerminalPositions(type, Side::Input, positions);
  setTerminalPositions(type, Side::Output, positions);
}

Editor::Editor(Document& document, Focus& focus, QObject* parent)
    : QObject(parent), document_(document), focus_(focus) {
  connect(&document, &Document::changed, this, &Editor::follow);
  connect(&document, &Document::outlinesRefined, this, &Editor::rebuild);
  connect(&document, &Document::checked, this, [this] {
    const bool hadFaults = !marks_.faults.empty();
    markFaults();
    if (hadFaults || !marks_.faults.empty()) {
      Q_EMIT changed();
    }
  });
  connect(&focus, &Focus::levelChanged, this, [this] {
    selectedTerminals_.clear();
    rebuild();
  });
  connect(&focus, &Focus::selectionChanged, this, [this] {
    if (!selecting_) {
      selectedTerminals_.clear();
      markSelection();
    }
  });
  rebuild();
}

std::vector<Id> Editor::selection() const {
  std::vector<Id> items = focus_.selection();
  items.insert(items.end(), selectedTerminals_.begin(), selectedTerminals_.end());
  return items;
}

const Node* Editor::selectedNode() const {
  return marks_.selected.size() == 1 ? diagram_.node(*marks_.selected.begin()) : nullptr;
}

void Editor::select(std::vector<Id> items) {
  const auto terminals = std::ranges::stable_partition(items, [&](Id id) {
    const Node* node = diagram_.node(id);
    return !node || !node->isTerminal();
  });
  selectedTerminals_.assign(terminals.begin(), terminals.end());
  items.erase(terminals.begin(), terminals.end());
  {
    const QScopedValueRollback guard(selecting_, true);
    focus_.select(std::move(items));
  }
  markSelection();
}

void Editor::preview(const std::function<void(Diagram&, Marks&)>& change) {
  previewing_ = true;
  change(diagram_, marks_);
  Q_EMIT changed();
}

void Editor::endPreview() {
  if (previewing_) {
    rebuild();
  }
}

bool Editor::edit(const QString& label, const std::function<void(model::Type&)>& change, const QString& mergeKey) {
  return editModel(label, [&](model::Model& model) { change(*model.findType(focus_.typeName())); }, mergeKey);
}

bool Editor::editModel(const QString& label, const std::function<void(model::Model&)>& change,
                       const QString& mergeKey) {
  if (!focus_.level()) {
    return false;
  }
  const auto changeInPlace = [&](model::Model& model) {
    if (unplaced_.empty()) {
      change(model);
      return;
    }
    setPositions(*model.findType(focus_.typeName()), unplaced_);
    const model::Model before = model;
    change(model);
    if (model == before) {
      model = document_.model();
    }
  };
  try {
    return document_.edit(label, changeInPlace, mergeKey);
  } catch (const std::runtime_error& error) {
    notify(QString::fromUtf8(error.what()));
    return false;
  }
}

void Editor::rebuild() {
  const model::Type* level = focus_.level();
  diagram_ = level ? diagramOf(document_, *level) : Diagram();
  previewing_ = false;
  marks_.hidden = 0;
  markBreakpoints();
  unplaced_.clear();
  for (const Node& node : diagram_.nodes) {
    if (!node.placed && !node.loose) {
      unplaced_[node.id] = node.box.topLeft();
    }
  }
  std::erase_if(selectedTerminals_, [&](Id id) { return !diagram_.node(id); });
  markFaults();
  Q_EMIT rebuilt();
  markSelection();
}

void Editor::follow(const Change& change) {
  if (change.typeList || change.breakpoints || change.find(focus_.typeName()) ||
      std::ranges::any_of(change.types, &TypeChange::signature)) {
    rebuild();
  }
}

void Editor::markSelection() {
  const std::vector<Id> items = selection();
  marks_.selected = {items.begin(), items.end()};
  marks_.users.clear();
  if (const model::Component* pool = focus_.selectedComponent(); pool != nullptr && isPool(*pool)) {
    const std::vector<Id> users = usersOfPool(document_.model(), *focus_.level(), pool->name);
    marks_.users = {users.begin(), users.end()};
  }
  Q_EMIT selectionChanged();
  Q_EMIT changed();
}

void Editor::markBreakpoints() {
  marks_.breakpoints.clear();
  for (const model::Breakpoint& breakpoint : document_.model().breakpoints) {
    const std::optional<model::Address> address = model::Address::parse(breakpoint.address);
    if (!breakpoint.enabled || !address) {
      continue;
    }
    if (diagram_.isOfPhases) {
      markDiagramBreakpoint(breakpoint, address->path());
      continue;
    }
    const std::optional<std::string> name = model::nameWithin(focus_.path(), address->path());
    for (const Node& node : diagram_.nodes) {
      if (!node.isTerminal() && name &&
          (node.name == name || (!node.size.empty() && node.name == IndexedName::parse(*name).name))) {
        marks_.breakpoints.insert(node.id);
      }
    }
  }
}

void Editor::markDiagramBreakpoint(const model::Breakpoint& breakpoint, const std::string& path) {
  for (std::size_t place = 0; path == focus_.path() && place < diagram_.nodes.size() + diagram_.wires.size(); ++place) {
    const bool isPhase = place < diagram_.nodes.size();
    const std::string name = isPhase ? diagram_.nodes[place].name : std::to_string(place - diagram_.nodes.size() + 1);
    if (breakpoint.kind == (isPhase ? "phase" : "arrow") && breakpoint.condition == name) {
      marks_.breakpoints.insert(diagram_.itemAt(place));
    }
  }
}

void Editor::markFaults() {
  marks_.faults.clear();
  for (const model::Fault& fault : document_.faults()) {
    if (fault.type == focus_.typeName() && fault.item != 0) {
      Mark& mark = marks_.faults.try_emplace(fault.item, Mark{Role::Warning}).first->second;
      mark.role = fault.severity == model::Fault::Severity::Error ? Role::Error : mark.role;
      mark.message += (mark.message.isEmpty() ? "" : "\n") + QString::fromStdString(fault.message);
    }
  }
  const std::set<std::string> faulty = typesAtFault(document_);
  for (const Node& node : diagram_.nodes) {
    if (faulty.contains(node.type) && !diagram_.isOfPhases) {
      marks_.faults.try_emplace(node.id, Mark{Role::Error, tr("Its type has errors: see Problems.")});
    }
  }
}

} // namespace devs::gui::canvas
