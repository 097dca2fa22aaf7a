#include "theme/shortening.h"

#include <QLineEdit>
#include <QRegularExpression>

namespace devs::gui {
namespace {

/// Not the digits at the end of a name.
const QRegularExpression& numberPattern() {
  static const QRegularExpression number(R"((?<![\w.])-?\d+(\.\d+)?([eE][-+]?\d+)?(?!\w))");
  return number;
}

QString roundNumbers(const QString& text, int digits) {
  QString result;
  qsizetype copied = 0;
  for (const QRegularExpressionMatch& match : numberPattern().globalMatch(text)) {
    const QString rounded = QString::number(match.captured().toDouble(), 'g', digits).replace("e+", "e");
    // A whole number may be an id, so only a long one is rounded.
    const bool isShortWhole = match.lastCapturedIndex() == 0 && match.capturedLength() <= 6;
    if (rounded.size() < match.capturedLength() && !isShortWhole) {
      result += text.mid(copied, match.capturedStart() - copied) + rounded;
      copied = match.capturedEnd();
    }
  }
  return result + text.mid(copied);
}

/// The first `length` characters, less any part of a number, and an ellipsis.
QString cutAt(const QString& text, qsizetype length) {
  constexpr qsizetype longestNumber = 40;
  const QString start = text.left(length + longestNumber);
  for (const QRegularExpressionMatch& match :
       numberPattern().globalMatch(start, std::max<qsizetype>(length - longestNumber, 0))) {
    if (match.capturedStart() < length && match.capturedEnd() >= length) {
      length = match.capturedStart();
    }
  }
  return text.left(length) + QStringLiteral("…");
}

} // namespace

QString shortenToFit(const QFontMetricsF& metrics, const QString& text, double width) {
  const auto fits = [&](const QString& candidate) { return metrics.horizontalAdvance(candidate) <= width; };
  if (fits(text)) {
    return text;
  }
  const QString arrow = QStringLiteral(" → ");
  // No character is narrower than two pixels, so what lies further on cannot be shown.
  const QString start = shortenTo(text, static_cast<qsizetype>(std::max(width, 0.0) / 2) + 100);
  for (const int digits : {9, 6, 4, 3, 2}) {
    const QString rounded = roundNumbers(start, digits);
    const bool hidesChange = rounded.contains(arrow) && rounded.section(arrow, 0, 0) == rounded.section(arrow, 1);
    if (fits(rounded) && !hidesChange) {
      return rounded;
    }
  }
  if (const qsizetype at = text.indexOf(arrow); at > 1) {
    const QString lead = QStringLiteral("… → ");
    return lead + shortenToFit(metrics, text.mid(at + arrow.size()), width - metrics.horizontalAdvance(lead));
  }
  const QString rounded = roundNumbers(start, 6);
  const QString elided = metrics.elidedText(rounded, Qt::ElideRight, width);
  return elided.isEmpty() ? elided : cutAt(rounded, elided.size() - 1);
}

QString shortenTo(const QString& text, qsizetype length) {
  return text.size() <= length ? text : cutAt(text, length - 1);
}

void widenWithText(QLineEdit& field, const QString& narrowest) {
  const auto fit = [&field, narrowest] {
    constexpr int widest = 260;
    const QFontMetrics metrics = field.fontMetrics();
    const int text = std::max(metrics.horizontalAdvance(narrowest), metrics.horizontalAdvance(field.text()));
    field.setFixedWidth(std::min(text + metrics.horizontalAdvance("000"), widest));
  };
  QObject::connect(&field, &QLineEdit::textChanged, &field, fit);
  fit();
}

} // namespace devs::gui
