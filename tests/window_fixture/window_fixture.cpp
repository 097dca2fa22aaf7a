#include "window_fixture/window_fixture.h"

#include "document/files.h"
#include "support/paths.h"

#include <QAction>
#include <QApplication>
#include <QDockWidget>
#include <QLineEdit>
#include <QSettings>
#include <QTest>

namespace devs::test {

WindowFixture::WindowFixture() {
  gui::prepareApplication();
  qputenv("XDG_DATA_HOME", QFile::encodeName(path("data")));
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("config"));
  QSettings().setValue("run/speed", 100); // Full speed, with no slow start.
  restart();
}

WindowFixture::~WindowFixture() = default;

void WindowFixture::restart() {
  studio_.reset();
  studio_ = std::make_unique<gui::Studio>(&dialogs);
  if (!QSettings().contains("window/docks")) {
    window().resize(1366, 768);
    trigger("resetLayout");
  }
  studio_->start();
  window().activateWindow();
  if (!QTest::qWaitForWindowActive(&window(), patience)) {
    throw std::runtime_error("The window did not become active");
  }
}

void WindowFixture::openJson(const QByteArray& json) {
  const QString file = path("model.devs.json");
  writeFile(file, json);
  if (!studio_->files().open(file)) {
    throw std::runtime_error("The model did not open: " + dialogs.errors.join('\n').toStdString());
  }
  settle();
}

void WindowFixture::openExample(const QString& name) {
  openJson(readFile(sourcePath("resources/examples/" + name + ".devs.json")));
}

void WindowFixture::trigger(const QString& actionName) {
  auto* action = find<QAction>(actionName);
  if (!action->isEnabled()) {
    throw std::runtime_error("The action '" + actionName.toStdString() + "' is disabled");
  }
  action->trigger();
  settle();
}

void WindowFixture::showDock(const QString& name) {
  studio_->showDock(find<QDockWidget>(name));
  settle();
}

void WindowFixture::press(const char* keys) {
  QWidget* target = QApplication::focusWidget();
  QTest::keySequence(target != nullptr ? target : &window(), QKeySequence(keys));
  settle();
}

void WindowFixture::type(QWidget* field, const QString& text) {
  const QList<QLineEdit*> inner = field->findChildren<QLineEdit*>();
  const auto visible = std::ranges::find_if(inner, &QWidget::isVisible);
  QWidget* target = visible == inner.end() ? field : *visible;
  target->setFocus();
  press("Ctrl+A");
  press("Backspace");
  QTest::keyClicks(target, text);
}

void WindowFixture::settle() {
  // A timer that one pass starts fires in the next.
  for (int pass = 0; pass < 3; ++pass) {
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
}

} // namespace devs::test
