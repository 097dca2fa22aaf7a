#include "document/document.h"
#include "support/paths.h"
#include "theme/theme.h"
#include "window_fixture/window_fixture.h"

#include <QDir>
#include <QDockWidget>
#include <QImage>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QProcess>
#include <QSpinBox>
#include <QTest>
#include <QTextBrowser>

namespace devs::gui {
namespace {

using test::patience;
using test::WindowFixture;

test::Outcome runWithNoDisplay(const QStringList& arguments, const QString& home) {
  QProcessEnvironment environment;
  environment.insert("HOME", home);
  environment.insert("LANG", "C.UTF-8");
  QProcess process;
  process.setProcessEnvironment(environment);
  process.start(test::buildPath("bin/devs-studio"), arguments);
  const bool ended = process.waitForFinished(patience) && process.exitStatus() == QProcess::NormalExit;
  return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

/// As the Web Content Accessibility Guidelines define it.
double contrastOf(const QColor& one, const QColor& other) {
  const auto luminance = [](const QColor& colour) {
    const auto linear = [](double part) {
      return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF()) + 0.05;
  };
  return std::max(luminance(one), luminance(other)) / std::min(luminance(one), luminance(other));
}

} // namespace

class MainWindowTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void theProgramAnswersWithNoDisplay() {
    const QTemporaryDir home;
    QVERIFY(runWithNoDisplay({"--help"}, home.path()).out.contains("--export"));
    QVERIFY(runWithNoDisplay({"--version"}, home.path()).out.startsWith("devs-studio "));
    const test::Outcome blind = runWithNoDisplay({"-platform", "xcb", "-session", "a_1"}, home.path());
    QVERIFY2(blind.status == 1 && blind.err.contains("no display"), blind.err);
    QCOMPARE(runWithNoDisplay({"--exprot"}, home.path()).status, 2);
    QCOMPARE(runWithNoDisplay({"--export", "a.svg"}, home.path()).status, 2);
  }

  void theProgramExportsADiagramWithNoDisplay() {
    const QTemporaryDir home;
    const QString model = test::sourcePath("tests/window/street.devs.json");
    const QString image = home.filePath("Straße 1.svg");
    QCOMPARE(runWithNoDisplay({model, "--export", image}, home.path()).status, 0);
    QVERIFY(test::readFile(image).contains("grocer"));
    const test::Outcome missing = runWithNoDisplay({"gone.devs.json", "--export", image}, home.path());
    QCOMPARE(missing.status, 1);
    QVERIFY(missing.err.contains("gone.devs.json"));
    QCOMPARE(runWithNoDisplay({image, "--export", image}, home.path()).status, 2);
  }

  void everyExampleOpensAsAnUntitledCopyWithNoFaults() {
    WindowFixture app;
    const QFileInfoList examples = QDir(test::sourcePath("resources/examples")).entryInfoList({"*.devs.json"});
    QCOMPARE(app.find<QMenu>("examples")->findChildren<QAction*>(QRegularExpression("^example-")).size(),
             examples.size());
    for (const QFileInfo& example : examples) {
      app.trigger("example-" + example.baseName());
      QTRY_VERIFY_WITH_TIMEOUT(app.document().isChecked(), patience);
      QVERIFY2(app.document().faults().empty() && !app.document().isModified(), qPrintable(example.fileName()));
      QVERIFY(app.document().model().root != "Model" && app.document().filePath().isEmpty());
    }
  }

  void closingAsksAboutUnsavedWork() {
    WindowFixture app;
    app.type(app.find<QWidget>("seed"), "7");
    QVERIFY(!app.window().close());
    QVERIFY(app.window().isWindowModified());
    app.dialogs.answers = {"Save", app.path("kept.devs.json")};
    QVERIFY(app.window().close());
    QVERIFY(test::readFile(app.path("kept.devs.json")).contains("\"seed\": 7"));
  }

