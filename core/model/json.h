#pragma once

#include "model/model.h"

#include <stdexcept>
#include <string>
#include <string_view>

namespace devs::model {

/// Text that is no model of a known version. The message gives the line and column, or the key.
class FormatError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

inline constexpr int formatVersion = 2;
inline constexpr std::size_t maxFileBytes = std::size_t{512} << 20;

/// Accepts any well-formed file, whatever faults the model has. Throws FormatError.
Model readModel(std::string_view json);
/// The same model always gives the same bytes. `version` only sets that key.
std::string writeModel(const Model& model, int version = formatVersion);

/// Reads a value as typed in a cell or after `--set`: a number, true, false, a JSON list or record, else text.
Value readCell(std::string_view cell);
/// Reads exactly one JSON value, such as a text in quotes. Empty for anything else.
std::optional<Value> readJsonValue(std::string_view text);

} // namespace devs::model
