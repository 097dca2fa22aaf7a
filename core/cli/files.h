#pragma once

#include "model/build.h"
#include "trace/csv.h"

#include <QFile>

#include <atomic>

namespace devs::cli {

/// Each of these throws with the file's name in front of every line of its message.
model::Model loadModel(const std::string& path);
/// Prints the warnings.
model::Runnable buildLoaded(const std::string& path, const model::Model& model, const Library& library,
                            const model::BuildOptions& options);
std::string loadBytes(const std::string& path);
std::vector<Input> loadInputs(const std::string& path, const Network& network);

/// A line for each fault, with the file's name in front.
std::string faultLines(const std::string& path, std::span<const model::Fault> faults);

/// The standard library of blocks, after a warning for each plugin that was refused.
Library loadLibrary();

/// A line on standard error.
void complain(std::string_view line);

/// From the first call on, Ctrl+C and a request to terminate set this flag. A second one ends the program.
const std::atomic<bool>& interruption();
inline constexpr int interruptedStatus = 130;

/// A file, or standard output for "-". Nothing is buffered, and a write that fails throws.
class OutputFile {
public:
  explicit OutputFile(const std::string& path);
  void write(std::string_view bytes);

private:
  std::string name_;
  QFile file_;
};

/// A CSV writer with its file.
struct CsvFile {
  CsvFile(const std::string& path, trace::CsvStyle style)
      : file(path), writer([this](std::string_view bytes) { file.write(bytes); }, style) {}

  OutputFile file;
  trace::CsvWriter writer;
};

} // namespace devs::cli
