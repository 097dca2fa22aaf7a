#pragma once

#include <QSizeF>
#include <QString>

class QFont;
class QPainter;
class QRectF;

namespace devs {
class Value;
}

/// The diagram's type. All text is plain, whatever markup it may hold.
namespace devs::gui::canvas {

enum class Lettering : std::uint8_t { Name, Caption, Port, Note, Badge };

/// Sized in the diagram's units and unhinted, so that text keeps its width at any zoom.
const QFont& fontOf(Lettering lettering);
double widthOf(const QString& text, Lettering lettering);
/// One line in the painter's pen, centred vertically and shortened to fit.
void drawLine(QPainter& painter, const QRectF& box, const QString& text, Lettering lettering,
              Qt::Alignment alignment = Qt::AlignLeft);

QSizeF noteSize(const QString& text, double width);
void drawNoteText(QPainter& painter, const QRectF& note, const QString& text);

/// A value in a few characters: numbers to four digits, a signal as its level, a record by its first fields.
QString brief(const Value& value);
/// The same for a parameter. An expression loses its "=", and reads as a distribution if it builds one.
QString briefSetting(const Value& value);

} // namespace devs::gui::canvas
