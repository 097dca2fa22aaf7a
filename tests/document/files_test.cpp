#include "document/document.h"
#include "document/files.h"
#include "document/recovery.h"
#include "support/paths.h"
#include "window_fixture/scripted_dialogs.h"

#include <QDir>
#include <QProcess>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <QUndoStack>

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

namespace devs::gui {
namespace {

constexpr int slowDisk = 60'000;

QByteArray modelNamed(const QByteArray& root) {
  return QByteArray(R"({"format": "devs-studio", "version": 1, "root": "@", "types": {"@": {"components": []}}})")
      .replace('@', root);
}

struct Desk {
  void setSeed(int seed) {
    document.edit("Seed", [seed](model::Model& model) { model.simulation.seed = seed; });
  }

  test::ScriptedDialogs dialogs;
  Document document{std::make_shared<const Library>()};
  Files files{document, dialogs};
  Recovery recovery{document, dialogs};
};

QStringList recoveryCopies() { return QDir(Recovery::folder()).entryList({"*.devs.json"}); }

/// Stands for a window with unsaved work, until it is killed.
int workUntilKilled(const QString& path) {
  Desk desk;
  desk.files.open(path);
  desk.setSeed(77);
  return QCoreApplication::exec();
}

} // namespace

class FilesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void init() {
    folder_.emplace();
    path_ = folder_->filePath("Bäckerei 店.devs.json");
    test::writeFile(path_, modelNamed("Bakery"));
    qputenv("XDG_DATA_HOME", QFile::encodeName(folder_->path()));
    qputenv("XDG_CONFIG_HOME", QFile::encodeName(folder_->path()));
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder_->path());
  }

  void savingAnUnchangedModelGivesTheSameBytes() {
    Desk desk;
    const QByteArray example = test::readFile(test::sourcePath("resources/examples/factory.devs.json"));
    test::writeFile(path_, example);
    QVERIFY(desk.files.open(path_) && desk.files.save());
    const QByteArray saved = test::readFile(path_);
    QVERIFY(desk.files.open(path_) && desk.files.save());
    QCOMPARE(test::readFile(path_), saved);
    QCOMPARE(Files::recent(), QStringList{path_});
    QCOMPARE(desk.document.baseName(), "Bäckerei 店");
  }

  void unsavedWorkIsDroppedOnlyOnRequest() {
    Desk desk;
    desk.setSeed(5);
    desk.dialogs.answers = {"Cancel", "Save", ""};
    QVERIFY(!desk.files.startNew());
    QVERIFY(!desk.files.open(path_));
    QCOMPARE(desk.document.model().simulation.seed, 5);

    desk.dialogs.answers = {"Save", path_};
    QVERIFY(desk.files.startNew());
    QVERIFY(test::readFile(path_).contains(R"("seed": 5)"));
    desk.setSeed(6);
    desk.dialogs.answers = {"Discard"};
    QVERIFY(desk.files.open(path_));
    QCOMPARE(desk.document.model().simulation.seed, 5);
  }

  void aFileThatCannotBeReadLeavesTheModelOpen() {
    Desk desk;
    desk.setSeed(5);
    test::writeFile(path_, "{\n  \"format\": oops");
    desk.dialogs.answers = {"Discard", "Discard"};
    QVERIFY(!desk.files.open(path_));
    QVERIFY(!desk.files.open(folder_->path()));
    QVERIFY2(desk.dialogs.errors.at(0).contains(path_) && desk.dialogs.errors.at(0).contains("line 2"),
             qPrintable(desk.dialogs.errors.at(0)));
    QVERIFY(desk.dialogs.errors.at(1).contains("not an ordinary file"));
    QCOMPARE(desk.document.model().simulation.seed, 5);
  }

  void aSaveThatFailsMidwayKeepsTheFileAndTheEdits() {
    Desk desk;
    desk.files.open(path_);
    desk.setSeed(5);
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit full{20, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    const bool saved = desk.files.save();
    setrlimit(RLIMIT_FSIZE, &limit);
    QVERIFY(!saved);
    QCOMPARE(desk.dialogs.errors.size(), 1);
    QCOMPARE(test::readFile(path_), modelNamed("Bakery"));
    QVERIFY(desk.document.isModified());

    desk.dialogs.answers = {folder_->filePath("no such folder/a.devs.json")};
    QVERIFY(!desk.files.saveAs());
    QCOMPARE(desk.document.filePath(), path_);
    QVERIFY(desk.files.save());
  }

  void aSaveIntoAReadOnlyFolderKeepsTheFileAndTheEdits() {
    Desk desk;
    desk.files.open(path_);
    desk.setSeed(5);
    const uid_t user = geteuid();
    const QByteArray folder = QFile::encodeName(folder_->path());
    QCOMPARE(chmod(folder.constData(), 0555), 0);
    QCOMPARE(seteuid(user == 0 ? 65534 : user), 0); // Root may write anywhere.
    const bool saved = desk.files.save();
    QCOMPARE(seteuid(user), 0);
    QCOMPARE(chmod(folder.constData(), 0700), 0);
    QVERIFY(!saved);
    QCOMPARE(desk.dialogs.errors.size(), 1);
    QCOMPARE(test::readFile(path_), modelNamed("Bakery"));
    QVERIFY(desk.document.isModified());
  }

  void aFileChangedOnDiskIsNoticed() {
    Desk desk;
    desk.files.open(path_);
    desk.setSeed(5);
    desk.files.save();
    desk.dialogs.answers = {"Reload", "Keep Mine"};
    test::writeFile(path_, modelNamed("Brewery"));
    QTRY_COMPARE_WITH_TIMEOUT(desk.document.model().root, "Brewery", slowDisk);
    test::writeFile(path_, modelNamed("Dairy"));
    QTRY_VERIFY_WITH_TIMEOUT(desk.document.isModified(), slowDisk);
    QCOMPARE(desk.document.model().root, "Brewery");
    QVERIFY(desk.files.save());
    QCOMPARE(desk.dialogs.questions.size(), 2);

    QFile::remove(path_);
    QTRY_VERIFY_WITH_TIMEOUT(desk.document.isModified(), slowDisk);
  }

  void aReloadCanBeUndone() {
    Desk desk;
    desk.files.open(path_);
    desk.setSeed(5);
    test::writeFile(path_, modelNamed("Brewery"));
    QVERIFY(desk.files.reload());
    QCOMPARE(desk.document.model().root, "Brewery");
    QVERIFY(!desk.document.isModified());
    desk.document.undoStack().undo();
    QCOMPARE(desk.document.model().root, "Bakery");
    QCOMPARE(desk.document.model().simulation.seed, 5);
    QVERIFY(desk.document.isModified());
  }

  void watchingOutlastsTheFolder() {
    const QString inner = folder_->filePath("branch/models");
    QDir().mkpath(inner);
    test::writeFile(inner + "/m.json", modelNamed("Bakery"));
    Desk desk;
    desk.files.open(inner + "/m.json");
    QDir(folder_->filePath("branch")).removeRecursively();
    QTRY_VERIFY_WITH_TIMEOUT(desk.document.isModified(), slowDisk);
    desk.dialogs.answers = {"Reload"};
    QDir().mkpath(inner);
    test::writeFile(inner + "/m.json", modelNamed("Dairy"));
    QTRY_COMPARE_WITH_TIMEOUT(desk.document.model().root, "Dairy", slowDisk);
  }

  void savingKeepsTheFilesGroup() {
    std::array<gid_t, 64> groups{};
    const int count = getgroups(groups.size(), groups.data());
    const auto* other =
        std::find_if(groups.data(), groups.data() + std::max(count, 0), [](gid_t id) { return id != getegid(); });
    const gid_t group = geteuid() == 0 ? 4242 : *other;
    if (group == 0) {
      QSKIP("This user is in one group only");
    }
    QCOMPARE(chown(QFile::encodeName(path_).constData(), geteuid(), group), 0);
    Desk desk;
    QVERIFY(desk.files.open(path_) && desk.files.save());
    QCOMPARE(QFileInfo(path_).groupId(), group);
  }

  void aLockThatNobodyHoldsHidesNoWork_data() {
    QTest::addColumn<QByteArray>("lock");
    QTest::newRow("empty") << QByteArray();
    QTest::newRow("from another host") << QByteArray("1\ndevs-studio\nelsewhere\nits-machine\nits-boot\n");
  }
  void aLockThatNobodyHoldsHidesNoWork() {
    QFETCH(QByteArray, lock);
    QDir().mkpath(Recovery::folder());
    test::writeFile(Recovery::folder() + "/lost.devs.json", modelNamed("Dairy"));
    test::writeFile(Recovery::folder() + "/lost.lock", lock);
    Desk desk;
    desk.dialogs.answers = {"Recover"};
    QVERIFY(desk.recovery.offerLostWork());
    QCOMPARE(desk.document.model().root, "Dairy");
  }

  void savingAsksBeforeOverwritingAChangeNotYetNoticed() {
    Desk desk;
    desk.files.open(path_);
    test::writeFile(path_, modelNamed("Dairy"));
    QVERIFY(!desk.files.save());
    QCOMPARE(test::readFile(path_), modelNamed("Dairy"));
  }

  void workIsRecoveredAfterAKill() {
    QProcess other;
    other.start(QCoreApplication::applicationFilePath(), {"--work-on", path_});
    QTRY_COMPARE_WITH_TIMEOUT(recoveryCopies().size(), 1, slowDisk);
    Desk desk;
    QVERIFY(!desk.recovery.offerLostWork());
    QVERIFY2(desk.dialogs.questions.isEmpty(), "a living window's copy is left alone");

    other.kill();
    QVERIFY(other.waitForFinished(slowDisk));
    desk.dialogs.answers = {"Later", "Recover"};
    QVERIFY(!desk.recovery.offerLostWork());
    QVERIFY(desk.recovery.offerLostWork());
    QCOMPARE(desk.document.model().simulation.seed, 77);
    QCOMPARE(desk.document.filePath(), path_);
    QVERIFY(desk.document.isModified());
    QCOMPARE(test::readFile(path_), modelNamed("Bakery"));
    QVERIFY(desk.files.save());
    QTRY_VERIFY_WITH_TIMEOUT(recoveryCopies().isEmpty(), slowDisk);
  }

  void recoveredWorkDoesNotReplaceAFileSavedSince() {
    QProcess other;
    other.start(QCoreApplication::applicationFilePath(), {"--work-on", path_});
    QTRY_COMPARE_WITH_TIMEOUT(recoveryCopies().size(), 1, slowDisk);
    other.kill();
    QVERIFY(other.waitForFinished(slowDisk));
    QFile newer(path_);
    QVERIFY(newer.open(QIODevice::Append) &&
            newer.setFileTime(QDateTime::currentDateTime().addSecs(5), QFile::FileModificationTime));
    Desk desk;
    desk.dialogs.answers = {"Recover"};
    QVERIFY(desk.recovery.offerLostWork());
    QCOMPARE(desk.document.model().simulation.seed, 77);
    QCOMPARE(desk.document.filePath(), "");
  }

private:
  std::optional<QTemporaryDir> folder_;
  QString path_;
};

} // namespace devs::gui

int main(int argc, char* argv[]) {
  const QCoreApplication application(argc, argv);
  if (QCoreApplication::arguments().value(1) == "--work-on") {
    return devs::gui::workUntilKilled(QCoreApplication::arguments().value(2));
  }
  devs::gui::FilesTest test;
  return QTest::qExec(&test, argc, argv);
}

#include "files_test.moc"
