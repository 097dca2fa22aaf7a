#include "parameters/value_text.h"

#include "model/json.h"
#include "model/nearest.h"
#include "sheet/numerals.h"

#include <devs/distribution.h>
#include <devs/expression.h>

#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace devs::gui {

namespace {

[[noreturn]] void rejectText(const QString& reason) { throw std::invalid_argument(reason.toStdString()); }

bool mayBeGrouped(const QString& digits) {
  const bool usesCommas = QLocale().decimalPoint() == ",";
  return Numeral(digits.toStdString()).isAmbiguous(usesCommas ? DecimalMark::Comma : DecimalMark::Point);
}

std::string withDecimalPoint(const QString& text) {
  const QString localMark = QLocale().decimalPoint();
  QString digits = text.trimmed().replace(QChar(0x2212), '-').replace(QChar(0x221e), "inf");
  if (localMark != ",") {
    digits.replace(localMark, ".");
  }
  const Numeral numeral(digits.toStdString());
  if (mayBeGrouped(digits)) {
    const QString separator = digits.sliced(digits.size() - 4, 1);
    rejectText(QString("“%1” can be read in two ways. Write %2 or %3.")
                   .arg(digits, QString(digits).remove(separator), QString(digits).replace(separator, localMark)));
  }
  return numeral.isNumber() ? numeral.decimal() : digits.toStdString();
}

Value readDistribution(const Distribution::Family& family, const QString& arguments) {
  const Value given = model::readCell("[" + arguments.toStdString() + "]");
  if (!given.isList()) {
    rejectText("Write the arguments with decimal points, and commas between them.");
  }
  Distribution::of(family.name, given.items());
  std::vector<Field> fields{{"distribution", family.name}};
  for (std::size_t index = 0; index < given.items().size(); ++index) {
    fields.push_back({std::string(family.arguments[index]), given.items()[index]});
  }
  return Value::record(std::move(fields));
}

/// What looks like a call is taken for a text only if it is nothing like a draw or an attribute.
void rejectMistypedCall(const QString& name, const QString& arguments) {
  static const QRegularExpression numbers(R"(^[-+\d.,;eE\s[\]]*\d[-+\d.,;eE\s[\]]*$)");
  const std::string typed = name.toLower().toStdString();
  model::NearestName nearest(typed);
  nearest.offer("attribute");
  std::string begun;
  for (const Distribution::Family& family : Distribution::families()) {
    nearest.offer(family.name);
    if (typed.size() >= 3 && family.name.starts_with(typed)) {
      begun = family.name;
    }
  }
  const QString meant = QString::fromStdString(nearest.best().empty() ? begun : nearest.best());
  if (!meant.isEmpty() || numbers.match(arguments).hasMatch()) {
    const QString hint = meant.isEmpty() ? QString() : QString(" Did you mean “%1”?").arg(meant);
    rejectText(QString("There is no distribution “%1”.%2 A text goes in double quotes.").arg(name, hint));
  }
}

/// With a decimal point, as in "1.5 h". Empty if the text is no time.
std::string timeIn(const QString& text) {
  static const QRegularExpression decimalComma(R"((?<=\d),(?=\d{1,2}(?!\d)|\d{4}))");
  const std::string time = text.simplified().replace(decimalComma, ".").toStdString();
  return Calendar::lengthOfTime(time) == time.size() ? time : std::string();
}

/// A lone draw with fixed arguments is kept as a distribution, which has a form of its own.
Value expressionIn(const QString& text) {
  const std::string source = text.trimmed().toStdString();
  try {
    const Expression compiled(source);
  } catch (const std::invalid_argument& error) {
    rejectText(QString("The expression %1.").arg(error.what()));
  }
  const Syntax whole = Syntax::parse(source);
  const Distribution::Family* family = whole.kind == Syntax::Kind::Call ? familyNamed(whole.name) : nullptr;
  const auto isFixed = [](const Syntax& argument) {
    return argument.value.isNumber() || argument.kind == Syntax::Kind::Time;
  };
  if (family == nullptr || whole.operands.size() != family->arguments.size() ||
      !std::ranges::all_of(whole.operands, isFixed)) {
    return Value::record({{"expression", source}});
  }
  std::vector<Field> fields{{"distribution", family->name}};
  for (const Syntax& argument : whole.operands) {
    fields.push_back({std::string(family->arguments[fields.size() - 1]),
                      argument.value.isNumber() ? argument.value : Value(argument.name)});
  }
  return Value::record(std::move(fields));
}

/// Whether it is one call whose arguments are written as JSON, or `attribute(name)`.
bool isPlainCall(const QString& text) {
  static const QRegularExpression call(
      R"(^(attribute\s*\([^()]*\)|[\w-]+\s*\((([-+]?[\d.]+([eE][-+]?\d+)?|"[^"]*"|true|false|[\[\],;\s])+)\)?)$)");
  static const QRegularExpression function(
      R"(^(min|max|abs|sqrt|exp|log|floor|ceil|round|mod|sin|cos|tan|hour|weekday)\s*\(.*\)$)");
  return call.match(text).hasMatch() && !function.match(text).hasMatch();
}

