#pragma once

#include "model/models.h"
#include "support/paths.h"

#include <QTemporaryDir>

namespace devs::test {

inline Outcome runModel(const model::Model& model, const QStringList& options, const QString& command = "run") {
  const QTemporaryDir folder;
  writeFile(folder.filePath("m.devs.json"), QByteArray::fromStdString(model::writeModel(model)));
  return runDevs(QStringList{command, folder.filePath("m.devs.json")} + options);
}

/// The lines that `devs` prints. Throws if it fails.
inline QStringList linesOf(const model::Model& model, const QStringList& options, const QString& command = "run") {
  const Outcome outcome = runModel(model, options, command);
  if (outcome.status != 0) {
    throw std::runtime_error(outcome.err.toStdString());
  }
  return QString::fromUtf8(outcome.out).split('\n', Qt::SkipEmptyParts);
}

inline QStringList traceOf(const model::Model& model) { return linesOf(model, {"--trace", "-"}); }

/// The rows of a wide table, header first.
inline QStringList tableOf(const model::Model& model, const QStringList& addresses, QStringList options = {}) {
  for (const QString& address : addresses) {
    options << "--watch" << address;
  }
  return linesOf(model, options << "--table" << "-");
}

/// Empty unless the run is refused or fails.
inline QString refusalOf(const model::Model& model, const QStringList& options = {}) {
  const Outcome outcome = runModel(model, options);
  return outcome.status == 1 || outcome.status == 2 ? QString::fromUtf8(outcome.err) : QString();
}

inline model::Model exampleNamed(const QString& name) {
  return model::readModel(readFile(sourcePath("resources/examples/" + name + ".devs.json")).toStdString());
}

} // namespace devs::test
