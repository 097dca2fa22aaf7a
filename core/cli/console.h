#pragma once

#include <atomic>
#include <string>
#include <string_view>

namespace devs::cli {

/// A line on standard error.
void printError(std::string_view line);
/// The same for what the user should know about a file whose results are right.
void warn(const std::string& path, std::string_view remark);

/// From the first call on, Ctrl+C and a request to terminate set this flag. A second one ends the program.
const std::atomic<bool>& interruption();
inline constexpr int interruptedStatus = 130;

} // namespace devs::cli
