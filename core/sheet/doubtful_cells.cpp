#include "sheet/doubtful_cells.h"

#include "sheet/numerals.h"

#include <QRegularExpression>

#include <array>

namespace devs {

bool meansMissing(const std::string& cell) {
  static const QRegularExpression missing(
      R"(^(|n\.?/?a\.?|<na>|nan|nat|null|none|nil|missing|[-.?\x{2013}\x{2014}]+|#[^\d\s]\S*|err:\d+)$)",
      QRegularExpression::CaseInsensitiveOption);
  return missing.match(QString::fromStdString(std::string(trimmed(cell)))).hasMatch();
}

void validateText(const CsvRow& row, const std::string& cell) {
  static const std::array<std::pair<QRegularExpression, const char*>, 6> doubts{{
      {QRegularExpression(R"(^(\([\d.,]+\)|[\d.,]+-)$)"),
       "it may be a text, or a negative number. Write that with a minus sign in front"},
      {QRegularExpression(R"(^[-+]?\d{1,3}(([.,' ])\d{3}(\2\d{3})+|[' ]\d{3})([.,]\d+)?$)"),
       "it may be a text, or a number with thousands separators. Leave those out"},
      {QRegularExpression(R"(^[-+]?\d+([.,]\d+)?\s?%$)", QRegularExpression::UseUnicodePropertiesOption),
       "it may be a text, or a percentage. Format the cell as a number"},
      {QRegularExpression(R"(^#(N/A|[A-Z/0]+[!?]|#+)$)"), "it may be a text, or a spreadsheet's error"},
      {QRegularExpression(R"(^(\{\s*"|\[\s*[-\d"{[]))"), "it starts as JSON does, but is not valid"},
      {QRegularExpression(R"(^(\{\s*'.*\}|\[\s*'.*\])$)"),
       "it may be a text, or Python's spelling of a record or a list. Write JSON, as json.dumps does"},
  }};
  const QString text = QString::fromStdString(std::string(trimmed(cell)));
  for (const auto& [pattern, doubt] : doubts) {
    if (pattern.match(text).hasMatch()) {
      row.reject("'" + text.left(60).toStdString() + "' is ambiguous: " + doubt);
    }
  }
}

} // namespace devs
