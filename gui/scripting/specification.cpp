#include "scripting/specification.h"

#include "document/document.h"
#include "editing/types.h"
#include "model/pairs.h"
#include "scripting/markdown.h"
#include "scripting/script_outline.h"

#include <algorithm>
#include <array>
#include <map>

namespace devs::gui {

namespace {

const std::string subheading = "## ";

template <class Names> std::string formatList(const Names& names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : ", ") + codeSpan(name);
  }
  return text;
}

template <class Names> std::string formatSet(const Names& names) {
  return names.empty() ? "∅" : '{' + formatList(names) + '}';
}

std::string formatParameters(const std::vector<model::Parameter>& parameters) {
  std::vector<std::string> settings;
  settings.reserve(parameters.size());
  for (const auto& [name, value] : parameters) {
    settings.push_back(name + " = " + (model::isExpression(value) ? value.text().substr(1) : toJson(value)));
  }
  return formatList(settings);
}

std::string interfaceOf(const model::Type& type) {
  std::string text = "- **X**, the input ports: " + formatSet(type.inputs) + '\n' +
                     "- **Y**, the output ports: " + formatSet(type.outputs) + '\n';
  if (!type.parameters.empty()) {
    text += "- Parameters, with their defaults: " + formatParameters(type.parameters) + '\n';
  }
  return text;
}

std::string confluenceRule(Confluence confluence) {
  switch (confluence) {
  case Confluence::ExternalFirst:
    return "δcon(s, e, x) = δint(δext(s, e, x))";
  case Confluence::InternalFirst:
    return "δcon(s, e, x) = δext(δint(s), 0, x)";
  default:
    return "δcon is the type's own";
  }
}

std::string specifyAtomic(const model::Type& type) {
  const ScriptOutline outline = outlineScript(*type.script);
  std::string text = "An atomic Parallel DEVS model ⟨X, Y, S, s₀, ta, λ, δint, δext, δcon⟩. What a transition emits is "
                     "output at the same instant, as in a Mealy machine.\n\n" +
                     interfaceOf(type) + "- **S**, the state variables: " + formatSet(outline.variables) + '\n' +
                     "- `e` and `ta` count from the last " +
                     (type.clock == Clock::Internal ? "internal or confluent transition" : "transition of any kind") +
                     "\n\n";
  if (!outline.rest.empty()) {
    text += subheading + "Top level of the script\n\n" + codeBlock(outline.rest);
  }
  // A function may also be made in ways that only running the top level would show.
  const auto section = [&](const char* name, const char* title, const std::string& ifMissing) {
    const std::string heading = subheading + title + "\n\n";
    if (const auto found = outline.functions.find(name); found != outline.functions.end()) {
      return heading + codeBlock(found->second);
    }
    const bool isMentioned = outlineScript(outline.rest).words.contains(name);
    return heading + (isMentioned ? "See `" + std::string(name) + "` in the top level." : ifMissing) + "\n\n";
  };
  text += section("init", "Initial state, s₀", "No variable is set.");
  text += section("ta", "Time advance, ta", "ta(s) = ∞");
  text += section("output", "Output function, λ", "λ(s) = ∅");
  text += section("internal", "Internal transition, δint", "δint(s) = s");
  text += section("external", "External transition, δext", "δext(s, e, x) = s");
  if (type.confluence.value_or(Confluence::Custom) != Confluence::Custom) {
    return text + subheading + "Confluent transition, δcon\n\n" + confluenceRule(*type.confluence) + "\n\n";
  }
  return text + section("confluent", "Confluent transition, δcon", confluenceRule(Confluence::InternalFirst));
}

std::string codeOrElse(const Value& code, const std::string& otherwise) {
  if (code.isNone() || code == Value("")) {
    return otherwise;
  }
  return codeSpan(code.isText() ? code.text() : toJson(code));
}

