#pragma once

#include "fitting/fit.h"
#include "plots/figure.h"

namespace devs::gui {

/// The share of the values in each class, with what the law expects there.
Figure histogramWithLaw(const fitting::Sample& sample, const fitting::Law& law);
/// The values' quantiles against the law's. A good fit lies along the diagonal.
Figure quantileFigure(const fitting::Sample& sample, const fitting::Law& law);

} // namespace devs::gui
