#include "model/json.h"
#include "parameters/parameter_editor.h"
#include "parameters/value_text.h"
#include "parameters/week_dialog.h"
#include "support/paths.h"

#include <devs/distribution.h>

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>

namespace devs::gui {

namespace {

/// An editor on the screen, with what it has passed on.
class Shown {
public:
  explicit Shown(const ParameterSpec& spec) : Shown(spec, spec.defaultValue) {}
  Shown(const ParameterSpec& spec, const Value& value)
      : editor(spec, value,
               {.chooseCsv = [this] { return csvPath; },
                .calendar = [this] { return calendar; },
                .folder = [] { return QString(); }}) {
    QObject::connect(&editor, &ParameterEditor::edited, &editor, [this](const Value& edit) {
      edits << QString::fromStdString(toJson(edit));
      editor.setValue(edit);
    });
    editor.resize(300, 300);
    editor.show();
  }

  template <class Widget> [[nodiscard]] Widget* find(const QString& name) const {
    for (Widget* widget : editor.findChildren<Widget*>(name)) {
      if (widget->isVisible()) {
        return widget;
      }
    }
    throw std::runtime_error("nothing visible is named " + name.toStdString());
  }
  void type(const QString& line, const QString& text) const { enter(find<QLineEdit>(line), text); }
  void typeCell(int row, int column, const QString& text) const {
    auto* view = find<QTableView>("cells");
    const QModelIndex index = view->model()->index(row, column);
    view->setCurrentIndex(index);
    QTest::keyClick(view, Qt::Key_F2);
    enter(view->indexWidget(index), text);
    QCoreApplication::processEvents();
  }
  void click(const QString& button) const { QTest::mouseClick(find<QToolButton>(button), Qt::LeftButton); }
  [[nodiscard]] QString rejection() const {
    const auto* label = editor.findChild<QLabel*>("refusal");
    return label->isVisible() ? label->text() : QString();
  }

  Calendar calendar;
  ParameterEditor editor;
  QStringList edits;
  QString csvPath;

private:
  static void enter(QWidget* line, const QString& text) {
    QTest::keyClick(line, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(line, Qt::Key_Delete);
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
  }
};

ParameterSpec specOf(ParameterKind kind, const Value& initial) {
  return {.name = "p", .kind = kind, .defaultValue = initial, .choices = {"time", "rate"}};
}

} // namespace

class ParameterEditorTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void cleanup() { QLocale::setDefault(QLocale::c()); }

  void aDurationTakesAnExpressionOrATime() {
    Shown shown(specOf(ParameterKind::Duration, 1));
    shown.calendar = Calendar("minute", "");
    shown.type("value", "1,5 h");
    shown.type("value", "2 + 0.5 * size");
    QCOMPARE(shown.edits, (QStringList{"\"1.5 h\"", "{\"expression\":\"2 + 0.5 * size\"}"}));
  }

  void aWeekIsPaintedByDragging() {
    ParameterSpec spec = specOf(ParameterKind::Table, Value::list({}));
    spec.meaning = Meaning::Timetable;
    Shown shown(spec);
    shown.click("editWeek");
    QVERIFY(shown.rejection().contains("unit"));
    shown.calendar = Calendar("minute", "");
    shown.click("editWeek");
    auto* dialog = shown.editor.findChild<WeekDialog*>();
    auto* grid = dialog->findChild<QWidget*>("weekGrid");
    QTest::mousePress(grid, Qt::LeftButton, {}, dialog->pointOf(1, 16));
    QTest::mouseMove(grid, dialog->pointOf(2, 24));
    QTest::mouseRelease(grid, Qt::LeftButton, {}, dialog->pointOf(2, 24));
    dialog->accept();
    QCOMPARE(shown.edits.join("").remove('"'), "[[Tue 08:00,1],[Tue 12:30,0],[Wed 08:00,1],[Wed 12:30,0]]");
  }

