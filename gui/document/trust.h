#pragma once

#include "library/library.h"

#include <QObject>

namespace devs::gui {

class Dialogs;

/// The files of native code that the user has agreed to run. Each is remembered by its contents, in the settings.
class Trust : public QObject {
  Q_OBJECT

public:
  explicit Trust(Dialogs& dialogs);

  /// The standard library, which runs those files alone. For any other it has the user asked, while this object lasts.
  [[nodiscard]] std::shared_ptr<const Library> library();
  static bool holds(const std::string& digest);

Q_SIGNALS:
  void granted();

private:
  void ask(const QString& path, const std::string& digest);

  Dialogs& dialogs_;
};

} // namespace devs::gui
