#include "canvas/searches.h"

#include "canvas/commands.h"
#include "canvas/editor.h"
#include "canvas/hit.h"
#include "document/catalog.h"
#include "document/document.h"
#include "document/focus.h"

#include <algorithm>

namespace devs::gui::canvas {
namespace {

using Choices = std::vector<Picker::Choice>;

/// Keeps the choices whose titles hold every word, and puts first those that start with the first word.
Choices matching(const Choices& all, const QString& query) {
  const QStringList words = query.split(' ', Qt::SkipEmptyParts);
  Choices found;
  std::ranges::copy_if(all, std::back_inserter(found), [&](const Picker::Choice& choice) {
    return std::ranges::all_of(words,
                               [&](const QString& word) { return choice.title.contains(word, Qt::CaseInsensitive); });
  });
  std::ranges::stable_sort(found, {}, [&](const Picker::Choice& choice) {
    if (choice.title.compare(query.trimmed(), Qt::CaseInsensitive) == 0) {
      return 0;
    }
    return choice.title.startsWith(words.value(0), Qt::CaseInsensitive) ? 1 : 2;
  });
  return found;
}

Picker::Search searchAmong(Choices all) {
  return [all = std::move(all)](const QString& query) { return matching(all, query); };
}

std::vector<PinRef> pinsThat(const Diagram& diagram, bool send) {
  std::vector<PinRef> pins;
  for (std::size_t node = 0; node < diagram.nodes.size(); ++node) {
    for (std::size_t index = 0; index < diagram.nodes[node].pins.size(); ++index) {
      if (const Pin& pin = diagram.pin({node, index}); (pin.side == Side::Output) == send && !pin.undeclared) {
        pins.push_back({node, index});
      }
    }
  }
  return pins;
}

Picker::Choice pinChoice(const Diagram& diagram, PinRef pin, std::function<void()> take) {
  const Node& node = diagram.nodes[pin.node];
  const char* detail = diagram.pin(pin).side == Side::Parameter ? "parameter" : "";
  if (node.isTerminal()) {
    detail = node.kind == NodeKind::Input ? "input of this level" : "output of this level";
  }
  return {formatPin(diagram.end(pin)), detail, {}, std::move(take)};
}

bool canAttach(const Editor& editor, const std::string& type, const Attachment& attachment) {
  const Face face = faceOf(editor.document(), *editor.focus().level(), {.type = type});
  const bool needsInput = attachment.splice != 0 || (attachment.end && attachment.endSends);
  const bool needsOutput = attachment.splice != 0 || (attachment.end && !attachment.endSends);
  // The ports of a type in the user's library are not known until it is copied in.
  return face.kind == NodeKind::UnknownType ||
         ((!needsInput || !face.ports.inputs.empty()) && (!needsOutput || !face.ports.outputs.empty()));
}

Picker::Choice terminalChoice(Editor& editor, Side side, QPointF at, std::optional<PinRef> pin) {
  const bool input = side == Side::Input;
  const std::optional<model::End> end = pin ? std::optional(editor.diagram().end(*pin)) : std::nullopt;
  const std::string plainName = input ? "in" : "out";
  const std::string name = freshPortName(editor, end ? end->port : plainName);
  const QPointF corner = at - QPointF(input ? 60 : 0, rowHeight / 2);
  return {input ? "Input port" : "Output port", "This level", icon(input ? "port-input" : "port-output"),
          [=, &editor] { addTerminal(editor, side, name, corner, end); }};
}

} // namespace

Picker::Search typeSearch(Editor& editor, QPointF at, std::optional<PinRef> pin, Id splice) {
  Attachment attachment{.splice = splice};
  if (pin) {
    attachment = {.end = editor.diagram().end(*pin), .endSends = editor.diagram().pin(*pin).side == Side::Output};
  }
  Choices terminals;
  for (const Side side : {Side::Input, Side::Output}) {
    if (splice == 0 && (!pin || attachment.endSends == (side == Side::Output))) {
      terminals.push_back(terminalChoice(editor, side, at, pin));
    }
  }
  std::vector<CatalogEntry> entries = catalog(editor.document(), editor.focus().typeName());
  std::erase_if(entries, [&](const CatalogEntry& entry) { return !canAttach(editor, entry.type, attachment); });
  return [=, &editor](const QString& query) {
    Choices choices;
    for (const CatalogEntry& entry : searchCatalog(entries, query)) {
      choices.push_back(
          {entry.title, entry.group, entry.icon, [=, &editor] { addNode(editor, entry.type, at, attachment); }});
    }
    // Ports go after the types whose titles match, and before those that match only by their help.
    const Choices ports = matching(terminals, query);
    const auto byHelp = std::ranges::find_if(choices, [&](const Picker::Choice& choice) {
      return !choice.title.contains(query.trimmed(), Qt::CaseInsensitive);
    });
    choices.insert(pin && query.isEmpty() ? choices.begin() : byHelp, ports.begin(), ports.end());
    return choices;
  };
}

Picker::Search sourceSearch(Editor& editor, std::function<void(PinRef)> take) {
  const Diagram& diagram = editor.diagram();
  std::vector<PinRef> pins = pinsThat(diagram, true);
  std::ranges::stable_partition(pins, [&](PinRef pin) { return editor.isSelected(diagram.nodes[pin.node].id); });
  const auto shared = std::make_shared<std::function<void(PinRef)>>(std::move(take));
  Choices choices;
  for (const PinRef pin : pins) {
    choices.push_back(pinChoice(diagram, pin, [shared, pin] { (*shared)(pin); }));
  }
  return searchAmong(std::move(choices));
}

Picker::Search targetSearch(Editor& editor, PinRef source) {
  const Diagram& diagram = editor.diagram();
  std::vector<PinRef> pins = pinsThat(diagram, false);
  for (const Wire& wire : diagram.wires) {
    if (wire.from == source && !diagram.isOfPhases) {
      std::erase(pins, wire.to);
    }
  }
  std::ranges::stable_sort(pins, {}, [&](PinRef pin) {
    return std::tuple(diagram.pin(pin).spare, pin.node == source.node,
                      (diagram.nodes[pin.node].box.topLeft() - diagram.position(source)).manhattanLength());
  });
  Choices choices;
  for (const PinRef pin : pins) {
    choices.push_back(pinChoice(diagram, pin, [=, &editor] { couple(editor, source, pin); }));
  }
  return searchAmong(std::move(choices));
}

Picker::Search itemSearch(Editor& editor, std::function<void()> onSelected) {
  const Diagram& diagram = editor.diagram();
  const auto shared = std::make_shared<std::function<void()>>(std::move(onSelected));
  Choices choices;
  const auto offer = [&](const QString& title, const QString& detail, Id id) {
    choices.push_back({title, detail, {}, [shared, id, &editor] {
                         editor.select({id});
                         (*shared)();
                       }});
  };
  for (const Node& node : diagram.nodes) {
    offer(QString::fromStdString(node.name), node.isTerminal() ? "port" : QString::fromStdString(node.type), node.id);
  }
  for (const model::Type& type : editor.document().model().types) {
    for (const model::Component& component : type.components) {
      if (type.name != editor.focus().typeName()) {
        choices.push_back({QString::fromStdString(component.name),
                           "in " + QString::fromStdString(type.name),
                           {},
                           [&editor, owner = type.name, id = component.id] { editor.focus().revealItem(owner, id); }});
      }
    }
  }
  for (const Wire& wire : diagram.wires) {
    offer(formatPin(diagram.end(wire.from)) + " → " + formatPin(diagram.end(wire.to)), "wire", wire.id);
  }
  for (const NoteBox& note : diagram.notes) {
    offer(note.text.simplified(), "note", note.id);
  }
  return searchAmong(std::move(choices));
}

} // namespace devs::gui::canvas
