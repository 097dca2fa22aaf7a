#include "plots/decoration.h"

#include "plots/member_picture.h"
#include "theme/shortening.h"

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
  const QString shown = shortenToFit(QFontMetricsF(painter.font()), text.simplified(), box.width() + 1);
  if (shown != QStringLiteral("…")) {
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
                     shown);
  }
}

/// The legend names the states, so a part of a name would only be clutter.
void drawIfItFits(QPainter& painter, const QRectF& box, const QString& text, Qt::Alignment alignment = Qt::AlignLeft) {
  if (QFontMetricsF(painter.font()).horizontalAdvance(text.simplified()) <= box.width()) {
    drawElided(painter, box, text, alignment);
  }
}

/// It is opaque, so that a colour stays the same where two things overlap.
QColor paled(const QColor& hue, float strength, Scheme scheme) {
  const QColor paper = color(Role::Surface, scheme);
  return QColor::fromRgbF(std::lerp(paper.redF(), hue.redF(), strength),
                          std::lerp(paper.greenF(), hue.greenF(), strength),
                          std::lerp(paper.blueF(), hue.blueF(), strength));
}

void paintBand(QPainter& painter, const QRectF& box, const QColor& hue, Scheme scheme) {
  painter.fillRect(box, paled(hue, 0.45F, scheme));
  painter.fillRect(box.adjusted(0, box.height() - 3, 0, 0), hue);
}

double signRoom(const LegendEntry& entry) {
  switch (entry.sign) {
  case LegendEntry::Sign::None:
    return 0;
  case LegendEntry::Sign::Line:
    return entry.line == model::LineStyle::Points ? swatchRoom : swatchRoom + 8;
  default:
    return swatchRoom;
  }
}

Role roleOf(TransitionKind kind) {
  if (kind == TransitionKind::Confluent) {
    return Role::Confluent;
  }
  return kind == TransitionKind::Internal ? Role::Internal : Role::External;
}

} // namespace

QColor stateColor(const QString& state, int colour, Scheme scheme) {
  static const QHash<QString, QRgb> named{{"red", 0xe5484d},    {"green", 0x30a46c}, {"yellow", 0xeab308},
                                          {"amber", 0xf59e0b},  {"blue", 0x3b82f6},  {"orange", 0xf97316},
                                          {"purple", 0x9b5de5}, {"grey", 0x8b93a1},  {"gray", 0x8b93a1}};
  const auto found = named.constFind(state.section(' ', 0, 0).toLower());
  return found == named.cend() ? seriesColor(colour, scheme) : QColor(*found);
}

Qt::PenStyle penStyleOf(model::LineStyle line) {
  constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine, Qt::SolidLine};
  return styles.at(static_cast<std::size_t>(line));
}

QColor traceColor(int colour, bool faint, Scheme scheme) {
  const QColor hue = seriesColor(colour, scheme);
  return faint ? paled(hue, 0.3F, scheme) : hue;
}

double Decoration::headingRight() const { return width_ - (figure_.forPrint ? 0 : menuRoom); }

