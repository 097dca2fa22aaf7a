#include "editing/clipboard.h"
#include "editing/grouping.h"
#include "editing/lua_text.h"
#include "editing/names.h"
#include "editing/remove.h"
#include "editing/rename.h"
#include "editing/streams.h"
#include "editing/types.h"
#include "editing/user_library.h"
#include "model/models.h"
#include "support/paths.h"

#include "editing/add.h"

#include <QTemporaryDir>
#include <QTest>

#include <set>

namespace devs::test {

namespace {

model::Model shopModel() {
  return modelOf(
      "`Clock`: {`inputs`: [`reset`], `outputs`: [`tick`], `parameters`: {`period`: 1}, `script`: ["
      "  `-- emit('tick') each p.period`, `function ta(s, p) return p.period end`, `function output() emit('tick') "
      "end`]},"
      "`Shop`: {`outputs`: [`open`], `parameters`: {`days`: 7},"
      "  `components`: [{`name`: `door`, `type`: `Clock`, `parameters`: {`period`: `=days * 24`}},"
      "    {`name`: `bell`, `type`: `Clock`}],"
      "  `couplings`: [{`from`: `door.tick`, `to`: `open`}, {`from`: `door.tick`, `to`: `bell.period`}],"
      "  `terminals`: [{`side`: `output`, `port`: `open`, `position`: [0, 0]}]},"
      "`Main`: {`parameters`: {`n`: 2}, `components`: ["
      "    {`name`: `shop`, `type`: `Shop`, `parameters`: {`days`: `=n + 1`}, `position`: [0, 0]},"
      "    {`name`: `door`, `type`: `Clock`, `position`: [40, 40]}],"
      "  `couplings`: [{`from`: `shop.open`, `to`: `door.reset`}]}",
      ", `plots`: [{`series`: [`/shop/door.tick.size`, {`address`: `/door.tick`, `source`: `state`}, `/shop.open`]}],"
      "`breakpoints`: [{`kind`: `message`, `address`: `/shop/door.reset`}],"
      "`experiment`: {`responses`: [`/shop/door.tick:count`], `sweeps`: [`n=1,2`, `/shop/door.period=0.5,1`]}");
}

std::string addressesOf(const model::Model& edited) {
  std::string text;
  for (const model::Series& series : edited.plots[0].series) {
    text += series.address + ' ';
  }
  for (const model::Breakpoint& breakpoint : edited.breakpoints) {
    text += breakpoint.address + ' ';
  }
  for (const auto* list : {&edited.experiment.responses, &edited.experiment.sweeps}) {
    for (const std::string& entry : *list) {
      text += entry + ' ';
    }
  }
  return text;
}

std::string wiresOf(const model::Type& type) {
  std::string text;
  for (const model::Coupling& coupling : type.couplings) {
    text += model::formatEnd(coupling.from) + '>' + model::formatEnd(coupling.to) + ' ';
  }
  return text;
}

} // namespace

class EditsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aRemovedComponentTakesWhatNamesIt() {
    model::Model model{
        .root = "Main",
        .types = {{.name = "Main", .components = {{.name = "a=b", .type = "Box"}, {.name = "c", .type = "Box"}}},
                  {.name = "Box", .components = {{.name = "x", .type = "queueing.Sink"}}}},
        .plots = {{.series = {{"/a=b/x.count"}}}, {.series = {{"/a=b/x.count"}, {"/c/x.count"}, {"/mistyped.n"}}}},
        .breakpoints = {{.kind = "transition", .address = "/a=b/x"}},
        .experiment = {.responses = {"/a=b/x.count:max", "/c/x.count:max"}, .sweeps = {R"(/"a=b"/x.p=1,2)", "k=1,2"}}};
    const model::Id removed = model.types[0].components[0].id;
    QCOMPARE(removeItems(model, "Main", {&removed, 1}).size(), 5U);
    QVERIFY((model.plots == std::vector<model::Plot>{{.series = {{"/c/x.count"}, {"/mistyped.n"}}}}));
    QVERIFY(model.breakpoints.empty());
    QVERIFY((model.experiment == model::Experiment{.responses = {"/c/x.count:max"}, .sweeps = {"k=1,2"}}));
  }

