#include "document/model_file.h"

#include "model/json.h"

#include <QFileInfo>
#include <QSaveFile>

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
  QSaveFile file(path);
  // Qt 6.4's commit() overlooks a failure of its own last flush, and would put a cut-off file in place.
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush() || !file.commit()) {
    throw std::runtime_error(file.errorString().toStdString());
  }
  return bytes;
}

} // namespace devs::gui
