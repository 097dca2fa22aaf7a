#include "plots/sequence.h"

#include "model/address.h"
#include "plots/figures.h"
#include "simulation/replay_task.h"
#include "trace/selection.h"

#include <QFontMetricsF>
#include <QGuiApplication>
#include <QObject>

#include <deque>
#include <unordered_map>

namespace devs::gui {
namespace {

QString arrowLabel(const Network& network, const Round::Sent& sent) {
  QString port = QString::fromStdString(network.portName(sent.from));
  const Value& value = *sent.value;
  if (value.kind() == Value::Kind::Boolean && value.boolean()) {
    return port;
  }
  if (const Value* id = value.find("id"); id != nullptr && id->isNumber()) {
    return QStringLiteral("%1 #%2").arg(port, numberText(id->number()));
  }
  const auto level = value.kind() == Value::Kind::Boolean ? std::nullopt : levelOf(value);
  return port + u' ' + (level ? numberText(*level) : QString::fromStdString(toText(value)).left(120));
}

/// An array's members share its lifeline. None if the path names nothing.
std::vector<ComponentId> componentsOn(const Network& network, const std::string& path) {
  try {
    return trace::Selection::of(network, model::Address::of(path)).components;
  } catch (const std::invalid_argument&) {
    return {};
  }
}

/// Keeps the last columns of the rounds that it sees.
class SequenceObserver final : public Observer {
public:
  SequenceObserver(const Network& network, const std::vector<std::string>& paths)
      : network_(network), others_(static_cast<int>(paths.size())) {
    for (int lifeline = 0; lifeline < others_; ++lifeline) {
      for (const ComponentId component : componentsOn(network, paths[lifeline])) {
        owners_[component] = lifeline;
      }
    }
    for (ComponentId component = 0; component < network.componentCount(); ++component) {
      if (network.type(component) != nullptr && lifelineOf(component) != others_) {
        atomics_.push_back(component);
      }
    }
  }

  /// The last `limit` columns of the rounds after `from` and up to `to`.
  std::deque<Sequence::Column> replayStretch(Replay& replay, Moment from, Moment to, std::size_t limit) {
    limit_ = limit;
    Simulator& simulator = replay.start(from);
    simulator.observe(*this, atomics_);
    replay.runTo(to);
    simulator.forget(*this);
    std::deque<Sequence::Column> columns;
    for (Seen& seen : std::exchange(seen_, {})) {
      if (seen.column.arrow) {
        seen.column.arrow->label = arrowLabel(replay.network(), {.from = seen.sender, .value = &seen.value});
      }
      columns.push_back(std::move(seen.column));
    }
    return columns;
  }

  void onRound(const Simulator& simulator, const Round& round) override {
    for (const Round::Received& received : round.received) {
      if (simulator.network().isLink(received.to)) {
        continue;
      }
      const Round::Sent& sent = round.sent[received.message];
      const int from = sent.from.side == Side::Output ? lifelineOf(sent.from.component) : others_;
      const int to = lifelineOf(received.to.component);
      if (from != to || (from != others_ && sent.from.component == received.to.component)) {
        keep({.column = {.moment = round.moment, .arrow = Arrow{.from = from, .to = to}},
              .sender = sent.from,
              .value = *sent.value});
      }
    }
    for (const Round::Transition& transition : round.transitions) {
      if (const int lifeline = lifelineOf(transition.atomic); lifeline != others_) {
        if (seen_.empty() || seen_.back().column.moment != round.moment) {
          if (!owners_.contains(transition.atomic) && !owners_.contains(network_.original(transition.atomic))) {
            continue; // What stays within a coupled component would crowd out its messages.
          }
          keep({.column = {.moment = round.moment}});
        }
        auto& pulses = seen_.back().column.pulses;
        if (std::ranges::find(pulses, lifeline, &Pulse::lifeline) == pulses.end()) {
          pulses.push_back({.lifeline = lifeline, .kind = transition.kind});
        }
      }
    }
  }

private:
  /// Most columns are dropped again, so their labels are only spelt at the end.
  struct Seen {
    Sequence::Column column;
    Endpoint sender{};
    Value value{};
  };
  /// That of the nearest component which has one and is or holds this.
  [[nodiscard]] int lifelineOf(ComponentId component) const {
    for (;; component = network_.parent(component)) {
      for (const ComponentId owner : {component, network_.original(component)}) {
        if (const auto found = owners_.find(owner); found != owners_.end()) {
          return found->second;
        }
      }
      if (component == rootComponent) {
        return others_;
      }
    }
  }
  void keep(Seen seen) {
    seen_.push_back(std::move(seen));
    if (seen_.size() > limit_) {
      seen_.pop_front();
    }
  }

