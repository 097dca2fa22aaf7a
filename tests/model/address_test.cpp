#include "model/address.h"
#include "model/json.h"

#include <QTest>

#include <random>

using namespace devs;
using model::Address;

class AddressTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void readsEachPart() {
    const Address address = Address::require("state:/shop/cell[3][*].out.wait");
    QCOMPARE(address.source, "state");
    QCOMPARE(address.path(), "/shop/cell[3][*]");
    QVERIFY(address.steps[1] == Address::Step("cell", {3, anyIndex}));
    QCOMPARE(address.name, "out");
    QCOMPARE(address.fields, std::vector<std::string>{"wait"});
    QCOMPARE(Address::require("/a[03]").steps[0].name, "a[03]");
    QCOMPARE(Address::require("/.out").path(), "/");
    QVERIFY(!Address::require("days.mean").hasPath);
    for (const char* malformed : {"", "/a.", "/a..b", "//a", ".a"}) {
      QVERIFY2(!Address::parse(malformed), malformed);
    }
  }

  void anyNamesReadBackFromEveryForm() {
    std::mt19937 random(1);
    const auto name = [&](std::string_view letters) {
      std::string text(1 + random() % 4, ' ');
      std::ranges::generate(text, [&] { return letters[random() % letters.size()]; });
      return text;
    };
    constexpr std::string_view inNames = "a\x22\\=: [1]";
    for (int trial = 0; trial < 20'000; ++trial) {
      Address address = Address::of("/" + name(inNames) + "/" + name(inNames), name(inNames));
      address.fields = {name("a\x22.=/")};
      QVERIFY2(Address::parse(address.format()) == address, address.format().c_str());
      const std::string setting = address.formatForSetting() + "=a=b";
      QVERIFY2(Address::parse(model::splitSetting(setting).address) == address, setting.c_str());
      const std::string response = address.format() + ":p95";
      QVERIFY2(Address::parse(model::splitResponse(response).address) == address, response.c_str());
    }
  }

  void quotesInVersion1WerePartOfAName() {
    const auto plottedPath = [](const std::string& version) {
      const std::string name = toJson("\x22VIP\x22");
      const model::Model model =
          model::readModel(R"({"format": "devs-studio", "root": "M", "version": )" + version +
                           R"(, "types": {"M": {"components": [{"name": )" + name + R"(}]}}, "plots": [{"series": [)" +
                           toJson("/\x22VIP\x22.n") + "]}]}");
      return Address::require(model.plots[0].series[0].address).path();
    };
    QCOMPARE(plottedPath("1"), "/\x22VIP\x22");
    QCOMPARE(plottedPath("2"), "/VIP");
  }
};

QTEST_GUILESS_MAIN(AddressTest)
#include "address_test.moc"
