#include "editing/block_file.h"

#include "model/binding.h"
#include "model/tables.h"

#include <QDir>

namespace devs {
namespace {

/// Its name in that folder.
std::string bringInto(const QString& folder, const QFileInfo& file, const std::string& digest) {
  if (std::string name = model::nameWithinFolder(file.filePath().toStdString(), folder.toStdString()); !name.empty()) {
    return name;
  }
  QString name = file.fileName();
  for (int number = 2; QFileInfo::exists(QDir(folder).filePath(name)); ++number) {
    if (model::identifyFile(name.toStdString(), folder.toStdString()).digest == digest) {
      return name.toStdString();
    }
    name = QString("%1-%2.%3").arg(file.completeBaseName(), QString::number(number), file.suffix());
  }
  if (QFile original(file.filePath()); !original.copy(QDir(folder).filePath(name))) {
    throw std::invalid_argument("it cannot be copied beside the model: " + original.errorString().toStdString());
  }
  return name.toStdString();
}

} // namespace

std::vector<model::Parameter> adoptFile(const AtomicType& type, const QString& path, const QString& folder) {
  if (folder.isEmpty()) {
    throw std::invalid_argument("save the model first, as the file will be kept beside it");
  }
  const QFileInfo file(QFileInfo(path).canonicalFilePath());
  const ParameterSpec& spec = type.info().parameters.front();
  const Value bound =
      model::bindParameter(spec, file.fileName().toStdString(), {.folder = file.path().toStdString()}, std::nullopt);
  const std::vector<Field> suggested = type.info().parametersFromFile(bound);
  const Value* digest = bound.find("digest");
  if (digest == nullptr) {
    throw std::invalid_argument("there is no such file");
  }
  std::vector<model::Parameter> parameters{{spec.name, bringInto(folder, file, digest->text())}};
  for (const Field& field : suggested) {
    parameters.push_back({field.name, field.value});
  }
  return parameters;
}

} // namespace devs
