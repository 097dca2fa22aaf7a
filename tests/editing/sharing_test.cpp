#include "editing/change_type.h"
#include "editing/differences.h"
#include "editing/grouping.h"
#include "editing/library_copies.h"
#include "editing/types.h"
#include "model/models.h"
#include "support/paths.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <devs/simulator.h>

#include <set>

namespace devs::test {
namespace {

model::Model channelModel() {
  return modelOf("`Channel`: {`inputs`: [`in`], `outputs`: [`out`, `lost`], `parameters`: {`loss`: 0.1, `delay`: 1},"
                 "  `script`: [`function external() emit('out', 1) end`]},"
                 "`Main`: {`inputs`: [`x`], `outputs`: [`y`, `z`],"
                 "  `components`: [{`name`: `link`, `type`: `Channel`, `parameters`: {`loss`: 0.5, `delay`: 2}}],"
                 "  `couplings`: [{`from`: `x`, `to`: `link.in`}, {`from`: `link.out`, `to`: `y`},"
                 "    {`from`: `link.lost`, `to`: `z`}]}");
}

/// The first draw of each atomic.
std::multiset<double> drawsOf(const model::Model& drawing) {
  const model::Runnable runnable = model::buildModel(drawing, standardLibrary(), {});
  const Simulator simulator(runnable.network, runnable.options);
  std::multiset<double> draws;
  for (ComponentId component = 0; component < runnable.network->componentCount(); ++component) {
    if (runnable.network->type(component) != nullptr) {
      draws.insert(simulator.variable(component, simulator.variableIndex(component, "x")).number());
    }
  }
  return draws;
}

} // namespace

class SharingTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aCopyFollowsItsLibraryWhereverBothAreMoved() {
    const QTemporaryDir folder;
    QVERIFY(QDir(folder.path()).mkpath("one/blocks"));
    const UserLibrary library(folder.filePath("one/blocks").toStdString());
    model::Model mine = channelModel();
    library.save(mine, "Channel");
    QVERIFY(outdatedCopies(mine).empty());

    model::Model theirs = mine;
    typeNamed(theirs, "Channel").clock = Clock::Internal;
    typeNamed(theirs, "Channel").inputs.emplace_back("reset");
    library.save(theirs, "Channel");
    QVERIFY(outdatedCopies(theirs).empty());
    const OutdatedCopy copy = outdatedCopies(mine).at(0);
    QVERIFY(!copy.wasEdited);
    QCOMPARE(describeDifferences(typeNamed(mine, "Channel"), *copy.saved.file.findType(copy.saved.name)),
             (std::vector<std::string>{"input reset added", "clock: transition → internal"}));

    model::Model stored = mine;
    makeLibrariesRelative(stored, folder.filePath("one/m.devs.json"));
    writeFile(folder.filePath("one/m.devs.json"), QByteArray::fromStdString(model::writeModel(stored)));
    updateCopy(mine, "Channel", copy.saved);
    QVERIFY(outdatedCopies(mine).empty());
    QCOMPARE(typeNamed(mine, "Channel").clock, Clock::Internal);
    QCOMPARE(mine.types.size(), 2U);

    QVERIFY(QDir(folder.path()).rename("one", "two"));
    const QStringList check{"check", folder.filePath("two/m.devs.json")};
    QCOMPARE(runDevs(check).status, 0);
    QVERIFY(runDevs(check).err.contains("has changed"));
    QVERIFY(QDir(folder.filePath("two/blocks")).removeRecursively());
    QCOMPARE(runDevs(check).status, 0);
    QCOMPARE(runDevs(check).err, "");
  }

  void aCopyThatOnlyItsModelChangedIsNotOutdated() {
    const QTemporaryDir folder;
    const UserLibrary library(folder.path().toStdString());
    model::Model mine = channelModel();
    library.save(mine, "Channel");
    model::Model theirs = mine;
    typeNamed(mine, "Channel").script = "";
    QVERIFY(outdatedCopies(mine).empty());
    typeNamed(theirs, "Channel").parameters[0].value = 0.2;
    library.save(theirs, "Channel");
    QVERIFY(outdatedCopies(mine).at(0).wasEdited);
  }

  void aNewTypeKeepsWhatFits() {
    model::Model edited = channelModel();
    const model::Id link = typeNamed(edited, "Main").components[0].id;
    const Notices notices = changeType(edited, "Main", link, "Pipe", {{"in"}, {"out", "lost"}},
                                       {.ports = {{"packet"}, {"out", "late"}}, .parameters = {"delay"}});
    const model::Type& main = typeNamed(edited, "Main");
    QCOMPARE(main.components[0].type, "Pipe");
    QVERIFY((main.components[0].parameters == std::vector<model::Parameter>{{"delay", 2}}));
    QCOMPARE(main.couplings.size(), 2U);
    QCOMPARE(model::formatEnd(main.couplings[0].to), "link.packet");
    QCOMPARE(model::formatEnd(main.couplings[1].from), "link.out");
    QCOMPARE(notices.size(), 2U);
  }

  void aGroupThatChangesItsTypeDrawsItsOwnNumbers() {
    model::Model edited =
        modelOf("`Die`: {`script`: `function init() return {x = random.uniform(0, 1)} end`},"
                "`Main`: {`components`: [{`name`: `a`, `type`: `Die`}, {`name`: `b`, `type`: `Die`}]}");
    const std::vector<model::Component> dice = typeNamed(edited, "Main").components;
    group(edited, "Main", std::vector{dice[0].id}, "First");
    changeType(edited, "Main", group(edited, "Main", std::vector{dice[1].id}), "First", {}, {});
    const std::multiset<double> draws = drawsOf(edited);
    QCOMPARE(std::set(draws.begin(), draws.end()).size(), 2U);
  }

  void linesAreComparedWithTheMostInCommon() {
    using enum LineChange::Kind;
    QVERIFY(compareLines("a\nb\nc", "a\nc\nd") ==
            (std::vector<LineChange>{{Same, "a"}, {Removed, "b"}, {Same, "c"}, {Added, "d"}}));
  }

  void groupingAndUngroupingKeepEveryDraw() {
    const model::Model original =
        modelOf("`Die`: {`script`: `function init() return {x = random.uniform(0, 1)} end`},"
                "`Pair`: {`components`: [{`name`: `a`, `type`: `Die`}, {`name`: `b`, `type`: `Die`}]},"
                "`Main`: {`components`: [{`name`: `a`, `type`: `Die`}, {`name`: `b`, `type`: `Die`},"
                "  {`name`: `p`, `type`: `Pair`}, {`name`: `q`, `type`: `Pair`}]}");
    const std::multiset<double> draws = drawsOf(original);
    QCOMPARE(std::set(draws.begin(), draws.end()).size(), 6U);
    Random random;
    for (int trial = 0; trial < 30; ++trial) {
      model::Model edited = original;
      for (int edit = 0; edit < 6; ++edit) {
        const std::vector<model::Component> components = typeNamed(edited, "Main").components;
        const auto pick = [&] {
          return components[static_cast<std::size_t>(random.unit() * static_cast<double>(components.size()))];
        };
        if (const model::Component chosen = pick(); chosen.type != "Die" && random.unit() < 0.6) {
          ungroup(edited, "Main", chosen.id);
        } else {
          group(edited, "Main", std::vector{chosen.id, pick().id});
        }
        edited = model::readModel(model::writeModel(edited));
        QVERIFY2(drawsOf(edited) == draws, model::writeModel(edited).c_str());
      }
    }
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::SharingTest)
#include "sharing_test.moc"