  const Network& network_;
  int others_;
  std::unordered_map<ComponentId, int> owners_;
  std::vector<ComponentId> atomics_;
  std::deque<Seen> seen_;
  std::size_t limit_ = 0;
};

/// Labels the first column of each instant with its time and of later rounds with their number, where there is room.
void labelColumns(Figure& figure, const Sequence& sequence, int width) {
  const double spacing = 60 * figure.x.range.size() / width;
  double free = figure.x.range.from;
  int instants = 0;
  for (int index = 0; index < std::ssize(sequence.columns); ++index) {
    const Moment moment = sequence.columns[index].moment;
    const bool newInstant = index == 0 || sequence.columns[index - 1].moment.time != moment.time;
    if (newInstant && ++instants % 2 == 0) {
      figure.stripes.push_back({.from = index - 0.25, .to = index - 0.25});
    }
    if (instants % 2 == 0) {
      figure.stripes.back().to += 1;
    }
    if (index >= free && (newInstant || (spacing <= 1 && sequence.columns[index - 1].moment != moment))) {
      figure.x.names[index] =
          newInstant ? numberText(sequence.resolution.units(moment.time)) : QObject::tr("round %1").arg(moment.round);
      free = index + spacing;
    }
  }
  // With no name at all, the axis would show the columns' numbers.
  figure.x.names.try_emplace(-1e9);
}

} // namespace

std::vector<std::string> lifelinesOf(const model::Plot& plot) {
  std::vector<std::string> paths;
  for (const model::Series& lifeline : plot.series) {
    const std::optional<model::Address> address = model::Address::parse(lifeline.address);
    paths.push_back(address ? address->path() : lifeline.address);
  }
  return paths;
}

double columnWidthFor(const Sequence& sequence) {
  const QFontMetricsF metrics(QGuiApplication::font());
  double widest = 0;
  for (const Sequence::Column& column : sequence.columns) {
    widest = std::max(widest, column.arrow ? metrics.horizontalAdvance(column.arrow->label) : 0);
  }
  return std::clamp(widest + 10, 68.0, 200.0);
}

int Sequence::countThrough(Moment moment) const {
  return static_cast<int>(std::ranges::upper_bound(columns, moment, {}, &Column::moment) - columns.begin());
}

Sequence recordSequence(Replay& replay, const std::vector<std::string>& paths, Moment through, std::size_t columns) {
  Sequence sequence{.paths = paths, .resolution = replay.network().resolution(), .through = through};
  for (const std::string& path : paths) {
    if (componentsOn(replay.network(), path).empty()) {
      sequence.note = QObject::tr("There is no component %1").arg(QString::fromStdString(path));
    }
  }
  SequenceObserver observer(replay.network(), paths);
  for (Moment to = through; to > Moment{} && sequence.columns.size() < columns;) {
    const Moment from = replay.checkpointBefore(to);
    const auto earlier = observer.replayStretch(replay, from, to, columns - sequence.columns.size());
    sequence.columns.insert(sequence.columns.begin(), earlier.begin(), earlier.end());
    to = from;
  }
  if (sequence.columns.size() == columns) {
    sequence.from = sequence.columns[columns / 20].moment;
  }
  return sequence;
}

Figure sequenceFigure(const Sequence& sequence, Range shown, int width) {
  Figure figure{.title = QObject::tr("Messages"),
                .x = {.label = QObject::tr("time and round"), .range = shown},
                .note = sequence.note};
  const auto others = static_cast<int>(sequence.paths.size());
  int lifelines = others;
  for (int index = 0; index < std::ssize(sequence.columns); ++index) {
    const Sequence::Column& column = sequence.columns[index];
    if (column.arrow) {
      lifelines = std::max({lifelines, column.arrow->from + 1, column.arrow->to + 1});
    }
    if (index < shown.from - 1 || index > shown.to) {
      continue;
    }
    if (column.arrow) {
      figure.arrows.push_back(*column.arrow);
      figure.arrows.back().x = index;
    }
    for (const Pulse& pulse : column.pulses) {
      figure.pulses.push_back(pulse);
      figure.pulses.back().x = index;
    }
  }
  for (int lifeline = 0; lifeline < lifelines; ++lifeline) {
    figure.y.names[-lifeline] =
        lifeline == others ? QObject::tr("(others)") : seriesName({.address = sequence.paths[lifeline]});
  }
  figure.y.range = {.from = 0.6 - lifelines, .to = 0.6};
  labelColumns(figure, sequence, width);
  return figure;
}

} // namespace devs::gui
