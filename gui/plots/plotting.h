#pragma once

#include "plots/figure.h"
#include "theme/theme.h"

class QCPAxis;
class QCustomPlot;

/// Turns the parts of a figure into QCustomPlot's objects.
namespace devs::gui {

/// QCustomPlot refuses a range below 1e-280 or above 1e250, so it is given values multiplied by this.
double scaleOf(const Range& range);
void styleAxis(QCPAxis& axis, const Axis& wanted, int tickCount, Scheme scheme, const QFont& font, bool forPrint);
void addTraces(QCustomPlot& plot, const Figure& figure, Scheme scheme);

} // namespace devs::gui
