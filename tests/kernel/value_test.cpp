#include <devs/stamp.h>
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

  void aStampSetsItsFieldsAndNoOtherOwnerSeesThat() {
    static const Stamp stamp(FieldName("d"), FieldName("b"));
    std::mt19937 random(1);
    const auto anyValue = [&] { return random() % 4 == 0 ? Value(std::to_string(random())) : Value(random() % 100); };
    for (int trial = 0; trial < 3000; ++trial) {
      std::vector<Field> fields;
      for (const char* name : {"a", "b", "c", "d", "e"}) {
        fields.insert(fields.end(), random() % 3 == 0 ? 0 : 1, {name, anyValue()});
      }
      const Value before = Value::record(fields);
      Value record = Value::record(fields);
      const bool isShared = random() % 2 == 0;
      const Value other = isShared ? record : before;
      const std::array values{anyValue(), anyValue()};
      fields.push_back({"d", values[0]});
      fields.push_back({"b", values[1]});
      QVERIFY(identical(stamp.onto(record, values), Value::record(fields)));
      QVERIFY(identical(stamp.onto(std::move(record), values), Value::record(fields)));
      QVERIFY(identical(other, before));
    }
  }

  void theListOfASignalOutlivesItsRecord() {
    for (std::size_t count = 0; count < 12; ++count) {
      const std::vector<double> terms(count, 2.5);
      const Value plain = Value::list(std::vector<Value>(count, 2.5));
      const Value list = *signalValue(terms).find("signal");
      const Value again = Value::record({{"signal", list}});
      // These would take its memory if that had been freed.
      const std::array others{signalValue(std::vector<double>(count, 7)), signalValue(std::vector<double>(count, 8))};
      QVERIFY(identical(list, plain) && list.find(FieldName("signal")) == nullptr);
      QVERIFY(identical(again, signalValue(terms)) && (count == 0 || again != others[0]));
      QCOMPARE(signalCoefficients(again).size(), count);
    }
  }

  void aSignalIsARecordLikeAnyOther() {
    static const Stamp stamp(FieldName("signal"));
    for (std::size_t count = 1; count < 12; ++count) {
      const Value signal = signalValue(std::vector<double>(count, 2.5));
      const Value terms = Value::list(std::vector<Value>(count, 2.5));
      // The second time, each goes by what it has learnt.
      for (int time = 0; time < 2; ++time) {
        QVERIFY(identical(signal.with({{FieldName("unit"), 1}}), Value::record({{"signal", terms}, {"unit", 1}})));
        for (const Value& replaced : {signal.with({{FieldName("signal"), 7}}), stamp.onto(Value(signal), {7})}) {
          QCOMPARE(toJson(replaced), R"({"signal":7})");
          QVERIFY(signalCoefficients(replaced).empty() && PlainSignal(replaced).size() == 0);
        }
      }
    }
  }

  void noOtherOwnerSeesASignalUpdated() {
    const auto signal = [](double level) { return signalValue(std::array{level, 1.0}); };
    Value shown;
    QVERIFY(shown.updateSignal(std::array{1.0, 1.0}));
    const Value record = shown;
    QVERIFY(shown.updateSignal(std::array{2.0, 1.0}));
    const Value list = *shown.find("signal");
    QVERIFY(shown.updateSignal(std::array{3.0, 1.0}));
    QVERIFY(shown.updateSignal(std::array{4.0, 1.0}));
    QVERIFY(!shown.updateSignal(std::array{4.0, 1.0}));
    QVERIFY(record == signal(1) && list == Value::list({2, 1}) && shown == signal(4));
    QVERIFY(shown.updateSignal(std::array{4.0, 1.0, 0.0}));
    QVERIFY(shown.updateSignal(std::array{4.0, 1.0, 5.0}));
    QCOMPARE(toJson(shown), R"({"signal":[4,1,5]})");
  }

  void everyDoubleGivesTheTickOfItsShortestDecimal() {
    std::mt19937_64 random(2);
    for (int decimals = 0; decimals <= 15; ++decimals) {
      const Resolution resolution = *Resolution::of(1 / std::pow(10.0, decimals));
      for (int trial = 0; trial < 20'000; ++trial) {
        // Those with few bits are often halfway between two decimals.
        const auto whole = static_cast<double>(random() >> (11 + random() % 53));
        const double count = std::ldexp(1, static_cast<int>(random() % 66));
        const double units = std::ldexp(whole, std::ilogb(count * resolution.tick()) - std::ilogb(whole + 1));
        std::array<char, 64> shortest{};
        const auto written = std::to_chars(shortest.begin(), shortest.end(), units, std::chars_format::scientific);
        QVERIFY2(resolution.ticks(units) == resolution.parse({shortest.data(), written.ptr}), shortest.data());
      }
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
