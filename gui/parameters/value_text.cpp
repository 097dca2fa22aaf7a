#include "parameters/value_text.h"

#include "model/json.h"

#include <devs/distribution.h>

#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace devs::gui {

namespace {

[[noreturn]] void refuseText(const QString& reason) { throw std::invalid_argument(reason.toStdString()); }

bool mayBeGrouped(const QString& digits) {
  static const QRegularExpression oneGroup(R"(^[+-]?[1-9]\d{0,2}([.,])\d{3}$)");
  const QRegularExpressionMatch match = oneGroup.match(digits);
  return match.hasMatch() && match.captured(1) != QLocale().decimalPoint();
}

std::string withDecimalPoint(const QString& text) {
  QString digits = text.trimmed().replace(QChar(0x2212), '-').replace(QChar(0x221e), "inf");
  if (mayBeGrouped(digits)) {
    const QString separator = digits.sliced(digits.size() - 4, 1);
    refuseText(QString("“%1” can be read in two ways. Write %2 or %3.")
                   .arg(digits, QString(digits).remove(separator),
                        QString(digits).replace(separator, QLocale().decimalPoint())));
  }
  return digits.replace(QLocale().decimalPoint(), ".").replace(',', '.').toStdString();
}

Value readDistribution(const Distribution::Family& family, const QString& arguments) {
  const Value given = model::readCell("[" + arguments.toStdString() + "]");
  if (!given.isList()) {
    refuseText("Write the arguments with decimal points, and commas between them.");
  }
  Distribution::of(family.name, given.items());
  std::vector<Field> fields{{"distribution", family.name}};
  for (std::size_t index = 0; index < given.items().size(); ++index) {
    fields.push_back({std::string(family.arguments[index]), given.items()[index]});
  }
  return Value::record(std::move(fields));
}

/// The short way to write `value`, which may not read back as it.
QString shortSpelling(const Value& value) {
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
    refuseText("An expression stands for the whole parameter: use the button beside it.");
  }
  const std::string digits = withDecimalPoint(text);
  Value number = model::readCell(digits);
  if (!number.isNumber() || std::isnan(number.number())) {
    refuseText(digits.empty() ? "A number is needed." : QString("“%1” is not a number.").arg(text.trimmed()));
  }
  return number;
}

double readTypedAmount(const QString& text) {
  const Value amount = model::readCell(withDecimalPoint(text));
  if (!amount.isNumber() || !std::isfinite(amount.number()) || amount.number() < 0) {
    refuseText("Type a number from 0 up, such as 62.5 or 1e6.");
  }
  return amount.number();
}

std::optional<double> readTypedEndTime(const QString& text) {
  const std::string digits = withDecimalPoint(text.toLower());
  const bool endless = digits.empty() || digits == "inf" || digits == "infinity";
  return endless ? std::nullopt : std::optional(readTypedAmount(text));
}

Ticks readTypedTime(const QString& text, const Resolution& resolution) {
  const double amount = readTypedAmount(text);
  return resolution.parse(withDecimalPoint(text)).value_or(resolution.ticks(amount));
}

Value readTypedValue(const QString& text) {
  static const QRegularExpression numeric(R"(^[+\-\x{2212}]?[.,]?\d[\d.,' \x{a0}\x{202f}]*([eE][+-]?\d+)?$)");
  static const QRegularExpression call(R"(^(\w+)\s*\((.*)\)$)");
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
  }
  if (!trimmed.startsWith('"') && !trimmed.startsWith('[') && !trimmed.startsWith('{')) {
    return model::readCell(trimmed.toStdString());
  }
  const std::optional<Value> value = model::readJsonValue(trimmed.toStdString());
  if (!value) {
    refuseText(R"(This is not valid JSON, such as [1, 2.5], {"size": 3} or "a text".)");
  }
  return *value;
}

Value readTypedMessage(const QString& text) { return text.trimmed().isEmpty() ? Value(true) : readTypedValue(text); }

QString typedSpelling(const Value& value) {
  QString text = shortSpelling(value);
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
