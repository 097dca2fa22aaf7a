#pragma once

#include "model/model.h"

#include <string_view>

namespace devs::trace {

/// A series for each column of a CSV file, against the column "time" or "t", or else the first. A cell that is empty
/// or marked as missing is left out, and so is a column with no number. Throws CsvError.
std::vector<model::Measured> readMeasured(std::string_view bytes);

} // namespace devs::trace
