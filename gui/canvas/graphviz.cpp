#include "canvas/graphviz.h"

#include "canvas/commands.h"
#include "canvas/editor.h"
#include "canvas/hit.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include <algorithm>
#include <numeric>

namespace devs::gui::canvas {
namespace {

constexpr double pointsPerInch = 72;

/// Nodes go by their index, so no text of the user's reaches Graphviz.
QByteArray dotSource(const Diagram& diagram) {
  QString dot = "digraph { rankdir=LR; nodesep=0.7; ranksep=1; splines=none;\n"
                "node [shape=box, fixedsize=true, label=\"\"];\n";
  // The first wire into a node's first port most likely carries the main flow, which should be the straight one.
  std::vector<const Wire*> feed(diagram.nodes.size());
  for (const Wire& wire : diagram.wires) {
    if (!feed[wire.to.node] || wire.to < feed[wire.to.node]->to) {
      feed[wire.to.node] = &wire;
    }
  }
  // dot takes a wire for feedback if it leads back to a node met earlier, so the sources go first.
  for (const bool sources : {true, false}) {
    for (std::size_t i = 0; i < diagram.nodes.size(); ++i) {
      const Node& node = diagram.nodes[i];
      if ((feed[i] == nullptr) == sources) {
        dot += QStringLiteral("n%1 [width=%2, height=%3];\n")
                   .arg(i)
                   .arg(node.box.width() / pointsPerInch)
                   .arg(node.box.height() / pointsPerInch);
        if (node.isTerminal()) {
          dot += QStringLiteral("{ rank=%1; n%2 }\n").arg(node.kind == NodeKind::Input ? "source" : "sink").arg(i);
        }
      }
    }
  }
  // dot draws the targets of a node in the order of its edges, which should be that of its pins.
  std::vector<std::pair<PinRef, PinRef>> edges;
  for (const Wire& wire : diagram.wires) {
    if (wire.from.node != wire.to.node) {
      edges.emplace_back(wire.from, wire.to);
    }
  }
  std::ranges::sort(edges);
  for (const auto& [from, to] : edges) {
    const bool main = feed[to.node]->from == from && firstPin(diagram.nodes[from.node], Side::Output) == from.pin;
    dot += QStringLiteral("n%1 -> n%2 [weight=%3];\n").arg(from.node).arg(to.node).arg(main ? 8 : 1);
  }
  return (dot + "}\n").toUtf8();
}

/// Each arrow's label is a node between its phases, so that it gets room of its own. A loop's stays above its phase.
QByteArray dotSourceOfPhases(const Diagram& diagram) {
  QString dot = "digraph { rankdir=LR; nodesep=0.35; ranksep=0.7; splines=none;\n"
                "node [shape=box, fixedsize=true, label=\"\"];\n";
  const auto addNode = [&](char letter, std::size_t index, QSizeF size) {
    dot += QStringLiteral("%1%2 [width=%3, height=%4];\n")
               .arg(letter)
               .arg(index)
               .arg(size.width() / pointsPerInch)
               .arg(size.height() / pointsPerInch);
  };
  std::vector<double> loopRoom(diagram.nodes.size());
  for (const Wire& arrow : diagram.wires) {
    loopRoom[arrow.from.node] += arrow.from.node == arrow.to.node ? 2 * arrow.labelBox.height() + 30 : 0;
  }
  for (std::size_t index = 0; index < diagram.nodes.size(); ++index) {
    addNode('n', index, diagram.nodes[index].box.size() + QSizeF(0, loopRoom[index]));
  }
  for (std::size_t index = 0; index < diagram.wires.size(); ++index) {
    const Wire& arrow = diagram.wires[index];
    if (const auto [first, second] = std::minmax(arrow.from.node, arrow.to.node); first != second) {
      addNode('a', index, arrow.labelBox.size());
      dot += QStringLiteral("n%1 -> a%2 -> n%3;\n").arg(first).arg(index).arg(second);
    }
  }
  return (dot + "}\n").toUtf8();
}

/// The middles of those labels, moved by `shift`.
std::unordered_map<Id, QPointF> bendsFrom(const QByteArray& json, const Diagram& diagram, QPointF shift) {
  std::unordered_map<Id, QPointF> bends;
  for (const auto& object : QJsonDocument::fromJson(json).object().value("objects").toArray()) {
    const QStringList centre = object.toObject().value("pos").toString().split(',');
    const QString name = object.toObject().value("name").toString();
    if (const std::size_t index = name.mid(1).toULongLong();
        name.startsWith('a') && centre.size() == 2 && index < diagram.wires.size()) {
      bends[diagram.wires[index].id] = snapped(QPointF(centre[0].toDouble(), -centre[1].toDouble()) + shift);
    }
  }
  return bends;
}

/// Empty unless every node has a place.
std::vector<QRectF> boxesFrom(const QByteArray& json, const Diagram& diagram) {
  std::vector<QRectF> boxes(diagram.nodes.size());
  for (const auto& object : QJsonDocument::fromJson(json).object().value("objects").toArray()) {
    const QStringList centre = object.toObject().value("pos").toString().split(',');
    const QString name = object.toObject().value("name").toString();
    const std::size_t index = name.mid(1).toULongLong();
    if (name.startsWith('n') && centre.size() == 2 && index < boxes.size()) {
      boxes[index] = diagram.nodes[index].box;
      boxes[index].moveCenter({centre[0].toDouble(), -centre[1].toDouble()});
      boxes[index].moveTopLeft(snapped(boxes[index].topLeft()));
    }
  }
  return std::ranges::any_of(boxes, &QRectF::isNull) ? std::vector<QRectF>() : boxes;
}

/// dot lines up the centres of nodes. This lines up their pins instead, wherever there is room.
void straighten(std::vector<QRectF>& boxes, const Diagram& diagram) {
  std::vector<const Wire*> forward;
  for (const Wire& wire : diagram.wires) {
    if (boxes[wire.from.node].right() < boxes[wire.to.node].left()) {
      forward.push_back(&wire);
    }
  }
  std::ranges::sort(forward, {}, [&](const Wire* wire) {
    return std::tuple(boxes[wire->to.node].center().x(), wire->to, wire->from.pin);
  });
  std::vector<bool> settled(boxes.size());
  for (const Wire* wire : forward) {
    QRectF& box = boxes[wire->to.node];
    const double top =
        boxes[wire->from.node].top() + diagram.pin(wire->from).offset.y() - diagram.pin(wire->to).offset.y();
    const QRectF room = box.translated(0, top - box.top()).adjusted(0, -30, 0, 30);
    if (!settled[wire->to.node] && std::abs(top - box.top()) <= 100 &&
        std::ranges::none_of(boxes, [&](const QRectF& other) { return &other != &box && other.intersects(room); })) {
      box.moveTop(top);
      settled[wire->to.node] = true;
    }
  }
}

/// The layout starts where the nodes did, or lower if a note is in its way.
std::unordered_map<Id, QPointF> positionsOf(const std::vector<QRectF>& boxes, const Diagram& diagram) {
  const QRectF laidOut = std::reduce(boxes.begin(), boxes.end(), QRectF(), std::bit_or());
  QRectF before;
  for (const Node& node : diagram.nodes) {
    before |= node.box;
  }
  QRectF place(snapped(before.topLeft()), laidOut.size());
  std::vector<NoteBox> notes = diagram.notes;
  std::ranges::sort(notes, {}, [](const NoteBox& note) { return note.box.top(); });
  for (const NoteBox& note : notes) {
    place.moveTop(place.intersects(note.box) ? snapped(note.box.bottom() + 40) : place.top());
  }
  std::unordered_map<Id, QPointF> positions;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    positions[diagram.nodes[i].id] = boxes[i].topLeft() - laidOut.topLeft() + place.topLeft();
  }
  return positions;
}

} // namespace

