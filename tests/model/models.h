#pragma once

#include "model/build.h"
#include "model/json.h"

#include <QStringList>

namespace devs::test {

/// Models in tests are written with ` for ", so that they need no raw literals, which moc cannot read.
inline std::string withQuotes(QString text) { return text.replace('`', '"').toStdString(); }

/// A model with the root "Main". `rest` holds any further keys of the file, each after a comma.
inline model::Model modelOf(const QString& types, const QString& rest = {}) {
  return model::readModel(
      withQuotes("{`format`: `devs-studio`, `version`: 1, `root`: `Main`, `types`: {" + types + "}" + rest + "}"));
}

inline const Library& standardLibrary() {
  static const Library library = Library::standard();
  return library;
}

/// A line for each fault, with "warning: " before those that are.
inline QString faultsOf(const std::vector<model::Fault>& faults) {
  QStringList lines;
  for (const model::Fault& fault : faults) {
    const bool isWarning = fault.severity == model::Fault::Severity::Warning;
    lines += (isWarning ? "warning: " : "") + QString::fromStdString(model::describe(fault));
  }
  return lines.join('\n');
}

inline QString faultsOf(const model::Model& checked) { return faultsOf(model::checkModel(checked, standardLibrary())); }

} // namespace devs::test
