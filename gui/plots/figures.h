#pragma once

#include "model/model.h"
#include "plots/figure.h"
#include "session/recording.h"

namespace devs::gui {

struct KeptRun;

/// One series of a plot, as far as the run has it.
struct Plotted {
  QString name{};
  /// Null until it is recorded.
  const Series* series = nullptr;
  /// Each value holds until the next. Otherwise values are events.
  bool held = true;
  /// Why it cannot be recorded.
  QString rejection{};
  /// As for `seriesColor`.
  int colour = 0;
  model::LineStyle line = model::LineStyle::Solid;
  /// Set for the series of a kept run.
  struct Kept {
    bool isPrevious;
    /// How far it is drawn over time, and how far it is summed up.
    double end;
    Moment through;
    /// That run's first series of the plot.
    const Series* first;
  };
  std::optional<Kept> kept{};

  [[nodiscard]] bool isFaint() const { return kept && kept->isPrevious; }
};

SeriesKey keyOf(const model::Series& series);
/// An address as legends show it: "shop/door.open".
QString seriesName(const model::Series& series);
/// Six significant digits, or all those before the point.
QString numberText(double number);

/// `network` may be null. Messages are held if they are signals or come from a signal block, or if the plot says so.
std::vector<Plotted> plottedSeries(const model::Plot& plot, const Recording& recording, const Network* network);

/// Adds the plot's series of a kept run. `through` is the debugger's cursor, if that is not at the run's end.
void addKeptSeries(std::vector<Plotted>& plotted, const model::Plot& plot, const KeptRun& run,
                   std::optional<Moment> through);

/// Sets an axis to cover one coordinate of the traces, and its lines, with a margin.
void fitAxis(Axis& axis, std::vector<Trace>& traces, double Vertex::* coordinate);

/// Values hold until the time `end`.
Figure timeFigure(std::span<const Plotted> plotted, const Viewport& view, double end, const Calendar& calendar = {});
Figure histogramFigure(std::span<const Plotted> plotted, Moment through);
/// Each later series against the first.
Figure xyFigure(std::span<const Plotted> plotted, Moment through);

/// What a series reads as a moment leaves it: for events, the latest. Empty if there is nothing to read.
QString valueText(const Plotted& plotted, Moment moment);

} // namespace devs::gui
