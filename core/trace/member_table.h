#pragma once

#include <devs/array.h>

#include <map>

namespace devs::trace {

/// For each parameter that a CSV file has a column for, the value of each member. The columns `i`, `j` and `k` say
/// which member a row is for; without them the rows are in the members' order. An empty cell gives no value. Throws
/// CsvError.
std::map<std::string, std::map<Indices, Value>> readMemberTable(std::string_view bytes, const ArrayShape& shape,
                                                                std::span<const std::string> parameters);

} // namespace devs::trace