  void aPastedLogAsksAboutItsDates() {
    ParameterSpec spec = specOf(ParameterKind::Record, Value::record({}));
    spec.meaning = Meaning::TimedRows;
    const Shown shown(spec);
    QGuiApplication::clipboard()->setText("When\tSize\n03/04/2026 08:00\t2\n");
    shown.click("pasteTable");
    auto* dialog = shown.editor.findChild<QDialog*>();
    const auto* status = dialog->findChild<QLabel*>("previewStatus");
    QTRY_VERIFY(status->text().contains("ambiguous"));
    QTest::keyClick(dialog->findChild<QComboBox*>("dates"), Qt::Key_M);
    QTRY_VERIFY(status->text().contains("Wed 2026-03-04 08:00"));
    QTest::keyClick(dialog, Qt::Key_Return);
    QVERIFY(shown.edits.join("").contains("month-first"));
  }

  void numbersAreReadRightOrRefused_data() {
    QTest::addColumn<QString>("locale");
    QTest::addColumn<QString>("typed");
    QTest::addColumn<QString>("result");
    const auto row = [](const char* locale, const char* typed, const char* result) {
      QTest::addRow("%s %s", locale, typed) << locale << typed << result;
    };
    for (const char* locale : {"de_DE", "en_US"}) {
      row(locale, "62,5", "62.5");
      row(locale, " 62.5 ", "62.5");
      row(locale, "0,125", "0.125");
      row(locale, "1e3", "1000");
      row(locale, "1.000,5", "1000.5");
      row(locale, "1,000.5", "1000.5");
      row(locale, "1 000", "");
    }
    row("de_DE", "1,500", "1.5");
    row("de_DE", "1.500", "");
    row("en_US", "1.500", "1.5");
    row("en_US", "1,500", "");
  }
  void numbersAreReadRightOrRefused() {
    QFETCH(QString, locale);
    QFETCH(QString, typed);
    QFETCH(QString, result);
    QLocale::setDefault(QLocale(locale));
    for (const ParameterKind kind : {ParameterKind::Real, ParameterKind::Duration, ParameterKind::Any}) {
      const Shown shown(specOf(kind, 1));
      shown.type("value", typed);
      QCOMPARE(shown.edits.join(' '), result);
      QCOMPARE(shown.rejection().isEmpty(), !result.isEmpty());
    }
  }

  void whatIsShownReadsBackTheSame() {
    const Value values = model::readCell(
        R"([1.234, 1234, -0.5, true, "true", "12", "", " x", "1,5", "=x", "plain", [1.5, "a"],)"
        R"({"attribute": "size"}, {"attribute": 3}, {"distribution": "normal", "mean": 1.125, "sd": 2},)"
        R"({"distribution": "normal"}, {"distribution": "empirical", "values": ["a", "b"]}, {"x": {"y": []}},)"
        "\"normal(1, 2)\", \"[\", \"a\\nb\"]");
    for (const char* locale : {"de_DE", "en_US"}) {
      QLocale::setDefault(QLocale(locale));
      for (const Value& value : values.items()) {
        QCOMPARE(toJson(readTypedValue(formatForTyping(value))), toJson(value));
      }
    }
  }

  void aMistypedDistributionIsRefused() {
    for (const auto& [text, hint] : {std::pair{"lognorml(3, 1)", "“lognormal”"},
                                     {"Normal(3, 1)", "“normal”"},
                                     {"log-normal(3, 1)", "“lognormal”"},
                                     {"exp(8)", "“exponential”"},
                                     {"atribute(size)", "“attribute”"},
                                     {"gauss(3, 1)", "no distribution"},
                                     {"uniform(1, 2", "bracket"}}) {
      Shown shown({.name = "value"});
      shown.type("value", text);
      QVERIFY2(shown.edits.isEmpty() && shown.rejection().contains(hint), text);
      QCOMPARE(readTypedValue(formatForTyping(text)).text(), text);
    }
    QCOMPARE(readTypedValue("Paris (France)").text(), "Paris (France)");
  }

