#include "plots/member_picture.h"

#include "plots/figures.h"

#include <QFontMetricsF>
#include <QPaintEngine>
#include <QPainter>

#include <cmath>

namespace devs::gui {
namespace {

constexpr double swatchSide = 11;
constexpr double legendGap = 12;

} // namespace

MemberPicture::MemberPicture(MemberViewPtr view, MemberColours colours, NetworkLayout layout,
                             std::vector<std::size_t> marked)
    : view_(std::move(view)), colours_(std::move(colours)), layout_(std::move(layout)), marked_(std::move(marked)) {
  constexpr int longestRow = 40;
  const auto count = static_cast<int>(view_->values.size());
  columns_ = static_cast<int>(view_->shape.sizes.back());
  if (view_->shape.sizes.size() == 1 && count > longestRow) {
    columns_ = std::max(longestRow, static_cast<int>(std::ceil(std::sqrt(2.0 * count) / 10)) * 10);
  }
  columns_ = std::max(columns_, 1);
  rows_ = std::max((count + columns_ - 1) / columns_, 1);
}

double MemberPicture::legendWidth(const QRectF& area, const QFont& font) const {
  const QFontMetricsF metrics(font);
  double widest = colours_.range() ? metrics.horizontalAdvance(QStringLiteral("-0.0000")) : 0;
  for (const auto& [name, value] : colours_.categories()) {
    widest = std::max(widest, metrics.horizontalAdvance(name));
  }
  return std::min(widest + swatchSide + 6 + legendGap, area.width() * 0.4);
}

MemberPicture::Stage MemberPicture::stageIn(const QRectF& area, const QFont& font) const {
  const QRectF room = area.adjusted(0, 0, -legendWidth(area, font), 0);
  if (layout_) {
    const double count = std::max(static_cast<double>(view_->values.size()), 1.0);
    const double pitch = std::clamp(0.45 * std::sqrt(room.width() * room.height() / count), 3.0, 16.0);
    QRectF box(0, 0, std::min(room.width(), 1.8 * room.height()) - pitch - 4, room.height() - pitch - 4);
    box.moveCenter(room.center());
    return {box, pitch};
  }
  constexpr double largestCell = 40;
  const double pitch = std::min({room.width() / columns_, room.height() / rows_, largestCell});
  QRectF box(0, 0, pitch * columns_, pitch * rows_);
  box.moveCenter(room.center());
  return {box, pitch};
}

QPointF MemberPicture::centreOn(const Stage& stage, std::size_t member) const {
  if (layout_) {
    const QPointF place = (*layout_)[member];
    return stage.box.topLeft() + QPointF(place.x() * stage.box.width(), place.y() * stage.box.height());
  }
  const auto [row, column] = std::div(static_cast<int>(member), columns_);
  return stage.box.topLeft() + QPointF(column + 0.5, row + 0.5) * stage.pitch;
}

QPointF MemberPicture::centreOf(std::size_t member, const QRectF& area, const QFont& font) const {
  return centreOn(stageIn(area, font), member);
}

std::optional<std::size_t> MemberPicture::memberAt(QPointF point, const QRectF& area, const QFont& font) const {
  const Stage stage = stageIn(area, font);
  if (!layout_) {
    const QPointF cell = (point - stage.box.topLeft()) / stage.pitch;
    const bool isInside = cell.x() >= 0 && cell.y() >= 0 && cell.x() < columns_ && cell.y() < rows_;
    const std::size_t member =
        isInside ? static_cast<std::size_t>(cell.y()) * columns_ + static_cast<std::size_t>(cell.x()) : SIZE_MAX;
    return member < view_->values.size() ? std::optional(member) : std::nullopt;
  }
  std::optional<std::size_t> nearest;
  double distance = stage.pitch / 2 + 3;
  for (std::size_t member = 0; member < view_->values.size(); ++member) {
    if (const double own = QLineF(point, centreOn(stage, member)).length(); own < distance) {
      distance = own;
      nearest = member;
    }
  }
  return nearest;
}

void MemberPicture::paint(QPainter& painter, const QRectF& area, Scheme scheme) const {
  const Stage stage = stageIn(area, painter.font());
  painter.save();
  painter.setClipping(false);
  if (layout_) {
    paintNetwork(painter, stage, scheme);
  } else {
    paintGrid(painter, stage, scheme);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(color(Role::Error, scheme), 2));
  const double reach = std::max(stage.pitch / 2, 3.0) + (layout_ ? 2 : 0);
  for (const std::size_t member : marked_) {
    const QRectF box(centreOn(stage, member) - QPointF(reach, reach), QSizeF(2 * reach, 2 * reach));
    painter.drawRoundedRect(box, layout_ ? reach : 0, layout_ ? reach : 0);
  }
  const double left = stage.box.right() + legendGap + (layout_ ? stage.pitch / 2 : 0);
  paintLegend(painter, QRectF(QPointF(left, area.top()), area.bottomRight() + QPointF(legendGap, 0)), scheme);
  painter.restore();
}

void MemberPicture::paintGrid(QPainter& painter, const Stage& stage, Scheme scheme) const {
  QImage cells(columns_, rows_, QImage::Format_RGB32);
  cells.fill(color(Role::Surface, scheme));
  auto* pixels = reinterpret_cast<QRgb*>(cells.bits());
  const Value* last = nullptr;
  QRgb colour = 0;
  for (const Value& value : view_->values) {
    colour = last != nullptr && *last == value ? colour : colours_.of(value, scheme);
    last = &value;
    *pixels = colour;
    ++pixels;
  }
  // Viewers of PDF and SVG blur a small image, and a screen would lose cells that are smaller than its pixels.
  constexpr int sharpSide = 1200;
  const int zoom = std::max(sharpSide / std::max(columns_, rows_), 1);
  const bool isVector = painter.paintEngine()->type() != QPaintEngine::Raster;
  const QSize shown = painter.deviceTransform().mapRect(stage.box).size().toSize();
  if (isVector) {
    cells = cells.scaled(cells.size() * zoom);
  } else if (shown.width() < columns_ && !shown.isEmpty()) {
    cells = cells.scaled(shown, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  }
  painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
  painter.drawImage(stage.box, cells);
  constexpr double smallestRuledCell = 7;
  painter.setPen(QPen(color(Role::Surface, scheme), 0.7));
  for (int column = 1; stage.pitch >= smallestRuledCell && column < columns_; ++column) {
    painter.drawLine(QLineF(stage.box.topLeft(), stage.box.bottomLeft()).translated(column * stage.pitch, 0));
  }
  for (int row = 1; stage.pitch >= smallestRuledCell && row < rows_; ++row) {
    painter.drawLine(QLineF(stage.box.topLeft(), stage.box.topRight()).translated(0, row * stage.pitch));
  }
}

void MemberPicture::paintNetwork(QPainter& painter, const Stage& stage, Scheme scheme) const {
  constexpr std::size_t mostSmooth = 3000;
  constexpr std::size_t mostDrawn = 20'000;
  const std::size_t stride = view_->edges->size() / mostDrawn + 1;
  QList<QLineF> lines;
  for (std::size_t index = 0; index < view_->edges->size(); index += stride) {
    const auto [from, to] = (*view_->edges)[index];
    lines << QLineF(centreOn(stage, from), centreOn(stage, to));
  }
  painter.setRenderHint(QPainter::Antialiasing, view_->edges->size() <= mostSmooth);
  painter.setPen(QPen(color(view_->edges->size() > 100 ? Role::Border : Role::Wire, scheme), 0.8));
  painter.drawLines(lines);
  painter.setRenderHint(QPainter::Antialiasing, view_->values.size() <= mostSmooth);
  painter.setPen(stage.pitch > 6 ? QPen(color(Role::Wire, scheme), 0.6) : QPen(Qt::NoPen));
  for (std::size_t member = 0; member < view_->values.size(); ++member) {
    painter.setBrush(QColor(colours_.of(view_->values[member], scheme)));
    painter.drawEllipse(centreOn(stage, member), stage.pitch / 2, stage.pitch / 2);
  }
}

void MemberPicture::paintLegend(QPainter& painter, QRectF box, Scheme scheme) const {
  const QFontMetricsF metrics(painter.font());
  const auto label = [&](double top, const QString& text) {
    const QRectF line(box.left() + swatchSide + 5, top, box.width() - swatchSide - 5, metrics.height());
    painter.setPen(color(Role::Text, scheme));
    painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                     metrics.elidedText(text, Qt::ElideRight, line.width()));
  };
  const auto addCategory = [&](const QString& name, QRgb colour) {
    painter.fillRect(QRectF(box.left(), box.top() + (metrics.height() - swatchSide) / 2, swatchSide, swatchSide),
                     QColor(colour));
    label(box.top(), name);
    box.setTop(box.top() + metrics.height() + 1);
  };
  for (const auto& [name, value] : colours_.categories()) {
    addCategory(name, colours_.of(value, scheme));
  }
  if (colours_.hasOtherCategories()) {
    addCategory(QObject::tr("other"), color(Role::Wire, scheme).rgb());
  }
  if (const auto range = colours_.range()) {
    constexpr int shades = 48;
    const double height = std::min(box.height(), 150.0);
    for (int shade = 0; shade < shades; ++shade) {
      painter.fillRect(
          QRectF(box.left(), box.top() + height * shade / shades, swatchSide, height * (shades - shade) / shades),
          QColor(MemberColours::onScale(1 - shade / (shades - 1.0))));
    }
    label(box.top(), QString::number(range->second, 'g', 4));
    label(box.top() + height - metrics.height(), QString::number(range->first, 'g', 4));
  }
}

Figure memberFigure(const model::Plot& plot, const MemberViewPtr& view, const MemberColours& colours,
                    const NetworkLayout& layout, const QString& time, std::vector<std::size_t> marked) {
  Figure figure{.title = QString::fromStdString(plot.title)};
  if (plot.series.empty()) {
    figure.message = QObject::tr("Select an array, and tick a variable under Plot");
    return figure;
  }
  figure.title = plot.title.empty() ? seriesName(plot.series.back()) : figure.title;
  if (!view || !view->rejection.empty()) {
    figure.message = view ? QString::fromStdString(view->rejection) : QObject::tr("Building the model…");
    return figure;
  }
  figure.legend.push_back({.name = QObject::tr("at time %1").arg(time), .sign = LegendEntry::Sign::None});
  figure.picture = std::make_shared<const MemberPicture>(view, colours, layout, std::move(marked));
  return figure;
}

} // namespace devs::gui
