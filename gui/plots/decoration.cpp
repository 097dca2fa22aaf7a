#include "plots/decoration.h"

#include <QFontMetricsF>
#include <QHash>
#include <QObject>
#include <QPainter>

namespace devs::gui {
namespace {

constexpr double headingInset = 10;
/// Left free at the heading's right for the chart's menu button.
constexpr double menuRoom = 30;
constexpr double swatchRoom = 14;

QFont emphasised(QFont font) {
  font.setWeight(QFont::DemiBold);
  return font;
}

/// Draws one line of text, shortened to fit.
void drawElided(QPainter& painter, const QRectF& box, const QString& text, Qt::Alignment alignment = Qt::AlignLeft) {
  const QString shown = QFontMetricsF(painter.font()).elidedText(text.simplified(), Qt::ElideRight, box.width() + 1);
  if (shown != QStringLiteral("…")) {
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
                     shown);
  }
}

/// A phase called "red" is red, as anything else would mislead.
QColor laneColor(const Lane::Part& part, Scheme scheme) {
  static const QHash<QString, QRgb> named{{"red", 0xe5484d},    {"green", 0x30a46c}, {"yellow", 0xeab308},
                                          {"amber", 0xf59e0b},  {"blue", 0x3b82f6},  {"orange", 0xf97316},
                                          {"purple", 0x9b5de5}, {"grey", 0x8b93a1},  {"gray", 0x8b93a1}};
  const auto found = named.constFind(part.text.toLower());
  return found == named.cend() ? seriesColor(part.colour, scheme) : QColor(*found);
}

Role roleOf(TransitionKind kind) {
  if (kind == TransitionKind::Confluent) {
    return Role::Confluent;
  }
  return kind == TransitionKind::Internal ? Role::Internal : Role::External;
}

} // namespace

std::vector<QRectF> Decoration::legendSlots() const {
  const QFontMetricsF metrics(font_);
  const QFontMetricsF bold(emphasised(font_));
  const double right = width_ - menuRoom;
  const bool small =
      figure_.y.whole && figure_.lanes.empty() && figure_.y.range.from > -100 && figure_.y.range.to < 1000;
  const double valueRoom = figure_.readsValues ? bold.horizontalAdvance(small ? " 000" : " -0.000000") : 0;
  QRectF slot(headingInset, 5, 0, std::ceil(metrics.height()) + 2);
  if (!figure_.title.isEmpty()) {
    slot.setWidth(bold.horizontalAdvance(figure_.title) + 16);
  }
  std::vector<QRectF> found;
  std::size_t rows = 1;
  for (const LegendEntry& entry : figure_.legend) {
    const double wanted =
        std::min(swatchRoom + metrics.horizontalAdvance(entry.name) + valueRoom + 8, right - headingInset);
    slot.moveLeft(slot.right());
    slot.setWidth(wanted);
    if (slot.right() > right) {
      if (++rows > figure_.mostHeadingRows) {
        break;
      }
      slot.moveTo(headingInset, slot.bottom());
    }
    found.push_back(slot);
  }
  return found;
}

double Decoration::headingHeight() const {
  const std::vector<QRectF> boxes = legendSlots();
  return (boxes.empty() ? std::ceil(QFontMetricsF(font_).height()) + 7 : boxes.back().bottom()) + 6;
}

double Decoration::lanesHeight() const {
  const auto lanes = static_cast<double>(figure_.lanes.size());
  if (lanes > 0 && figure_.traces.empty()) {
    return area_.height();
  }
  return std::min(lanes * (QFontMetricsF(font_).height() + 8), area_.height() * 0.6);
}

double Decoration::pixelX(double x) const {
  return area_.left() + (x - figure_.x.range.from) / figure_.x.range.size() * area_.width();
}

double Decoration::pixelY(double y) const {
  return area_.bottom() - (y - figure_.y.range.from) / figure_.y.range.size() * area_.height();
}

QColor Decoration::ink(Role role, double opacity) const {
  QColor result = color(role, scheme_);
  result.setAlphaF(static_cast<float>(opacity));
  return result;
}

