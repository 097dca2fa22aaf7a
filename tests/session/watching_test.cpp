#include "model/json.h"
#include "session/setup.h"
#include "support/paths.h"
#include "trace/summary.h"

#include <QTest>

using namespace devs;

namespace {

struct MessageCounter : Observer {
  void onRound(const Simulator& /*simulator*/, const Round& round) override { count += round.sent.size(); }
  std::size_t count = 0;
};

} // namespace

/// A run leaves out the messages that nobody hears, which must change nothing else.
class WatchingTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aRunIsTheSameWhoeverWatches_data() {
    QTest::addColumn<QString>("example");
    for (const char* name : {"mmc", "factory", "store", "bouncing-ball"}) {
      QTest::newRow(name) << name;
    }
  }
  void aRunIsTheSameWhoeverWatches() {
    QFETCH(QString, example);
    const QByteArray file = test::readFile(test::sourcePath("resources/examples/" + example + ".devs.json"));
    const PreparedRun run = prepareRun(model::readModel(file.toStdString()), Library::standard());
    Simulator watched = run.start();
    Simulator sampled = run.start();
    Simulator bare = run.start();
    MessageCounter counter;
    watched.observe(counter);
    trace::Summary ofWatched(*run.network);
    trace::Summary ofSampled(*run.network);
    ofWatched.attach(watched);
    ofSampled.attach(sampled);
    const std::atomic<bool> pause = true;
    for (int step = 0; step < 2000 && watched.step(); ++step) {
      sampled.step();
      QVERIFY(sampled.now() == watched.now() && sampled.counts() == watched.counts());
      bare.run(watched.now().time, &pause);
      // Wherever it pauses, a copy goes on through the same rounds.
      Simulator joined = bare;
      joined.run(watched.now().time);
      bare.run(watched.now().time);
      QVERIFY(bare.now() == watched.now() && joined.now() == watched.now());
    }
    const auto value = &trace::Summary::Row::value;
    QVERIFY(
        std::ranges::equal(ofWatched.rows(watched.now().time), ofSampled.rows(watched.now().time), {}, value, value));
    QVERIFY(counter.count > 0);
  }
};

QTEST_GUILESS_MAIN(WatchingTest)
#include "watching_test.moc"
