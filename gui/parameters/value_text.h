#pragma once

#include <devs/distribution.h>
#include <devs/time.h>
#include <devs/value.h>

#include <QString>

/// Values as users type them. A reader throws std::invalid_argument, with a message for the user.
namespace devs::gui {

/// Takes a decimal point or a decimal comma. It refuses digits in groups, and a lone separator that this locale would
/// take for grouping, such as "1,500" in English and "1.500" in German.
Value readTypedNumber(const QString& text);
/// The same for a finite number from 0 up, such as a time.
double readTypedAmount(const QString& text);
/// The same, or no end for an empty text or "inf".
std::optional<double> readTypedEndTime(const QString& text);
/// The same in ticks, without a double's loss of digits.
Ticks readTypedTime(const QString& text, const Resolution& resolution);
/// A number, true, false, a JSON list or record, `exponential(8)`, `attribute(size)`, or else a text. A text in double
/// quotes is never anything else.
Value readTypedValue(const QString& text);
/// The same, but an empty text sends true.
Value readTypedMessage(const QString& text);
/// Null if there is none.
const Distribution::Family* familyNamed(const std::string& name);
/// What the readers take for `value`.
QString typedSpelling(const Value& value);

} // namespace devs::gui
