#pragma once

#include "sheet/csv_rows.h"

#include <devs/value.h>

namespace devs::trace {

/// Reads the named columns of a table of numbers, as the value of a Table parameter. Throws CsvError.
Value readTable(std::string_view bytes, std::span<const std::string> columns);

} // namespace devs::trace