  void init() { model_ = shopModel(); }

  void makesFreshNames() {
    FreshNames names;
    for (const auto& [wanted, given] :
         {std::pair{"x", "x"}, {"x", "x2"}, {"x", "x3"}, {"p9", "p9"}, {"p9", "p10"}, {"a.b", "a_b"}}) {
      QCOMPARE(names.take(wanted), given);
    }
    QCOMPARE(freshComponentName({}, "signal.SampleHold"), "sample_hold");
    renameComponent(model_, "Main", idOf("Main", 1), "gate");
    QCOMPARE(freshComponentName(type("Main"), "Door"), "door2"); // "door" still seeds the gate's stream.
  }

  void renamesAComponentOnlyAtItsOwnLevel() {
    const std::string before = model::writeModel(model_);
    renameComponent(model_, "Shop", idOf("Shop", 0), "gate");
    QCOMPARE(addressesOf(model_), "/shop/gate.tick.size /door.tick /shop.open /shop/gate.reset /shop/gate.tick:count "
                                  "n=1,2 /shop/gate.period=0.5,1 ");
    QCOMPARE(wiresOf(type("Shop")), "gate.tick>open gate.tick>bell.period ");
    QCOMPARE(wiresOf(type("Main")), "shop.open>door.reset ");
    for (const char* rejected : {"bell", "", "a/b"}) {
      QVERIFY_THROWS_EXCEPTION(EditError, renameComponent(model_, "Shop", idOf("Shop", 0), rejected));
    }
    renameComponent(model_, "Shop", idOf("Shop", 0), "door");
    QCOMPARE(model::writeModel(model_), before);
  }

  void renamesPortsAndReportsTheScript() {
    QCOMPARE(renamePort(model_, "Clock", Side::Output, "tick", "beat"),
             Notices{"Line 3 of the script of 'Clock' still uses 'tick'."});
    QCOMPARE(renamePort(model_, "Clock", Side::Parameter, "period", "gap"),
             Notices{"Line 2 of the script of 'Clock' still uses 'period'."});
    QVERIFY(renamePort(model_, "Clock", Side::Input, "reset", "zero").empty());
    QVERIFY(renamePort(model_, "Shop", Side::Output, "open", "up").empty());
    QVERIFY(renamePort(model_, "Main", Side::Parameter, "n", "count").empty());
    QCOMPARE(addressesOf(model_), "/shop/door.beat.size /door.tick /shop.up /shop/door.zero /shop/door.beat:count "
                                  "count=1,2 /shop/door.gap=0.5,1 ");
    QCOMPARE(type("Shop").terminals[0].port, "up");
    const QStringList faults = faultsOf(model_).split('\n');
    QVERIFY(faults.size() == 2 && faults[0].contains("parameter 'period'") && faults[1].contains("port 'tick'"));
    QVERIFY_THROWS_EXCEPTION(EditError, renamePort(model_, "Clock", Side::Input, "zero", "gap"));
  }

  void responsesFollowInputsAndKeepTheirPrefix() {
    model_.experiment.responses = {"/door.reset:count", "input:/door.reset:count", "state:/door.reset:mean"};
    renamePort(model_, "Clock", Side::Input, "reset", "zero");
    renameComponent(model_, "Main", idOf("Main", 1), "gate");
    const std::vector<std::string> renamed{"/gate.zero:count", "input:/gate.zero:count", "state:/gate.reset:mean"};
    QCOMPARE(model_.experiment.responses, renamed);
  }

  void reportsAnExpressionThatCannotFollow() {
    QCOMPARE(renamePort(model_, "Shop", Side::Parameter, "days", "open days"),
             Notices{"The expression for 'period' of 'door' still uses 'days'."});
    QCOMPARE(type("Main").components[0].parameters[0].name, "open days");
  }

