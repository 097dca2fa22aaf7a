#include <devs/time.h>
#include <devs/value.h>

#include <QTest>

#include <charconv>
#include <map>
#include <random>

using namespace devs;

class ValueTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  /// There are more sets of these names than there is room for layouts.
  void recordsBehaveAsAMapDoes() {
    std::mt19937 random(1);
    std::vector<FieldName> names;
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      names.emplace_back(std::string(1, letter));
    }
    for (int trial = 0; trial < 1500; ++trial) {
      const std::size_t choice = trial % 2 == 0 ? 5 : names.size();
      std::map<std::string, Value> expected;
      Value record = Value::record({});
      for (std::size_t step = random() % 25; step > 0; --step) {
        std::vector<FieldChange> changes;
        for (std::size_t count = random() % 4; count > 0; --count) {
          const Value number = random() % 100;
          changes.push_back({names[random() % choice], random() % 3 == 0 ? Value::list({number}) : number});
          expected[changes.back().name.text()] = changes.back().value;
        }
        record = record.with(changes);
      }
      std::vector<Field> fields;
      for (const FieldName name : names) {
        const Value* found = record.find(name);
        QCOMPARE(found != nullptr, expected.contains(name.text()));
        if (found != nullptr) {
          QVERIFY(*found == expected[name.text()]);
          fields.push_back({name.text(), *found});
        }
      }
      QVERIFY(identical(record, Value::record(fields)));
    }
  }

  void largeTimesConvertAsTheirDecimalsDo() {
    std::mt19937_64 random(1);
    for (const double tick : {1.0, 1e-3, 1e-9, 1e-15}) {
      const Resolution resolution = *Resolution::of(tick);
      for (int trial = 0; trial < 20'000; ++trial) {
        const auto ticks = static_cast<Ticks>(random() >> (2 + random() % 16));
        const std::string decimal = resolution.format(ticks);
        double units = 0;
        std::from_chars(decimal.data(), decimal.data() + decimal.size(), units);
        QVERIFY2(resolution.units(ticks) == units, decimal.c_str());
        std::array<char, 64> shortest{};
        const auto written = std::to_chars(shortest.begin(), shortest.end(), units, std::chars_format::scientific);
        QVERIFY2(resolution.ticks(units) == resolution.parse({shortest.data(), written.ptr}), decimal.c_str());
        QVERIFY2(resolution.parse(decimal) == ticks, decimal.c_str());
      }
    }
  }
};

QTEST_APPLESS_MAIN(ValueTest)
#include "value_test.moc"
