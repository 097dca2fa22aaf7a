#include "scripting/completion.h"

#include "script/tokens.h"
#include "scripting/script_outline.h"

#include <devs/distribution.h>

#include <QHash>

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

QStringList membersOf(const QString& table, const model::Type& type, std::string_view source) {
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
      if (script::isLuaName(parameter.name)) {
        members << QString::fromStdString(parameter.name);
      }
    }
  } else if (table == "s.") {
    members = asChoices(outlineScript(source).variables);
  }
  return members;
}

QStringList knownNames(std::string_view source) {
  return scriptInterfaceNames() + asChoices(outlineScript(source).words) +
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

QString textOf(std::string_view part) { return QString::fromStdString(std::string(part)); }

/// The ports that the open text at the end of `tokens` may name, if it is the argument of a call that takes one.
const std::vector<std::string>* portsExpected(const model::Type& type, const script::Tokens& tokens) {
  const std::size_t callee = tokens.fromEnd(1).is("(") ? 2 : 1;
  if (!tokens.fromEnd(0).isText() || tokens.fromEnd(0).text.starts_with('[')) {
    return nullptr;
  }
  if (tokens.fromEnd(callee).is("emit")) {
    return &type.outputs;
  }
  const bool readsBag =
      tokens.fromEnd(callee).is("count") || tokens.fromEnd(callee).is("each") || tokens.fromEnd(callee).is("last");
  return readsBag && tokens.fromEnd(callee + 1).is(":") ? &type.inputs : nullptr;
}

} // namespace

Completion complete(const model::Type& type, std::size_t position) {
  const std::string_view before = std::string_view(*type.script).substr(0, position);
  const script::Tokens tokens(before);
  const script::Token& last = tokens.fromEnd(0);
  const bool touchesLast = !last.text.empty() && last.text.end() == before.end();
  if (tokens.endsOpen()) {
    const std::vector<std::string>* ports = touchesLast ? portsExpected(type, tokens) : nullptr;
    return ports != nullptr ? narrowed(textOf(last.text.substr(1)), asChoices(*ports), true) : Completion();
  }
  const bool isInWord = touchesLast && (last.isName() || last.kind == script::Token::Kind::Keyword);
  const QString typed = isInWord ? textOf(last.text) : QString();
  const std::size_t previous = isInWord ? 1 : 0;
  const bool startsLine = tokens.fromEnd(previous + 1).line != tokens.fromEnd(previous).line;
  if (tokens.fromEnd(previous).is("function") && startsLine) {
    return narrowed(
        typed,
        {"init(p)", "ta(s, p)", "output(s, p)", "internal(s, p)", "external(s, e, bag, p)", "confluent(s, e, bag, p)"},
        true);
  }
  // The word in the making is blanked out, or it would be known for being there.
  std::string source = *type.script;
  source.replace(before.size() - typed.size(), typed.size(), "0");
  if (tokens.fromEnd(previous).is(".") || tokens.fromEnd(previous).is(":")) {
    return narrowed(
        typed,
        membersOf(textOf(tokens.fromEnd(previous + 1).text) + textOf(tokens.fromEnd(previous).text), type, source),
        true);
  }
  return narrowed(typed, knownNames(source), typed.size() >= 2);
}

QStringList scriptInterfaceNames() {
  return wordsIn("at confluent emit external inf init internal now output print random settled stop structure ta");
}

} // namespace devs::gui
