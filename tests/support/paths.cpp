#include "support/paths.h"

#include <QFile>
#include <QProcess>

#include <stdexcept>

namespace devs::test {

QString sourcePath(const QString& relative) { return DEVS_SOURCE_DIR "/" + relative; }

QString buildPath(const QString& relative) { return DEVS_BUILD_DIR "/" + relative; }

QByteArray readFile(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) {
    throw std::runtime_error("cannot read " + path.toStdString());
  }
  return file.readAll();
}

void writeFile(const QString& path, const QByteArray& bytes) {
  QFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
    throw std::runtime_error("cannot write " + path.toStdString());
  }
}

Outcome runDevs(const QStringList& arguments) {
  QProcess process;
  process.start(buildPath("bin/devs"), arguments);
  const bool exited = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
  return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace devs::test