GraphvizLayout::GraphvizLayout(Editor& editor, QObject* parent) : QObject(parent), editor_(editor) {
  connect(&editor, &Editor::rebuilt, this, &GraphvizLayout::cancel);
}

GraphvizLayout::~GraphvizLayout() {
  if (process_) {
    process_->disconnect(this);
  }
}

void GraphvizLayout::start() {
  if (process_ || editor_.diagram().nodes.empty()) {
    return;
  }
  auto* process = new QProcess(this);
  process_ = process;
  connect(process, &QProcess::finished, this, &GraphvizLayout::collect);
  connect(process, &QProcess::finished, process, &QObject::deleteLater);
  connect(process, &QProcess::errorOccurred, this, [this, process](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) {
      process->deleteLater();
      cancel();
      editor_.notify(tr("Automatic layout needs Graphviz, and its program “dot” could not be started"));
    }
  });
  Q_EMIT runningChanged(true);
  process->start("dot", {"-Tjson"});
  if (process_) {
    process->write(editor_.diagram().isOfPhases ? dotSourceOfPhases(editor_.diagram()) : dotSource(editor_.diagram()));
    process->closeWriteChannel();
  }
}

void GraphvizLayout::cancel() {
  if (QProcess* process = std::exchange(process_, nullptr)) {
    process->disconnect(this);
    process->kill();
    Q_EMIT runningChanged(false);
  }
}

void GraphvizLayout::collect() {
  const Diagram& diagram = editor_.diagram();
  const QByteArray json = process_->readAllStandardOutput();
  std::vector<QRectF> boxes = boxesFrom(json, diagram);
  const QString errors = QString::fromLocal8Bit(process_->readAllStandardError()).simplified();
  cancel();
  if (boxes.empty()) {
    editor_.notify(tr("Graphviz gave no layout. %1").arg(errors.left(200)));
    return;
  }
  if (!diagram.isOfPhases) {
    straighten(boxes, diagram);
  }
  std::unordered_map<Id, QPointF> positions = positionsOf(boxes, diagram);
  positions.merge(bendsFrom(json, diagram, positions[diagram.nodes.front().id] - boxes.front().topLeft()));
  applyLayout(editor_, positions);
  Q_EMIT applied();
}

} // namespace devs::gui::canvas
