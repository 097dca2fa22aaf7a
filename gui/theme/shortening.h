#pragma once

#include <QFontMetricsF>
#include <QString>

class QLineEdit;

/// Shortens text so that what is left is still true: a number is rounded or left out, but never cut.
namespace devs::gui {

/// Of "old → new", the old value goes first.
QString shortenToFit(const QFontMetricsF& metrics, const QString& text, double width);
/// To about `length` characters, with an ellipsis.
QString shortenTo(const QString& text, qsizetype length);

/// Keeps a field as wide as its text, and at least as wide as `narrowest`.
void widenWithText(QLineEdit& field, const QString& narrowest);

} // namespace devs::gui
