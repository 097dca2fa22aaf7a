#include "scripting/specification.h"

#include "document/document.h"
#include "editing/types.h"
#include "scripting/script_outline.h"

#include <algorithm>
#include <array>
#include <map>

namespace devs::gui {

namespace {

const std::string subheading = "## ";

using MarkdownRow = std::vector<std::string>;

/// More backticks in a row than `text` has.
std::string fenceFor(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char character : text) {
    run = character == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string codeSpan(std::string text) {
  std::ranges::replace_if(text, [](char character) { return character == '\n' || character == '\r'; }, ' ');
  const std::string fence = fenceFor(text, 1);
  const std::string padding = fence.size() > 1 || text.empty() ? " " : "";
  return fence + padding + text + padding + fence;
}

std::string codeBlock(const std::string& source) {
  const std::string fence = fenceFor(source, 3);
  return fence + "lua\n" + source + '\n' + fence + "\n\n";
}

std::string withBackslashes(std::string_view text, std::string_view before) {
  std::string escaped;
  for (const char character : text) {
    if (before.find(character) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += character;
  }
  return escaped;
}

/// A user's prose, which must not turn into markup.
std::string plainParagraph(std::string_view text) {
  return text.empty() ? "" : withBackslashes(text, "\\`*_[]<>#|&~$=+-") + "\n\n";
}

std::string markdownTable(const MarkdownRow& header, const std::vector<MarkdownRow>& rows) {
  std::string text;
  const auto append = [&text](const MarkdownRow& row) {
    for (const std::string& cell : row) {
      text += "| " + withBackslashes(cell, "|") + ' ';
    }
    text += "|\n";
  };
  append(header);
  append(MarkdownRow(header.size(), "---"));
  std::ranges::for_each(rows, append);
  return text + '\n';
}

template <class Names> std::string spelledList(const Names& names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : ", ") + codeSpan(name);
  }
  return text;
}

template <class Names> std::string spelledSet(const Names& names) {
  return names.empty() ? "∅" : '{' + spelledList(names) + '}';
}

std::string spelledParameters(const std::vector<model::Parameter>& parameters) {
  std::vector<std::string> settings;
  settings.reserve(parameters.size());
  for (const auto& [name, value] : parameters) {
    settings.push_back(name + " = " + (model::isExpression(value) ? value.text().substr(1) : toJson(value)));
  }
  return spelledList(settings);
}

std::string interfaceOf(const model::Type& type) {
  std::string text = "- **X**, the input ports: " + spelledSet(type.inputs) + '\n' +
                     "- **Y**, the output ports: " + spelledSet(type.outputs) + '\n';
  if (!type.parameters.empty()) {
    text += "- Parameters, with their defaults: " + spelledParameters(type.parameters) + '\n';
  }
  return text;
}

std::string confluenceRule(Confluence confluence) {
  return confluence == Confluence::ExternalFirst   ? "δcon(s, e, x) = δint(δext(s, e, x))"
         : confluence == Confluence::InternalFirst ? "δcon(s, e, x) = δext(δint(s), 0, x)"
                                                   : "δcon is the type's own";
}

std::string specifyAtomic(const model::Type& type) {
  const ScriptOutline outline = outlineScript(*type.script);
  std::string text = "An atomic Parallel DEVS model ⟨X, Y, S, s₀, ta, λ, δint, δext, δcon⟩. What a transition emits is "
                     "output at the same instant, as in a Mealy machine.\n\n" +
                     interfaceOf(type) + "- **S**, the state variables: " + spelledSet(outline.variables) + '\n' +
                     "- `e` and `ta` count from the last " +
                     (type.clock == Clock::Internal ? "internal or confluent transition" : "transition of any kind") +
                     "\n\n";
  if (!outline.rest.empty()) {
    text += subheading + "Top level of the script\n\n" + codeBlock(outline.rest);
  }
  // A function may also be made in ways that only running the top level would show.
  const auto section = [&](const char* name, const char* title, const std::string& ifMissing) {
    const auto found = outline.functions.find(name);
    return subheading + title + "\n\n" +
           (found != outline.functions.end()                   ? codeBlock(found->second)
            : outlineScript(outline.rest).words.contains(name) ? "See `" + std::string(name) + "` in the top level.\n\n"
                                                               : ifMissing + "\n\n");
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

std::string specifyComponents(const Document& document, const model::Type& type) {
  std::vector<MarkdownRow> rows;
  for (const model::Component& component : type.components) {
    const Ports ports = document.outline(type, component).ports;
    std::string settings = spelledParameters(component.parameters);
    if (component.confluence) {
      settings += (settings.empty() ? "" : "; ") + confluenceRule(*component.confluence);
    }
    rows.push_back({codeSpan(component.name), codeSpan(component.type), spelledSet(ports.inputs),
                    spelledSet(ports.outputs), settings});
  }
  return rows.empty() ? "∅\n\n" : markdownTable({"d", "M_d", "X_d", "Y_d", "Settings"}, rows);
}

std::string specifyCoupled(const Document& document, const model::Type& type) {
  enum Kind : std::uint8_t { ExternalInput, Internal, ExternalOutput, Direct };
  constexpr std::array titles{"External input couplings, EIC", "Internal couplings, IC",
                              "External output couplings, EOC", "Inputs coupled straight to outputs"};
  const auto spelledEnd = [](const model::End& end) {
    return '(' + (end.component.empty() ? "self" : codeSpan(end.component)) + ", " + codeSpan(end.port) + ')';
  };
  std::array<std::vector<MarkdownRow>, titles.size()> couplings;
  std::set<std::pair<model::End, model::End>> listed;
  for (const model::Coupling& coupling : type.couplings) {
    const bool leaves = coupling.to.component.empty();
    const Kind kind =
        coupling.from.component.empty() ? (leaves ? Direct : ExternalInput) : (leaves ? ExternalOutput : Internal);
    if (listed.emplace(coupling.from, coupling.to).second) {
      couplings[kind].push_back({spelledEnd(coupling.from), spelledEnd(coupling.to)});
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

std::string specifyType(const Document& document, const model::Type& type) {
  return "# " + codeSpan(type.name) + "\n\n" + plainParagraph(type.description) +
         (type.script ? specifyAtomic(type) : specifyCoupled(document, type));
}

} // namespace

std::string specification(const Document& document, const std::string& type) {
  std::vector<const model::Type*> types = typesWithin(document.model(), std::array{type});
  std::ranges::stable_partition(types, [&](const model::Type* each) { return each->name == type; });
  std::string text;
  std::map<std::string, std::string> blocks;
  for (const model::Type* each : types) {
    text += specifyType(document, *each);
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
