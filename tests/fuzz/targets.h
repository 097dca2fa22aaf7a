#pragma once

#include <string_view>

/// Each feeds any bytes to one reader. It returns whether they were accepted, and throws if the reader broke a
/// promise: an error of the wrong kind, or something lost on the way through a save.
namespace devs::test {

bool fuzzModel(std::string_view bytes);
bool fuzzCsv(std::string_view bytes);
bool fuzzClipboard(std::string_view bytes);
bool fuzzPowerDevs(std::string_view bytes);
bool fuzzFmuDescription(std::string_view bytes);
bool fuzzEquations(std::string_view bytes);

} // namespace devs::test
