#include "document/document.h"
#include "model/json.h"
#include "window_fixture/window_fixture.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QMenu>
#include <QMenuBar>
#include <QTest>
#include <QTimer>
#include <QUndoStack>
#include <QWindow>

#include <random>

namespace devs::gui {
namespace {

/// Uses the window at random. The seed fixes its choices, though not how far a run has got when it makes them.
class Monkey {
public:
  Monkey(test::WindowFixture& app, unsigned seed) : app_(app), random_(seed) {
    // Menus and dialogs that wait for an answer would otherwise wait for ever.
    QObject::connect(&dismisser_, &QTimer::timeout, &Monkey::dismiss);
    dismisser_.start(20);
  }

  void act() {
    app_.dialogs.answers = {pick<QString>(
        {app_.path("a.devs.json"), app_.path("a.csv"), app_.path("a.svg"), "Discard", "Cancel", "2", "name"})};
    (this->*pick<void (Monkey::*)()>({&Monkey::useMenu, &Monkey::useMenu, &Monkey::useCanvas, &Monkey::useCanvas,
                                      &Monkey::useCanvas, &Monkey::useControl, &Monkey::useControl, &Monkey::pressKey,
                                      &Monkey::switchDock}))();
    // There is no window manager to do it after a dialog.
    app_.window().activateWindow();
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    dismiss();
  }

private:
  template <class Item> Item pick(const QList<Item>& items) {
    return items.value(random_() % std::max<qsizetype>(items.size(), 1));
  }

  static void dismiss() {
    for (QWidget* widget : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
      if (widget != nullptr) {
        widget->close();
      }
    }
  }

  /// In the window's coordinates, since whatever is there may be gone by the next event.
  QPoint pointIn(const QWidget& widget) {
    const QRect area = widget.visibleRegion().boundingRect();
    const auto part = [&](int length) { return static_cast<int>(random_() % std::max(length, 1)); };
    const int x = part(area.width());
    return widget.mapTo(&app_.window(), area.topLeft() + QPoint(x, part(area.height())));
  }

  void useMenu() {
    // These leave the window or the program, or take long.
    static const QStringList avoided{"newWindow", "manual", "systemTheme", "lightTheme", "darkTheme"};
    QList<QAction*> actions = app_.window().menuBar()->actions();
    for (qsizetype index = 0; index < actions.size(); ++index) {
      if (const QMenu* menu = actions[index]->menu()) {
        actions += menu->actions();
      }
    }
    actions.removeIf([](const QAction* action) {
      return action->menu() != nullptr || !action->isEnabled() || action->isSeparator() ||
             avoided.contains(action->objectName());
    });
    pick(actions)->trigger();
    app_.window().show();
  }

  void useCanvas() {
    const QWidget& canvas = *app_.window().centralWidget();
    QWindow* window = app_.window().windowHandle();
    const QPoint start = pointIn(canvas);
    const QPoint end = pick<QPoint>({start, pointIn(canvas)});
    QTest::mousePress(window, Qt::LeftButton, {}, start);
    QTest::mouseMove(window, end);
    if (random_() % 4 == 0) {
      pressKey();
    }
    QTest::mouseRelease(window, Qt::LeftButton, {}, end);
  }

  void useControl() {
    QList<QWidget*> controls = app_.window().findChildren<QWidget*>();
    controls.removeIf([&](const QWidget* widget) {
      const bool usable = widget->inherits("QAbstractButton") || widget->inherits("QLineEdit") ||
                          widget->inherits("QAbstractItemView") || widget->inherits("QComboBox") ||
                          widget->inherits("QSlider");
      return !usable || widget->window() != &app_.window() || widget->visibleRegion().isEmpty();
    });
    if (const QWidget* control = pick(controls)) {
      const QPoint point = pointIn(*control);
      if (random_() % 3 == 0) {
        QTest::mouseDClick(app_.window().windowHandle(), Qt::LeftButton, {}, point);
      } else {
        QTest::mouseClick(app_.window().windowHandle(), Qt::LeftButton, {}, point);
      }
      pressKey();
    }
  }

  void pressKey() {
    const QKeySequence keys(
        pick<QString>({"Ctrl+Z", "Ctrl+Y", "Del", "Esc", "Return", "Down", "Right", "Tab", "F5", "F6", "F10",
                       "Shift+F10", "S,Return", "3,Return", "Ctrl+A", "Ctrl+D", "Ctrl+G"}));
    QTest::keySequence(app_.window().windowHandle(), keys);
  }

  void switchDock() { app_.studio().showDock(pick(app_.window().findChildren<QDockWidget*>())); }

  test::WindowFixture& app_;
  std::mt19937 random_;
  QTimer dismisser_;
};

} // namespace

class MonkeyTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  /// DEVS_MONKEY_SEED tries other seeds.
  void survives_data() {
    QTest::addColumn<QString>("example");
    QTest::addColumn<int>("seed");
    int seed = qEnvironmentVariableIntValue("DEVS_MONKEY_SEED");
    for (const char* example : {"factory", "store", "bouncing-ball"}) {
      QTest::addRow("%s %d", example, seed) << example << seed;
      ++seed;
    }
  }

  void survives() {
    QFETCH(QString, example);
    QFETCH(int, seed);
    QApplication::setQuitOnLastWindowClosed(false);
    test::WindowFixture app;
    QVERIFY(QDir::setCurrent(app.path(".")));
    const auto leave = qScopeGuard([] { QDir::setCurrent(QDir::rootPath()); });
    app.openExample(example);
    int changes = 0;
    connect(&app.document(), &Document::changed, &app.window(), [&changes] { ++changes; });
    Monkey monkey(app, seed);
    for (int count = 0; count < 400; ++count) {
      monkey.act();
    }
    app.document().disconnect(&app.window());
    QVERIFY(changes > 0);

    const std::string last = model::writeModel(app.document().model());
    QCOMPARE(model::writeModel(model::readModel(last)), last);
    QUndoStack& stack = app.document().undoStack();
    const int index = stack.index();
    stack.setIndex(0);
    stack.setIndex(index);
    QCOMPARE(model::writeModel(app.document().model()), last);
  }
};

} // namespace devs::gui

QTEST_MAIN(devs::gui::MonkeyTest)
#include "monkey_test.moc"