  void aRefusalIsVisibleUntilEscape() {
    Shown shown({.name = "servers", .kind = ParameterKind::Integer, .defaultValue = 1, .minimum = 1, .maximum = 9});
    for (const char* typed : {"0", "10", "2.5", "many", "", "inf", "nan", "="}) {
      shown.type("value", typed);
      QVERIFY2(!shown.rejection().isEmpty(), typed);
    }
    QTest::keyClick(shown.find<QLineEdit>("value"), Qt::Key_Escape);
    QCOMPARE(shown.find<QLineEdit>("value")->text(), "1");
    QCOMPARE(shown.rejection(), "");
    shown.type("value", "1");
    shown.editor.setValue(4);
    QCOMPARE(shown.find<QLineEdit>("value")->text(), "4");
    QVERIFY(shown.edits.isEmpty());
  }

  void aFilesWrongValueIsShownAndCanBeMended() {
    const Shown shown(specOf(ParameterKind::Boolean, false), "yes");
    QVERIFY(shown.rejection().contains("yes"));
    shown.type("expression", "true");
    QVERIFY(shown.find<QCheckBox>("check")->isChecked());
    QTest::keyClick(shown.find<QCheckBox>("check"), Qt::Key_Space);
    QCOMPARE(shown.edits, QStringList({"true", "false"}));
  }

  void aChoiceGoesToAnExpressionAndBack() {
    const Shown shown(specOf(ParameterKind::Choice, "time"));
    QTest::keyClick(shown.find<QComboBox>("choice"), Qt::Key_Down);
    shown.click("useExpression");
    QCOMPARE(shown.find<QLineEdit>("expression")->text(), "='rate'");
    shown.type("expression", "=which");
    shown.click("useExpression");
    QCOMPARE(shown.find<QComboBox>("choice")->currentText(), "rate");
    QCOMPARE(shown.edits, QStringList({R"("rate")", R"("=which")", R"("rate")"}));
  }

  void savedInfinityIsShownAsANumber() {
    QCOMPARE(Shown(specOf(ParameterKind::Real, 1), "=inf").find<QLineEdit>("value")->text(), "inf");
  }

  void everyKindOfDurationStartsValid() {
    const Shown shown(specOf(ParameterKind::Duration, 8));
    for (std::size_t kind = 0; kind <= Distribution::families().size(); ++kind) {
      QTest::keyClick(shown.find<QComboBox>("kind"), Qt::Key_Down);
      QCOMPARE(shown.rejection(), "");
    }
    QCOMPARE(shown.edits.size(), 15);
    QCOMPARE(shown.edits.front(), R"({"attribute":"p"})");
  }

  void argumentsAreAcceptedOnceTheyAgree() {
    const Shown shown(specOf(ParameterKind::Duration, 8));
    shown.type("value", "uniform(1, 2)");
    shown.type("min", "5,5");
    QVERIFY(shown.rejection().contains("'max' must be at least 'min'"));
    shown.type("max", "7");
    QCOMPARE(shown.edits.mid(1), QStringList{R"({"distribution":"uniform","max":7,"min":5.5})"});
    shown.click("useExpression");
    QCOMPARE(shown.find<QLineEdit>("expression")->text(), "={distribution = 'uniform', max = 7, min = 5.5}");
  }

  void aDistributionsArgumentsTakeExpressions() {
    const Shown shown({.name = "service", .kind = ParameterKind::Duration},
                      "={distribution='triangular', min=0, mode=math.min(a, 1), max=3}");
    QCOMPARE(shown.find<QLineEdit>("mode")->text(), "=math.min(a, 1)");
    shown.type("max", "=2 * a");
    shown.type("mode", "1");
    shown.type("max", "4");
    const QStringList edits{"\"={distribution = 'triangular', min = 0, mode = math.min(a, 1), max = 2 * a}\"",
                            "\"={distribution = 'triangular', min = 0, mode = 1, max = 2 * a}\"",
                            R"({"distribution":"triangular","max":4,"min":0,"mode":1})"};
    QCOMPARE(shown.edits, edits);
  }

