#include "plots/network_layout.h"

#include <QPolygonF>
#include <QProcess>

#include <cmath>
#include <numbers>

namespace devs::gui {

NetworkLayout plainLayout(std::size_t count) {
  constexpr std::size_t mostOnARing = 48;
  constexpr double goldenTurn = 2 - std::numbers::phi;
  std::vector<QPointF> places(count);
  for (std::size_t index = 0; index < count; ++index) {
    const double share = static_cast<double>(index) / static_cast<double>(count);
    const double angle =
        2 * std::numbers::pi * (count <= mostOnARing ? share : static_cast<double>(index) * goldenTurn);
    const double radius = count <= mostOnARing ? 0.5 : std::sqrt(share) / 2;
    places[index] = {0.5 + radius * std::sin(angle), 0.5 - radius * std::cos(angle)};
  }
  return std::make_shared<const std::vector<QPointF>>(std::move(places));
}

NetworkLayout layOutNetwork(const MemberView& view) {
  constexpr std::size_t fewNodes = 20;
  constexpr std::size_t denseEdgesOfANode = 15;
  const std::size_t count = view.values.size();
  if (count <= fewNodes || view.edges->empty() || view.edges->size() > denseEdgesOfANode * count) {
    return plainLayout(count);
  }
  QByteArray graph = "graph { overlap=true; splines=none; node [shape=point];";
  for (std::size_t node = 0; node < count; ++node) {
    graph += QByteArray::number(node) + ';';
  }
  for (const auto& [from, to] : *view.edges) {
    graph += QByteArray::number(from) + "--" + QByteArray::number(to) + ';';
  }
  QProcess graphviz;
  graphviz.start(QStringLiteral("dot"), {QStringLiteral("-Ksfdp"), QStringLiteral("-Tplain")});
  graphviz.write(graph + '}');
  graphviz.closeWriteChannel();
  graphviz.waitForFinished();
  QPolygonF found;
  for (const QByteArray& line : graphviz.readAllStandardOutput().split('\n')) {
    if (const QByteArrayList words = line.split(' '); words.size() > 3 && words[0] == "node") {
      found << QPointF(words[2].toDouble(), words[3].toDouble());
    }
  }
  const QRectF bounds = found.boundingRect();
  if (found.size() != static_cast<qsizetype>(count) || bounds.isEmpty()) {
    return plainLayout(count);
  }
  std::vector<QPointF> places(count);
  std::ranges::transform(found, places.begin(), [&](QPointF point) {
    return QPointF((point.x() - bounds.left()) / bounds.width(), (point.y() - bounds.top()) / bounds.height());
  });
  return std::make_shared<const std::vector<QPointF>>(std::move(places));
}

} // namespace devs::gui
