#include "editing/differences.h"

#include "model/json.h"
#include "model/keys.h"
#include "model/layout.h"
#include "model/literals.h"
#include "model/pairs.h"

#include <QStringList>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace devs {
namespace {

using Lines = std::vector<std::string>;

std::string shortValue(const Value& value) {
  constexpr qsizetype longest = 60;
  const QString text = QString::fromStdString(model::isExpression(value) ? value.text() : model::exactJson(value));
  return (text.size() <= longest ? text : text.left(longest) + u'…').toStdString();
}

template <class T> std::string settingText(const std::optional<T>& setting) {
  if constexpr (std::is_enum_v<T>) {
    return setting ? std::string(model::wordsOf<T>.at(static_cast<std::size_t>(*setting))) : "default";
  } else {
    return setting ? toText(Value(*setting)) : "default";
  }
}

template <class T>
void compareSetting(Lines& lines, const std::string& name, const std::optional<T>& before,
                    const std::optional<T>& after) {
  if (before != after) {
    lines.push_back(name + ": " + settingText(before) + " → " + settingText(after));
  }
}

void addWithPrefix(Lines& lines, const std::string& prefix, const Lines& more) {
  for (const std::string& line : more) {
    lines.push_back(prefix + line);
  }
}

void compareNames(Lines& lines, const std::string& noun, const Lines& before, const Lines& after) {
  const auto addMissing = [&](const Lines& names, const Lines& from, const char* verb) {
    const std::set<std::string> known(from.begin(), from.end());
    for (const std::string& name : names) {
      if (!known.contains(name)) {
        lines.push_back(std::string(noun).append(name).append(verb));
      }
    }
  };
  addMissing(before, after, " removed");
  addMissing(after, before, " added");
}

std::string countText(const model::Component& component) {
  return component.isArray() ? shortValue(component.count) + (component.dynamic ? " at first" : "") : "none";
}

Lines compareComponent(const model::Component& before, const model::Component& after) {
  Lines lines = describeDifferences(before.parameters, after.parameters);
  if (before.name != after.name) {
    lines.push_back("was called " + before.name);
  }
  if (before.type != after.type) {
    lines.push_back("type: " + before.type + " → " + after.type);
  }
  if (before.count != after.count || before.dynamic != after.dynamic) {
    lines.push_back("count: " + countText(before) + " → " + countText(after));
  }
  if (before.members != after.members) {
    lines.emplace_back("its members' own values");
  }
  compareSetting(lines, "confluence", before.confluence, after.confluence);
  if (before.streamNames() != after.streamNames()) {
    lines.emplace_back("another random stream");
  }
  return lines;
}

/// A component is the same if it has kept its id through a rename, or else its name.
void compareContents(Lines& lines, const model::Type& before, const model::Type& after) {
  std::unordered_map<model::Id, const model::Component*> byId;
  std::unordered_map<std::string, const model::Component*> byName;
  for (const model::Component& component : after.components) {
    byId.emplace(component.id, &component);
    byName.emplace(component.name, &component);
  }
  Lines oldNames;
  std::unordered_map<std::string, std::string> newNames;
  for (const model::Component& old : before.components) {
    const model::Component* fresh = byId.contains(old.id) ? byId[old.id] : byName[old.name];
    oldNames.push_back(fresh != nullptr ? fresh->name : old.name);
    newNames[old.name] = oldNames.back();
    if (fresh != nullptr && *fresh != old) {
      addWithPrefix(lines, fresh->name + ": ", compareComponent(old, *fresh));
    }
  }
  Lines names(after.components.size());
  std::ranges::transform(after.components, names.begin(), &model::Component::name);
  compareNames(lines, "", oldNames, names);

  const auto wireText = [](const model::End& from, const model::End& to, const model::Coupling& wire) {
    const std::string pattern = model::describePattern(wire);
    const Value& rows = wire.edges.isNone() ? wire.offsets : wire.edges;
    return formatEnd(from) + " → " + formatEnd(to) + (pattern.empty() ? "" : ", " + pattern) +
           (rows.isNone() ? "" : ' ' + shortValue(rows));
  };
  const auto renamed = [&](const model::End& end) {
    return model::End{newNames.try_emplace(end.component, end.component).first->second, end.port, end.member};
  };
  Lines oldWires(before.couplings.size());
  Lines wires(after.couplings.size());
  std::ranges::transform(before.couplings, oldWires.begin(), [&](const model::Coupling& wire) {
    return wireText(renamed(wire.from), renamed(wire.to), wire);
  });
  std::ranges::transform(after.couplings, wires.begin(),
                         [&](const model::Coupling& wire) { return wireText(wire.from, wire.to, wire); });
  compareNames(lines, "wire ", oldWires, wires);
}

} // namespace

