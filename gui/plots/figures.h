#pragma once

#include "model/model.h"
#include "plots/figure.h"
#include "series/recording.h"

namespace devs::gui {

/// One series of a plot, as far as the run has it.
struct Plotted {
  QString name{};
  /// Null until it is recorded.
  const Series* series = nullptr;
  /// Each value holds until the next. Otherwise values are events.
  bool held = true;
  /// Why it cannot be recorded.
  QString refusal{};
};

SeriesKey keyOf(const model::Series& series);
/// An address as legends show it: "shop/door.open".
QString seriesName(const model::Series& series);
/// Six significant digits, but whole numbers in full.
QString numberText(double number);

/// `network` may be null. Messages are held if they are signals or come from a signal block, or if the plot says so.
std::vector<Plotted> plottedSeries(const model::Plot& plot, const Recording& recording, const Network* network);

/// Values hold until the time `end`.
Figure timeFigure(std::span<const Plotted> plotted, const Viewport& view, double end);
Figure histogramFigure(std::span<const Plotted> plotted, Moment through);
/// Each later series against the first.
Figure xyFigure(std::span<const Plotted> plotted, Moment through);

/// What a series reads as a moment leaves it: for events, the latest. Empty if there is nothing to read.
QString valueText(const Plotted& plotted, Moment moment);

} // namespace devs::gui
