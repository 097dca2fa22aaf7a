#pragma once

#include <devs/calendar.h>
#include <devs/distribution.h>
#include <devs/time.h>
#include <devs/value.h>

#include <QString>

/// Values as users type them. A reader throws std::invalid_argument, with a message for the user.
namespace devs::gui {

/// Takes a decimal point or a decimal comma. It refuses digits in groups, and a lone separator that this locale would
/// take for grouping, such as "1,500" in English and "1.500" in German.
Value readTypedNumber(const QString& text);
/// The same for a finite number from 0 up, or a time such as "90 min" or "Mon 08:00".
double readTypedAmount(const QString& text, const Calendar& calendar = {});
/// A number, or the text of such a time, which a model keeps as it was typed.
Value readTypedNumberOrTime(const QString& text);
/// The same, or no end for an empty text or "inf".
std::optional<double> readTypedEndTime(const QString& text, const Calendar& calendar = {});
/// The same in ticks, without a double's loss of digits.
Ticks readTypedTime(const QString& text, const Resolution& resolution, const Calendar& calendar = {});
/// A number, true, false, a JSON list or record, `exponential(8)`, `attribute(size)`, or else a text. A text in double
/// quotes is never anything else.
Value readTypedValue(const QString& text);
/// The same for an attribute's value, where a text with an operator or a call in it is an expression.
Value readTypedAttribute(const QString& text);
QString formatAttribute(const Value& value);
/// A number, a time, a distribution, an attribute's name, or else an expression.
Value readTypedDuration(const QString& text);
/// As `readTypedValue`, but an empty text sends true.
Value readTypedMessage(const QString& text);
/// Null if there is none.
const Distribution::Family* familyNamed(const std::string& name);
/// What the readers take for `value`.
QString formatForTyping(const Value& value);

} // namespace devs::gui