Lines describeDifferences(const std::vector<model::Parameter>& before, const std::vector<model::Parameter>& after) {
  Lines lines;
  for (const model::Parameter& old : before) {
    const auto fresh = std::ranges::find(after, old.name, &model::Parameter::name);
    if (fresh == after.end() || *fresh != old) {
      lines.push_back(old.name + ": " + shortValue(old.value) + " → " +
                      (fresh == after.end() ? "not set" : shortValue(fresh->value)));
    }
  }
  for (const model::Parameter& fresh : after) {
    if (std::ranges::count(before, fresh.name, &model::Parameter::name) == 0) {
      lines.push_back(fresh.name + ": not set → " + shortValue(fresh.value));
    }
  }
  return lines;
}

Lines describeDifferences(const model::Type& before, const model::Type& after) {
  Lines lines = describeDifferences(before.parameters, after.parameters);
  compareNames(lines, "input ", before.inputs, after.inputs);
  compareNames(lines, "output ", before.outputs, after.outputs);
  compareSetting(lines, "confluence", before.confluence, after.confluence);
  compareSetting(lines, "clock", std::optional(before.clock.value_or(Clock::Transition)),
                 std::optional(after.clock.value_or(Clock::Transition)));
  if (before.script != after.script) {
    lines.emplace_back("script edited");
  }
  const auto drawn = [](const model::Type& type) {
    return model::writeModel({.types = {model::withoutLayout(model::Type{.diagram = type.diagram})}});
  };
  if (drawn(before) != drawn(after)) {
    lines.emplace_back("state diagram edited");
  }
  if (before.invariant != after.invariant || before.strictMealy != after.strictMealy) {
    lines.emplace_back("invariant or discipline changed");
  }
  if (before.components != after.components || before.couplings != after.couplings) {
    compareContents(lines, before, after);
  }
  return lines;
}

Lines describeDifferences(const model::Model& before, const model::Model& after) {
  Lines lines;
  compareSetting(lines, "seed", std::optional(before.simulation.seed.value_or(1)),
                 std::optional(after.simulation.seed.value_or(1)));
  compareSetting(lines, "resolution", before.simulation.resolution, after.simulation.resolution);
  const auto ifSet = [](const std::string& text) { return text.empty() ? std::nullopt : std::optional(text); };
  compareSetting(lines, "unit", ifSet(before.simulation.unit), ifSet(after.simulation.unit));
  compareSetting(lines, "start", ifSet(before.simulation.start), ifSet(after.simulation.start));
  for (const model::Type& type : after.types) {
    const bool isRoot = type.name == after.root;
    if (const model::Type* old = before.findType(isRoot ? before.root : type.name)) {
      addWithPrefix(lines, isRoot ? "" : type.name + " › ", describeDifferences(*old, type));
    }
  }
  return lines;
}

std::vector<LineChange> compareLines(const std::string& before, const std::string& after) {
  const QStringList old = QString::fromStdString(before).split(u'\n');
  const QStringList fresh = QString::fromStdString(after).split(u'\n');
  const qsizetype head = std::ranges::mismatch(old, fresh).in1 - old.begin();
  const qsizetype tail =
      std::mismatch(old.rbegin(), old.rend() - head, fresh.rbegin(), fresh.rend() - head).first - old.rbegin();
  const qsizetype rows = old.size() - head - tail;
  const qsizetype columns = fresh.size() - head - tail;

  // The lines in common from each pair of places on. Longer stretches count as replaced whole.
  constexpr qsizetype mostPairs = 4'000'000;
  const bool isSearched = rows * columns <= mostPairs;
  std::vector<int> table(isSearched ? (rows + 1) * (columns + 1) : 0);
  const auto common = [&](qsizetype row, qsizetype column) -> int& { return table[row * (columns + 1) + column]; };
  const auto areSame = [&](qsizetype row, qsizetype column) { return old[head + row] == fresh[head + column]; };
  for (qsizetype row = rows - 1; isSearched && row >= 0; --row) {
    for (qsizetype column = columns - 1; column >= 0; --column) {
      common(row, column) = areSame(row, column) ? common(row + 1, column + 1) + 1
                                                 : std::max(common(row + 1, column), common(row, column + 1));
    }
  }

  using Kind = LineChange::Kind;
  std::vector<LineChange> changes;
  const auto addSame = [&](const QStringList& lines) {
    for (const QString& line : lines) {
      changes.push_back({Kind::Same, line.toStdString()});
    }
  };
  addSame(old.first(head));
  for (qsizetype row = 0, column = 0; row < rows || column < columns;) {
    if (row < rows && column < columns && areSame(row, column)) {
      changes.push_back({Kind::Same, old[head + row].toStdString()});
      ++row;
      ++column;
    } else if (column == columns ||
               (row < rows && (!isSearched || common(row + 1, column) >= common(row, column + 1)))) {
      changes.push_back({Kind::Removed, old[head + row].toStdString()});
      ++row;
    } else {
      changes.push_back({Kind::Added, fresh[head + column].toStdString()});
      ++column;
    }
  }
  addSame(old.last(tail));
  return changes;
}

} // namespace devs