/// The short way to write `value`, which may not read back as it.
QString formatShort(const Value& value) {
  const Value* attribute = value.find("attribute");
  const Value* name = value.find("distribution");
  if (const Distribution::Family* family = name != nullptr ? familyNamed(toText(*name)) : nullptr) {
    QStringList arguments;
    for (const std::string_view argument : family->arguments) {
      if (const Value* given = value.find(argument)) {
        arguments << QString::fromStdString(toJson(*given));
      }
    }
    return QString::fromStdString(name->text()) + '(' + arguments.join(", ") + ')';
  }
  return QString::fromStdString(attribute != nullptr ? "attribute(" + toText(*attribute) + ")" : toText(value));
}

} // namespace

const Distribution::Family* familyNamed(const std::string& name) {
  const auto found = std::ranges::find(Distribution::families(), name, &Distribution::Family::name);
  return found == Distribution::families().end() ? nullptr : &*found;
}

Value readTypedNumber(const QString& text) {
  if (text.trimmed().startsWith('=')) {
    rejectText("An expression stands for the whole parameter: use the button beside it.");
  }
  const std::string digits = withDecimalPoint(text);
  Value number = model::readCell(digits);
  if (!number.isNumber() || std::isnan(number.number())) {
    rejectText(digits.empty() ? "A number is needed." : QString("“%1” is not a number.").arg(text.simplified()));
  }
  return number;
}

Value readTypedNumberOrTime(const QString& text) {
  const std::string time = timeIn(text);
  return time.empty() ? readTypedNumber(text) : Value(time);
}

double readTypedAmount(const QString& text, const Calendar& calendar) {
  if (const std::optional<Calendar::Reading> reading = calendar.read(timeIn(text))) {
    if (reading->time < 0) {
      rejectText("That is before the model's start.");
    }
    return reading->time;
  }
  const Value amount = model::readCell(withDecimalPoint(text));
  if (!amount.isNumber() || !std::isfinite(amount.number()) || amount.number() < 0) {
    rejectText("Type a number from 0 up, such as 62.5 or 1e6.");
  }
  return amount.number();
}

std::optional<double> readTypedEndTime(const QString& text, const Calendar& calendar) {
  const std::string digits = withDecimalPoint(text.toLower());
  const bool endless = digits.empty() || digits == "inf" || digits == "infinity";
  return endless ? std::nullopt : std::optional(readTypedAmount(text, calendar));
}

Ticks readTypedTime(const QString& text, const Resolution& resolution, const Calendar& calendar) {
  const double amount = readTypedAmount(text, calendar);
  return resolution.parse(withDecimalPoint(text)).value_or(resolution.ticks(amount));
}