std::vector<QRectF> Decoration::legendSlots() const {
  const QFontMetricsF metrics(font_);
  const QFontMetricsF bold(emphasised(font_));
  const double right = headingRight();
  const bool small =
      figure_.y.whole && figure_.lanes.empty() && figure_.y.range.from > -100 && figure_.y.range.to < 1000;
  const char* widestValue = small ? " 000" : " -0.000000";
  const double valueRoom = figure_.forPrint ? 0 : bold.horizontalAdvance(widestValue);
  QRectF slot(headingInset, headingTop(), 0, std::ceil(metrics.height()) + 2);
  if (!figure_.title.isEmpty()) {
    slot.setWidth(bold.horizontalAdvance(figure_.title) + 16);
  }
  std::vector<QRectF> found;
  std::size_t rows = 1;
  for (const LegendEntry& entry : figure_.legend) {
    const double wanted =
        std::min(signRoom(entry) + metrics.horizontalAdvance(entry.name) + (entry.value ? valueRoom : 0) + 9,
                 right - headingInset);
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
  const double line = std::ceil(QFontMetricsF(font_).height()) + 2;
  if (figure_.forPrint && boxes.empty() && figure_.title.isEmpty()) {
    return line / 2;
  }
  return (boxes.empty() ? headingTop() + line : boxes.back().bottom()) + (figure_.forPrint ? 3 : 6);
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
  return area_.top() + (figure_.y.range.to - y) / figure_.y.range.size() * (area_.height() - lanesHeight());
}

QColor Decoration::ink(Role role, double opacity) const {
  QColor result = color(figure_.forPrint && role == Role::MutedText ? Role::Text : role, scheme_);
  result.setAlphaF(static_cast<float>(opacity));
  return result;
}

void Decoration::paintContent(QPainter& painter) const {
  painter.setClipRect(area_);
  painter.setFont(font_);
  if (figure_.picture) {
    figure_.picture->paint(painter, area_, scheme_);
  }
  for (const Range& stripe : figure_.stripes) {
    painter.fillRect(QRectF(QPointF(pixelX(stripe.from), area_.top()), QPointF(pixelX(stripe.to), area_.bottom())) &
                         area_,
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
  paintReferenceLines(painter);
  painter.setPen(Qt::NoPen);
  for (const Pulse& pulse : figure_.pulses) {
    if (pulse.x >= figure_.x.range.from) {
      painter.setBrush(ink(roleOf(pulse.kind)));
      painter.drawEllipse(QPointF(pixelX(pulse.x), pixelY(-pulse.lifeline)), 3.5, 3.5);
    }
  }
  for (const Arrow& arrow : figure_.arrows) {
    if (arrow.x >= figure_.x.range.from) {
      paintArrow(painter, arrow, std::min(area_.width() / figure_.x.range.size(), area_.right() - pixelX(arrow.x)));
    }
  }
}

void Decoration::paintReferenceLines(QPainter& painter) const {
  const double height = QFontMetricsF(font_).height();
  const auto isShown = [](const model::ReferenceLine& line, const Axis& axis) {
    return line.value >= axis.range.from && line.value <= axis.range.to;
  };
  painter.setPen(QPen(ink(Role::MutedText), figure_.forPrint ? 0.7 : 1, Qt::DashLine));
  for (const model::ReferenceLine& line : figure_.y.lines) {
    if (isShown(line, figure_.y) && !figure_.traces.empty()) {
      const double y = pixelY(line.value);
      painter.drawLine(QPointF(area_.left(), y), QPointF(area_.right(), y));
      const double top = y - height < area_.top() ? y + 1 : y - height - 1;
      drawElided(painter, {area_.left(), top, area_.width() - 3, height}, QString::fromStdString(line.label),
                 Qt::AlignRight);
    }
  }
  for (const model::ReferenceLine& line : figure_.x.lines) {
    if (isShown(line, figure_.x)) {
      const double x = pixelX(line.value);
      painter.drawLine(QPointF(x, area_.top()), QPointF(x, area_.bottom()));
      const bool isOnTheRight = x > area_.center().x();
      const QRectF room(QPointF(isOnTheRight ? area_.left() : x + 3, area_.top()),
                        QPointF(isOnTheRight ? x - 3 : area_.right(), area_.top() + height));
      drawElided(painter, room, QString::fromStdString(line.label), isOnTheRight ? Qt::AlignRight : Qt::AlignLeft);
    }
  }
}

void Decoration::paintLane(QPainter& painter, const Lane& lane, const QRectF& strip) const {
  for (auto part = lane.parts.begin(); part != lane.parts.end(); ++part) {
    const QColor hue = stateColor(part->text, part->colour, scheme_);
    const double left = std::round(pixelX(part->from));
    if (part->from == part->to) {
      const double next = part + 1 == lane.parts.end() ? area_.right() : pixelX((part + 1)->from);
      painter.fillRect(QRectF(left, strip.top(), next - left < 4 ? 1 : 2, strip.height()), hue);
      painter.setPen(ink(Role::Text));
      drawIfItFits(painter, QRectF(left + 5, strip.top(), next - left - 8, strip.height()), part->text);
      continue;
    }
    const QRectF box(left, strip.top(), std::max(std::round(pixelX(part->to)) - left, 1.0), strip.height());
    paintBand(painter, box, hue, scheme_);
    if (box.width() > 12) {
      painter.setPen(ink(Role::Text));
      drawIfItFits(painter, box.adjusted(2, 0, -2, -2), part->text, Qt::AlignHCenter);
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
    const QString remark =
        area_.width() < 260 ? QObject::tr("Outdated") : QObject::tr("Outdated: the model was edited");
    paintTag(painter, remark, area_.center() - QPointF(0, 10), Role::Warning);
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

void Decoration::paintSign(QPainter& painter, const LegendEntry& entry, const QRectF& box) const {
  const QColor hue = traceColor(entry.colour, entry.faint, scheme_);
  painter.setPen(Qt::NoPen);
  painter.setBrush(hue);
  if (entry.sign == LegendEntry::Sign::State) {
    paintBand(painter, box, stateColor(entry.name, entry.colour, scheme_), scheme_);
  } else if (entry.sign == LegendEntry::Sign::Patch) {
    painter.drawRoundedRect(box, 2.5, 2.5);
  } else if (entry.sign == LegendEntry::Sign::Line && entry.line == model::LineStyle::Points) {
    painter.drawEllipse(box.center(), 2.5, 2.5);
  } else if (entry.sign == LegendEntry::Sign::Line) {
    painter.setPen(QPen(hue, entry.line == model::LineStyle::Solid && !figure_.forPrint ? 2.5 : 1.4,
                        penStyleOf(entry.line), Qt::FlatCap));
    painter.drawLine(QPointF(box.left(), box.center().y()), QPointF(box.right(), box.center().y()));
  }
}

void Decoration::paintHeading(QPainter& painter, const Readout& readout) const {
  const QFontMetricsF metrics(font_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(emphasised(font_));
  painter.setPen(ink(Role::Text));
  drawElided(painter,
             QRectF(headingInset, headingTop(), headingRight() - headingInset, std::ceil(metrics.height()) + 2),
             figure_.title);
  const std::vector<QRectF> boxes = legendSlots();
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const LegendEntry& entry = figure_.legend[index];
    paintSign(painter, entry,
              {boxes[index].left(), std::round(boxes[index].center().y() - 4.5), signRoom(entry) - 5, 9});
    QRectF box = boxes[index].adjusted(signRoom(entry), 0, -4, 0);
    painter.setFont(font_);
    painter.setPen(ink(Role::MutedText));
    const bool headsStates = figure_.forPrint && entry.sign == LegendEntry::Sign::None && !figure_.picture;
    drawElided(painter, box, headsStates ? entry.name + u':' : entry.name);
    box.setLeft(box.left() + metrics.horizontalAdvance(entry.name) + 5);
    if (entry.value && *entry.value < readout.values.size() && box.width() > 0) {
      painter.setFont(emphasised(font_));
      painter.setPen(ink(Role::Text));
      drawElided(painter, box, readout.values[*entry.value]);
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
