#include "document/model_file.h"

#include "editing/library_copies.h"
#include "files/files.h"
#include "model/json.h"

#include <QFileInfo>

namespace devs::gui {

QByteArray readModelBytes(const QString& path) {
  if (const QFileInfo info(path); info.exists() && !info.isFile()) {
    throw std::runtime_error("It is not an ordinary file");
  }
  return QByteArray::fromStdString(files::readFile(path, model::maxFileBytes));
}

model::Model parseModel(const QByteArray& bytes, const QString& path) {
  model::Model model = model::readModel({bytes.constData(), static_cast<std::size_t>(bytes.size())});
  makeLibrariesAbsolute(model, path);
  return model;
}

QByteArray writeModelFile(const QString& path, const model::Model& model) {
  std::optional<model::Model> relative;
  if (std::ranges::any_of(model.types, [](const model::Type& type) { return type.origin.has_value(); })) {
    makeLibrariesRelative(relative.emplace(model), path);
  }
  QByteArray bytes = QByteArray::fromStdString(model::writeModel(relative ? *relative : model));
  files::replaceFile(path, bytes);
  return bytes;
}

} // namespace devs::gui
