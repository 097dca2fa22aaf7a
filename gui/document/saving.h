#pragma once

#include "trace/csv.h"

#include <QString>

#include <functional>

namespace devs::gui {

class Dialogs;

/// Replaces the file, or tells the user why it could not. An empty path, as from a cancelled dialog, does nothing.
bool saveBytes(Dialogs& dialogs, const QString& title, const QString& path, const QByteArray& bytes);

struct CsvTarget {
  /// Empty if the user cancelled.
  QString path;
  trace::CsvStyle style;
};
CsvTarget chooseCsvTarget(Dialogs& dialogs, const QString& title, const QString& suggestedName);

/// Asks for a file and saves a table that is quick to write. `write` is called after the dialog, so it must own its
/// data.
void saveCsv(Dialogs& dialogs, const QString& title, const QString& suggestedName,
             const std::function<void(trace::CsvWriter&)>& write);

} // namespace devs::gui
