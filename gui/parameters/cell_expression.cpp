#include "parameters/cell_expression.h"

#include "model/json.h"
#include "model/literals.h"
#include "model/model.h"
#include "script/tokens.h"

#include <algorithm>

namespace devs::gui {
namespace {

using TokenSpan = std::span<const script::Token>;

/// What stands between the commas, if the tokens are one table in braces.
std::optional<std::vector<TokenSpan>> entriesOf(TokenSpan tokens) {
  if (tokens.size() < 2 || !tokens.front().is("{")) {
    return std::nullopt;
  }
  std::vector<TokenSpan> entries;
  std::size_t start = 1;
  int depth = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const script::Token& token = tokens[index];
    depth += token.is("{") || token.is("(") || token.is("[") ? 1 : 0;
    depth -= token.is("}") || token.is(")") || token.is("]") ? 1 : 0;
    if ((depth == 0) != (index + 1 == tokens.size())) {
      return std::nullopt;
    }
    if (depth == 0 || (depth == 1 && token.is(","))) {
      if (index > start) {
        entries.push_back(tokens.subspan(start, index - start));
      }
      start = index + 1;
    }
  }
  return entries;
}

bool isSimpleText(const script::Token& token) {
  return token.isText() && token.text.find('\\') == std::string_view::npos && !token.content().starts_with('=');
}

Value cellOf(TokenSpan tokens) {
  const std::string text(tokens.front().text.begin(), tokens.back().text.end());
  if (tokens.size() == 1 && isSimpleText(tokens.front())) {
    return tokens.front().content();
  }
  const Value literal = model::readCell(text);
  return literal.isNumber() || literal.kind() == Value::Kind::Boolean ? literal : Value('=' + text);
}

std::optional<Field> fieldOf(TokenSpan entry) {
  if (entry.size() > 2 && entry[0].isName() && entry[1].is("=")) {
    return Field{std::string(entry[0].text), cellOf(entry.subspan(2))};
  }
  if (entry.size() > 4 && entry[0].is("[") && isSimpleText(entry[1]) && entry[2].is("]") && entry[3].is("=")) {
    return Field{std::string(entry[1].content()), cellOf(entry.subspan(4))};
  }
  return std::nullopt;
}

std::optional<Value> itemOf(TokenSpan entry, const ParameterSpec& spec) {
  if (spec.kind == ParameterKind::List) {
    return fieldOf(entry) ? std::nullopt : std::optional(cellOf(entry));
  }
  const auto cells = entriesOf(entry);
  if (!cells || cells->size() != spec.choices.size() ||
      std::ranges::any_of(*cells, [](TokenSpan cell) { return fieldOf(cell).has_value(); })) {
    return std::nullopt;
  }
  std::vector<Value> row(cells->size());
  std::ranges::transform(*cells, row.begin(), cellOf);
  return Value::list(std::move(row));
}

bool hasComputedCell(const Value& value) {
  if (value.isList() || value.isRecord()) {
    return std::ranges::any_of(value.isList() ? value.items() : value.values(), hasComputedCell);
  }
  return model::isExpression(value);
}

std::string cellsInLua(const Value& value) {
  if (!hasComputedCell(value)) {
    return model::formatLua(value);
  }
  if (value.isText()) {
    const std::string braced = '{' + value.text().substr(1) + '}';
    const script::Tokens tokens(braced);
    const auto entries = entriesOf({tokens.begin(), tokens.end()});
    if (!entries || entries->size() != 1 || fieldOf(entries->front()) || braced.find(';') != std::string::npos) {
      throw std::invalid_argument("'" + value.text() + "' must be one expression, with decimal points.");
    }
    return value.text().substr(1);
  }
  std::string entries;
  const std::span<const Value> parts = value.isList() ? value.items() : value.values();
  for (std::size_t index = 0; index < parts.size(); ++index) {
    entries += index == 0 ? "" : ", ";
    if (value.isRecord()) {
      const std::string& name = value.keys()[index].name;
      entries += script::isLuaName(name) ? name + " = " : '[' + model::formatLua(name) + "] = ";
    }
    entries += cellsInLua(parts[index]);
  }
  return '{' + entries + '}';
}

} // namespace

std::optional<Value> splitCells(const Value& expression, const ParameterSpec& spec) {
  if (!model::isExpression(expression) || expression.text().find("--") != std::string::npos) {
    return std::nullopt;
  }
  const script::Tokens tokens(std::string_view(expression.text()).substr(1));
  const auto entries = entriesOf({tokens.begin(), tokens.end()});
  std::vector<Value> items;
  std::vector<Field> fields;
  for (const TokenSpan entry : entries.value_or(std::vector<TokenSpan>())) {
    if (spec.kind == ParameterKind::Record && fieldOf(entry)) {
      fields.push_back(*fieldOf(entry));
    } else if (spec.kind != ParameterKind::Record && itemOf(entry, spec)) {
      items.push_back(*itemOf(entry, spec));
    } else {
      return std::nullopt;
    }
  }
  const Value cells =
      spec.kind == ParameterKind::Record ? Value::record(std::move(fields)) : Value::list(std::move(items));
  return hasComputedCell(cells) ? std::optional(cells) : std::nullopt;
}

Value joinCells(const Value& cells) { return hasComputedCell(cells) ? Value('=' + cellsInLua(cells)) : cells; }

} // namespace devs::gui
