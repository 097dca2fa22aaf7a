#pragma once

#include "model/build.h"
#include "model/json.h"
#include "signal/recorder.h"
#include "support/paths.h"

namespace devs::test {

/// Throws if the example draws a warning.
inline Recorder runExample(const QString& name, std::vector<model::Parameter> overrides = {}) {
  const QByteArray file = readFile(sourcePath("resources/examples/" + name + ".devs.json"));
  const model::Runnable runnable =
      model::buildModel(model::readModel(file.toStdString()), standardBlocks(), {.overrides = std::move(overrides)});
  if (!runnable.warnings.empty()) {
    throw std::runtime_error(runnable.warnings.front().message);
  }
  return {runnable.network, runnable.options};
}

} // namespace devs::test
