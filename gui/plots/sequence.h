#pragma once

#include "plots/figure.h"
#include "session/replay.h"

#include <string>

namespace devs::gui {

/// The latest rounds in which some components sent, received or made a transition.
struct Sequence {
  /// A round takes a column for each of its messages, or one if it has none.
  struct Column {
    Moment moment{};
    std::optional<Arrow> arrow{};
    std::vector<Pulse> pulses{};
  };

  /// One more lifeline, after these, stands for the rest of the model.
  std::vector<std::string> paths{};
  Resolution resolution{};
  std::vector<Column> columns{};
  /// A cursor between these has enough of its past here to be shown.
  Moment from{};
  Moment through{};
  QString note{};

  /// How many columns there are up to and including a moment.
  [[nodiscard]] int countThrough(Moment moment) const;
};

std::vector<std::string> lifelinesOf(const model::Plot& plot);
/// About what the lifelines' names and the margins leave of a chart's width.
inline int lifelineLength(int width) { return std::max(width - 90, 90); }
/// The pixels that a column needs for the labels to be read whole, within reason.
double columnWidthFor(const Sequence& sequence);

/// Replays backwards from `through` until it has `columns` columns. A coupled component stands for all within it.
Sequence recordSequence(Replay& replay, const std::vector<std::string>& paths, Moment through,
                        std::size_t columns = 1000);
/// Column `i` is at x = i. `width` is in pixels, and decides how many columns are labelled.
Figure sequenceFigure(const Sequence& sequence, Range shown, int width);

} // namespace devs::gui
