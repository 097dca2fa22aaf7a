#pragma once

#include "sheet/csv_rows.h"

#include <devs/simulator.h>

#include <string>
#include <vector>

namespace devs::trace {

/// Reads input from outside: the columns `time`, `port` and `value`. A journal adds `target_path` and
/// `target_round`, which aim a value at any component and round, and `value_kind`. Any other column is
/// added to `remarks`. Throws CsvError.
std::vector<Input> readInputs(std::string_view bytes, const Network& network,
                              std::vector<std::string>* remarks = nullptr);

} // namespace devs::trace
