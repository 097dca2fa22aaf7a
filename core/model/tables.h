#pragma once

#include <devs/calendar.h>
#include <devs/value.h>

#include <string>

/// The parameters that hold a table: `{"csv": text}` or `{"file": name}`, with the fields of a `TableFormat`.
namespace devs::model {

inline constexpr std::size_t maxTableBytes = std::size_t{256} << 20;

/// These throw std::invalid_argument, with a reason that can follow the parameter's name. `folder` is empty for a model
/// that has no file.
std::string tableBytes(const Value& written, const std::string& folder);
/// As a block gets it. The last few are remembered, as every check and every scenario asks again.
Value loadTable(const Value& written, const std::string& folder, const Calendar& calendar);

inline constexpr std::size_t maxNativeFileBytes = std::size_t{1} << 30;
struct IdentifiedFile {
  std::string path;
  /// SHA-256, in hex.
  std::string digest;
};
/// For `Meaning::NativeCode`. It finds the file, and throws, as for a table.
IdentifiedFile identifyFile(const std::string& name, const std::string& folder);

/// The name by which a model in `folder` can refer to a file. Empty unless the file is there or below, links resolved.
std::string nameWithinFolder(const std::string& path, const std::string& folder);

} // namespace devs::model
