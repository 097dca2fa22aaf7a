#include "cli/files.h"

#include "model/json.h"
#include "trace/input_csv.h"

#include <csignal>
#include <cstdio>

namespace devs::cli {
namespace {

std::atomic<bool> interrupted = false;

/// To Qt, a name that starts with a colon is one of the program's own resources.
QString fileNamed(const std::string& path) {
  return QString::fromStdString(path.starts_with(':') ? "./" + path : path);
}

/// Hands a file's bytes to `read`.
auto readWith(const std::string& path, auto read) {
  // Read in pieces, so that an endless device or pipe is refused too.
  constexpr auto largest = static_cast<qint64>(model::maxFileBytes);
  QFile file(fileNamed(path));
  if (!file.open(QIODevice::ReadOnly)) {
    throw std::runtime_error(path + ": cannot be read: " + file.errorString().toStdString());
  }
  std::string bytes;
  for (QByteArray piece; !(piece = file.read(1 << 20)).isEmpty();) {
    bytes.append(piece.constData(), static_cast<std::size_t>(piece.size()));
    if (std::max<qint64>(file.size(), std::ssize(bytes)) > largest) {
      throw std::runtime_error(path + ": is larger than the limit of " + std::to_string(largest >> 20) + " MiB");
    }
  }
  try {
    return read(bytes);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

std::string faultLine(const std::string& path, const model::Fault& fault) {
  const bool warning = fault.severity == model::Fault::Severity::Warning;
  return path + ": " + (fault.place.empty() ? "" : fault.place + ": ") + (warning ? "warning: " : "") + fault.message;
}

} // namespace

model::Model loadModel(const std::string& path) { return readWith(path, model::readModel); }

model::Runnable buildLoaded(const std::string& path, const model::Model& model, const Library& library,
                            const model::BuildOptions& options) {
  try {
    model::Runnable runnable = model::buildModel(model, library, options);
    for (const model::Fault& warning : runnable.warnings) {
      complain(faultLine(path, warning));
    }
    return runnable;
  } catch (const model::ModelError& error) {
    throw std::runtime_error(faultLines(path, error.faults()));
  }
}

std::string faultLines(const std::string& path, std::span<const model::Fault> faults) {
  std::string lines;
  for (const model::Fault& fault : faults) {
    lines += (lines.empty() ? "" : "\n") + faultLine(path, fault);
  }
  return lines;
}

std::string loadBytes(const std::string& path) {
  return readWith(path, [](const std::string& bytes) { return bytes; });
}

std::vector<Input> loadInputs(const std::string& path, const Network& network) {
  return readWith(path, [&](std::string_view bytes) { return trace::readInputs(bytes, network); });
}

Library loadLibrary() {
  Library library = Library::standard();
  for (const std::string& refusal : library.refusals()) {
    complain("warning: " + refusal);
  }
  return library;
}

void complain(std::string_view line) {
  const std::string ended = std::string(line) + '\n';
  std::fwrite(ended.data(), 1, ended.size(), stderr);
}

const std::atomic<bool>& interruption() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return interrupted;
}

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "standard output" : path), file_(path == "-" ? QString() : fileNamed(path)) {
  const auto mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
  if (!(path == "-" ? file_.open(fileno(stdout), mode) : file_.open(mode))) {
    throw std::runtime_error(name_ + ": cannot be written: " + file_.errorString().toStdString());
  }
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const qint64 written = file_.write(bytes.data(), static_cast<qint64>(bytes.size()));
    if (written <= 0) {
      throw std::runtime_error(name_ + ": cannot be written: " + file_.errorString().toStdString());
    }
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

} // namespace devs::cli
