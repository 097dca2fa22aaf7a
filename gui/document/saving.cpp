#include "document/saving.h"

#include "document/dialogs.h"
#include "files/files.h"

#include <QObject>

namespace devs::gui {

bool saveBytes(Dialogs& dialogs, const QString& title, const QString& path, const QByteArray& bytes) {
  if (path.isEmpty()) {
    return false;
  }
  try {
    files::replaceFile(path, bytes);
    return true;
  } catch (const std::runtime_error& error) {
    dialogs.showError(title, QObject::tr("Cannot write %1: %2").arg(path, error.what()));
    return false;
  }
}

CsvTarget chooseCsvTarget(Dialogs& dialogs, const QString& title, const QString& suggestedName) {
  const QString semicolons = QObject::tr("CSV with semicolons and decimal commas (*.csv)");
  QString chosen;
  QString path = dialogs.saveFile(title, suggestedName, QObject::tr("CSV (*.csv);;") + semicolons, &chosen);
  return {std::move(path), chosen == semicolons ? trace::CsvStyle::Semicolon : trace::CsvStyle::Comma};
}

void saveCsv(Dialogs& dialogs, const QString& title, const QString& suggestedName,
             const std::function<void(trace::CsvWriter&)>& write) {
  const CsvTarget target = chooseCsvTarget(dialogs, title, suggestedName);
  QByteArray table;
  trace::CsvWriter writer([&](std::string_view bytes) { table += QByteArrayView(bytes); }, target.style);
  write(writer);
  writer.flush();
  saveBytes(dialogs, title, target.path, table);
}

} // namespace devs::gui
