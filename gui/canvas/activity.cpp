#include "canvas/activity.h"

#include "canvas/lettering.h"
#include "canvas/occupancy.h"
#include "canvas/phases.h"
#include "canvas/routing.h"
#include "model/address.h"
#include "theme/shortening.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <map>

namespace devs::gui::canvas {
namespace {

/// The part of a round that its messages spend on the way.
constexpr double travelShare = 0.8;
constexpr double flashSeconds = 0.45;

Role roleOfTransition(TransitionKind kind) {
  constexpr std::array roles{Role::Internal, Role::External, Role::Confluent};
  return roles.at(static_cast<std::size_t>(kind));
}

QString symbolOf(TransitionKind kind) {
  constexpr std::array symbols{"δ int", "δ ext", "δ con"};
  return symbols.at(static_cast<std::size_t>(kind));
}

/// Names and values flow over the node's footer, as many as fit.
void paintState(QPainter& painter, const Node& node, const std::vector<Field>& state, const Look& look) {
  struct Piece {
    QString text;
    Lettering lettering;
    QRectF box;
  };
  constexpr double lineHeight = 12;
  const double footerHeight = node.box.height() - node.footerTop - 3;
  const int maxLines = footerHeight >= 2 * lineHeight ? 2 : 1;
  const double room = node.box.width() - 21;
  std::vector<Piece> pieces;
  double x = 0;
  int line = 0;
  bool more = false;
  for (const Field& field : state) {
    const QString name = QString::fromStdString(field.name);
    const QString value = brief(field.value);
    const double nameWidth = std::min(widthOf(name, Lettering::Caption), room * 0.6);
    const double valueWidth = std::min(widthOf(value, Lettering::Badge), room - nameWidth - 3);
    if (x > 0 && x + nameWidth + 3 + valueWidth > room) {
      if (line + 1 == maxLines) {
        more = true;
        break;
      }
      ++line;
      x = 0;
    }
    pieces.push_back({name, Lettering::Caption, {x, line * lineHeight, nameWidth, lineHeight}});
    pieces.push_back({value, Lettering::Badge, {x + nameWidth + 3, line * lineHeight, valueWidth, lineHeight}});
    x += nameWidth + 3 + valueWidth + 8;
  }
  const QRectF panel(node.box.left() + 3, node.box.top() + node.footerTop, node.box.width() - 6, footerHeight);
  painter.setPen(QPen(faded(look[Role::Accent], 0.35), 0.8));
  painter.setBrush(look[Role::Selection]);
  painter.drawRoundedRect(panel, 5, 5);
  if (more) {
    painter.setPen(QPen(look[Role::MutedText], 1.6, Qt::SolidLine, Qt::RoundCap));
    for (const double up : {5, 8, 11}) {
      painter.drawPoint(panel.bottomRight() - QPointF(4, up));
    }
  }
  for (const Piece& piece : pieces) {
    painter.setPen(look[piece.lettering == Lettering::Badge ? Role::Text : Role::MutedText]);
    drawLine(painter, piece.box.translated(panel.left() + 5, panel.top() + 2.5 - line), piece.text, piece.lettering);
  }
}

void paintDeadline(QPainter& painter, const Node& node, double deadline, const Look& look) {
  const QString text = "next " + (std::isinf(deadline) ? QStringLiteral("∞") : QString::number(deadline, 'g', 7));
  const double width = widthOf(text, Lettering::Caption) + 12;
  const QRectF box(node.box.right() - width - 6, node.box.top() - 9, width, 15);
  painter.setPen(QPen(look[Role::NodeBorder], 0.8));
  painter.setBrush(look[Role::Node]);
  painter.drawRoundedRect(box, 7.5, 7.5);
  painter.setPen(look[std::isinf(deadline) ? Role::MutedText : Role::Text]);
  drawLine(painter, box, text, Lettering::Caption, Qt::AlignHCenter);
}

void paintToken(QPainter& painter, const Activity::Token& token, const Look& look) {
  const QPolygonF& path = token.wire->path;
  const double eased = token.progress * token.progress * (3 - 2 * token.progress);
  // It stops short of the pin, so that its value does not cover the port's name.
  const double halfWidth = widthOf(token.label, Lettering::Badge) / 2 + 6;
  const double last = std::max(0.5, 1 - (halfWidth + 14) / std::max(lengthOf(path), 1.0));
  const QPointF centre = pointAlong(path, eased * last);
  if (look.detail == Detail::Full) {
    paintTag(painter, centre, token.label, look[Role::Message], look);
  } else {
    paintPin(painter, centre, Side::Output, look[Role::Message], look[Role::Message], 3 / look.scale);
  }
}

void paintFlash(QPainter& painter, const Activity::Flash& flash, const Look& look) {
  const QColor ink = faded(look[roleOfTransition(flash.kind)], flash.strength);
  paintHalo(painter, *flash.node, ink, look);
  if (look.detail == Detail::Full) {
    paintTag(painter, flash.node->box.topLeft() + QPointF(28, -3), symbolOf(flash.kind), ink, look);
    if (!flash.node->size.empty()) {
      paintSize(painter, *flash.node, QString::fromStdString(flash.node->size), look);
    }
  }
}

} // namespace

void Activity::show(const Frame& frame, double now) {
  const bool behind = !scenes_.empty() && scenes_.back().start > now + 0.25;
  if (frame.jumped || frame.level != frame_.level || (behind && !frame.rounds.empty()) ||
      (frame.rounds.empty() && frame.cursor != frame_.cursor && !frame.traffic.empty())) {
    scenes_.clear();
  }
  if (!scenes_.empty() && !frame.rounds.empty()) {
    // The cursor has moved on, so the round on show is hurried to its end.
    Scene& last = scenes_.back();
    last.duration = std::clamp(now + 0.1 - last.start, last.duration / 2, last.duration);
  }
  for (const RoundView& round : frame.rounds) {
    const double start = scenes_.empty() ? now : std::max(now, scenes_.back().start + scenes_.back().duration);
    scenes_.push_back({round, start, std::max(frame.secondsPerRound, 0.001)});
  }
  frame_ = frame;
  frame_.rounds.clear();
  if (nodes_.empty()) {
    index();
  }
  findCulprits();
}

void Activity::clear() {
  frame_ = {};
  scenes_.clear();
  culprits_.clear();
}

void Activity::reindex() {
  nodes_.clear();
  wires_.clear();
  if (frame_.state != RunState::Idle) {
    index();
    findCulprits();
  }
}

void Activity::index() {
  wires_.clear();
  for (const Node& node : diagram_.nodes) {
    if (!node.isTerminal()) {
      nodes_.try_emplace(node.name, &node);
    }
  }
  for (const Wire& wire : diagram_.wires) {
    model::End from = diagram_.end(wire.from);
    wires_[{std::move(from.component), std::move(from.port)}].push_back(&wire);
  }
}

void Activity::findCulprits() {
  culprits_.clear();
  if (!frame_.failure) {
    return;
  }
  bool someOutside = false;
  for (const std::string& path : frame_.failure->culprits) {
    const std::optional<std::string> name = model::nameWithin(frame_.level, path);
    if (!name) {
      someOutside = true;
    } else if (const Node* node = nodeNamed(*name)) {
      culprits_.insert(node->id);
    }
  }
  if (!frame_.failure->zeroTimeLoop || culprits_.empty()) {
    return;
  }
  const auto onLoop = [&](PinRef end) {
    const Node& node = diagram_.nodes[end.node];
    return node.isTerminal() ? someOutside : culprits_.contains(node.id);
  };
  for (const Wire& wire : diagram_.wires) {
    if (onLoop(wire.from) && onLoop(wire.to)) {
      culprits_.insert(wire.id);
    }
  }
}

const Node* Activity::nodeNamed(const std::string& name) const {
  const auto found = nodes_.find(nodes_.contains(name) ? name : IndexedName::parse(name).name);
  return found == nodes_.end() ? nullptr : found->second;
}

std::span<const Wire* const> Activity::wiresFrom(const WireSource& source) const {
  const auto found = wires_.find(source);
  return found == wires_.end() ? std::span<const Wire* const>() : found->second;
}

/// When the run stands still, the round at its cursor stays on show.
bool Activity::lingers(const Scene& scene) const {
  return frame_.state != RunState::Running && &scene == &scenes_.back() && scene.round.moment == frame_.cursor;
}

bool Activity::advance(double now) {
  const auto over = [&](const Scene& scene) { return now > scene.start + scene.duration + flashSeconds; };
  while (!scenes_.empty() && over(scenes_.front()) && !lingers(scenes_.front())) {
    scenes_.pop_front();
  }
  return !scenes_.empty() && !over(scenes_.back());
}

std::vector<Activity::Token> Activity::tokens(double now) const {
  std::vector<Token> tokens;
  for (const Scene& scene : scenes_) {
    if (now < scene.start || (now > scene.start + scene.duration && !lingers(scene))) {
      continue;
    }
    std::map<WireSource, std::pair<const Value*, int>> bags;
    for (const RoundView::Message& message : scene.round.messages) {
      ++bags.try_emplace(message.from, &message.value, 0).first->second.second;
    }
    const double progress = std::min((now - scene.start) / (scene.duration * travelShare), 1.0);
    for (const auto& [source, bag] : bags) {
      const auto& [first, count] = bag;
      const QString label = brief(*first) + (count > 1 ? QStringLiteral("  +%1").arg(count - 1) : QString());
      for (const Wire* wire : wiresFrom(source)) {
        tokens.push_back({wire, progress, label});
      }
    }
  }
  return tokens;
}

std::vector<Activity::Flash> Activity::flashes(double now) const {
  std::map<Id, Flash> latest;
  for (const Scene& scene : scenes_) {
    for (const auto& [component, kind] : scene.round.transitions) {
      // A receiver flashes as its messages arrive.
      const double start = scene.start + (kind == TransitionKind::Internal ? 0 : scene.duration * travelShare);
      const double strength =
          lingers(scene) ? 1 : std::min(1.0, (scene.start + scene.duration + flashSeconds - now) / flashSeconds);
      if (const Node* node = nodeNamed(component); node && now >= start && strength > 0) {
        latest[node->id] = {node, kind, strength};
      }
    }
  }
  std::vector<Flash> flashes;
  flashes.reserve(latest.size());
  for (const auto& [id, flash] : latest) {
    flashes.push_back(flash);
  }
  return flashes;
}

std::vector<std::pair<const Wire*, double>> Activity::traffic() const {
  std::vector<std::pair<const Wire*, double>> shares;
  if (frame_.traffic.empty() || frame_.state != RunState::Running) {
    return shares;
  }
  const auto most = static_cast<double>(std::ranges::max(frame_.traffic, {}, &Traffic::messages).messages);
  for (const auto& [source, messages] : frame_.traffic) {
    for (const Wire* wire : wiresFrom(source)) {
      shares.emplace_back(wire, static_cast<double>(messages) / std::max(most, 1.0));
    }
  }
  return shares;
}

QString Activity::describe(const Node& node) const {
  QString text = culprits_.contains(node.id) ? "\n" + QString::fromStdString(frame_.failure->message) : QString();
  const auto atomic = std::ranges::find(frame_.atomics, node.name, &AtomicView::component);
  if (atomic != frame_.atomics.end() && frame_.network && !node.isTerminal()) {
    for (const Field& field : atomic->state) {
      text += "\n" + shortenTo(QString::fromStdString(field.name + " = " + toText(field.value)), 200);
    }
    text += "\nNext deadline: " + QString::fromStdString(frame_.network->resolution().format(atomic->deadline));
  }
  return text;
}

void Activity::paintFailure(QPainter& painter, const Look& look) const {
  for (const Id id : culprits_) {
    if (const Wire* wire = diagram_.wire(id); wire && look.shows(wire->bounds)) {
      paintWire(painter, wire->path, look[Role::Error], 2.6, look);
    }
  }
  for (const Id id : culprits_) {
    if (const Node* node = diagram_.node(id); node && look.shows(node->box)) {
      paintHalo(painter, *node, look[Role::Error], look);
      paintFaultBadge(painter, node->box.topLeft(), Role::Error, look);
    }
  }
}

void Activity::paint(QPainter& painter, const Look& look, double now) const {
  if (diagram_.isOfPhases) {
    paintPhaseRun(painter, diagram_, frame_, look);
    return;
  }
  for (const auto& [wire, share] : traffic()) {
    if (look.shows(wire->bounds)) {
      paintWire(painter, wire->path, look[Role::Message], 1.6 + 2.6 * std::sqrt(share), look);
    }
  }
  for (const Flash& flash : flashes(now)) {
    if (look.shows(flash.node->box)) {
      paintFlash(painter, flash, look);
    }
  }
  paintFailure(painter, look);
  for (const AtomicView& atomic : frame_.atomics) {
    const Node* node = nodeNamed(atomic.component);
    if (node == nullptr || !look.shows(node->box)) {
      continue;
    }
    paintOccupancy(painter, node->box, Occupancy::of(atomic.state), look);
    if (look.detail == Detail::Full && frame_.network) {
      if (!atomic.state.empty()) {
        paintState(painter, *node, atomic.state, look);
      }
      paintDeadline(painter, *node, frame_.network->resolution().units(atomic.deadline), look);
    }
  }
  for (const auto& [name, size] : frame_.populations) {
    if (const Node* node = nodeNamed(name); node != nullptr && look.detail == Detail::Full && look.shows(node->box)) {
      paintSize(painter, *node, QString::number(size), look);
    }
  }
  for (const Token& token : tokens(now)) {
    if (look.shows(token.wire->bounds)) {
      paintToken(painter, token, look);
    }
  }
}

} // namespace devs::gui::canvas
