#include "cli/loading.h"

#include "cli/console.h"
#include "cli/output.h"
#include "model/json.h"
#include "trace/input_csv.h"

#include <QFileInfo>

namespace devs::cli {
namespace {

/// Hands a file's bytes to `read`.
auto readWith(const std::string& path, auto read) {
  try {
    return read(files::readFile(fileNamed(path), model::maxFileBytes));
  } catch (const files::FileError& error) {
    throw std::runtime_error(path + ": cannot be read: " + error.what());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

std::string faultLine(const std::string& path, const model::Fault& fault) {
  const bool warning = fault.severity == model::Fault::Severity::Warning;
  return path + ": " + (fault.place.empty() ? "" : fault.place + ": ") + (warning ? "warning: " : "") + fault.message;
}

} // namespace

model::Model loadModel(const std::string& path) {
  model::Model model = readWith(path, model::readModel);
  if (const QFileInfo file(fileNamed(path)); file.isFile()) {
    model.folder = file.absolutePath().toStdString();
  }
  return model;
}

PreparedRun prepareLoaded(const std::string& path, const model::Model& model, const Library& library,
                          const RunSetup& setup, const std::string& inputPath) {
  try {
    PreparedRun run = prepareRun(model, library, setup);
    for (const model::Fault& warning : run.warnings) {
      printError(faultLine(path, warning));
    }
    for (const std::string& remark : run.inputRemarks) {
      warn(inputPath, remark);
    }
    return run;
  } catch (const model::ModelError& error) {
    throw std::runtime_error(faultLines(path, error.faults()));
  } catch (const CsvError& error) {
    throw std::runtime_error(inputPath + ": " + error.what());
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

Library loadLibrary(bool trustsFmus) {
  Library library = Library::standard(trustsFmus);
  for (const std::string& rejection : library.rejections()) {
    printError("warning: " + rejection);
  }
  return library;
}

} // namespace devs::cli
