#pragma once

#include "experiment/result_tables.h"
#include "plots/figure.h"

namespace devs::gui {

/// A response against one factor, with an error bar for each scenario and a line for each setting of the others.
/// With no factor it is a single bar.
Figure responseFigure(const Findings& findings, std::size_t response, std::size_t factor);

} // namespace devs::gui