Value readTypedValue(const QString& text) {
  static const QRegularExpression numeric(R"(^[+\-\x{2212}]?[.,]?\d[\d.,' \x{a0}\x{202f}]*([eE][+-]?\d+)?$)");
  static const QRegularExpression call(R"(^([A-Za-z][\w-]*)\s*\((.*)\)$)");
  static const QRegularExpression unclosedCall(R"(^(\w+)\s*\()");
  const QString trimmed = text.trimmed();
  if (trimmed.startsWith('=') || numeric.match(trimmed).hasMatch()) {
    return readTypedNumber(trimmed);
  }
  if (const QRegularExpressionMatch match = call.match(trimmed); match.hasMatch()) {
    if (match.captured(1) == "attribute") {
      return Value::record({{"attribute", match.captured(2).trimmed().toStdString()}});
    }
    if (const Distribution::Family* family = familyNamed(match.captured(1).toStdString())) {
      return readDistribution(*family, match.captured(2));
    }
    rejectMistypedCall(match.captured(1), match.captured(2));
  } else if (const QRegularExpressionMatch start = unclosedCall.match(trimmed);
             familyNamed(start.captured(1).toStdString()) != nullptr) {
    rejectText("A distribution ends with its closing bracket. A text goes in double quotes.");
  }
  if (!trimmed.startsWith('"') && !trimmed.startsWith('[') && !trimmed.startsWith('{')) {
    return model::readCell(trimmed.toStdString());
  }
  const std::optional<Value> value = model::readJsonValue(trimmed.toStdString());
  if (!value) {
    rejectText(R"(This is not valid JSON, such as [1, 2.5], {"size": 3} or "a text".)");
  }
  return *value;
}

Value readTypedAttribute(const QString& text) {
  static const QRegularExpression wrapped(R"(^expression\s*\((.*)\)$)");
  static const QRegularExpression computes(R"(\w\(|[*^<>`]|[=~!]=|\s[-+/]\s|\w\+[\w(]|^p\.\w)");
  const QString trimmed = text.trimmed();
  if (const QRegularExpressionMatch match = wrapped.match(trimmed); match.hasMatch()) {
    return expressionIn(match.captured(1));
  }
  const bool isJson = trimmed.startsWith('"') || trimmed.startsWith('[') || trimmed.startsWith('{');
  if (isJson || isPlainCall(trimmed) || Numeral(trimmed.toStdString()).isNumber() ||
      !computes.match(trimmed).hasMatch()) {
    return readTypedValue(text);
  }
  try {
    return expressionIn(trimmed);
  } catch (const std::invalid_argument& error) {
    rejectText(QString("%1 A text goes in double quotes.").arg(error.what()));
  }
}

QString formatAttribute(const Value& value) {
  const Value* expression = value.isRecord() && value.values().size() == 1 ? value.find("expression") : nullptr;
  const QString text = expression != nullptr ? QString::fromStdString(toText(*expression)) : formatForTyping(value);
  for (const QString& spelling : {text, QString("expression(%1)").arg(text), QString(text).remove('"')}) {
    try {
      if ((expression != nullptr || !spelling.startsWith("expression(")) && readTypedAttribute(spelling) == value) {
        return spelling;
      }
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return value.isNone() ? QString() : QString::fromStdString(toJson(value));
}

Value readTypedDuration(const QString& text) {
  static const QRegularExpression numeric(R"(^([^A-Za-z_`*/+^()\x{80}-\x{9f}\x{c0}-\x{2000}]*|[-+]?inf(inity)?|nan)$)",
                                          QRegularExpression::CaseInsensitiveOption);
  const QString trimmed = text.trimmed();
  if (numeric.match(trimmed).hasMatch() || Numeral(trimmed.toStdString()).isNumber() || !timeIn(trimmed).empty()) {
    return readTypedNumberOrTime(trimmed);
  }
  return isPlainCall(trimmed) ? readTypedValue(trimmed) : expressionIn(trimmed);
}

Value readTypedMessage(const QString& text) { return text.trimmed().isEmpty() ? Value(true) : readTypedValue(text); }

QString formatForTyping(const Value& value) {
  QString text = formatShort(value);
  if (value.isNumber()) {
    return mayBeGrouped(text) ? text.replace('.', QLocale().decimalPoint()) : text;
  }
  try {
    if (!text.isEmpty() && !text.contains('\n') && readTypedValue(text) == value) {
      return text;
    }
  } catch (const std::invalid_argument&) { // NOLINT(bugprone-empty-catch): JSON spells anything
  }
  return value.isNone() ? QString() : QString::fromStdString(toJson(value));
}

} // namespace devs::gui
