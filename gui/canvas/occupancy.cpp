#include "canvas/occupancy.h"

#include "canvas/lettering.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace devs::gui::canvas {
namespace {

constexpr double seatPitch = 12;
constexpr double seatSize = 10;

enum class ServerState : std::uint8_t { Down, Blocked, Busy, Idle };

/// As many as there are or, of more than `most`, their shares, with a square for any state that occurs.
std::vector<ServerState> squaresFor(const Occupancy& occupancy, std::int64_t most) {
  const std::array counts{occupancy.down, occupancy.blocked, occupancy.busy, occupancy.idle};
  const auto total = static_cast<double>(counts[0] + counts[1] + counts[2] + counts[3]);
  const double scale = std::min(1.0, static_cast<double>(most) / std::max(total, 1.0));
  std::vector<ServerState> squares;
  for (std::size_t state = 0; state < counts.size(); ++state) {
    const double share =
        counts.at(state) > 0 ? std::max(1.0, std::round(static_cast<double>(counts.at(state)) * scale)) : 0;
    squares.insert(squares.end(), static_cast<std::size_t>(share), static_cast<ServerState>(state));
  }
  return squares;
}

/// Each state has a shape as well as a colour.
void paintServer(QPainter& painter, const QRectF& box, ServerState state, const Look& look) {
  constexpr std::array inks{Role::Error, Role::Warning, Role::Success, Role::MutedText};
  const QColor ink = look[inks.at(static_cast<std::size_t>(state))];
  painter.setPen(QPen(ink, 1));
  painter.setBrush(state == ServerState::Idle ? look[Role::Node] : ink);
  painter.drawRoundedRect(box, 2, 2);
  const QRectF sign = box.adjusted(2.5, 2.5, -2.5, -2.5);
  painter.setPen(QPen(look[Role::Node], 1.5));
  if (state == ServerState::Down) {
    painter.drawLine(sign.topLeft(), sign.bottomRight());
    painter.drawLine(sign.bottomLeft(), sign.topRight());
  } else if (state == ServerState::Blocked) {
    painter.drawLine(QPointF(sign.left(), sign.center().y()), QPointF(sign.right(), sign.center().y()));
  }
}

} // namespace

Occupancy Occupancy::of(std::span<const Field> state) {
  const auto count = [&](std::string_view name) -> std::optional<std::int64_t> {
    const auto found = std::ranges::find(state, name, &Field::name);
    const std::optional<double> level = found == state.end() ? std::nullopt : levelOf(found->value);
    const bool isCount = level && *level >= 0 && *level < 1e15 && *level == std::floor(*level);
    return isCount ? std::optional(static_cast<std::int64_t>(*level)) : std::nullopt;
  };
  Occupancy occupancy{.waiting = count("waiting").value_or(0)};
  if (const std::optional<std::int64_t> busy = count("busy")) {
    occupancy.busy = *busy;
    occupancy.blocked = count("blocked").value_or(0);
    const std::int64_t all = count("present").value_or(count("servers").value_or(count("units").value_or(1)));
    const std::int64_t rest = std::max<std::int64_t>(all - occupancy.busy - occupancy.blocked, 0);
    occupancy.down = count("down") > 0 ? rest : std::min(count("broken").value_or(0), rest);
    occupancy.idle = rest - occupancy.down;
  }
  return occupancy;
}

void paintOccupancy(QPainter& painter, const QRectF& card, const Occupancy& occupancy, const Look& look) {
  constexpr double smallestScale = 0.04;
  if (occupancy == Occupancy() || look.scale < smallestScale) {
    return;
  }
  const double enlarged = std::clamp(0.8 / look.scale, 1.0, 3.0);
  const double width = card.width() / enlarged;
  const auto seats = static_cast<std::int64_t>(width / seatPitch);
  painter.save();
  painter.translate(card.left(), card.bottom() + 4);
  painter.scale(enlarged, enlarged);
  double left = width;
  for (const ServerState state : squaresFor(occupancy, seats / 2)) {
    paintServer(painter, {left - seatSize - 1, 0, seatSize, seatSize}, state, look);
    left -= seatPitch;
  }
  constexpr double jobPitch = 8;
  const QString count = QString::number(occupancy.waiting);
  const bool allFit = static_cast<double>(occupancy.waiting) * jobPitch <= left - 2;
  const double countRoom = allFit ? 0 : widthOf(count, Lettering::Badge) + 2;
  const auto dots = std::min(occupancy.waiting, static_cast<std::int64_t>((left - 2 - countRoom) / jobPitch));
  painter.setPen(Qt::NoPen);
  painter.setBrush(look[Role::Message]);
  for (std::int64_t dot = 0; dot < dots; ++dot) {
    left -= jobPitch;
    painter.drawEllipse(QPointF(left + 2, seatSize / 2), 3.2, 3.2);
  }
  if (!allFit) {
    painter.setPen(look[Role::Text]);
    drawLine(painter, {left - countRoom - 2, 0, countRoom, seatSize}, count, Lettering::Badge);
  }
  painter.restore();
}

} // namespace devs::gui::canvas
