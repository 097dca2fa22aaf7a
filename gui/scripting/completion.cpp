#include "scripting/completion.h"

#include "editing/lua_text.h"
#include "scripting/script_outline.h"

#include <devs/distribution.h>

#include <QHash>
#include <QRegularExpression>

namespace devs::gui {

namespace {

QStringList wordsIn(const char* text) { return QString(text).split(' '); }

template <class Names> QStringList asChoices(const Names& names) {
  QStringList choices;
  for (const std::string& name : names) {
    choices << QString::fromStdString(name);
  }
  return choices;
}

QStringList membersOf(const QString& table, const model::Type& type, std::string_view script) {
  static const QHash<QString, const char*> fixed{
      {"bag:", "count each last"},
      {"math.", "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad "
                "random sin sqrt tan tointeger type ult"},
      {"random.", "integer"},
      {"string.", "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper"},
      {"table.", "concat insert move pack remove sort unpack"},
      {"utf8.", "char charpattern codepoint codes len offset"},
  };
  QStringList members = fixed.contains(table) ? wordsIn(fixed[table]) : QStringList();
  if (table == "random.") {
    for (const Distribution::Family& family : Distribution::families()) {
      members << QString::fromUtf8(QByteArrayView(family.name));
    }
  } else if (table == "p.") {
    for (const model::Parameter& parameter : type.parameters) {
      if (isLuaName(parameter.name)) {
        members << QString::fromStdString(parameter.name);
      }
    }
  } else if (table == "s.") {
    members = asChoices(outlineScript(script).variables);
  }
  return members;
}

QStringList knownNames(std::string_view script) {
  return scriptInterfaceNames() + asChoices(outlineScript(script).words) +
         wordsIn("and break do else elseif end false for function goto if in local nil not or repeat return then true "
                 "until while assert error getmetatable ipairs math next pairs pcall select setmetatable string table "
                 "tonumber tostring type utf8");
}

Completion narrowed(const QString& typed, QStringList choices, bool unprompted) {
  const bool isWhole = choices.contains(typed);
  choices.removeIf([&](const QString& choice) { return choice == typed || !choice.startsWith(typed); });
  choices.sort();
  choices.removeDuplicates();
  return {typed, choices, unprompted && !isWhole};
}

} // namespace

Completion complete(const model::Type& type, std::size_t position) {
  static const QRegularExpression portCall(R"((\bemit|:count|:each|:last)\s*\(?\s*["']([^"']*)$)");
  static const QRegularExpression definition(R"(^function\s+(\w*)$)");
  static const QRegularExpression word(R"((\b\w+[.:])?(\w*)$)");
  constexpr std::size_t longestContext = 200;

  const std::string_view before = std::string_view(*type.script).substr(0, position);
  const std::string_view context = before.substr(before.size() - std::min(before.size(), longestContext));
  const QString line = QString::fromUtf8(QByteArrayView(context)).section('\n', -1);
  if (const auto call = portCall.match(line); call.hasMatch()) {
    return narrowed(call.captured(2), asChoices(call.captured(1) == "emit" ? type.outputs : type.inputs), true);
  }
  if (endsInCommentOrString(before)) {
    return {};
  }
  if (const auto name = definition.match(line); name.hasMatch()) {
    return narrowed(
        name.captured(1),
        {"init(p)", "ta(s, p)", "output(s, p)", "internal(s, p)", "external(s, e, bag, p)", "confluent(s, e, bag, p)"},
        true);
  }
  const auto match = word.match(line);
  const QString typed = match.captured(2);
  // The word in the making is blanked out, or it would be known for being there.
  std::string script = *type.script;
  script.replace(before.size() - typed.size(), typed.size(), "0");
  if (match.hasCaptured(1)) {
    return narrowed(typed, membersOf(match.captured(1), type, script), true);
  }
  return narrowed(typed, knownNames(script), typed.size() >= 2);
}

QStringList scriptInterfaceNames() {
  return wordsIn("confluent emit external inf init internal now output print random stop ta");
}

} // namespace devs::gui