  void theLayoutIsRememberedAndCanBeReset() {
    WindowFixture app;
    app.find<QDockWidget>("problems")->close();
    app.window().addDockWidget(Qt::LeftDockWidgetArea, app.find<QDockWidget>("inspector"));
    app.window().close();
    app.restart();
    QVERIFY(app.find<QDockWidget>("problems")->isHidden());
    QCOMPARE(app.window().dockWidgetArea(app.find<QDockWidget>("inspector")), Qt::LeftDockWidgetArea);
    app.trigger("resetLayout");
    QVERIFY(!app.find<QDockWidget>("problems")->isHidden());
    QCOMPARE(app.window().dockWidgetArea(app.find<QDockWidget>("inspector")), Qt::RightDockWidgetArea);
  }

  void everyDockLeavesRoomForTheCanvasOnALaptop() {
    WindowFixture app;
    app.openExample("factory");
    for (const QDockWidget* dock : app.window().findChildren<QDockWidget*>()) {
      app.showDock(dock->objectName());
      const QSize canvas = app.window().centralWidget()->size();
      QCOMPARE(app.window().size(), QSize(1366, 768));
      QVERIFY2(canvas.width() >= 480 && canvas.height() >= 340, qPrintable(dock->objectName()));
    }
    app.showDock("palette");
    QVERIFY(app.window().centralWidget()->width() >= 800);
  }

  void noTwoMenuEntriesShareAKey() {
    WindowFixture app;
    QMap<QString, QString> owners;
    QStringList clashes;
    const auto claim = [&](const QString& key, const QAction* action) {
      if (owners.contains(key)) {
        clashes.append(key + ": " + owners[key] + " and " + action->text());
      }
      owners[key] = action->text();
    };
    for (QList<QWidget*> menus{app.window().menuBar()}; !menus.isEmpty(); menus.removeFirst()) {
      for (const QAction* action : menus.front()->actions()) {
        for (const QKeySequence& keys : action->shortcuts()) {
          claim(keys.toString(), action);
        }
        if (const QKeySequence letter = QKeySequence::mnemonic(action->text()); !letter.isEmpty()) {
          claim(menus.front()->property("title").toString() + letter.toString(), action);
        }
        if (action->menu() != nullptr) {
          menus.append(action->menu());
        }
      }
    }
    QVERIFY(owners.contains("Ctrl+S"));
    QVERIFY2(clashes.isEmpty(), qPrintable(clashes.join('\n')));
  }

  void theThemeAndTheScriptLimitsAreRemembered() {
    WindowFixture app;
    app.trigger("darkTheme");
    app.trigger("scriptLimits");
    app.find<QSpinBox>("seconds")->setValue(45);
    QTest::keyClick(app.find<QSpinBox>("seconds"), Qt::Key_Return);
    Theme::instance().apply(Theme::Choice::Light);
    app.restart();
    QVERIFY(app.window().grab().toImage().pixelColor(2, 2).lightness() < 64);
    QCOMPARE(app.document().scriptLimits().secondsPerCall, 45.0);
    QCOMPARE(app.document().scriptLimits().memoryBytes, script::Limits().memoryBytes);
  }

  void textIsReadableInBothSchemes() {
    for (const Scheme scheme : {Scheme::Light, Scheme::Dark}) {
      for (const Role paper : {Role::Window, Role::Surface, Role::Node}) {
        for (const Role ink : {Role::Text, Role::MutedText, Role::Accent, Role::Error, Role::Warning, Role::Success}) {
          QVERIFY(contrastOf(color(ink, scheme), color(paper, scheme)) >= 4.5);
        }
      }
    }
  }

  void theManualHoldsEveryPage() {
    WindowFixture app;
    app.press("F1");
    auto* page = app.find<QTextBrowser>("manualPage");
    QVERIFY(page->isVisible());
    QCOMPARE(page->source().fileName(), "first-model.md");
    auto* pages = app.find<QListWidget>("manualPages");
    QCOMPARE(pages->count(), QDir(test::sourcePath("docs")).entryList({"*.md"}).size());
    for (int row = 0; row < pages->count(); ++row) {
      pages->setCurrentRow(row);
      QVERIFY2(page->toPlainText().startsWith(pages->currentItem()->text()), qPrintable(page->source().toString()));
    }
  }
};

} // namespace devs::gui

QTEST_MAIN(devs::gui::MainWindowTest)
#include "main_window_test.moc"
