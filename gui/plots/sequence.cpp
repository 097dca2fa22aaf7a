#include "plots/sequence.h"

#include "plots/figures.h"
#include "simulation/replay.h"

#include <QObject>

#include <deque>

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

/// Keeps the last columns of the rounds that it sees.
class SequenceObserver final : public Observer {
public:
  SequenceObserver(const Network& network, const std::vector<std::string>& paths)
      : others_(static_cast<int>(paths.size())), lifelines_(network.componentCount(), others_),
        ownsLifeline_(network.componentCount()) {
    for (int lifeline = 0; lifeline < others_; ++lifeline) {
      if (const auto component = network.find(paths[lifeline])) {
        lifelines_[*component] = lifeline;
        ownsLifeline_[*component] = true;
      }
    }
    // A component is numbered after its parent.
    for (ComponentId component = 0; component < network.componentCount(); ++component) {
      if (lifelines_[component] == others_) {
        lifelines_[component] = lifelines_[network.parent(component)];
      }
      if (lifelines_[component] != others_ && network.type(component) != nullptr) {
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

  void onRound(const Simulator& /*simulator*/, const Round& round) override {
    for (const Round::Received& received : round.received) {
      const Round::Sent& sent = round.sent[received.message];
      const int from = sent.from.side == Side::Output ? lifelines_[sent.from.component] : others_;
      const int to = lifelines_[received.to.component];
      if (from != to || (from != others_ && sent.from.component == received.to.component)) {
        keep({.column = {.moment = round.moment, .arrow = Arrow{.from = from, .to = to}},
              .sender = sent.from,
              .value = *sent.value});
      }
    }
    for (const Round::Transition& transition : round.transitions) {
      if (const int lifeline = lifelines_[transition.atomic]; lifeline != others_) {
        if (seen_.empty() || seen_.back().column.moment != round.moment) {
          if (!ownsLifeline_[transition.atomic]) {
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
  void keep(Seen seen) {
    seen_.push_back(std::move(seen));
    if (seen_.size() > limit_) {
      seen_.pop_front();
    }
  }

  int others_;
  std::vector<int> lifelines_;
  std::vector<bool> ownsLifeline_;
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

int Sequence::countThrough(Moment moment) const {
  return static_cast<int>(std::ranges::upper_bound(columns, moment, {}, &Column::moment) - columns.begin());
}

Sequence recordSequence(Replay& replay, const std::vector<std::string>& paths, Moment through, std::size_t columns) {
  Sequence sequence{.paths = paths, .resolution = replay.network().resolution(), .through = through};
  for (const std::string& path : paths) {
    if (!replay.network().find(path)) {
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
