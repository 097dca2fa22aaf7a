#include "plots/bench.h"
#include "plots/figures.h"

#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QTemporaryDir>

#include <map>

using namespace devs;
using namespace devs::gui;

namespace {

test::Outcome exportCharts(const QStringList& arguments) {
  QProcess process;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
    environment.remove(name);
  }
  process.setProcessEnvironment(environment);
  process.start(test::buildPath("bin/devs-studio"),
                QStringList{test::sourcePath("resources/examples/networked-control.devs.json")} + arguments);
  process.waitForFinished(test::patience);
  return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace

class FiguresTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void settingsShapeTheChartInOneStep() {
    Bench bench("time /clock.tick");
    bench.run().run();
    EVENTUALLY(bench.points(), "2:10 4:20 6:30 8:40");
    bench.choose("chartSettingsAction");
    bench.find<QLineEdit>("yTitle")->setText("Ticks");
    bench.find<QLineEdit>("yUnit")->setText("Hz");
    bench.find<QLineEdit>("yFrom")->setText("0");
    bench.find<QLineEdit>("yTo")->setText("1000");
    bench.find<QCheckBox>("yLog")->setChecked(true);
    QTest::keyClicks(bench.find<QPlainTextEdit>("yLines"), "100 the limit");
    bench.find<QLineEdit>("seriesName1")->setText("beat");
    bench.find<QComboBox>("seriesLine1")->setCurrentIndex(1);
    bench.find<QDialog>("chartSettings")->accept();
    QVERIFY(bench.find<QLabel>("chartProblem")->text().startsWith("Vertical axis: "));
    bench.find<QLineEdit>("yFrom")->setText("1");
    bench.find<QDialog>("chartSettings")->accept();

    EVENTUALLY(bench.points(), "2:1 4:1.30103 6:1.47712 8:1.60206");
    const Figure& figure = bench.chart().figure();
    QCOMPARE(figure.y.label, "Ticks (Hz)");
    QVERIFY(figure.y.range == (Range{0, 3}));
    QCOMPARE(figure.y.lines.at(0).value, 2);
    QCOMPARE(figure.y.lines.at(0).label, "the limit");
    QCOMPARE(figure.legend.at(0).name, "beat");
    QCOMPARE(figure.traces.at(0).line, model::LineStyle::Dashed);
    QVERIFY(!bench.run().outdated());
    bench.document().undoStack().undo();
    EVENTUALLY(bench.points(), "2:10 4:20 6:30 8:40");
  }

  void aLaneNamesEachStateInOneColour() {
    Bench bench("time /clock.phase");
    bench.run().run();
    EVENTUALLY(bench.chart().figure().lanes.empty() ? 0U : bench.chart().figure().lanes[0].parts.size(), 5U);
    std::map<QString, int> colours;
    for (const LegendEntry& entry : bench.chart().figure().legend) {
      if (entry.sign == LegendEntry::Sign::State) {
        colours[entry.name] = entry.colour;
      }
    }
    QCOMPARE(colours.size(), 2U);
    QVERIFY(colours.at("even") != colours.at("odd"));
    for (const Lane::Part& part : bench.chart().figure().lanes[0].parts) {
      QCOMPARE(part.colour, colours.at(part.text));
    }
  }

  void measuredDataIsLaidOverAChart() {
    Bench bench("time /clock.n");
    bench.run().run();
    test::writeFile(bench.path("log.csv"), "Time (s);count\n1;0,5\n3;\n5;2,5\n");
    test::writeFile(bench.path("bad.csv"), "time,count\n1,2\n2,many\n");
    bench.dialogs.answers = {bench.path("bad.csv"), bench.path("log.csv")};
    bench.choose("addMeasured");
    QVERIFY(bench.dialogs.errors.at(0).contains("row 3"));
    bench.choose("addMeasured");
    EVENTUALLY(bench.points(0, 1), "1:0.5 5:2.5");
    QCOMPARE(bench.chart().figure().legend.back().name, "count");
  }

  void aFigureHasTheSizeThatWasAsked() {
    Bench bench("time /clock.n; time /clock.phase");
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    for (const char* name : {"a.png", "a.pdf", "a.svg"}) {
      bench.trigger("exportFigure");
      bench.find<QDoubleSpinBox>("figureWidth")->setValue(101.6);
      bench.find<QDoubleSpinBox>("figureHeight")->setValue(76.2);
      bench.dialogs.answers = {bench.path("none/a.png"), bench.path(name)};
      bench.find<QPushButton>("saveFigure")->click();
      QVERIFY(bench.dialogs.errors.takeFirst().contains("none/a.png"));
      bench.find<QPushButton>("saveFigure")->click();
      QTRY_VERIFY(bench.window().findChild<QDialog*>("figureDialog") == nullptr);
    }
    // Four inches by three.
    const QImage image(bench.path("a.png"));
    QCOMPARE(qRound(10'000.0 * image.width() / image.dotsPerMeterX()), 1016);
    QCOMPARE(qRound(10'000.0 * image.height() / image.dotsPerMeterY()), 762);
    QVERIFY(pixelsOf(image, seriesColor(0, Scheme::Light)) > image.width());
    QVERIFY(test::readFile(bench.path("a.pdf")).contains("/MediaBox [0 0 288"));
    QVERIFY(test::readFile(bench.path("a.svg")).contains("width=\"101.6mm\" height=\"76.2mm\""));
  }

  void millionsAreWrittenOut() {
    Bench bench("time /clock.n");
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    bench.choose("chartSettingsAction");
    bench.find<QLineEdit>("yFrom")->setText("0");
    bench.find<QLineEdit>("yTo")->setText("2000000");
    bench.find<QDialog>("chartSettings")->accept();
    bench.trigger("exportFigure");
    bench.dialogs.answers = {bench.path("a.svg")};
    bench.find<QPushButton>("saveFigure")->click();
    QTRY_VERIFY(bench.window().findChild<QDialog*>("figureDialog") == nullptr);
    QVERIFY(test::readFile(bench.path("a.svg")).contains(">1000000<"));

    QCOMPARE(numberText(3478123.7), "3478124");
    QCOMPARE(numberText(34781.237), "34781.2");
    QCOMPARE(numberText(-0.0), "0");
  }

  void chartsAreExportedWithNoDisplay() {
    const QTemporaryDir folder;
    const QString file = folder.filePath("loop.svg");
    QCOMPARE(exportCharts({"--export", file, "--chart", "Angle", "--chart", "2", "--size", "85x70"}).status, 0);
    const QByteArray picture = test::readFile(file);
    QVERIFY(picture.contains("width=\"85mm\" height=\"70mm\""));
    for (const char* text : {">Angle (rad)<", ">Drive (V)<", ">target<", ">as received<", ">driving<"}) {
      QVERIFY2(picture.contains(text), text);
    }
    QCOMPARE(picture.count(">Time (s)<"), 1);

    const test::Outcome wrong = exportCharts({"--export", file, "--chart", "Angel"});
    QCOMPARE(wrong.status, 1);
    QVERIFY(wrong.err.contains("Angel"));
    QCOMPARE(exportCharts({"--export", file, "--chart", "all", "--size", "85"}).status, 2);
    QCOMPARE(test::readFile(file), picture);
  }
};

QTEST_MAIN(FiguresTest)
#include "figures_test.moc"
