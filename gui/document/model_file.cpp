#include "document/model_file.h"

#include "base/replace_file.h"
#include "model/json.h"

#include <QFile>
#include <QFileInfo>

namespace devs::gui {

QByteArray readModelBytes(const QString& path) {
  if (const QFileInfo info(path); info.exists() && !info.isFile()) {
    throw std::runtime_error("It is not an ordinary file");
  }
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) {
    throw std::runtime_error(file.errorString().toStdString());
  }
  if (std::cmp_greater(file.size(), model::maxFileBytes)) {
    throw std::runtime_error("A model file holds at most " + std::to_string(model::maxFileBytes >> 20) + " MiB");
  }
  return file.readAll();
}

model::Model parseModel(const QByteArray& bytes) {
  return model::readModel({bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

QByteArray writeModelFile(const QString& path, const model::Model& model) {
  QByteArray bytes = QByteArray::fromStdString(model::writeModel(model));
  replaceFile(path, bytes);
  return bytes;
}

} // namespace devs::gui
