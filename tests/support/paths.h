#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

namespace devs::test {

/// A file of the checkout, such as "resources/examples/gpt.devs.json".
QString sourcePath(const QString& relative);
/// A file of the build tree, such as "bin/devs".
QString buildPath(const QString& relative);

/// Both throw if the file cannot be opened.
QByteArray readFile(const QString& path);
void writeFile(const QString& path, const QByteArray& bytes);

struct Outcome {
  /// -1 after a crash or a time-out.
  int status;
  QByteArray out;
  QByteArray err;
};
/// Runs the `devs` program to its end.
Outcome runDevs(const QStringList& arguments);

} // namespace devs::test
