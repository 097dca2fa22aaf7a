#include "editing/block_expressions.h"

#include <devs/syntax.h>

#include <algorithm>
#include <stdexcept>

namespace devs {
namespace {

using UseReplacement = std::function<std::optional<std::string>(const std::string&)>;

Value rewriteUsesInText(const Value& text, const UseReplacement& replacement) {
  try {
    return rewriteExpression(text.text(), [&](const Syntax& node) {
      return node.kind == Syntax::Kind::Parameter ? replacement(node.name) : std::nullopt;
    });
  } catch (const std::invalid_argument&) {
    // Such as a line of equations. Any other text is a constant.
    return text.text().find_first_of("=:") != std::string::npos && !text.text().starts_with('=')
               ? rewriteParameters(text.text(), replacement)
               : text;
  }
}

bool mayUseParameters(const Value& value) {
  if (value.isList() || value.isRecord()) {
    return std::ranges::any_of(value.isList() ? value.items() : value.values(), mayUseParameters);
  }
  return value.isText() && value.text().find("p.") != std::string::npos;
}

} // namespace

Value rewriteParameterUses(const Value& value, const UseReplacement& replacement) {
  if (!mayUseParameters(value)) {
    return value;
  }
  if (value.isText()) {
    return rewriteUsesInText(value, replacement);
  }
  if (value.isList()) {
    std::vector<Value> items(value.items().size());
    std::ranges::transform(value.items(), items.begin(),
                           [&](const Value& item) { return rewriteParameterUses(item, replacement); });
    return Value::list(std::move(items));
  }
  std::vector<Field> fields = value.fields();
  for (Field& field : fields) {
    // Any other text in a record is a constant.
    if (field.value.isRecord() || (field.name == "expression" && fields.size() == 1)) {
      field.value = rewriteParameterUses(field.value, replacement);
    }
  }
  return Value::record(std::move(fields));
}

std::vector<std::string> parameterUsesIn(const Value& value) {
  std::vector<std::string> names;
  rewriteParameterUses(value, [&](const std::string& name) {
    names.push_back(name);
    return std::nullopt;
  });
  return names;
}

} // namespace devs