  void replacesOnlyVariablesInExpressions() {
    const Value replaced =
        substitute("={a = a, t.a, 'a' .. a, 1e5 - b, [[a]], a == ab} -- a", {{"a", "=b + 1"}, {"b", -2}});
    QCOMPARE(replaced.text(), "={a = (b + 1), t.a, 'a' .. (b + 1), 1e5 - (-2), [[a]], (b + 1) == ab} -- a");
  }

  void removesAndReordersPorts() {
    QCOMPARE(removePort(model_, "Shop", Side::Output, "open").size(), 1U);
    removePort(model_, "Clock", Side::Parameter, "period");
    QCOMPARE(wiresOf(type("Shop")) + wiresOf(type("Main")), "");
    QCOMPARE(addressesOf(model_), "/shop/door.tick.size /door.tick /shop/door.reset /shop/door.tick:count n=1,2 ");
    QVERIFY(type("Shop").terminals.empty());
    QCOMPARE(faultsOf(model_).section(": ", 2), "there is no parameter 'period' (the type has none) (in /door)");

    model::Type three{.inputs = {"a", "b", "c"}};
    movePort(three, Side::Input, "a", 2);
    QCOMPARE(three.inputs, (std::vector<std::string>{"b", "c", "a"}));
  }

  void groupsSourcesWithTheSameTargetsOnOnePort() {
    type("Shop").couplings.push_back({.from = {"bell", "tick"}, .to = {"", "open"}});
    group(model_, "Shop", std::vector{idOf("Shop", 0), idOf("Shop", 1)});
    QCOMPARE(wiresOf(type("Group")), "door.tick>bell.period door.tick>tick bell.tick>tick ");
    QCOMPARE(wiresOf(type("Shop")), "group.tick>open ");
  }

  void ungroupingPushesNeighboursAside() {
    type("Shop").components[0].position = {0, 0};
    type("Shop").components[1].position = {400, 0};
    type("Main").components[1].position = {200, 0};
    ungroup(model_, "Main", idOf("Main", 0));
    for (std::size_t index = 0; const double x : {-200, 200, 400}) {
      QCOMPARE(type("Main").components.at(index++).position, (model::Point{x, 0}));
    }
  }

  void groupsAndUngroupsBack() {
    group(model_, "Shop", std::vector{idOf("Shop", 0)});
    QCOMPARE(wiresOf(type("Group")), "door.tick>tick ");
    QCOMPARE(wiresOf(type("Shop")), "group.tick>open group.tick>bell.period ");
    QCOMPARE(model_.experiment.sweeps[1], "/shop/group/door.period=0.5,1");
    ungroup(model_, "Shop", idOf("Shop", 0));
    QCOMPARE(model::writeModel(model_), model::writeModel(shopModel()));
  }

  void ungroupsWithFreshNamesAndBoundParameters() {
    const Ungrouped result = ungroup(model_, "Main", idOf("Main", 0));
    QCOMPARE(result.notices, Notices{"The plotted series '/shop.open' was removed, as what it named is gone."});
    QCOMPARE(wiresOf(type("Main")), "door2.tick>bell.period door2.tick>door.reset ");
    QCOMPARE(type("Main").components[0].parameters[0].value.text(), "=(n + 1) * 24");
    QVERIFY(!model_.findType("Shop"));
  }

  void refusesToUngroupTwoRoutesIntoOne() {
    type("Shop").outputs.emplace_back("also");
    type("Shop").couplings.push_back({.from = {"door", "tick"}, .to = {"", "also"}});
    type("Main").couplings.push_back({.from = {"shop", "also"}, .to = {"door", "reset"}});
    QVERIFY_THROWS_EXCEPTION(EditError, ungroup(model_, "Main", idOf("Main", 0)));
  }

  void makesOneComponentUnique() {
    QCOMPARE(useCount(model_, "Clock"), 3U);
    QCOMPARE(makeUnique(model_, "Main", idOf("Main", 1)), "Clock2");
    QCOMPARE(useCount(model_, "Clock"), 2U);
    QCOMPARE(type("Clock2").script, type("Clock").script);
  }