std::string specifyArrows(const model::StateDiagram& diagram) {
  std::vector<MarkdownRow> timeOuts;
  std::vector<MarkdownRow> inputs;
  std::vector<MarkdownRow> outputs;
  for (const model::Arrow& arrow : diagram.arrows) {
    MarkdownRow row{std::to_string(&arrow - diagram.arrows.data() + 1), codeSpan(arrow.from),
                    codeOrElse(arrow.guard, "always"), codeOrElse(arrow.actions.value_or(""), "none"),
                    codeSpan(arrow.to)};
    for (const model::Parameter& output : arrow.outputs) {
      outputs.push_back({row[0], row[1], codeSpan(output.name), codeOrElse(output.value, "")});
    }
    if (!arrow.isTimeOut()) {
      row.insert(row.begin() + 2, codeSpan(arrow.input) + (arrow.takesBag ? ", the whole bag" : ""));
      row.emplace_back(arrow.keepsTimer ? "σ − e" : "its hold time");
    }
    (arrow.isTimeOut() ? timeOuts : inputs).push_back(row);
  }
  const auto table = [](const MarkdownRow& header, const std::vector<MarkdownRow>& rows) {
    return rows.empty() ? "" : markdownTable(header, rows);
  };
  return subheading +
         "Internal transition, δint\n\nThe first row that fits applies, and σ is then the new phase's hold time. With "
         "none, σ = ∞.\n\n" +
         table({"Arrow", "Phase", "Guard", "Actions", "New phase"}, timeOuts) + subheading +
         "External transition, δext\n\nThe first row for the whole bag that fits applies. With none, each message in "
         "turn "
         "takes the first other row that fits. What fits none leaves σ − e.\n\n" +
         table({"Arrow", "Phase", "Port", "Guard", "Actions", "New phase", "σ"}, inputs) + subheading +
         "Output function, λ\n\nAn arrow sends these before its actions. Those of an input arrow make a Mealy machine. "
         "Otherwise λ(s) = ∅.\n\n" +
         table({"Arrow", "Phase", "Port", "Value"}, outputs);
}

std::string specifyDiagram(const model::Type& type, const PictureOf& pictureOf) {
  const model::StateDiagram& diagram = *type.diagram;
  std::vector<std::string> phases;
  std::vector<MarkdownRow> holds;
  for (const model::Phase& phase : diagram.phases) {
    phases.push_back(phase.name);
    holds.push_back({codeSpan(phase.name), codeOrElse(phase.hold, "∞")});
  }
  std::string variables;
  std::string start = phases.empty() ? "" : "phase = " + codeSpan(phases.front());
  for (const model::Parameter& variable : diagram.variables) {
    variables += " × " + codeSpan(variable.name);
    start += ", " + codeSpan(variable.name) + " = " + codeOrElse(variable.value, "");
  }
  const std::string picture = pictureOf ? "![The state diagram](data:image/svg+xml;base64," +
                                              pictureOf(type.name).toBase64().toStdString() + ")\n\n"
                                        : "";
  const bool takesInputFirst = type.confluence == Confluence::ExternalFirst;
  return "An atomic Parallel DEVS model ⟨X, Y, S, δint, δext, δcon, λ, ta⟩.\n\n" + picture + interfaceOf(type) +
         "- **S** = phase × σ" + variables + ", with the phases " + formatSet(phases) + "\n- **s₀**: " + start + '\n' +
         (type.invariant.empty() ? "" : "- Invariant: " + codeSpan(type.invariant) + '\n') + '\n' + subheading +
         "Time advance, ta\n\nta(s) = σ, which starts at the phase's hold time.\n\n" +
         markdownTable({"Phase", "Hold time"}, holds) + specifyArrows(diagram) + subheading +
         "Confluent transition, δcon\n\n" + confluenceRule(type.confluence.value_or(Confluence::InternalFirst)) +
         (takesInputFirst ? ", without δint if δext leaves σ above 0" : "") + "\n\n";
}

