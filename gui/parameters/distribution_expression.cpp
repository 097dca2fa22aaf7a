#include "parameters/distribution_expression.h"

#include "model/json.h"
#include "model/literals.h"
#include "model/model.h"
#include "parameters/value_text.h"

#include <devs/distribution.h>

#include <QRegularExpression>

#include <algorithm>

namespace devs::gui {
namespace {

bool isComputed(const Field& field) { return model::isExpression(field.value); }

} // namespace

std::optional<Value> splitDistribution(const Value& expression) {
  static const QRegularExpression whole(R"re(^=\s*\{\s*distribution\s*=\s*(['"])(\w+)\1\s*(,[^'"]*)\}\s*$)re");
  // An argument runs to the next comma outside brackets.
  static const QRegularExpression argument(R"(\G,\s*(\w+)\s*=\s*((?:[^,(){}]|(\((?:[^()]|(?3))*\))|\{[^{}]*\})+))");
  const QRegularExpressionMatch match =
      whole.match(expression.isText() ? QString::fromStdString(expression.text()) : "");
  std::vector<Field> fields{{"distribution", match.captured(2).toStdString()}};
  const Distribution::Family* family = familyNamed(match.captured(2).toStdString());
  if (family == nullptr) {
    return std::nullopt;
  }
  qsizetype read = 0;
  for (const QRegularExpressionMatch& part : argument.globalMatch(match.captured(3))) {
    const std::string name = part.captured(1).toStdString();
    const std::string text = part.captured(2).trimmed().toStdString();
    if (std::ranges::count(family->arguments, name) == 0) {
      return std::nullopt;
    }
    const Value literal = model::readCell(text);
    fields.push_back({name, literal.isNumber() ? literal : Value('=' + text)});
    read = part.capturedEnd();
  }
  const bool isWhole = read == match.capturedLength(3) && std::ranges::any_of(fields, isComputed);
  return isWhole ? std::optional(Value::record(std::move(fields))) : std::nullopt;
}

Value joinDistribution(const Value& record) {
  const Value* kind = record.find("distribution");
  const Distribution::Family* family = kind != nullptr ? familyNamed(toText(*kind)) : nullptr;
  if (family == nullptr || std::ranges::none_of(record.fields(), isComputed)) {
    return record;
  }
  std::string expression = "={distribution = '" + std::string(family->name) + "'";
  for (const std::string_view name : family->arguments) {
    if (const Value* given = record.find(name)) {
      expression.append(", ").append(name).append(" = ");
      expression += model::isExpression(*given) ? given->text().substr(1) : model::formatLua(*given);
    }
  }
  return expression + '}';
}

} // namespace devs::gui
