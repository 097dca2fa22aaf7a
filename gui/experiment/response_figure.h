#pragma once

#include "experiment/result_tables.h"
#include "plots/figure.h"

namespace devs::gui {

std::size_t figureCount(const experiment::Design& design);
/// A response against one factor, with an error bar for each scenario and a line for each setting of the others.
/// With no factor it is a single bar. A course over time has two figures: its mean with a band, and MSER-5.
Figure findingsFigure(const Findings& findings, std::size_t index, std::size_t factor);

} // namespace devs::gui
