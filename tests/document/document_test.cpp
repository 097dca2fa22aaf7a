#include "document/catalog.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/clipboard.h"
#include "editing/grouping.h"
#include "editing/rename.h"
#include "editing/types.h"
#include "model/json.h"

#include "editing/add.h"
#include "editing/remove.h"

#include <QSignalSpy>
#include <QStandardPaths>
#include <QTest>
#include <QUndoStack>

#include <random>

namespace devs::gui {
namespace {

using model::Model;
using model::Type;
using Ids = std::vector<model::Id>;
using Names = std::vector<std::string>;

constexpr int longWait = 60'000;

constexpr auto town = R"({"format": "devs-studio", "version": 1, "root": "Town", "types": {
  "Bell": {"outputs": ["ring"], "parameters": {"period": 1}, "script": "function ta(s, p) return p.period end"},
  "Shop": {"outputs": ["out"], "components": [{"name": "door", "type": "Bell"}],
           "couplings": [{"from": "door.ring", "to": "out"}]},
  "Spare": {"components": []},
  "Town": {"parameters": {"ways": 2},
           "components": [{"name": "shop", "type": "Shop"}, {"name": "fork", "type": "queueing.Router"},
                          {"name": "end", "type": "queueing.Sink"}],
           "couplings": [{"from": "shop.out", "to": "fork.in"}]}}})";

struct OpenTown {
  OpenTown() {
    document.reset(model::readModel(town));
    QObject::connect(&document, &Document::changed, [this](const Change& change) { changes.push_back(change); });
  }

  [[nodiscard]] const Type& root() const { return *document.model().findType(document.model().root); }
  [[nodiscard]] std::string bytes() const { return model::writeModel(document.model()); }
  bool editRoot(const std::function<void(Type&)>& function, const QString& mergeKey = {}) {
    return document.editType("Town", "Edit", function, mergeKey);
  }

  Document document{std::make_shared<const Library>(Library::standard())};
  Focus focus{document};
  std::vector<Change> changes;
};

/// Some edit that the window can make, or one that is refused.
void editAtRandom(Model& model, std::mt19937& random) {
  const auto pick = [&](auto& list) -> auto& { return list[random() % list.size()]; };
  const std::string name = "n" + std::to_string(random() % 40);
  Type& type = pick(model.types);
  const std::string owner = type.name;
  if (type.script || type.components.size() < 2) {
    addComponent(model, owner, random() % 2 == 0 ? "queueing.Delay" : std::string(pick(model.types).name), {});
    return;
  }
  model::Component& component = pick(type.components);
  const Ids some{component.id, pick(type.components).id};
  const std::vector<std::function<void()>> edits{
      [&] { component.position = model::Point{random() % 50 * 10.0, random() % 50 * 10.0}; },
      [&] { component.parameters = {{"x", random() % 2 == 0 ? Value(1) : Value(1.0)}}; },
      [&] { type.couplings.push_back({.from = {component.name, "out"}, .to = {pick(type.components).name, name}}); },
      [&] { type.notes.insert(type.notes.begin(), {.text = name}); },
      [&] { type.outputs.push_back(name); },
      [&] { std::ranges::shuffle(type.components, random); },
      [&] { std::ranges::shuffle(model.types, random); },
      [&] { model.simulation.seed = random() % 3; },
      [&] { removeItems(model, owner, some); },
      [&] { renameComponent(model, owner, component.id, name); },
      [&] { renameType(model, owner, name); },
      [&] {
        renamePort(model, owner, Side::Output, type.outputs.empty() ? name : std::string(pick(type.outputs)), name);
      },
      [&] { model.types.size() < 12 ? void(group(model, owner, some)) : void(); },
      [&] { model.types.size() < 12 ? void(makeUnique(model, owner, component.id)) : void(); },
      [&] { type.components.size() < 12 ? void(ungroup(model, owner, component.id)) : void(); },
      [&] { pasteItems(model, owner, *copyItems(model, owner, some), {10, 10}); },
  };
  pick(edits)();
}

} // namespace

class DocumentTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() { QStandardPaths::setTestModeEnabled(true); }

  void undoAndRedoRetraceThousandsOfRandomEdits() {
    for (unsigned seed = 1; seed <= 10; ++seed) {
      OpenTown open;
      QUndoStack& stack = open.document.undoStack();
      std::mt19937 random(seed);
      std::vector history{open.bytes()};
      for (int count = 0; count < 300; ++count) {
        std::string wanted = open.bytes();
        try {
          const auto edit = [&](Model& model) {
            editAtRandom(model, random);
            wanted = model::writeModel(model);
          };
          open.document.edit("Edit", edit, random() % 3 == 0 ? "merge" : "");
        } catch (const std::runtime_error&) {
          QCOMPARE(open.bytes(), history.back());
        }
        QCOMPARE(open.bytes(), wanted);
        history.resize(stack.count() + 1);
        history.back() = wanted;
      }
      QVERIFY(stack.count() > 100);
      for (; stack.canUndo(); stack.undo()) {
        QCOMPARE(open.bytes(), history[stack.index()]);
      }
      QCOMPARE(open.bytes(), model::writeModel(model::readModel(town)));
      stack.setIndex(stack.count());
      QCOMPARE(open.bytes(), history.back());
      QCOMPARE(model::writeModel(model::readModel(history.back())), history.back());
    }
  }

  void anEditThatChangesNothingOrThrowsLeavesNoTrace() {
    OpenTown open;
    const std::string before = open.bytes();
    QVERIFY(!open.editRoot([](Type& type) { type.components[0].name = "shop"; }));
    QVERIFY_THROWS_EXCEPTION(EditError, open.editRoot([](Type& type) {
      type.components.clear();
      throw EditError("refused");
    }));
    QVERIFY(!open.editRoot([](Type&) {}));
    QCOMPARE(open.bytes(), before);
    QCOMPARE(open.document.undoStack().count(), 0);
    QVERIFY(open.changes.empty());
  }

  void nudgesMergeButNotAcrossASave() {
    OpenTown open;
    const auto moveTo = [&](double x) {
      open.editRoot([x](Type& type) { type.components[0].position = model::Point{x, 0}; }, "nudge");
    };
    moveTo(10);
    moveTo(20);
    QCOMPARE(open.document.undoStack().count(), 1);
    open.document.markSaved("town.devs.json");
    moveTo(30);
    QVERIFY(open.document.isModified());
    moveTo(20);
    QCOMPARE(open.document.undoStack().count(), 1);
    QVERIFY(!open.document.isModified());
  }

  void aChangeNamesOnlyWhatDiffers() {
    OpenTown open;
    const model::Id shop = open.root().components[0].id;
    const model::Id end = open.root().components[2].id;
    open.editRoot([](Type& type) {
      type.components.erase(type.components.begin());
      type.components[1].flipped = true;
    });
    open.document.undoStack().undo();
    QCOMPARE(open.changes[0].types.size(), 1U);
    QCOMPARE(open.changes[0].find("Town")->components.removed, Ids{shop});
    QCOMPARE(open.changes[0].find("Town")->components.changed, Ids{end});
    QVERIFY(open.changes[0].find("Town")->couplings.empty());
    QCOMPARE(open.changes[1].find("Town")->components.added, Ids{shop});
  }

  void onlyEditsThatAlterTheTraceOutdateARun() {
    const auto outdates = [](const std::function<void(Model&, Type&)>& edit) {
      OpenTown open;
      open.document.edit("Edit", [&](Model& model) { edit(model, model.types.back()); });
      return open.changes.at(0).outdatesRun;
    };
    QVERIFY(!outdates([](Model&, Type& root) { root.components[0].position = model::Point{1, 2}; }));
    QVERIFY(!outdates([](Model&, Type& root) { root.couplings[0].bends.emplace_back(); }));
    QVERIFY(!outdates([](Model&, Type& root) { root.notes.emplace_back(); }));
    QVERIFY(!outdates([](Model&, Type& root) { root.description = "A town"; }));
    QVERIFY(!outdates([](Model& model, Type&) { model.plots.emplace_back(); }));
    QVERIFY(!outdates([](Model& model, Type&) { model.simulation.until = 5; }));
    QVERIFY(outdates([](Model& model, Type&) { model.simulation.seed = 5; }));
    QVERIFY(outdates([](Model& model, Type&) { model.types[0].script = ""; }));
    QVERIFY(outdates([](Model&, Type& root) { root.parameters[0].value = 2.0; }));
    QVERIFY(outdates([](Model&, Type& root) { root.couplings.clear(); }));
    QVERIFY(outdates([](Model&, Type& root) { std::swap(root.components[0], root.components[1]); }));
  }

  void aSnapshotOutlastsEdits() {
    OpenTown open;
    const auto snapshot = open.document.snapshot();
    QCOMPARE(open.document.snapshot(), snapshot);
    open.editRoot([](Type& type) { type.components.clear(); });
    QCOMPARE(snapshot->findType("Town")->components.size(), 3U);
    QVERIFY(open.document.snapshot()->findType("Town")->components.empty());
  }

  void portsFollowParametersExpressionsAndWires() {
    OpenTown open;
    const auto portsOf = [&](int index) {
      return open.document.outline(open.root(), open.root().components[index]).ports;
    };
    open.editRoot([](Type& type) { type.components[1].parameters = {{"outputs", 3}}; });
    QCOMPARE(portsOf(1).outputs.size(), 3U);

    QSignalSpy refined(&open.document, &Document::outlinesRefined);
    open.editRoot([](Type& type) { type.components[1].parameters = {{"outputs", "=ways * 2"}}; });
    QVERIFY(refined.wait(longWait));
    QCOMPARE(portsOf(1).outputs.size(), 4U);

    open.editRoot([](Type& type) { type.components[0].type = "Gone"; });
    QCOMPARE(portsOf(0).outputs, Names{"out"});
    QTRY_VERIFY_WITH_TIMEOUT(open.document.isChecked(), longWait);
    QCOMPARE(open.document.faults().at(0).item, open.root().components[0].id);
  }

  void aScriptThatNeverEndsIsReportedAndTheNextCheckRuns() {
    OpenTown open;
    open.document.setScriptLimits({.secondsPerCall = 0.2});
    open.document.editType("Bell", "Edit", [](Type& type) { type.script = "while true do end"; });
    QTRY_VERIFY_WITH_TIMEOUT(open.document.isChecked(), longWait);
    QCOMPARE(open.document.faults().at(0).type, "Bell");
    open.document.setScriptLimits({});
    open.document.undoStack().undo();
    QTRY_VERIFY_WITH_TIMEOUT(open.document.isChecked(), longWait);
    QVERIFY(open.document.faults().empty());
  }

  void theFocusFollowsRenamesAndDeletions() {
    OpenTown open;
    open.focus.revealPath("/shop/door");
    QCOMPARE(open.focus.path(), "/shop");
    QVERIFY(!open.focus.open("/shop/door"));
    open.document.edit("Edit", [&](Model& model) {
      renameComponent(model, "Town", open.root().components[0].id, "store");
      renameType(model, "Shop", "Store");
    });
    QCOMPARE(open.focus.path(), "/store");
    QCOMPARE(open.focus.typeName(), "Store");
    QCOMPARE(open.focus.selectedComponent()->name, "door");
    open.editRoot([](Type& type) { type.components.erase(type.components.begin()); });
    QCOMPARE(open.focus.path(), "/");
    QVERIFY(open.focus.selection().empty());
    open.focus.openType("Spare");
    QCOMPARE(open.focus.path(), "");
    QCOMPARE(open.focus.level()->name, "Spare");
  }

  void theCatalogOffersNoTypeThatWouldContainItself() {
    OpenTown open;
    const std::vector<CatalogEntry> entries = catalog(open.document, "Shop");
    const auto offers = [&](const char* type) { return std::ranges::count(entries, type, &CatalogEntry::type) == 1; };
    QVERIFY(offers("Bell") && offers("Spare") && offers("queueing.Sink"));
    QVERIFY(!offers("Shop") && !offers("Town"));
    QCOMPARE(searchCatalog(entries, " QUEUE ").at(0).type, "queueing.Queue");
    Model model = open.document.model();
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, addComponent(model, "Shop", "Town", {}));
  }
};

} // namespace devs::gui

QTEST_MAIN(devs::gui::DocumentTest)
#include "document_test.moc"