std::string specifyComponents(const Document& document, const model::Type& type) {
  std::vector<MarkdownRow> rows;
  for (const model::Component& component : type.components) {
    const Ports ports = document.outline(type, component).ports;
    std::string settings = formatParameters(component.parameters);
    if (component.confluence) {
      settings += (settings.empty() ? "" : "; ") + confluenceRule(*component.confluence);
    }
    if (component.isArray()) {
      const std::string count = codeSpan("count = " + toJson(component.count)) +
                                (component.dynamic ? " at first" : "") +
                                (component.members.empty() ? "" : "; some members have values of their own");
      settings.insert(0, count + (settings.empty() ? "" : "; "));
    }
    rows.push_back({codeSpan(IndexedName{component.name, Indices(component.sizes().size(), anyIndex)}.format()),
                    codeSpan(component.type), formatSet(ports.inputs), formatSet(ports.outputs), settings});
  }
  return rows.empty() ? "∅\n\n" : markdownTable({"d", "M_d", "X_d", "Y_d", "Settings"}, rows);
}

std::string specifyCoupled(const Document& document, const model::Type& type) {
  enum Kind : std::uint8_t { ExternalInput, Internal, ExternalOutput, Direct };
  constexpr std::array titles{"External input couplings, EIC", "Internal couplings, IC",
                              "External output couplings, EOC", "Inputs coupled straight to outputs"};
  const auto formatEndOfWire = [](const model::End& end) {
    return '(' + (end.component.empty() ? "self" : codeSpan(IndexedName{end.component, end.member}.format())) + ", " +
           codeSpan(end.port) + ')';
  };
  std::array<std::vector<MarkdownRow>, titles.size()> couplings;
  std::set<std::pair<model::End, model::End>> listed;
  for (const model::Coupling& coupling : type.couplings) {
    const bool leaves = coupling.to.component.empty();
    Kind kind = leaves ? ExternalOutput : Internal;
    if (coupling.from.component.empty()) {
      kind = leaves ? Direct : ExternalInput;
    }
    if (listed.emplace(coupling.from, coupling.to).second || coupling.pattern) {
      const Value& rows = coupling.edges.isNone() ? coupling.offsets : coupling.edges;
      const std::string pattern =
          model::describePattern(coupling) + (rows.isNone() ? "" : ": " + codeSpan(toText(rows)));
      couplings[kind].push_back(
          {formatEndOfWire(coupling.from), formatEndOfWire(coupling.to) + (pattern.empty() ? "" : " by " + pattern)});
    }
  }
  std::string text = "A coupled Parallel DEVS model ⟨X, Y, D, {M_d}, EIC, IC, EOC⟩.\n\n" + interfaceOf(type) + '\n' +
                     subheading + "Components, D\n\n" + specifyComponents(document, type);
  for (const Kind kind : {ExternalInput, Internal, ExternalOutput, Direct}) {
    if (kind != Direct || !couplings[kind].empty()) {
      text += subheading + titles[kind] + "\n\n" +
              (couplings[kind].empty() ? "∅\n\n" : markdownTable({"From", "To"}, couplings[kind]));
    }
  }
  return text;
}

std::string specifyType(const Document& document, const model::Type& type, const PictureOf& pictureOf) {
  const std::string heading = "# " + codeSpan(type.name) + "\n\n" + plainParagraph(type.description);
  switch (type.kind()) {
  case model::Type::Kind::Script:
    return heading + specifyAtomic(type);
  case model::Type::Kind::Diagram:
    return heading + specifyDiagram(type, pictureOf);
  case model::Type::Kind::Module:
    return heading + "A module of Lua.\n\n" + codeBlock(*type.script);
  default:
    return heading + specifyCoupled(document, type);
  }
}

} // namespace

std::string specification(const Document& document, const std::string& type, const PictureOf& pictureOf) {
  std::vector<const model::Type*> types = typesWithin(document.model(), std::array{type});
  std::ranges::stable_partition(types, [&](const model::Type* each) { return each->name == type; });
  std::string text;
  std::map<std::string, std::string> blocks;
  for (const model::Type* each : types) {
    text += specifyType(document, *each, pictureOf);
    for (const model::Component& component : each->components) {
      if (const AtomicTypePtr native = document.outline(*each, component).native) {
        blocks.emplace(component.type, native->info().help);
      }
    }
  }
  for (const auto& [name, help] : blocks) {
    text += "# " + codeSpan(name) + "\n\nAn atomic from a block library.\n\n" + plainParagraph(help);
  }
  return text.substr(0, text.size() - 1);
}

} // namespace devs::gui
