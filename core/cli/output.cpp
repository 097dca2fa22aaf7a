#include "cli/output.h"

#include "cli/console.h"

#include <QFileInfo>

namespace devs::cli {
namespace {

void onFile(const std::string& path, const std::function<void()>& action) {
  try {
    action();
  } catch (const files::FileError& error) {
    throw std::runtime_error((path == "-" ? "standard output" : path) + ": cannot be written: " + error.what());
  }
}

} // namespace

QString fileNamed(const std::string& path) {
  return QString::fromStdString(path.starts_with(':') ? "./" + path : path);
}

void print(std::string_view text) {
  writeResults("-", true, [&](const files::ByteSink& sink) { sink(text); });
}

CsvStream::CsvStream(const std::string& path, trace::CsvStyle style)
    : path_(path), writer_([this](std::string_view bytes) { onFile(path_, [&] { stream_->write(bytes); }); }, style) {
  onFile(path, [&] {
    if (path == "-") {
      stream_.emplace();
    } else {
      stream_.emplace(fileNamed(path));
    }
  });
}

void CsvStream::close() {
  writer_.flush();
  onFile(path_, [&] { stream_->close(); });
}

std::string pathForUnfinished(const std::string& path) {
  const bool holdsSomething = path != "-" && !files::isStream(fileNamed(path)) && QFileInfo(fileNamed(path)).size() > 0;
  return holdsSomething ? path + unfinishedSuffix : path;
}

void mentionUnfinished(const std::string& path, const std::string& used) {
  if (used != path) {
    printError(path + " is left as it was. The unfinished results are in " + used);
  }
}

void writeResults(const std::string& path, bool finished, const std::function<void(const files::ByteSink&)>& write) {
  if (path == "-") {
    onFile(path, [&] {
      files::Stream output;
      write([&](std::string_view bytes) { output.write(bytes); });
      output.close();
    });
    return;
  }
  const std::string target = finished ? path : pathForUnfinished(path);
  onFile(target, [&] { files::replaceFile(fileNamed(target), write); });
  mentionUnfinished(path, target);
}

void writeResults(const std::string& path, bool finished, trace::CsvStyle style,
                  const std::function<void(trace::CsvWriter&)>& write) {
  writeResults(path, finished, [&](const files::ByteSink& sink) {
    trace::CsvWriter writer(sink, style);
    write(writer);
    writer.flush();
  });
}

} // namespace devs::cli
