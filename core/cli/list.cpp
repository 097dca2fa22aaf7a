#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/loading.h"
#include "cli/output.h"

#include <devs/distribution.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace devs::cli {
namespace {

template <class Names> std::string joined(const Names& names, const std::string& quote = "") {
  std::string list;
  for (const auto& name : names) {
    list.append(list.empty() ? "" : ", ").append(quote).append(name).append(quote);
  }
  return list.empty() ? "none" : list;
}

std::string rangeOf(const ParameterSpec& spec) {
  const bool aboveZero = spec.minimum > 0 && spec.minimum <= std::numeric_limits<double>::min();
  const std::string from = aboveZero ? " above 0" : " from " + toText(spec.minimum);
  return (std::isfinite(spec.minimum) ? from : "") +
         (std::isfinite(spec.maximum) ? " up to " + toText(spec.maximum) : "");
}

std::string acceptedBy(const ParameterSpec& spec) {
  constexpr std::array kinds{"any value", "true or false", "integer", "number",   "text",
                             "one of ",   "list",          "record",  "duration", "table of "};
  if (spec.meaning == Meaning::Amount || spec.meaning == Meaning::TimedRows) {
    return spec.meaning == Meaning::Amount ? "amount, written as a duration is" : "CSV table";
  }
  if (spec.meaning == Meaning::NativeCode) {
    return "name of a file";
  }
  const std::string choices = spec.choices.empty() ? "" : joined(spec.choices);
  const std::string range = spec.kind == ParameterKind::Duration ? "" : rangeOf(spec);
  return kinds.at(static_cast<std::size_t>(spec.kind)) + choices + range + (spec.live ? "; live" : "");
}

std::string defaultOf(const ParameterSpec& spec) {
  return spec.defaultValue.isText() ? toJson(spec.defaultValue) : toText(spec.defaultValue);
}

/// Ports as the default parameters give them, then state and results.
std::vector<std::pair<std::string, std::vector<std::string>>> namesOf(const AtomicType& type) {
  const TypeInfo& info = type.info();
  std::vector<Value> defaults;
  std::ranges::transform(info.parameters, std::back_inserter(defaults), &ParameterSpec::defaultValue);
  std::vector<std::string> results;
  std::ranges::transform(info.measures, std::back_inserter(results), &Measure::label);
  Ports ports;
  try {
    ports = type.ports({info.parameters, defaults});
  } catch (const ParameterError& error) {
    ports.inputs = ports.outputs = {"(set by " + error.parameter() + ")"};
  }
  return {{"Inputs", ports.inputs}, {"Outputs", ports.outputs}, {"State", info.variables}, {"Results", results}};
}

std::string wrapped(const std::string& text, std::size_t indent) {
  constexpr qsizetype width = 100;
  QString lines;
  qsizetype column = width;
  for (const QString& word : QString::fromStdString(text).simplified().split(' ', Qt::SkipEmptyParts)) {
    if (column + word.size() >= width) {
      column = static_cast<qsizetype>(indent) - 1;
      lines += (lines.isEmpty() ? "" : "\n") + QString(column, ' ');
    }
    lines += " " + word;
    column += word.size() + 1;
  }
  return lines.isEmpty() ? "" : lines.toStdString() + "\n";
}

std::string plainEntry(const AtomicType& type) {
  std::string entry = type.info().name + "\n" + wrapped(type.info().help, 2);
  for (const auto& [heading, names] : namesOf(type)) {
    if (!names.empty()) {
      entry += wrapped(heading + ": " + joined(names), 2);
    }
  }
  entry += type.info().parameters.empty() ? "" : "  Parameters:\n";
  for (const ParameterSpec& spec : type.info().parameters) {
    entry += "    " + spec.name + " = " + defaultOf(spec) + " (" + acceptedBy(spec) + ")\n" + wrapped(spec.help, 8);
  }
  return entry + "\n";
}

std::string tableCell(const std::string& text) {
  return " " + QString::fromStdString(text).simplified().replace('|', "\\|").toStdString() + " |";
}

std::string markdownEntry(const AtomicType& type) {
  std::string entry = "\n## " + type.info().name + "\n\n" + type.info().help + "\n\n";
  for (const auto& [heading, names] : namesOf(type)) {
    if (!names.empty()) {
      entry += "- " + heading + ": " + joined(names, heading == "Results" ? "" : "`") + "\n";
    }
  }
  entry += type.info().parameters.empty()
               ? ""
               : "\n| parameter | accepts | default | meaning |\n| --- | --- | --- | --- |\n";
  for (const ParameterSpec& spec : type.info().parameters) {
    entry += "|" + tableCell("`" + spec.name + "`") + tableCell(acceptedBy(spec)) +
             tableCell("`" + defaultOf(spec) + "`") + tableCell(spec.help) + "\n";
  }
  return entry;
}

std::string markdownPreface() {
  std::string preface = "# Block reference\n\n"
                        "`devs list --markdown` writes this page from the blocks' own descriptions. Ports are those of "
                        "the default parameters. A wire may end at a *live* parameter. A *duration* is a number, a "
                        "job's attribute such as `{\"attribute\": \"work\"}`, an "
                        "[expression](queueing.md#expressions), or a distribution such as "
                        "`{\"distribution\": \"exponential\", \"mean\": 8}`.\n\n"
                        "| distribution | arguments | meaning |\n| --- | --- | --- |\n";
  for (const Distribution::Family& family : Distribution::families()) {
    preface += "|" + tableCell("`" + std::string(family.name) + "`") + tableCell(joined(family.arguments, "`")) +
               tableCell(std::string(family.help)) + "\n";
  }
  return preface;
}

} // namespace

int listCommand(const QStringList& arguments) {
  Arguments call("Describes the blocks of every plugin: their ports, parameters and state.");
  call.addOperand("[NAME...]", "Only these libraries or blocks, such as queueing or signal.Gain.");
  call.add("markdown", "Write Markdown.");
  call.parse(arguments);

  const Library library = loadLibrary();
  const std::vector<std::string> wanted = call.operands();
  const auto matches = [](const std::string& name, const AtomicTypePtr& type) {
    return type->info().name == name || type->info().name.starts_with(name + ".");
  };
  for (const std::string& name : wanted) {
    if (std::ranges::none_of(library.types(), [&](const AtomicTypePtr& type) { return matches(name, type); })) {
      throw UsageError("there is no library or block '" + name + "'");
    }
  }

  const bool markdown = call.has("markdown");
  std::string page = markdown ? markdownPreface() : "";
  for (const AtomicTypePtr& type : library.types()) {
    if (wanted.empty() || std::ranges::any_of(wanted, [&](const std::string& name) { return matches(name, type); })) {
      page += markdown ? markdownEntry(*type) : plainEntry(*type);
    }
  }
  print(page);
  return 0;
}

} // namespace devs::cli