  void enterGoesOnToTheNextCell() {
    const Shown shown({.name = "weights", .kind = ParameterKind::List, .defaultValue = Value::list({})});
    shown.typeCell(0, 0, "12");
    QCOMPARE(shown.find<QTableView>("cells")->currentIndex().row(), 1);
  }

  void aRecordIsEditedRowByRow() {
    const Shown shown(specOf(ParameterKind::Record, Value::record({})));
    shown.typeCell(0, 0, "size");
    QCOMPARE(shown.rejection(), "Row 1: the value is missing.");
    shown.typeCell(0, 1, "exponential(8)");
    shown.typeCell(1, 1, "rush");
    shown.typeCell(1, 0, "size");
    QVERIFY(shown.rejection().contains("twice"));
    shown.typeCell(1, 0, "kind");
    QCOMPARE(shown.edits.back(), R"({"kind":"rush","size":{"distribution":"exponential","mean":8}})");
    shown.find<QTableView>("cells")->selectRow(0);
    shown.click("removeRows");
    QCOMPARE(shown.edits.back(), R"({"kind":"rush"})");
  }

  void openingAndLeavingALongCellChangesNothing() {
    const Value values = Value::list(std::vector<Value>(6000, Value(12.345)));
    const Value attribute = Value::record({{"distribution", "empirical"}, {"values", values}});
    const Shown shown(specOf(ParameterKind::Record, Value::record({{"work", attribute}})));
    auto* view = shown.find<QTableView>("cells");
    const QModelIndex cell = view->model()->index(0, 1);
    view->setCurrentIndex(cell);
    QTest::keyClick(view, Qt::Key_F2);
    QCOMPARE_GT(qobject_cast<QLineEdit*>(view->indexWidget(cell))->text().size(), 40'000);
    QTest::keyClick(view->indexWidget(cell), Qt::Key_Return);
    QCoreApplication::processEvents();
    QCOMPARE(shown.edits, QStringList());
  }

  void aListTakesARowInTheMiddle() {
    const Shown shown(specOf(ParameterKind::List, Value::list({1, 3})));
    shown.find<QTableView>("cells")->selectRow(1);
    shown.click("insertRow");
    shown.typeCell(1, 0, "2,5");
    QCOMPARE(shown.edits, QStringList{"[1,2.5,3]"});
  }

  void aCellTakesAnExpression() {
    Shown shown(specOf(ParameterKind::Table, Value::list({Value::list({0, 1}), Value::list({8, 2})})));
    shown.typeCell(1, 1, "=2 * peak");
    shown.typeCell(0, 1, "3");
    shown.typeCell(1, 1, "=peak * 0,5");
    QVERIFY(shown.rejection().contains("one expression"));
    shown.typeCell(1, 1, "4");
    QCOMPARE(shown.edits,
             (QStringList{"\"={{0, 1}, {8, 2 * peak}}\"", "\"={{0, 3}, {8, 2 * peak}}\"", "[[0,3],[8,4]]"}));
  }

  void aTableIsImportedFromASpreadsheet() {
    const QTemporaryDir folder;
    Shown shown(specOf(ParameterKind::Table, Value::list({})));
    shown.click("import");
    QCOMPARE(shown.rejection(), "");
    shown.csvPath = folder.filePath("rates.csv");
    shown.click("import");
    QVERIFY(shown.rejection().startsWith("rates.csv: "));
    test::writeFile(shown.csvPath, "\xef\xbb\xbfRate;Time\r\n0,5;0\r\n2;8\r\n");
    shown.click("import");
    test::writeFile(shown.csvPath, "time,rate\n0,high\n");
    shown.click("import");
    QVERIFY(shown.rejection().contains("high"));
    QCOMPARE(shown.edits, QStringList{"[[0,0.5],[8,2]]"});
  }
};

} // namespace devs::gui

QTEST_MAIN(devs::gui::ParameterEditorTest)
#include "parameter_editor_test.moc"