  void branchesThatMakeTheSameEditGiveDifferentStreams() {
    const model::Model copied = copyItems(model_, "Shop", std::vector{idOf("Shop", 1)}).value();
    const std::vector<std::function<model::Id(model::Model&)>> edits{
        [](model::Model& branch) { return addComponent(branch, "Main", "Clock", {}).id; },
        [&](model::Model& branch) { return pasteItems(branch, "Main", copied, {}).front(); }};
    for (const auto& edit : edits) {
      std::set<std::string> streams{"shop", "door"};
      for (const char* name : {"left", "right"}) {
        model::Model branch = model_;
        const model::Id added = edit(branch);
        renameComponent(branch, "Main", added, name);
        QVERIFY(streams.insert(componentWithId(*branch.findType("Main"), added).stream.value_or(name)).second);
      }
    }
  }

  void refusesASiblingsStream() {
    model::Type& owner = *model_.findType("Main");
    QVERIFY_THROWS_EXCEPTION(EditError, setStream(owner, idOf("Main", 0), "door"));
    setStream(owner, idOf("Main", 1), "spare");
    setStream(owner, idOf("Main", 0), "door");
    QVERIFY_THROWS_EXCEPTION(EditError, setStream(owner, idOf("Main", 1), std::nullopt));
  }

  void pastesWithFreshNamesAndNoNewTypes() {
    QVERIFY(!copyItems(model_, "Main", std::vector{type("Main").couplings[0].id}));
    const model::Model copied = copyItems(model_, "Main", std::vector{idOf("Main", 0), idOf("Main", 1)}).value();
    const model::Point offset =
        freeOffset(type("Main"), copied, [](const model::Component&) { return model::Point{140, 80}; });
    QVERIFY((offset == model::Point{0, 150})); // The lower card ends at 120.
    QCOMPARE(pasteItems(model_, "Main", copied, offset).size(), 3U);
    QCOMPARE(wiresOf(type("Main")), "shop.open>door.reset shop2.open>door2.reset ");
    QCOMPARE(type("Main").components[2].position, (model::Point{0, 150}));
    QCOMPARE(model_.types.size(), 3U);
    QVERIFY_THROWS_EXCEPTION(EditError, pasteItems(model_, "Shop", copied, {}));
  }

  void pastesIntoAModelWhereANameMeansSomethingElse() {
    const model::Model copied = copyItems(model_, "Main", std::vector{idOf("Main", 0)}).value();
    model_ = modelOf("`Clock`: {`script`: ``}, `Main`: {`components`: []}");
    pasteItems(model_, "Main", copied, {});
    pasteItems(model_, "Main", copied, {});
    QCOMPARE(model_.types.size(), 4U);
    QCOMPARE(type("Shop").components[0].type, "Clock2");
    QCOMPARE(faultsOf(model_), "");
  }

  void keepsTypesInAUserLibrary() {
    const QTemporaryDir folder;
    const UserLibrary library(folder.path().toStdString());
    renameType(model_, "Shop", "Café");
    library.save(model_, "Café");
    writeFile(library.folder() + "/junk.devs.json", "{");
    QCOMPARE(library.list().size(), 1U);
    QCOMPARE(library.list()[0].name, "Café");
    QVERIFY_THROWS_EXCEPTION(EditError, library.copyInto(model_, "junk"));

    model_ = modelOf("`Main`: {`components`: [{`name`: `a`, `type`: `Café`}]}");
    QCOMPARE(library.copyInto(model_, "Café"), "Café");
    QCOMPARE(library.copyInto(model_, "Café"), "Café");
    QCOMPARE(model_.types.size(), 3U);
    QCOMPARE(faultsOf(model_), "");
    library.remove("Café");
    QVERIFY(!library.contains("Café"));
  }

private:
  model::Type& type(const std::string& name) { return typeNamed(model_, name); }
  model::Id idOf(const std::string& owner, std::size_t position) { return type(owner).components.at(position).id; }

  model::Model model_;
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::EditsTest)
#include "edits_test.moc"
