#include "library/library.h"
#include "support/paths.h"

#include <QTemporaryDir>
#include <QTest>

namespace devs::test {

class LibraryTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void init() { qunsetenv("DEVS_PLUGIN_PATH"); }

  void findsThePluginsBesideTheProgram() {
    const Library library = Library::standard();
    QVERIFY(library.rejections().empty());
    QCOMPARE(library.find("benchmark.Stone")->info().name, "benchmark.Stone");
    QVERIFY(!library.find("Stone"));
  }

  void refusesEachBadPluginByNameAndKeepsTheRest() {
    const std::size_t typeCount = Library::standard().types().size();
    const QTemporaryDir folder;
    writeFile(folder.filePath("junk.so"), "no library");
    QVERIFY(QFile::copy(buildPath("lib/devs-studio/plugins/benchmark.so"), folder.filePath("twin.so")));
    const QStringList folders{buildPath("test-plugins"), "", folder.path(), folder.filePath("absent")};
    qputenv("DEVS_PLUGIN_PATH", folders.join(':').toUtf8());

    const Library library = Library::standard();
    QCOMPARE(library.types().size(), typeCount);
    QCOMPARE(library.rejections().size(), 4U);
    const char* expected[] = {
        "stale_plugin.so' is refused: it was built for plugin interface version 0", "junk.so' is refused",
        "twin.so' is refused: the type 'benchmark.Stone' is already loaded", "cannot read the plugin folder"};
    for (std::size_t index = 0; const std::string& rejection : library.rejections()) {
      QVERIFY2(rejection.find(expected[index++]) != std::string::npos, rejection.c_str());
    }
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::LibraryTest)
#include "library_test.moc"
