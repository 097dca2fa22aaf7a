#include "plots/lanes.h"

#include <QHash>

namespace devs::gui {
namespace {

/// A series with more texts than this has names or remarks, not states.
constexpr std::size_t mostStates = 40;

class StateColours {
public:
  /// They follow the plot's own series, so keeping a run does not change them.
  StateColours(Figure& figure, std::span<const Plotted> plotted) : figure_(figure) {
    for (const Plotted& one : plotted) {
      const bool isDrawn = std::ranges::count(figure.traces, one.colour, &Trace::colour) > 0;
      first_ = std::max(first_, isDrawn && !one.kept ? one.colour + 1 : 0);
    }
  }

  void name(const Series& series) {
    for (const std::string& text : series.texts()) {
      const QString state = QString::fromStdString(text);
      if (!colours_.contains(state)) {
        figure_.legend.push_back({.name = state, .colour = of(state), .sign = LegendEntry::Sign::State});
      }
    }
  }
  int of(const QString& state) {
    if (!colours_.contains(state)) {
      colours_.insert(state, first_ + static_cast<int>(colours_.size()));
    }
    return colours_[state];
  }

private:
  Figure& figure_;
  QHash<QString, int> colours_;
  int first_ = 0;
};

Lane laneOf(const Plotted& one, StateColours& colours, const Viewport& view, double end) {
  const Series& series = *one.series;
  Lane lane{.name = one.name};
  const auto addText = [&](double from, double to, std::uint32_t index) {
    const QString text = QString::fromStdString(series.texts()[index]);
    lane.parts.push_back({from, to, colours.of(text), text});
  };
  if (one.held && series.has(Sample::Kind::Text)) {
    for (const Band& band : bands(series, view, end)) {
      addText(band.from, band.to, band.text);
    }
    return lane;
  }
  for (const std::size_t index : occurrences(series, view)) {
    const double time = series.timeOf(index);
    if (series[index].kind == Sample::Kind::Text) {
      addText(time, time, series[index].detail);
    } else {
      lane.parts.push_back({time, time, one.colour});
    }
  }
  return lane;
}

} // namespace

void addLanes(Figure& figure, std::span<const Plotted> plotted, const Viewport& view, double end) {
  StateColours colours(figure, plotted);
  for (const Plotted& one : plotted) {
    if (one.series == nullptr || one.isFaint() ||
        !(one.series->has(Sample::Kind::Text) || one.series->has(Sample::Kind::Compound))) {
      continue;
    }
    if (one.series->texts().size() <= mostStates) {
      colours.name(*one.series);
    }
    figure.lanes.push_back(laneOf(one, colours, view, one.kept ? one.kept->end : end));
  }
}

} // namespace devs::gui
