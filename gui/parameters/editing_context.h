#pragma once

#include <devs/calendar.h>
#include <devs/value.h>

#include <QStringList>

#include <functional>

class QWidget;

namespace devs::gui {

/// What the editor of a parameter may ask of the model around it. Each is called only while the editor is in use.
struct EditingContext {
  /// Asks the user for a CSV file to import. Returns its path, or nothing if they cancel.
  std::function<QString()> chooseCsv;
  std::function<Calendar()> calendar = [] { return Calendar(); };
  /// The model's, or nothing if it has no file.
  std::function<QString()> folder = [] { return QString(); };
  /// The names of the Pools that the component can need.
  std::function<QStringList()> pools = [] { return QStringList(); };
  /// Lets the user fit a duration to data. It calls `use` with what they choose, unless `asker` is gone by then.
  std::function<void(QWidget* asker, const std::function<void(const Value&)>& use)> fitToData{};
  /// What the block would say against that value, if anything.
  std::function<QString(const Value&)> faultIn{};
};

} // namespace devs::gui
