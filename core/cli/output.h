#pragma once

#include "files/files.h"
#include "trace/csv.h"

#include <optional>

/// The files that a command writes. The name "-" is standard output. A failure throws with the file's name.
namespace devs::cli {

/// For Qt, to which a name that starts with a colon is one of the program's own resources.
QString fileNamed(const std::string& path);

void print(std::string_view text);

/// A table that is written as a run goes on.
class CsvStream {
public:
  CsvStream(const std::string& path, trace::CsvStyle style);
  CsvStream(const CsvStream&) = delete;
  CsvStream& operator=(const CsvStream&) = delete;

  trace::CsvWriter& writer() { return writer_; }
  void close();

private:
  std::string path_;
  std::optional<files::Stream> stream_;
  trace::CsvWriter writer_;
};

/// What is added to the name of a file of unfinished results.
inline constexpr auto unfinishedSuffix = ".partial";
/// Where results for `path` go while they are unfinished: there, unless that would cost the user what it holds.
std::string pathForUnfinished(const std::string& path);
/// Says so if unfinished results went elsewhere.
void mentionUnfinished(const std::string& path, const std::string& used);

/// Writes a file at the end, whole or not at all. Results that are not `finished` go to `pathForUnfinished`.
void writeResults(const std::string& path, bool finished, const std::function<void(const files::ByteSink&)>& write);
void writeResults(const std::string& path, bool finished, trace::CsvStyle style,
                  const std::function<void(trace::CsvWriter&)>& write);

} // namespace devs::cli
