#pragma once

#include "sheet/csv_rows.h"

namespace devs {

/// What spreadsheets, R, pandas and people write where a value is missing or could not be worked out.
bool meansMissing(const std::string& cell);
/// Refuses a cell that would be read as a text, but was probably meant as something else.
void validateText(const CsvRow& row, const std::string& cell);

} // namespace devs
