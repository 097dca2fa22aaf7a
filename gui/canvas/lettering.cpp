#include "canvas/lettering.h"

#include "canvas/diagram.h"
#include "parameters/distribution_expression.h"
#include "parameters/value_text.h"
#include "theme/shortening.h"

#include <QFontMetricsF>
#include <QGuiApplication>
#include <QPainter>

#include <array>
#include <cmath>

namespace devs::gui::canvas {
namespace {

constexpr int noteFlags = Qt::TextWordWrap | Qt::TextExpandTabs;
constexpr qsizetype briefLength = 28;

QFont sizedFont(int pixels, QFont::Weight weight) {
  QFont font = QGuiApplication::font();
  font.setPixelSize(pixels);
  font.setWeight(weight);
  font.setHintingPreference(QFont::PreferNoHinting);
  // Shaping would let a font rewrite the user's text: Inter shows "100 x2" as "100 ×2".
  font.setStyleStrategy(static_cast<QFont::StyleStrategy>(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
  return font;
}

QString briefNumber(double number) {
  const bool plain = std::abs(number) >= 1e4 && std::abs(number) < 1e9;
  return plain ? QString::number(number, 'f', 0) : QString::number(number, 'g', 4);
}

QString briefScalar(const Value& value) {
  if (value.kind() == Value::Kind::Real || !signalCoefficients(value).empty()) {
    return briefNumber(levelOf(value).value_or(0));
  }
  if (value.isList() || value.isRecord()) {
    return value.isList() ? QStringLiteral("[…]") : QStringLiteral("{…}");
  }
  return QString::fromStdString(toText(value).substr(0, 4 * briefLength)).simplified();
}

QString briefRecord(const Value& record) {
  // What a record is known by goes first: a distribution's family, a job's id.
  const Value* family = record.find("distribution");
  const Value* id = record.find("id");
  if (id) {
    return "#" + briefScalar(*id);
  }
  if (const Value* computed = record.values().size() == 1 ? record.find("expression") : nullptr) {
    return briefScalar(*computed);
  }
  if (const Value* lines = record.find("csv"); lines != nullptr && lines->isList()) {
    return QStringLiteral("%L1 lines").arg(lines->items().size());
  }
  QStringList parts;
  if (const Distribution::Family* known = family && family->isText() ? familyNamed(family->text()) : nullptr) {
    for (const std::string_view argument : known->arguments) {
      if (const Value* given = record.find(argument)) {
        parts << briefScalar(*given);
      }
    }
    return briefScalar(*family) + "(" + parts.join(", ") + ")";
  }
  for (const FieldKey& key : record.keys().first(std::min<std::size_t>(record.keys().size(), 8))) {
    parts << QString::fromStdString(key.name).simplified() + " " + briefScalar(*record.find(key.name));
  }
  return "{" + parts.join(", ") + "}";
}

} // namespace

const QFont& fontOf(Lettering lettering) {
  static const std::array fonts{sizedFont(13, QFont::DemiBold), sizedFont(10, QFont::Normal),
                                sizedFont(12, QFont::Normal), sizedFont(12, QFont::Normal),
                                sizedFont(10, QFont::DemiBold)};
  return fonts.at(static_cast<std::size_t>(lettering));
}

double widthOf(const QString& text, Lettering lettering) {
  return QFontMetricsF(fontOf(lettering)).horizontalAdvance(text);
}

void drawLine(QPainter& painter, const QRectF& box, const QString& text, Lettering lettering, Qt::Alignment alignment) {
  const QFontMetricsF metrics(fontOf(lettering));
  QString shown = text;
  double width = metrics.horizontalAdvance(shown);
  if (width > box.width() + 0.5) {
    shown = shortenToFit(metrics, text, box.width());
    width = metrics.horizontalAdvance(shown);
  }
  const double slack = box.width() - width;
  double indent = slack / 2;
  if (alignment == Qt::AlignLeft) {
    indent = 0;
  } else if (alignment == Qt::AlignRight) {
    indent = slack;
  }
  painter.setFont(fontOf(lettering));
  painter.drawText(QPointF(box.left() + indent, box.center().y() + metrics.capHeight() / 2), shown);
}

QSizeF noteSize(const QString& text, double width) {
  const QRectF room(0, 0, width - 2 * notePadding, 1e6);
  const QRectF used = QFontMetricsF(fontOf(Lettering::Note)).boundingRect(room, noteFlags, text);
  return {width, std::ceil(used.height()) + 2 * notePadding};
}

void drawNoteText(QPainter& painter, const QRectF& note, const QString& text) {
  painter.setFont(fontOf(Lettering::Note));
  painter.drawText(note.adjusted(notePadding, notePadding, -notePadding, 0), noteFlags, text);
}

QString briefSetting(const Value& value) {
  if (value.isList() && value.items().size() > 1 && std::ranges::all_of(value.items(), &Value::isList)) {
    return QStringLiteral("%L1 rows").arg(value.items().size());
  }
  if (!model::isExpression(value)) {
    return brief(value);
  }
  constexpr std::size_t longest = 200;
  const std::optional<Value> distribution = value.text().size() <= longest ? splitDistribution(value) : std::nullopt;
  if (!distribution) {
    return QString::fromStdString(value.text().substr(1, longest)).simplified();
  }
  Value bare = *distribution;
  for (const Field& argument : distribution->fields()) {
    if (model::isExpression(argument.value)) {
      bare = bare.with(argument.name, argument.value.text().substr(1));
    }
  }
  return briefRecord(bare);
}

QString brief(const Value& value) {
  QString text;
  if (value.isList()) {
    QStringList parts;
    for (const Value& item : value.items().first(std::min<std::size_t>(value.items().size(), 12))) {
      parts << briefScalar(item);
    }
    text = "[" + parts.join(", ") + "]";
  } else {
    text = value.isRecord() && signalCoefficients(value).empty() ? briefRecord(value) : briefScalar(value);
  }
  return shortenTo(text, briefLength);
}

} // namespace devs::gui::canvas
