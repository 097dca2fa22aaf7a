#pragma once

#include "theme/theme.h"

#include <devs/observer.h>

#include <QString>

class QLabel;
class QWidget;

namespace devs::gui {

/// An instant, on the clock if the model has one.
QString timeText(const Network& network, Ticks time);
/// A length of time, or an instant to its last tick.
QString ticksText(const Network& network, Ticks time);
/// "12.5, round 2".
QString momentText(const Network& network, Moment moment);
QString pathText(const Network& network, ComponentId component);
/// On one line, and cut short if it is very long.
QString valueText(const Value& value);
/// "950", "12.3 k", "4.1 M".
QString roughCount(double count);
/// "internal", "external" or "confluent".
QString kindText(TransitionKind kind);
Role kindRole(TransitionKind kind);

/// A label that never takes its text for markup. `tone` is one of the style sheet's.
QLabel* plainLabel(const QString& objectName, const char* tone = "");
void markInvalid(QWidget* field, bool invalid);

} // namespace devs::gui
