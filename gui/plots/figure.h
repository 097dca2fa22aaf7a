#pragma once

#include "model/model.h"
#include "session/outline.h"

#include <devs/observer.h>

#include <QString>

#include <map>
#include <optional>
#include <vector>

namespace devs::gui {

class MemberPicture;

struct Range {
  double from = 0;
  double to = 1;

  [[nodiscard]] double size() const { return to - from; }
  bool operator==(const Range&) const = default;
};

struct Axis {
  QString label{};
  Range range{};
  /// Replace the numbers, if there are any.
  std::map<double, QString> names{};
  /// The values are whole numbers, so ticks are too.
  bool whole = false;
  /// The range, the points and the lines are then logarithms to the base 10.
  bool logarithmic = false;
  std::vector<model::ReferenceLine> lines{};
  /// If it has a unit, the ticks are clock times.
  Calendar calendar{};
};

struct Trace {
  /// A band is a pale polygon, which must lie within the axes.
  enum class Style : std::uint8_t { Steps, Curve, Stems, Path, Dots, Bars, Band };

  Style style = Style::Steps;
  /// As for `seriesColor`.
  int colour = 0;
  std::vector<Vertex> points{};
  double barWidth = 1;
  model::LineStyle line = model::LineStyle::Solid;
  /// Of the previous run.
  bool faint = false;
  /// Of a kept run, and so drawn behind the present one.
  bool kept = false;
};

/// A strip under the numbers, for what has no height.
struct Lane {
  /// A text that holds or, if `from` equals `to`, an event.
  struct Part {
    double from = 0;
    double to = 0;
    int colour = 0;
    QString text{};
  };

  QString name{};
  std::vector<Part> parts{};
};

/// In a sequence chart, x counts columns, and lifeline `i` is at y = -i.
struct Arrow {
  double x = 0;
  int from = 0;
  int to = 0;
  QString label{};
};

struct Pulse {
  double x = 0;
  int lifeline = 0;
  TransitionKind kind = TransitionKind::Internal;
};

struct LegendEntry {
  enum class Sign : std::uint8_t { Patch, Line, State, None };

  QString name{};
  int colour = 0;
  Sign sign = Sign::Patch;
  model::LineStyle line = model::LineStyle::Solid;
  bool faint = false;
  /// The series whose value in `Readout::values` stands beside it.
  std::optional<std::size_t> value{};
};

/// All that a chart shows, as plain data that fits any colour scheme.
struct Figure {
  QString title{};
  std::vector<LegendEntry> legend{};
  /// For the title and the legend. Entries that do not fit are counted.
  std::size_t mostHeadingRows = 3;
  Axis x{};
  Axis y{};
  std::vector<Trace> traces{};
  std::vector<Lane> lanes{};
  std::vector<Arrow> arrows{};
  std::vector<Pulse> pulses{};
  /// For a grid or a network view, in place of the axes.
  std::shared_ptr<const MemberPicture> picture{};
  /// Stretches of x to tint: every other instant of a sequence chart.
  std::vector<Range> stripes{};
  /// Said in the middle of a chart that has nothing to draw.
  QString message{};
  /// Said in a corner: what the reader should know about the data.
  QString note{};
  /// The data comes from a model that has since been edited.
  bool outdated = false;
  /// In darker ink, with narrow margins and no room for values.
  bool forPrint = false;
  /// Another chart below it has the same x axis.
  bool hidesXLabels = false;
};

/// What follows the pointer and the debugger, drawn over a figure.
struct Readout {
  /// The moment that the debugger shows. What lies to its right is paled.
  std::optional<double> cursor{};
  std::optional<double> pointer{};
  QString pointerLabel{};
  /// One for each series.
  std::vector<QString> values{};
};

} // namespace devs::gui
