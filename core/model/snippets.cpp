#include "model/snippets.h"

#include "model/faults.h"
#include "model/literals.h"
#include "script/scopes.h"
#include "script/script_type.h"

#include <devs/distribution.h>

#include <algorithm>

namespace devs::model {
namespace {

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

bool isOfSandbox(std::string_view name) {
  return isAmong(name, {"s",      "p",         "assert", "emit",     "error",    "inf",     "ipairs", "math",    "next",
                        "now",    "pairs",     "pcall",  "print",    "random",   "require", "select", "settled", "stop",
                        "string", "structure", "table",  "tonumber", "tostring", "type",    "utf8"});
}

/// Those that the code around the pieces depends on.
bool isOfFrame(std::string_view name) {
  return isAmong(name, {"s", "p", "enter", "emit", "require", "random", "math"});
}

void requireSyntax(const std::string& chunk, bool isExpression) {
  const std::string error = script::syntaxErrorIn(chunk);
  if (error.empty()) {
    return;
  }
  if (error.ends_with("'!'")) {
    throw std::invalid_argument("Lua writes 'is not' as ~=, and 'not' as a word");
  }
  if (isExpression && error.ends_with("near '='")) {
    throw std::invalid_argument("write == to compare");
  }
  constexpr std::string_view end = "<eof>";
  std::string plain = error;
  for (std::size_t at = plain.find(end); at != std::string::npos; at = plain.find(end)) {
    plain.replace(at, end.size(), "the end");
  }
  throw std::invalid_argument(plain);
}

} // namespace

Snippets::Snippets(const Model& model, const Type& type) : model_(model) {
  for (const Parameter& parameter : type.parameters) {
    parameters_.insert(parameter.name);
  }
  if (type.script) {
    learnFromScript(*type.script);
  } else if (type.diagram) {
    variables_.insert("phase");
    for (const Parameter& variable : type.diagram->variables) {
      variables_.insert(variable.name);
    }
  }
}

void Snippets::learnFromScript(const std::string& source) {
  const script::Scopes scopes(source);
  const script::Tokens& tokens = scopes.tokens();
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool isOfState = tokens.isField(at) && tokens[at - 2].is("s");
    if (scopes.isGlobal(at, tokens[at].text)) {
      globals_.emplace(tokens[at].text);
    } else if (tokens[at].isName() && !scopes.isVariable(at) &&
               (isOfState || (tokens[at + 1].is("=") && !parameters_.contains(tokens[at].text)))) {
      variables_.emplace(tokens[at].text);
    }
  }
}

std::string Snippets::whyNoVariableName(const std::string& name) {
  if (!script::isLuaName(name)) {
    return "a variable's name is a word of letters, digits and '_' that is not one of Lua's own";
  }
  const bool isTaken = isAmong(name, {"phase", "due", "since", "value", "values", "bag", "e", "s", "p"});
  return isTaken ? "a state diagram has its own use for the name " + quote(name) : "";
}

std::string Snippets::meaningOf(std::string_view name, bool isCalled, const Locals& locals) const {
  std::string word(name);
  if (parameters_.contains(name) && (locals.contains(name) || (name == "phase" && variables_.contains(name)))) {
    throw std::invalid_argument(quote(name) + " has a meaning of its own here. For the parameter, write p." + word);
  }
  if (const auto local = locals.find(name); local != locals.end()) {
    return local->second;
  }
  if (!isCalled && (variables_.contains(name) || parameters_.contains(name)) && name != "s" && name != "p") {
    return (variables_.contains(name) ? "s." : "p.") + word;
  }
  if (isOfSandbox(name) || globals_.contains(name)) {
    return word;
  }
  if (const Type* module = model_.findType(name); module != nullptr && module->isModule() && !isCalled) {
    return "require(" + formatLua(word) + ')';
  }
  if (isCalled && std::ranges::count(Distribution::families(), name, &Distribution::Family::name) > 0) {
    return "random." + word;
  }
  if (isCalled && isAmong(name, {"abs", "ceil", "cos", "exp", "floor", "log", "max", "min", "sin", "sqrt", "tan"})) {
    return "math." + word;
  }
  if (isAmong(name, {"value", "values", "bag", "e"})) {
    throw std::invalid_argument(
        "an input arrow has 'e' and either 'value' or, with the whole bag, 'values' and 'bag'. This has no " +
        quote(name));
  }
  NearestName nearest(name);
  for (const auto* names : {&variables_, &parameters_}) {
    std::ranges::for_each(*names, [&](const std::string& known) { nearest.offer(known); });
  }
  if (isCalled) {
    throw std::invalid_argument("there is no function " + quote(name));
  }
  throw std::invalid_argument("there is no variable or parameter " + quote(name) +
                              (nearest.best().empty() ? ". A text goes in quotes" : nearest.hint()));
}

std::string Snippets::translate(std::string_view code, const Locals& locals, bool asOneLine) const {
  const script::Scopes scopes(code);
  const script::Tokens& tokens = scopes.tokens();
  std::string lua;
  const char* copied = code.data();
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    const std::string_view gap(copied, text.begin());
    lua += asOneLine ? std::string_view(at > 0 && !gap.empty() ? " " : "") : gap;
    copied = text.data() + text.size();
    if (tokens[at].is("return") && scopes.functionAround(at) == script::Scopes::nowhere) {
      throw std::invalid_argument("an arrow cannot return. Use a guard, or 'if'");
    }
    if (scopes.declarationOf(at) == at && isOfFrame(text)) {
      throw std::invalid_argument("a state diagram has its own use for the name " + quote(text));
    }
    if (scopes.isGlobal(at, "phase") && scopes.isAssigned(at)) {
      throw std::invalid_argument("the phase changes by where an arrow leads, and cannot be assigned to");
    }
    if (scopes.isGlobal(at, text) && isAmong(text, {"s", "p"}) && parameters_.contains(text) &&
        !tokens[at + 1].is(".") && !tokens[at + 1].is("[")) {
      lua += "p.";
    }
    lua += scopes.isGlobal(at, text) ? meaningOf(text, tokens[at + 1].is("("), locals) : std::string(text);
  }
  return asOneLine ? lua : lua.append(copied, code.data() + code.size());
}

std::string Snippets::expression(const Value& written, const Locals& locals) const {
  if (!written.isText()) {
    return written.isNone() ? "nil" : formatLua(written);
  }
  const std::string code = written.text().substr(isExpression(written) ? 1 : 0);
  requireSyntax("return " + code, true);
  requireSyntax("return (" + code + "\n)", true);
  return translate(code, locals, true);
}

std::string Snippets::statements(const std::string& written, const Locals& locals) const {
  requireSyntax(written, false);
  return translate(written, locals, false);
}

} // namespace devs::model
