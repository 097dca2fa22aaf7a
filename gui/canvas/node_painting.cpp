#include "canvas/lettering.h"
#include "canvas/painting.h"
#include "canvas/phases.h"

#include <QPainter>
#include <QSvgRenderer>

#include <algorithm>
#include <map>
#include <numeric>

namespace devs::gui::canvas {
namespace {

constexpr double textInset = 10;
constexpr double stackDepth = 4;

/// One colour for scripts, one for coupled components and one for each library.
QColor accentOf(const Node& node, const Look& look) {
  if (node.loose || node.kind == NodeKind::UnknownType) {
    return look[Role::MutedText];
  }
  if (node.kind != NodeKind::Block) {
    return seriesColor(node.kind == NodeKind::Script ? 1 : 4, look.scheme);
  }
  const std::string_view library = std::string_view(node.type).substr(0, node.type.find('.'));
  constexpr std::array hues{5, 0, 6, 2};
  const auto sum = std::accumulate(library.begin(), library.end(), std::size_t{0},
                                   [](std::size_t total, unsigned char letter) { return total + letter; });
  return seriesColor(hues.at(sum / 2 % hues.size()), look.scheme);
}

QColor mixed(const QColor& base, const QColor& tint, float share) {
  const auto mix = [&](float from, float to) { return from + (to - from) * share; };
  return QColor::fromRgbF(mix(base.redF(), tint.redF()), mix(base.greenF(), tint.greenF()),
                          mix(base.blueF(), tint.blueF()));
}

const char* plainIconFor(NodeKind kind) {
  switch (kind) {
  case NodeKind::Coupled:
    return "coupled";
  case NodeKind::Script:
    return "script";
  default:
    return "block";
  }
}

QSvgRenderer& iconOf(const Node& node, const QColor& ink) {
  static std::map<std::pair<std::string, QRgb>, QSvgRenderer> renderers;
  const char* standIn = plainIconFor(node.kind);
  const bool own = node.icon && !node.icon->empty();
  const auto [entry, isNew] = renderers.try_emplace({own ? *node.icon : standIn, ink.rgb()});
  if (isNew) {
    entry->second.load(tinted(own ? QByteArray::fromStdString(*node.icon) : iconSource(standIn), ink));
  }
  return entry->second;
}

/// A tag that points the way its messages go.
QPolygonF terminalShape(const QRectF& box) {
  constexpr double point = 9;
  return QList<QPointF>{box.topLeft(),
                        box.topRight() - QPointF(point, 0),
                        {box.right(), box.center().y()},
                        box.bottomRight() - QPointF(point, 0),
                        box.bottomLeft()};
}

void paintTerminal(QPainter& painter, const Node& node, const QColor& accent, const Look& look) {
  painter.setPen(QPen(accent, 1.1, node.loose ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
  painter.setBrush(mixed(look[Role::Node], accent, 0.13F));
  painter.drawConvexPolygon(terminalShape(node.box));
  painter.setPen(look[Role::Text]);
  drawLine(painter, node.box.adjusted(8, 0, -12, 0), QString::fromStdString(node.name), Lettering::Port,
           Qt::AlignHCenter);
}

void paintBody(QPainter& painter, const Node& node, const QColor& fill, const Look& look) {
  const bool unknown = node.kind == NodeKind::UnknownType;
  const QPen border(look[unknown ? Role::MutedText : Role::NodeBorder], 1, unknown ? Qt::DashLine : Qt::SolidLine);
  painter.setPen(border);
  painter.setBrush(unknown ? look[Role::Canvas] : fill);
  if (node.kind == NodeKind::Coupled) {
    // A second card behind the first: there is more inside.
    painter.drawRoundedRect(QRectF(node.box.left() + 6, node.box.bottom() + stackDepth - 20, node.box.width() - 12, 20),
                            6, 6);
  }
  for (int behind = node.size.empty() ? 0 : 2; behind >= 0; --behind) {
    painter.setPen(behind > 0 && node.isPopulation ? QPen(look[Role::MutedText], 1, Qt::DashLine) : border);
    painter.drawRoundedRect(node.box.translated(behind * stackDepth, -behind * stackDepth), cornerRadius, cornerRadius);
  }
}

void paintHeader(QPainter& painter, const Node& node, const QColor& accent, const Look& look) {
  const QRectF tile(node.box.topLeft() + QPointF(7, 7), QSizeF(27, 27));
  painter.setPen(Qt::NoPen);
  painter.setBrush(mixed(look[Role::Node], accent, 0.15F));
  painter.drawRoundedRect(tile, 6, 6);
  if (node.kind == NodeKind::UnknownType) {
    painter.setPen(accent);
    drawLine(painter, tile, QStringLiteral("?"), Lettering::Name, Qt::AlignHCenter);
  } else {
    iconOf(node, accent).render(&painter, tile.adjusted(4, 4, -4, -4));
  }
  const QRectF line(tile.right() + 7, tile.top() - 1, node.box.right() - tile.right() - 12, 16);
  painter.setPen(look[Role::Text]);
  drawLine(painter, line, QString::fromStdString(node.name), Lettering::Name);
  const std::size_t library = node.kind == NodeKind::Block ? node.type.find('.') + 1 : 0;
  painter.setPen(look[Role::MutedText]);
  drawLine(painter, line.translated(0, 14), QString::fromStdString(node.type.substr(library)), Lettering::Caption);
}

void paintPortNames(QPainter& painter, const Node& node, const Look& look) {
  const double room = node.box.width() - 2 * textInset;
  for (const Pin& pin : node.pins) {
    if (pin.spare) {
      continue;
    }
    const auto opposite = std::ranges::find_if(
        node.pins, [&](const Pin& other) { return &other != &pin && other.offset.y() == pin.offset.y(); });
    const double share =
        opposite == node.pins.end() ? 1 : (pin.name.size() + 2.0) / (pin.name.size() + opposite->name.size() + 4.0);
    const bool right = node.facing(pin) > 0;
    const QRectF line(node.box.left() + textInset + (right ? room * (1 - share) : 0),
                      node.box.top() + pin.offset.y() - rowHeight / 2, room * share, rowHeight);
    const Role ink = pin.side == Side::Parameter ? Role::MutedText : Role::Text;
    painter.setPen(look[pin.undeclared ? Role::Error : ink]);
    const Qt::Alignment side = right ? Qt::AlignRight : Qt::AlignLeft;
    const double markRoom = pin.mark.empty() ? 0 : 13;
    if (!pin.mark.empty()) {
      drawLine(painter, line, QString::fromStdString(pin.mark), Lettering::Name, side);
    }
    drawLine(painter, line.adjusted(right ? 0 : markRoom, 0, right ? -markRoom : 0, 0),
             QString::fromStdString(pin.name), Lettering::Port, side);
  }
}

void paintSummary(QPainter& painter, const Node& node, const Look& look) {
  const bool unknown = node.kind == NodeKind::UnknownType;
  if (node.summary.empty() && !unknown) {
    return;
  }
  QRectF line(node.box.left() + textInset, node.box.top() + node.footerTop + 3, node.box.width() - 2 * textInset + 4,
              11);
  painter.setPen(look[unknown ? Role::Error : Role::MutedText]);
  for (const QString& text : QString::fromStdString(unknown ? "Type not found" : node.summary).split('\n').mid(0, 2)) {
    drawLine(painter, line, text, Lettering::Caption);
    line.translate(0, line.height());
  }
}

void paintLargeName(QPainter& painter, const Node& node, const Look& look) {
  constexpr double enlarged = 2.1;
  painter.save();
  painter.translate(node.box.center());
  painter.scale(enlarged, enlarged);
  painter.setPen(look[Role::Text]);
  const double width = (node.box.width() - 8) / enlarged;
  drawLine(painter, {-width / 2, -10, width, 20}, QString::fromStdString(node.name), Lettering::Name, Qt::AlignHCenter);
  painter.restore();
}

} // namespace

void paintNode(QPainter& painter, const Node& node, const Look& look) {
  if (node.kind == NodeKind::Phase) {
    paintPhase(painter, node, look, look[Role::Node]);
    return;
  }
  const QColor accent = accentOf(node, look);
  if (look.detail == Detail::Boxes) {
    painter.fillRect(node.box, mixed(look[Role::Node], accent, 0.55F));
    return;
  }
  if (node.isTerminal()) {
    paintTerminal(painter, node, accent, look);
  } else if (look.detail == Detail::Names) {
    paintBody(painter, node, mixed(look[Role::Node], accent, 0.15F), look);
    paintLargeName(painter, node, look);
  } else {
    paintBody(painter, node, look[Role::Node], look);
    paintHeader(painter, node, accent, look);
    paintPortNames(painter, node, look);
    paintSummary(painter, node, look);
    if (!node.size.empty()) {
      paintSize(painter, node, QString::fromStdString(node.size), look);
    }
  }
  for (const Pin& pin : node.pins) {
    if (!pin.spare && look.detail == Detail::Full) {
      const QColor ink = pin.undeclared ? look[Role::Error] : accent;
      paintPin(painter, node.box.topLeft() + pin.offset, pin.side, ink,
               pin.side == Side::Output ? ink : look[Role::Node], 3.8);
    }
  }
}

void paintSize(QPainter& painter, const Node& node, const QString& size, const Look& look) {
  const QString text = size.contains(u'×') ? size : QStringLiteral("× ") + size;
  const double width = std::max(widthOf(text, Lettering::Badge) + 12, node.isPopulation ? 52.0 : 0.0);
  const QRectF box(node.box.right() - width - 2, node.box.top() - 15, width, 16);
  painter.setPen(Qt::NoPen);
  painter.setBrush(look[Role::Text]);
  painter.drawRoundedRect(box, 8, 8);
  painter.setPen(look[Role::Node]);
  drawLine(painter, box, text, Lettering::Badge, Qt::AlignHCenter);
}

void paintPin(QPainter& painter, QPointF centre, Side side, const QColor& outline, const QColor& fill, double radius) {
  painter.setPen(QPen(outline, 1.4, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
  painter.setBrush(fill);
  if (side == Side::Parameter) {
    const QPointF across(radius * 1.2, 0);
    const QPointF down(0, radius * 1.2);
    painter.drawConvexPolygon(QList<QPointF>{centre - across, centre - down, centre + across, centre + down});
  } else {
    painter.drawEllipse(centre, radius, radius);
  }
}

void paintHalo(QPainter& painter, const Node& node, const QColor& ink, const Look& look) {
  if (look.detail == Detail::Boxes) {
    const double margin = 2 / look.scale;
    painter.fillRect(node.box.adjusted(-margin, -margin, margin, margin), ink);
    return;
  }
  const double unit = std::max(1.0, 1 / look.scale);
  const double stack = node.size.empty() ? 0 : 2 * stackDepth;
  const double below = node.kind == NodeKind::Coupled ? stackDepth : 0;
  painter.setBrush(Qt::NoBrush);
  for (const auto& [width, opacity] : {std::pair{5.0, 0.18}, std::pair{1.8, 1.0}}) {
    const double out = width * unit / 2;
    const QRectF box = node.box.adjusted(-out, -out - stack, out + stack, out + below);
    painter.setPen(QPen(faded(ink, opacity), width * unit, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    node.isTerminal() ? painter.drawConvexPolygon(terminalShape(box))
                      : painter.drawRoundedRect(box, cornerRadius + out, cornerRadius + out);
  }
}

} // namespace devs::gui::canvas
