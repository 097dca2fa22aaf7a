#pragma once

#include "window/studio.h"
#include "window_fixture/scripted_dialogs.h"

#include <QMainWindow>
#include <QTemporaryDir>

#include <stdexcept>

namespace devs::test {

/// For QTRY_*_WITH_TIMEOUT: long enough for a loaded machine. DEVS_IMPATIENT makes a failure show sooner.
inline const int patience = qEnvironmentVariableIsSet("DEVS_IMPATIENT") ? 3000 : 60'000;

/// The real main window, shown and active at 1366 × 768, with settings and data of its own in a temporary folder.
class WindowFixture {
public:
  WindowFixture();
  ~WindowFixture();

  ScriptedDialogs dialogs;

  gui::Studio& studio() { return *studio_; }
  gui::Document& document() { return studio_->document(); }
  gui::Focus& focus() { return studio_->focus(); }
  gui::RunController& run() { return studio_->run(); }
  QMainWindow& window() { return studio_->window(); }
  /// A file in the temporary folder.
  [[nodiscard]] QString path(const QString& name) const { return folder_.filePath(name); }

  /// Replaces the window with a new one that has the same settings. The old one is not asked to close.
  void restart();
  /// Saves `json` as "model.devs.json" in the temporary folder, and opens that.
  void openJson(const QByteArray& json);
  /// Opens a copy of resources/examples/<name>.devs.json in the same way.
  void openExample(const QString& name);

  /// The widget or action with that object name, once pending events are handled. Throws if there is none.
  template <class Object> Object* find(const QString& name = {}) {
    settle();
    if (auto* found = window().findChild<Object*>(name)) {
      return found;
    }
    throw std::runtime_error("The window has no " + std::string(Object::staticMetaObject.className()) + " named '" +
                             name.toStdString() + "'");
  }
  /// Throws if the action is disabled.
  void trigger(const QString& actionName);
  void showDock(const QString& name);
  /// Sends the keys to the widget that has the focus, as in `press("Ctrl+S")`.
  void press(const char* keys);
  /// Replaces the text of a field, or of the first visible one within it, by typing. It does not press Enter.
  void type(QWidget* field, const QString& text);
  static void settle();

private:
  QTemporaryDir folder_;
  std::unique_ptr<gui::Studio> studio_;
};

} // namespace devs::test
