#include "base/replace_file.h"

#include <QSaveFile>

#include <stdexcept>

namespace devs::gui {

void replaceFile(const QString& path, const std::function<void(const ByteSink&)>& write) {
  QSaveFile file(path);
  const auto require = [&](bool done) {
    if (!done) {
      throw std::runtime_error(file.errorString().toStdString());
    }
  };
  require(file.open(QIODevice::WriteOnly));
  write([&](std::string_view bytes) {
    require(file.write(bytes.data(), static_cast<qint64>(bytes.size())) == std::ssize(bytes));
  });
  // Qt 6.4's commit() overlooks a failure of its own last flush, and would put a cut-off file in place.
  require(file.flush() && file.commit());
}

void replaceFile(const QString& path, const QByteArray& bytes) {
  replaceFile(path, [&](const ByteSink& sink) { sink({bytes.constData(), static_cast<std::size_t>(bytes.size())}); });
}

} // namespace devs::gui
