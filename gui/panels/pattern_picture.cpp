#include "panels/pattern_picture.h"

#include "model/pairs.h"
#include "theme/theme.h"

#include <QPainter>

#include <cmath>
#include <numbers>

namespace devs::gui {
namespace {

constexpr std::uint32_t gridSide = 5;
constexpr std::uint32_t mostInARow = 8;

/// The edges among the first few members.
Value edgesWithin(const Value& edges, std::uint32_t count) {
  std::vector<Value> kept;
  for (const Value& edge : edges.isList() ? edges.items() : std::span<const Value>()) {
    const auto isShown = [&](const Value& end) { return model::wholeNumberOf(end).value_or(count + 1) <= count; };
    if (edge.isList() && std::ranges::all_of(edge.items(), isShown)) {
      kept.push_back(edge);
    }
  }
  return Value::list(std::move(kept));
}

} // namespace

PatternPicture::PatternPicture() {
  setObjectName("patternPicture");
  setAccessibleName(tr("Who reaches whom"));
  setFixedHeight(130);
}

void PatternPicture::setCoupling(const model::Coupling& coupling, const ArrayShape& shape) {
  const bool hasEdges = coupling.pattern == model::Pattern::Edges;
  const bool isGrid = shape.sizes.size() > 1 && !hasEdges && coupling.pattern != model::Pattern::All;
  const auto inARow = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(shape.count(), 3, mostInARow));
  shape_ = isGrid ? ArrayShape{Indices(shape.sizes.size(), gridSide)} : ArrayShape{{inARow}};
  isOneArray_ = coupling.from.component == coupling.to.component;
  arrows_.clear();
  remark_ = model::isExpression(coupling.edges) || model::isExpression(coupling.offsets)
                ? tr("A network view in the plots shows what the expression gives")
                : QString();
  if (hasEdges && coupling.edges.isList() && !coupling.edges.items().empty() && shape.count() > mostInARow) {
    remark_ = tr("%L1 edges. A network view in the plots shows them").arg(coupling.edges.items().size());
  }
  try {
    // In a grid it shows what one member in the middle reaches, and one in a corner, which shows any wrapping.
    const auto isDrawn = [&](std::uint32_t sender, std::uint32_t receiver) {
      const bool isInFirstLayer = std::max(sender, receiver) < gridSide * gridSide;
      return !isGrid || (isInFirstLayer && (sender == 0 || sender == gridSide * gridSide / 2));
    };
    model::Pairs(coupling, shape_, shape_, hasEdges ? edgesWithin(coupling.edges, inARow) : coupling.offsets)
        .forEach([&](std::uint32_t sender, std::uint32_t receiver) {
          if (isDrawn(sender, receiver)) {
            arrows_.emplace_back(sender, receiver);
          }
        });
  } catch (const std::invalid_argument& error) {
    remark_ = remark_.isEmpty() ? QString(error.what()) : remark_;
  }
  update();
}

QPointF PatternPicture::placeOf(std::uint32_t member, bool isReceiver) const {
  const QPointF centre = QRectF(rect()).center();
  const double side = isReceiver ? 1 : -1;
  if (shape_.sizes.size() > 1) {
    const double pitch = isOneArray_ ? 26 : 20;
    const QPoint cell(static_cast<int>(member % gridSide) - 2, static_cast<int>(member / gridSide) - 2);
    return centre + QPointF(cell) * pitch + QPointF(isOneArray_ ? 0 : 58 * side, 0);
  }
  const double share = static_cast<double>(member) / shape_.sizes.front();
  if (isOneArray_) {
    return centre + 54 * QPointF(std::sin(2 * std::numbers::pi * share), -std::cos(2 * std::numbers::pi * share));
  }
  return centre + QPointF(200 * (share - 0.5 + 0.5 / shape_.sizes.front()), 44 * side);
}

void PatternPicture::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(color(Role::Border));
  painter.setBrush(color(Role::Surface));
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
  if (!remark_.isEmpty()) {
    painter.setPen(color(Role::MutedText));
    painter.drawText(rect().adjusted(8, 0, -8, 0), Qt::AlignCenter | Qt::TextWordWrap, remark_);
    return;
  }
  painter.setPen(Qt::NoPen);
  painter.setBrush(color(Role::Wire));
  for (std::uint32_t member = 0; member < std::min<std::uint64_t>(shape_.count(), std::uint64_t{gridSide} * gridSide);
       ++member) {
    painter.drawEllipse(placeOf(member, false), 3.5, 3.5);
    painter.drawEllipse(placeOf(member, true), 3.5, 3.5);
  }
  for (const auto& [sender, receiver] : arrows_) {
    const QColor ink = shape_.sizes.size() > 1 && sender == 0 ? seriesColor(1) : color(Role::Accent);
    const QLineF line(placeOf(sender, false), placeOf(receiver, true));
    painter.setPen(QPen(ink, 1.1));
    painter.setBrush(Qt::NoBrush);
    if (line.length() == 0) {
      painter.drawEllipse(line.p1() - QPointF(0, 5), 5, 5);
      continue;
    }
    const QPointF along = (line.p2() - line.p1()) / line.length();
    const QPointF across(-along.y(), along.x());
    const QPointF tip = line.p2() - 4 * along;
    painter.drawLine(line.p1(), tip);
    painter.setBrush(ink);
    painter.drawConvexPolygon(QPolygonF({tip, tip - 5 * along + 2 * across, tip - 5 * along - 2 * across}));
  }
}

} // namespace devs::gui
