#pragma once

#include <devs/simulator.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace devs::trace {

/// A CSV file that cannot be read with certainty. The message gives the row and the cause.
class CsvError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Reads input from outside: the columns `time`, `port` and `value`. A journal adds `target_path` and
/// `target_round`, which aim a value at any component and round, and `value_kind`. Throws CsvError.
std::vector<Input> readInputs(std::string_view bytes, const Network& network);
/// A journal that `readInputs` reads back exactly.
std::string writeInputs(std::span<const Input> inputs, const Network& network);

/// Reads the named columns of a table of numbers, as the value of a Table parameter. Throws CsvError.
Value readTable(std::string_view bytes, std::span<const std::string> columns);

} // namespace devs::trace
