#include "model/models.h"
#include "support/paths.h"

#include <QDir>
#include <QStringEncoder>
#include <QTest>

#include <cmath>

namespace devs::test {

namespace {

std::string everyKey() { return readFile(sourcePath("tests/model/every-key.devs.json")).toStdString(); }

std::string resaved(const std::string& text) { return model::writeModel(model::readModel(text)); }

QString rejectionOf(const std::string& text) {
  try {
    model::readModel(text);
  } catch (const model::FormatError& error) {
    return error.what();
  }
  return "accepted";
}

} // namespace

class ModelFileTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void savesEveryKeyAsItWasRead() {
    QCOMPARE(QString::fromStdString(resaved(everyKey())), QString::fromStdString(everyKey()));
    QCOMPARE(faultsOf(model::readModel(everyKey())), "");
  }

  void examplesAreSoundAndSaveStably() {
    const QFileInfoList files = QDir(sourcePath("resources/examples")).entryInfoList({"*.devs.json"});
    QVERIFY(!files.isEmpty());
    for (const QFileInfo& file : files) {
      const std::string saved = resaved(readFile(file.filePath()).toStdString());
      QCOMPARE(resaved(saved), saved);
      QCOMPARE(file.fileName() + faultsOf(model::readModel(saved)), file.fileName());
    }
  }

  void readsFilesAsEditorsSaveThem() {
    const QString text = QString::fromStdString(everyKey());
    QCOMPARE(resaved("\xEF\xBB\xBF" + QString(text).replace("\n", "\r\n").toStdString()), everyKey());
    QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
    QCOMPARE(resaved(QByteArray(utf16(text)).toStdString()), everyKey());

    const std::string reordered =
        withQuotes("{`types`: {`Main`: {`components`: [{`type`: `T`, `name`: `a`}], "
                   "`inputs`: [`in`]}}, `root`: `Main`, `version`: 1, `format`: `devs-studio`}");
    QCOMPARE(resaved(reordered),
             model::writeModel(modelOf("`Main`: {`inputs`: [`in`], `components`: [{`name`: `a`, `type`: `T`}]}")));
  }

  void refusesWithLineAndColumn_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("message");
    const QString head = "{`format`: `devs-studio`, `version`: 1,\n";
    QTest::newRow("empty") << "" << "line 1, column 1: this is not valid JSON: the file is empty";
    QTest::newRow("columns count characters") << "{\n `süd`: ?}" << "line 2, column 9: this is not valid JSON";
    QTest::newRow("trailing comma") << head + "}" << "line 2, column 1: this is not valid JSON: no comma may";
    QTest::newRow("comment") << head + "// note" << "line 2, column 1: this is not valid JSON: comments are not";
    QTest::newRow("infinity") << head + "`x`: Infinity"
                              << "line 2, column 6: this is not valid JSON: numbers must be finite";
    QTest::newRow("duplicate") << head + "`root`: `A`,\n  `root`: `B`}"
                               << "line 3, column 3: the key 'root' is given twice";
    QTest::newRow("newer") << "{`format`: `devs-studio`, `version`: 99}"
                           << "line 1, column 27: the file has version 99";
    QTest::newRow("no version") << "{`format`: `devs-studio`}" << "line 1, column 1: the key 'version' is missing";
    QTest::newRow("foreign") << "[1, 2]" << "line 1, column 1: this is no DEVS Studio model";
    QTest::newRow("skeleton") << head + "`types`: []}" << "line 2, column 1: 'types' must be a record";
    QTest::newRow("overflow") << head + "`x`: 1e999}" << "line 2, column 10: this is not valid JSON: number overflow";
    QTest::newRow("nesting") << QString(100'000, '[')
                             << "line 1, column 201: lists and records are nested more than 200";
  }

  void refusesWithLineAndColumn() {
    QFETCH(QString, text);
    QFETCH(QString, message);
    QCOMPARE(rejectionOf(withQuotes(text)).left(message.size()), message);
  }

  void refusesAFileOverTheLimit() {
    QCOMPARE(rejectionOf(std::string(model::maxFileBytes + 1, ' ')),
             "the file is larger than 512 MiB, which is the limit");
  }

  void keepsUnknownKeysAndValuesOfTheWrongForm() {
    model::Model read = modelOf("`Main`: {`components`: [{`name`: `a`, `type`: `gone.Block`, `confluence`: `never`, "
                                "`colour`: {`z`: 1.50, `a`: [null, 123456789012345678901234567890]}}]}");
    const QString saved = QString::fromStdString(model::writeModel(read)).replace('"', '`');
    QVERIFY(saved.contains("`confluence`: `never`"));
    QVERIFY(saved.contains("`colour`: { `z`: 1.50, `a`: [null, 123456789012345678901234567890] }"));

    read.types[0].components[0].confluence = Confluence::ExternalFirst;
    const model::Component corrected = model::readModel(model::writeModel(read)).types[0].components[0];
    QCOMPARE(corrected.confluence, Confluence::ExternalFirst);
    QCOMPARE(corrected.unknown.size(), 1U);
  }

  void keepsTheWiresOfAnUnfinishedModel() {
    model::Type type{.name = "Main", .inputs = {"x.y"}, .components = {{.name = "a.b"}, {.name = "c"}}};
    const std::vector<model::End> ends{{"a.b", "out"}, {"", "x.y"}, {"c", "p.q"},  {"c", ""},
                                       {"", ".z"},     {},          {"gone", "in"}};
    for (const model::End& end : ends) {
      type.couplings.push_back({.from = end, .to = end});
    }
    const model::Model read = model::readModel(model::writeModel({.types = {type, type}}));
    QCOMPARE(read.types.size(), 2U);
    for (std::size_t index = 0; index < ends.size(); ++index) {
      QVERIFY(read.types[0].couplings.at(index).from == ends[index]);
    }
  }

  void savesInfinitiesAsExpressions() {
    const Value nested = Value::record({{"it's", Value::list({1, 2.0, -INFINITY + 0.0, "a\nb"})}});
    model::Model written = modelOf("`A`: {`script`: ``}, `Main`: {`components`: [{`name`: `a`, `type`: `A`}]}");
    written.types[0].parameters = {{"top", INFINITY + 0.0}, {"nested", nested}, {"nan", std::nan("")}};
    const model::Runnable built = model::buildModel(model::readModel(model::writeModel(written)), standardLibrary());
    for (const model::Parameter& parameter : written.types[0].parameters) {
      QVERIFY(built.network->parameters(1)[parameter.name] == parameter.value);
    }
  }

  void readsCells() {
    QCOMPARE(model::readCell(" 3 ").kind(), Value::Kind::Integer);
    QCOMPARE(model::readCell("3.0").kind(), Value::Kind::Real);
    QCOMPARE(model::readCell("+.5").number(), 0.5);
    QCOMPARE(model::readCell("-inf").number(), -INFINITY + 0.0);
    QCOMPARE(model::readCell("TRUE").boolean(), true);
    QCOMPARE(toJson(model::readCell(withQuotes("{`b`: [1, 2.5], `a`: false}"))), withQuotes("{`a`:false,`b`:[1,2.5]}"));
    for (const char* text : {"", "62,5", "3 jobs", "Nan", "0x10", "+-1", "[1,", "[null]", " padded "}) {
      QCOMPARE(model::readCell(text).text(), text);
    }
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::ModelFileTest)
#include "model_file_test.moc"
