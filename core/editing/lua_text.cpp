#include "editing/lua_text.h"

#include "editing/block_expressions.h"
#include "editing/edit_error.h"
#include "model/literals.h"
#include "script/tokens.h"

#include <devs/syntax.h>

#include <algorithm>
#include <unordered_set>

namespace devs {

namespace {

std::vector<std::string_view> variableTokens(const Value& value) {
  return script::variablesIn(model::isExpression(value) ? value.text() : std::string_view());
}

std::string asOperand(const Value& value) {
  std::string text = model::isExpression(value) ? value.text().substr(1) : model::formatLua(value);
  if (isVariableName(text)) {
    return text;
  }
  return '(' + text + (text.find("--") == std::string::npos ? ")" : "\n)"); // A comment would swallow the bracket.
}

/// What stands for `p.name` once that parameter is replaced by `value`.
std::string asBlockOperand(const std::string& name, const Value& value) {
  if (model::isExpression(value) && isVariableName(value.text().substr(1))) {
    return "p." + value.text().substr(1);
  }
  if (model::isExpression(value) || value.isRecord()) {
    throw EditError("An expression reads p." + name + ", and " + toText(value) + " cannot be written in its place.");
  }
  const bool isTime = value.isText() && Calendar::lengthOfTime(value.text()) == value.text().size() && value != "";
  return isTime ? value.text() : Syntax::spellValue(value);
}

} // namespace

std::vector<int> linesMentioning(std::string_view source, std::string_view name, bool asField) {
  std::vector<int> lines;
  const script::Tokens tokens(source);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const script::Token& token = tokens[index];
    const bool mentions = token.isText() ? token.content() == name : asField && tokens.isField(index) && token.is(name);
    if (mentions && (lines.empty() || lines.back() != token.line)) {
      lines.push_back(token.line);
    }
  }
  return lines;
}

std::string renameInStructureCalls(std::string_view source, std::string_view from, std::string_view to) {
  const script::Tokens tokens(source);
  std::string result;
  const char* copied = source.begin();
  // Of brackets of any kind, from those of the call.
  int depth = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const script::Token& token = tokens[index];
    const bool opensCall = token.is("(") && tokens.isField(index - 1) && tokens[index - 3].is("structure");
    depth += opensCall || (depth > 0 && (token.is("(") || token.is("{"))) ? 1 : 0;
    depth -= depth > 0 && (token.is(")") || token.is("}")) ? 1 : 0;
    const std::string_view text = depth == 1 && token.isText() ? token.content() : std::string_view();
    if (!text.empty() && text.substr(0, text.find_first_of(".[")) == from) {
      result.append(copied, text.begin()).append(to);
      copied = text.begin() + from.size();
    }
  }
  return result.append(copied, source.end());
}

bool definesGlobal(std::string_view source, std::string_view name) {
  const script::Tokens tokens(source);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const bool isFunction = tokens[index - 1].is("function") && !tokens[index - 2].is("local");
    const bool isAssigned = tokens[index + 1].is("=") && !tokens.isField(index) && !tokens[index - 1].is("local") &&
                            !tokens[index - 1].is("{") && !tokens[index - 1].is(",");
    if (tokens[index].is(name) && (isFunction || isAssigned)) {
      return true;
    }
  }
  return false;
}

std::vector<std::string> variablesOf(const Value& value) {
  if (!model::isExpression(value)) {
    return parameterUsesIn(value);
  }
  const std::vector<std::string_view> names = variableTokens(value);
  return {names.begin(), names.end()};
}

void forEachExpression(model::Type& type, const ExpressionVisitor& visit) {
  for (model::Component& component : type.components) {
    const auto hidden =
        std::span(model::indexNames).first(std::min(component.sizes().size(), model::indexNames.size()));
    for (model::Parameter& parameter : component.parameters) {
      visit(parameter.value, "'" + parameter.name + "' of '" + component.name + "'", hidden);
    }
    std::vector<Value> sizes(component.sizes().begin(), component.sizes().end());
    for (Value& size : sizes) {
      visit(size, "the count of '" + component.name + "'", {});
    }
    if (!sizes.empty()) {
      component.count = component.count.isList() ? Value::list(std::move(sizes)) : sizes.front();
    }
  }
  for (model::Coupling& coupling : type.couplings) {
    for (Value* rows : {&coupling.offsets, &coupling.edges}) {
      if (model::isExpression(*rows)) {
        visit(*rows, "the wire to '" + model::formatEnd(coupling.to) + "'", {});
      }
    }
  }
}

std::vector<model::Parameter> parametersUsed(const model::Type& owner, model::Type& contents) {
  std::unordered_set<std::string> read;
  forEachExpression(contents, [&](const Value& value, const std::string& /*what*/, auto hidden) {
    for (const std::string& name : variablesOf(value)) {
      if (std::ranges::count(hidden, name) == 0 || !model::isExpression(value)) {
        read.emplace(name);
      }
    }
  });
  std::vector<model::Parameter> used = owner.parameters;
  std::erase_if(used, [&](const model::Parameter& parameter) { return !read.contains(parameter.name); });
  return used;
}

bool isVariableName(std::string_view name) { return script::isLuaName(name) && name != "math" && name != "inf"; }

Value substitute(const Value& value, const std::unordered_map<std::string, Value>& replacements) {
  if (!model::isExpression(value)) {
    return rewriteParameterUses(value, [&](const std::string& name) {
      const auto replacement = replacements.find(name);
      return replacement == replacements.end() ? std::nullopt
                                               : std::optional(asBlockOperand(name, replacement->second));
    });
  }
  const std::string_view source = value.text();
  std::string result;
  const char* copied = source.begin();
  for (const std::string_view name : variableTokens(value)) {
    const auto replacement = replacements.find(std::string(name));
    if (replacement == replacements.end()) {
      continue;
    }
    if (name.size() + 1 == source.size()) {
      return replacement->second;
    }
    result.append(copied, name.begin()).append(asOperand(replacement->second));
    copied = name.end();
  }
  return result.append(copied, source.end());
}

} // namespace devs