void Decoration::paintContent(QPainter& painter) const {
  painter.setClipRect(area_);
  painter.setFont(font_);
  for (const Range& stripe : figure_.stripes) {
    painter.fillRect(QRectF(QPointF(pixelX(stripe.from), area_.top()), QPointF(pixelX(stripe.to), area_.bottom())),
                     ink(Role::MutedText, 0.08));
  }
  QRectF strip(area_.left(), area_.bottom() - lanesHeight(), area_.width(),
               lanesHeight() / static_cast<double>(std::max<std::size_t>(figure_.lanes.size(), 1)));
  for (const Lane& lane : figure_.lanes) {
    const double inset = std::max(2.0, (strip.height() - 44) / 2);
    paintLane(painter, lane, strip.adjusted(0, inset, 0, -inset));
    strip.translate(0, strip.height());
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  for (const Pulse& pulse : figure_.pulses) {
    painter.setBrush(ink(roleOf(pulse.kind)));
    painter.drawEllipse(QPointF(pixelX(pulse.x), pixelY(-pulse.lifeline)), 3.5, 3.5);
  }
  for (const Arrow& arrow : figure_.arrows) {
    paintArrow(painter, arrow, area_.width() / figure_.x.range.size());
  }
}

void Decoration::paintLane(QPainter& painter, const Lane& lane, const QRectF& strip) const {
  for (auto part = lane.parts.begin(); part != lane.parts.end(); ++part) {
    QColor hue = laneColor(*part, scheme_);
    const double left = std::round(pixelX(part->from));
    if (part->from == part->to) {
      const double next = part + 1 == lane.parts.end() ? area_.right() : pixelX((part + 1)->from);
      painter.fillRect(QRectF(left, strip.top(), next - left < 4 ? 1 : 2, strip.height()), hue);
      painter.setPen(ink(Role::Text));
      drawElided(painter, QRectF(left + 5, strip.top(), next - left - 8, strip.height()), part->text);
      continue;
    }
    const QRectF box(left, strip.top(), std::max(std::round(pixelX(part->to)) - left, 1.0), strip.height());
    painter.fillRect(box.adjusted(0, box.height() - 3, 0, 0), hue);
    hue.setAlphaF(box.width() < 4 ? 0.9F : 0.35F);
    painter.fillRect(box, hue);
    if (box.width() > 20) {
      painter.setPen(ink(Role::Text));
      drawElided(painter, box.adjusted(3, 0, -3, -2), part->text, Qt::AlignHCenter);
    }
  }
}

void Decoration::paintArrow(QPainter& painter, const Arrow& arrow, double room) const {
  const double x = std::round(pixelX(arrow.x)) + 0.5;
  const double gap = area_.height() / figure_.y.range.size();
  const QPointF start(x, pixelY(-arrow.from));
  QPointF tip(x, pixelY(-arrow.to));
  painter.setPen(QPen(ink(Role::Text, 0.8), 1));
  painter.setBrush(Qt::NoBrush);
  double sign = tip.y() >= start.y() ? 1 : -1;
  if (arrow.from == arrow.to) {
    painter.drawArc(QRectF(x - 10, start.y() - 14, 10, 22), 0, 190 * 16);
  } else {
    painter.drawLine(start + QPointF(0, 3.5 * sign), tip - QPointF(0, 6 * sign));
  }
  tip -= QPointF(0, 3 * sign);
  painter.setPen(Qt::NoPen);
  painter.setBrush(ink(Role::Text, 0.8));
  painter.drawPolygon(QPolygonF({tip, tip + QPointF(-3.2, -7 * sign), tip + QPointF(3.2, -7 * sign)}));
  if (arrow.from == arrow.to) {
    sign = -1;
  }
  painter.setPen(ink(Role::MutedText));
  drawElided(painter, QRectF(x + 5, start.y() + sign * std::min(gap, 40.0) / 2 - 10, room - 9, 20), arrow.label);
}

void Decoration::paintOverlay(QPainter& painter, const Readout& readout) const {
  painter.setFont(font_);
  paintCursors(painter, readout);
  if (figure_.outdated) {
    painter.fillRect(area_.adjusted(1, 0, 0, 0), ink(Role::Surface, 0.65));
    paintTag(painter, QObject::tr("Outdated: the model was edited"), area_.center() - QPointF(0, 10), Role::Warning);
  } else if (!figure_.note.isEmpty()) {
    paintTag(painter, figure_.note, {area_.right(), area_.top()}, Role::MutedText);
  }
  painter.setPen(ink(Role::MutedText));
  painter.drawText(area_.adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, figure_.message);
  paintHeading(painter, readout);
}

void Decoration::paintCursors(QPainter& painter, const Readout& readout) const {
  const auto line = [&](double x, double thickness, const QColor& hue) {
    if (x >= area_.left() && x <= area_.right() + 1) {
      painter.fillRect(QRectF(std::round(x - thickness / 2), area_.top(), thickness, area_.height()), hue);
    }
  };
  if (readout.cursor) {
    const double x = pixelX(*readout.cursor);
    QRectF future = area_;
    future.setLeft(std::clamp(x + 1, area_.left() + 1, area_.right()));
    painter.fillRect(future, ink(Role::Surface, 0.6));
    line(x, 1, ink(Role::Accent));
  }
  if (readout.pointer) {
    line(pixelX(*readout.pointer), 1, ink(Role::Text, 0.55));
    if (!readout.pointerLabel.isEmpty()) {
      paintTag(painter, readout.pointerLabel, {pixelX(*readout.pointer), area_.bottom() + 2}, Role::Text);
    }
  }
}

void Decoration::paintTag(QPainter& painter, const QString& text, QPointF topCentre, Role role) const {
  const QFontMetricsF metrics(font_);
  QRectF box(0, std::round(topCentre.y()) + 0.5,
             std::ceil(std::min(metrics.horizontalAdvance(text) + 14, area_.width())), std::ceil(metrics.height()) + 3);
  box.moveLeft(
      std::round(std::max(area_.left(), std::min(topCentre.x() - box.width() / 2, area_.right() - box.width()))) + 0.5);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(ink(Role::Border));
  painter.setBrush(ink(Role::Surface));
  painter.drawRoundedRect(box, 4, 4);
  painter.setPen(ink(role));
  drawElided(painter, box.adjusted(6, 0, -6, 0), text, Qt::AlignHCenter);
}

void Decoration::paintHeading(QPainter& painter, const Readout& readout) const {
  const QFontMetricsF metrics(font_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(emphasised(font_));
  painter.setPen(ink(Role::Text));
  drawElided(painter, QRectF(headingInset, 5, width_ - menuRoom - headingInset, std::ceil(metrics.height()) + 2),
             figure_.title);
  const std::vector<QRectF> boxes = legendSlots();
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const LegendEntry& entry = figure_.legend[index];
    const QRectF swatch(boxes[index].left(), std::round(boxes[index].center().y() - 4.5), 9, 9);
    painter.setPen(Qt::NoPen);
    if (entry.colour) {
      painter.setBrush(seriesColor(*entry.colour, scheme_));
      painter.drawRoundedRect(swatch, 2.5, 2.5);
    } else {
      for (int third = 0; third < 3; ++third) {
        painter.fillRect(QRectF(swatch.left() + 3 * third, swatch.top(), 3, 9), seriesColor(third, scheme_));
      }
    }
    QRectF box = boxes[index].adjusted(swatchRoom, 0, -4, 0);
    painter.setFont(font_);
    painter.setPen(ink(Role::MutedText));
    drawElided(painter, box, entry.name);
    box.setLeft(box.left() + metrics.horizontalAdvance(entry.name) + 5);
    if (index < readout.values.size() && box.width() > 0) {
      painter.setFont(emphasised(font_));
      painter.setPen(ink(Role::Text));
      drawElided(painter, box, readout.values[index]);
    }
  }
  if (!boxes.empty() && boxes.size() < figure_.legend.size()) {
    painter.setFont(font_);
    painter.setPen(ink(Role::MutedText));
    drawElided(painter, {width_ - menuRoom, boxes.back().top(), menuRoom, boxes.back().height()},
               QStringLiteral("+%1").arg(figure_.legend.size() - boxes.size()));
  }
}

} // namespace devs::gui
