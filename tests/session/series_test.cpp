#include "session/histogram.h"
#include "session/outline.h"
#include "session/recording.h"
#include "session/trajectory.h"

#include <QTest>

#include <random>

using namespace devs;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// With ticks of 1, times read the same in ticks and in units.
Resolution wholeTicks() { return *Resolution::of(1); }

Value curve(const std::vector<double>& coefficients) { return signalValue(coefficients); }

Series seriesOf(const std::vector<std::pair<Ticks, Value>>& samples, Series::Source source = Series::Source::State) {
  Series series(source, wholeTicks());
  std::uint32_t round = 0;
  for (const auto& [time, value] : samples) {
    series.add({.time = time, .round = ++round}, value);
  }
  return series;
}

QString formatted(const std::vector<Vertex>& vertices) {
  QStringList words;
  for (const Vertex& vertex : vertices) {
    words << (std::isnan(vertex.y) ? QString("gap") : QString("%1:%2").arg(vertex.x).arg(vertex.y));
  }
  return words.join(' ');
}

QString levelsOf(const Series& series) {
  QStringList words;
  for (std::size_t index = 0; index < series.size(); ++index) {
    words << QString::fromStdString(toText(series.value(index)));
  }
  return words.join(' ');
}

SeriesKey keyA() { return {.address = "/a.n"}; }

Recording recordingOf(Ticks first, Ticks last) {
  Recording recording;
  recording.track(keyA(), Series::Source::State, wholeTicks());
  for (Ticks time = first; time <= last; ++time) {
    recording.add(0, {.time = time, .round = 1}, time);
  }
  return recording;
}

} // namespace

class SeriesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void equalTimesKeepTheirOrder() {
    const Series series = seriesOf({{0, 1}, {4, 9}, {4, -3}, {4, 5}});
    QCOMPARE(formatted(outline(series, {.from = 0, .to = 10, .columns = 100}, 8)), "0:1 4:1 4:9 4:-3 4:5 8:5");
    QCOMPARE(series.countThrough(Moment{.time = 4, .round = 3}), 3U);
  }

  void aValueFromBeforeTheViewHolds() {
    const Series series = seriesOf({{0, 1}, {2, 7}, {20, 3}});
    QCOMPARE(formatted(outline(series, {.from = 5, .to = 10, .columns = 50}, 30)), "5:7 10:7");
    QCOMPARE(formatted(outline(series, {.from = 40, .to = 50, .columns = 50}, 30)), "");
  }

  void infiniteAndMissingValuesLeaveGaps() {
    const Series series = seriesOf({{0, 1}, {2, infinity}, {3, 2}, {4, Value()}, {5, "idle"}, {6, true}});
    QCOMPARE(formatted(outline(series, {.from = 0, .to = 8, .columns = 80}, 8)), "0:1 2:1 gap 3:2 4:2 gap 6:1 8:1");
    QCOMPARE(series.extent(0, series.size()).high, 2.0);
  }

  void signalsAreCurves() {
    const Series series = seriesOf({{0, curve({0, 4, -1})}, {4, 0}});
    QCOMPARE(formatted(outline(series, {.from = 0, .to = 4, .columns = 4}, 4)), "0:0 1:3 2:4 3:3 4:0");
    QCOMPARE(series.extent(0, 2).high, 4.0);
    QVERIFY(series.value(0) == curve({0, 4, -1}));
  }

  void extentsAgreeWithAScan() {
    std::mt19937 random(7);
    Series series(Series::Source::State, wholeTicks());
    std::vector<double> levels;
    for (int pass = 0; pass < 4; ++pass) {
      while (levels.size() < 40'000) {
        levels.push_back(static_cast<double>(random()));
        series.add({.time = std::ssize(levels), .round = 1}, levels.back());
      }
      for (int trial = 0; trial < 60; ++trial) {
        const auto first = static_cast<std::ptrdiff_t>(trial == 0 ? 0 : random() % levels.size());
        const auto last =
            trial < 9 ? std::ssize(levels) : first + 1 + static_cast<int>(random() % (levels.size() - first));
        const auto [low, high] = std::minmax_element(levels.begin() + first, levels.begin() + last);
        QCOMPARE(series.extent(first, last).low, *low);
        QCOMPARE(series.extent(first, last).high, *high);
      }
      levels.resize(pass == 0 ? 32'768 : random() % levels.size());
      series.truncate({.time = std::ssize(levels), .round = 1});
    }
  }

  void extentsLeaveOutWhatIsNotFinite() {
    constexpr double endless = std::numeric_limits<double>::infinity();
    for (const Value& odd : {Value(endless), Value(-endless), Value(std::nan("")), Value("text"), Value()}) {
      Series series(Series::Source::State, wholeTicks());
      for (Ticks time = 0; time < 200; ++time) {
        series.add({.time = time, .round = 1}, time % 31 == 0 || (time >= 64 && time < 96) ? odd : Value(time));
      }
      QCOMPARE(series.extent(0, 129).low, 1);
      QCOMPARE(series.extent(0, 129).high, 128);
      QCOMPARE(series.extent(32, 97).low, 32);
      QCOMPARE(series.extent(32, 97).high, 96);
    }
  }

  void aSpikeOutlivesThinningAndCoarsening() {
    constexpr std::size_t budget = 200'000;
    Recording recording(budget);
    recording.track(keyA(), Series::Source::State, wholeTicks());
    for (Ticks time = 0; time < 300'000; ++time) {
      recording.add(0, {.time = time, .round = 1}, time == 1234 ? 100 : time == 200'001 ? -50 : time % 2);
      QVERIFY(recording.bytes() < budget + 1024 * sizeof(Sample));
    }
    const Series& series = *recording.find(keyA());
    const std::vector<Vertex> line = outline(series, {.from = 0, .to = 300'000, .columns = 300}, 300'000);
    QVERIFY(line.size() <= 1500);
    const auto [low, high] = std::ranges::minmax(line, {}, &Vertex::y);
    QCOMPARE(high.y, 100.0);
    QVERIFY(std::abs(high.x - 1234) <= 1000);
    QCOMPARE(low.y, -50.0);
    QVERIFY(series.firstExact() > 0);
    QCOMPARE(static_cast<Ticks>(series.size() - series.firstExact()), 300'000 - series[series.firstExact()].time);
  }

  void coarseningKeepsWhatACurveReached() {
    Series series(Series::Source::Port, wholeTicks());
    for (Ticks time = 0; time < 1000; time += 2) {
      series.add({.time = time, .round = 1}, curve({0, 3}));
    }
    series.coarsen(4);
    QVERIFY(series.size() <= 16);
    QCOMPARE(series.extent(0, series.size()).high, 6.0);
  }

  void chunksJoinWithoutRepeats() {
    Recording window;
    Recording worker = recordingOf(0, 2);
    window.append(worker.take());
    QCOMPARE(worker.bytes(), 0U);
    window.append(recordingOf(1, 4));
    QCOMPARE(levelsOf(*window.find(keyA())), "0 1 2 3 4");
    window.truncate({.time = 2, .round = 1});
    worker.add(0, {.time = 3, .round = 1}, "new");
    window.append(worker.take());
    QCOMPARE(levelsOf(*window.find(keyA())), "0 1 2 new");
    window.keepOnly({});
    QCOMPARE(window.find(keyA()), nullptr);
  }

  void overlappingChunksOfAnyKindJoinToTheWhole() {
    std::mt19937 random(3);
    std::vector<std::pair<Moment, Value>> samples;
    Series whole(Series::Source::State, wholeTicks());
    for (Ticks time = 0; samples.size() < 20'000; time += static_cast<Ticks>(random() % 2)) {
      const auto level = static_cast<double>(random() % 1000);
      const std::array<Value, 5> values{level, curve({level, 1}), curve({level, 2, -3}), toText(level / 8), Value()};
      samples.emplace_back(Moment{time, static_cast<std::uint32_t>(samples.size())}, values.at(random() % 5));
      whole.add(samples.back().first, samples.back().second);
    }
    Series joined(Series::Source::State, wholeTicks());
    while (joined.size() < samples.size()) {
      const std::size_t first = joined.size() - std::min<std::size_t>(joined.size(), random() % 3000);
      const std::size_t last = std::min<std::size_t>(samples.size(), joined.size() + 1 + random() % 3000);
      Series chunk(Series::Source::State, wholeTicks());
      chunk.keepNoExtents();
      for (std::size_t index = first; index < last; ++index) {
        chunk.add(samples[index].first, samples[index].second);
      }
      joined.append(chunk);
      QCOMPARE(joined.size(), last);
      QCOMPARE(chunk.extent(0, chunk.size()).high, whole.extent(first, last).high);
      QCOMPARE(joined.extent(first / 2, last).low, whole.extent(first / 2, last).low);
    }
    for (std::size_t index = 0; index < samples.size(); ++index) {
      QVERIFY(joined[index].moment() == samples[index].first && joined.value(index) == samples[index].second);
      const Ticks time = samples[index].first.time;
      QCOMPARE(joined.countThroughTick(time, random() % (index + 2)), whole.countThrough(static_cast<double>(time)));
    }
  }

  void historyGoesBeforeWhatCameLive() {
    Recording window = recordingOf(3, 5);
    window.adopt(recordingOf(0, 3));
    QCOMPARE(levelsOf(*window.find(keyA())), "0 1 2 3 4 5");
  }

  void textsAreBoundedAndBriefOnesShow() {
    const Series series = seriesOf({{0, "up"}, {5000, "down"}, {5001, "up"}});
    const std::vector<Band> lane = bands(series, {.from = 0, .to = 9999, .columns = 100}, 9999);
    QCOMPARE(lane.size(), 3U);
    QCOMPARE(series.texts()[lane[1].text], "down");

    Series names;
    for (int job = 0; job < 5000; ++job) {
      names.add({.time = job}, "job " + std::to_string(job));
    }
    QCOMPARE(names.texts().size(), Series::maxTexts + 1);
  }

  void crowdedStemsKeepTheirExtremes() {
    const Series series = seriesOf({{1, 2}, {1, 8}, {1, -4}, {1, 3}, {1, 1}, {7, 5}, {8, infinity}});
    QCOMPARE(formatted(stems(series, {.from = 0, .to = 10, .columns = 10})), "1:-4 1:8 7:5");
  }

  void histogramsWeighLevelsByTimeAndMessagesAlike() {
    const Series series = seriesOf({{0, 0}, {6, 2}, {6, 1}, {8, 0}, {20, 2}});
    Population population{.series = &series, .through = {.time = 10, .round = 99}};
    const Bins bins = chooseBins({&population, 1});
    QCOMPARE(bins.start, -0.5);
    QCOMPARE(binShares(population, bins), (std::vector{0.8, 0.2, 0.0}));
    population.held = false;
    QCOMPARE(binShares(population, bins), (std::vector{0.5, 0.25, 0.25}));

    const Series phases = seriesOf({{0, "idle"}, {1, "busy"}});
    QCOMPARE(textShares({.series = &phases, .through = {.time = 4}}), (std::vector{0.25, 0.75}));
  }

  void aRampIsSpreadEvenlyOverItsBins() {
    const Series ramp = seriesOf({{0, curve({0, 1})}});
    const Population population{.series = &ramp, .through = {.time = 8}};
    const Bins bins = chooseBins({&population, 1});
    QCOMPARE(bins.width, 0.2);
    QVERIFY(std::abs(binShares(population, bins)[17] - 0.025) < 1e-9);
  }

  void trajectoriesSkipValuesHeldForNoTime() {
    const Series x = seriesOf({{0, 1}, {2, 99}, {2, 2}, {9, 7}});
    const Series y = seriesOf({{0, 10}, {1, 20}, {2, 30}});
    QCOMPARE(formatted(trajectory(x, y, {.time = 5}, true).points), "1:10 1:20 2:30");
    QVERIFY(trajectory(x, y, {.time = 5}, true, 3).thinned);
  }

  void aCoarsenedOrbitIsWholeAndExact() {
    Recording window(100'000);
    Recording worker(30'000);
    const SeriesKey keyB{.address = "/b.n"};
    worker.track(keyA(), Series::Source::State, wholeTicks());
    worker.track(keyB, Series::Source::State, wholeTicks());
    const auto heightAt = [](Ticks time) { return static_cast<double>(time / 7 * 7919 % 1000); };
    for (Ticks time = 0; time < 200'000; ++time) {
      if (time % 3 == 0) {
        worker.add(0, {.time = time, .round = 1}, curve({static_cast<double>(time), 1}));
      }
      if (time % 7 == 0) {
        worker.add(1, {.time = time, .round = 1}, heightAt(time));
      }
      if (time % 20'000 == 19'999) {
        window.append(worker.take());
      }
    }
    QVERIFY(window.find(keyA())->firstExact() > 0 && window.find(keyB)->firstExact() > 0);
    const std::vector<Vertex> points =
        trajectory(*window.find(keyA()), *window.find(keyB), {.time = 150'000}, true).points;
    QVERIFY(points.size() > 10 && points.front().x < 15'000 && points.back().x > 135'000 && points.back().x <= 150'000);
    for (const Vertex& point : points) {
      QCOMPARE(point.y, heightAt(static_cast<Ticks>(point.x)));
    }
  }

  void messagesOfOneRoundPairUp() {
    Series x(Series::Source::Port);
    Series y(Series::Source::Port);
    for (int job = 1; job <= 3; ++job) {
      x.add({.time = 1, .round = 1}, job);
      y.add({.time = 1, .round = 1}, 10 * job);
    }
    QCOMPARE(formatted(trajectory(x, y, {.time = 5}, false).points), "1:10 2:20 3:30");
  }
};

QTEST_APPLESS_MAIN(SeriesTest)
#include "series_test.moc"
