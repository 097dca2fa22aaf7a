#include "document/document.h"
#include "editing/clipboard.h"
#include "editing/grouping.h"
#include "editing/names.h"
#include "editing/rename.h"
#include "editing/types.h"
#include "model/models.h"
#include "support/paths.h"

#include "editing/remove.h"

#include <QRegularExpression>
#include <QTest>
#include <QUndoStack>

#include <algorithm>
#include <random>

namespace devs::test {

namespace {

/// A cell sums what it hears, so bag order does not matter. Its `tag` tells it apart wherever it is moved.
model::Model seedModel() {
  return modelOf(
      "`Cell`: {`inputs`: [`in`], `outputs`: [`out`], `clock`: `internal`,"
      "  `parameters`: {`tag`: 0, `period`: 1, `noisy`: false}, `script`: ["
      "  `function init(p) return { sum = p.tag } end`,"
      "  `function ta(s, p) return p.period end`,"
      "  `function internal(s, p) emit('out', s.sum + (p.noisy and random.integer(1, 999) or 0)) end`,"
      "  `function external(s, e, bag) for _, v in bag:each() do s.sum = (s.sum + v) % 1009 end end`]},"
      "`Pair`: {`inputs`: [`in`, `past`], `outputs`: [`out`, `by`], `parameters`: {`base`: 50, `step`: `=1 + 1`},"
      "  `components`: [{`name`: `a`, `type`: `Cell`, `parameters`: {`tag`: `=base`, `period`: `=step`}},"
      "    {`name`: `b`, `type`: `Cell`, `parameters`: {`tag`: `=100 - base * 2`}, `position`: [20, 40]}],"
      "  `couplings`: [{`from`: `in`, `to`: `a.in`}, {`from`: `in`, `to`: `b.in`}, {`from`: `a.out`, `to`: `b.in`},"
      "    {`from`: `b.out`, `to`: `out`}, {`from`: `past`, `to`: `by`}], `notes`: [{`text`: `hello`}]},"
      "`Main`: {`outputs`: [`out`], `parameters`: {`n`: 3}, `components`: ["
      "    {`name`: `a`, `type`: `Cell`, `parameters`: {`tag`: `=n`}, `position`: [0, 0]},"
      "    {`name`: `left`, `type`: `Pair`, `parameters`: {`base`: `=n + 7`, `step`: 3}, `position`: [200, 0]},"
      "    {`name`: `right`, `type`: `Pair`, `parameters`: {`base`: -4}}, {`name`: `z`, `type`: `Cell`}],"
      "  `couplings`: [{`from`: `a.out`, `to`: `left.in`}, {`from`: `a.out`, `to`: `left.past`},"
      "    {`from`: `left.by`, `to`: `right.past`}, {`from`: `right.by`, `to`: `z.in`}, {`from`: `z.out`, `to`: "
      "`a.in`},"
      "    {`from`: `left.out`, `to`: `right.in`}, {`from`: `right.out`, `to`: `right.in`},"
      "    {`from`: `right.out`, `to`: `out`}, {`from`: `right.out`, `to`: `z.in`}]}",
      ", `simulation`: {`until`: 12}, `plots`: [{`series`: [`/left/a.sum`, `/right/b.out`, `/z.in`]}],"
      "`breakpoints`: [{`kind`: `transition`, `address`: `/right/a`}]");
}

class Deliveries : public Observer {
public:
  void onRound(const Simulator& simulator, const Round& round) override {
    for (const Round::Received& received : round.received) {
      const ComponentId to = received.to.component;
      rows += QString("%1.%2 %3 %4")
                  .arg(round.moment.time)
                  .arg(round.moment.round)
                  .arg(to == rootComponent ? -1 : simulator.network().parameters(to)["tag"].integer())
                  .arg(round.sent[received.message].value->integer());
    }
  }

  QStringList rows;
};

/// Every delivery, bag order aside, and then the tag of the atomic that each plot and breakpoint points at.
QStringList behaviourOf(const model::Model& edited) {
  const model::Runnable runnable = model::buildModel(edited, standardLibrary());
  Deliveries deliveries;
  Simulator simulator(runnable.network, runnable.options);
  simulator.observe(deliveries);
  simulator.run();
  deliveries.rows.sort();
  std::vector<std::string> addresses{edited.breakpoints.at(0).address};
  for (const model::Series& series : edited.plots.at(0).series) {
    addresses.push_back(series.address);
  }
  for (const std::string& address : addresses) {
    const ComponentId atomic = runnable.network->find(address.substr(0, address.find('.'))).value();
    deliveries.rows += QString::number(runnable.network->parameters(atomic)["tag"].integer());
  }
  return deliveries.rows;
}

class RandomEditor {
public:
  explicit RandomEditor(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }

  void regroup(model::Model& edited) {
    model::Type& level = anyLevel(edited);
    const std::string owner = level.name;
    switch (below(5)) {
    case 0:
    case 1:
      group(edited, owner, someItems(level));
      break;
    case 2:
      makeUnique(edited, owner, anyOf(level.components).id);
      break;
    default:
      ungroup(edited, owner, anyOf(level.components).id);
    }
  }

  /// Leaves the ports and parameters of scripts alone, as their text would have to follow.
  void rename(model::Model& edited) {
    model::Type& level = anyLevel(edited);
    switch (below(4)) {
    case 0:
      renameType(edited, anyOf(edited.types).name, anyName());
      break;
    case 1: {
      const auto [side, port] = anyPort(level);
      renamePort(edited, level.name, side, port, "n" + std::to_string(below(9)));
      break;
    }
    default:
      renameComponent(edited, level.name, anyOf(level.components).id, anyName());
    }
  }

  /// May leave the model with any fault.
  void anything(model::Model& edited) {
    model::Type& level = anyLevel(edited);
    const bool isLarge = level.components.size() > 12 || edited.types.size() > 12;
    switch (below(isLarge ? 7 : 11)) {
    case 0:
      rename(edited);
      break;
    case 1:
      removeItems(edited, level.name, someItems(level));
      break;
    case 2:
      changePort(edited, anyOf(edited.types));
      break;
    case 3:
      level.couplings.push_back(
          {.from = {anyOf(level.components).name, "out"}, .to = anyEnd(level), .bends = {anyPoint()}});
      break;
    case 4:
      anyOf(level.components).position = anyPoint();
      break;
    case 5:
      anyOf(level.components).parameters = {{"period", anyValue()}};
      break;
    case 6:
      ungroup(edited, level.name, anyOf(level.components).id);
      break;
    case 7:
      regroup(edited);
      break;
    case 8:
      if (const auto copied = copyItems(edited, level.name, someItems(level))) {
        clipboard_ = model::writeModel(*copied);
      }
      pasteItems(edited, anyLevel(edited).name, model::readModel(clipboard_), anyPoint());
      break;
    default: {
      const std::string type = below(2) == 0 ? anyOf(edited.types).name : "absent.Block";
      level.components.push_back({.name = freshComponentName(level, type), .type = type});
    }
    }
  }

private:
  template <class Item> Item& anyOf(std::vector<Item>& items) {
    if (items.empty()) {
      throw EditError("nothing to edit");
    }
    return items[below(items.size())];
  }

  model::Type& anyLevel(model::Model& edited) {
    model::Type& type = anyOf(edited.types);
    return type.script ? typeNamed(edited, edited.root) : type;
  }

  std::string anyName() {
    std::vector<std::string> names{"a", "b", "left", "group", "süd 区", "q\"uo\\te", "Pair", "x2", "a.b", ""};
    return anyOf(names);
  }

  Value anyValue() {
    std::vector<Value> values{
        2, 2.0, 0.1, "=n", "=inf", "text", false, Value::list({1, "x"}), Value::record({{"k", 1e-30}})};
    return anyOf(values);
  }

  model::Point anyPoint() { return {static_cast<double>(below(999)) / 3, -static_cast<double>(below(999))}; }

  model::End anyEnd(model::Type& level) { return {below(4) == 0 ? "" : anyOf(level.components).name, "in"}; }

  std::pair<Side, std::string> anyPort(model::Type& type) {
    const auto side = static_cast<Side>(below(3));
    return {side, side == Side::Parameter ? anyOf(type.parameters).name
                                          : anyOf(side == Side::Input ? type.inputs : type.outputs)};
  }

  std::vector<model::Id> someItems(const model::Type& level) {
    std::vector<model::Id> ids;
    const auto takeSome = [&](const auto& items) {
      for (const auto& item : items) {
        if (below(5) < 2) {
          ids.push_back(item.id);
        }
      }
    };
    takeSome(level.components);
    takeSome(level.couplings);
    takeSome(level.notes);
    return ids;
  }

  void changePort(model::Model& edited, model::Type& type) {
    if (type.inputs.size() < 3) {
      type.inputs.push_back(FreshNames::forPorts(type).take("in"));
    }
    const auto [side, port] = anyPort(type);
    switch (below(3)) {
    case 0:
      removePort(edited, type.name, side, port);
      break;
    case 1:
      movePort(type, side, port, below(3));
      break;
    default:
      renamePort(edited, type.name, side, port, anyName());
    }
  }

  std::mt19937 random_;
  std::string clipboard_ = model::writeModel(seedModel());
};

/// False if the edit was refused or changed nothing.
bool attempt(gui::Document& document, const std::function<void(model::Model&)>& edit) {
  try {
    return document.edit("Edit", edit);
  } catch (const EditError&) {
    return false;
  }
}

/// Replaces a few quoted texts or numbers with others of the file or with junk, and now and then a byte.
std::string damaged(const std::string& sample, std::mt19937& random) {
  static const QRegularExpression token("\"[^\"]*\"|-?[0-9.]+");
  static const QStringList junk{"null",  "[]",     "{}",   "[[1]]", "true",      "-1",
                                "1e308", "1e-999", "\"\"", "\".\"", "\"a.b.c\"", "\"=\""};
  QString text = QString::fromStdString(sample);
  const auto below = [&](qsizetype count) { return static_cast<qsizetype>(random() % count); };
  for (qsizetype left = below(3); left >= 0; --left) {
    QList<QRegularExpressionMatch> tokens;
    for (const QRegularExpressionMatch& match : token.globalMatch(text)) {
      tokens += match;
    }
    const QRegularExpressionMatch& target = tokens[below(tokens.size())];
    const QString other = below(3) == 0 ? junk[below(junk.size())] : tokens[below(tokens.size())].captured();
    text.replace(target.capturedStart(), target.capturedLength(), other);
  }
  std::string bytes = text.toStdString();
  if (below(8) == 0) {
    bytes[random() % bytes.size()] = static_cast<char>(random());
  }
  return bytes;
}

bool hasErrors(const model::Model& checked) {
  const std::vector<model::Fault> faults = model::checkModel(checked, standardLibrary());
  return std::ranges::count(faults, model::Fault::Severity::Error, &model::Fault::severity) > 0;
}

} // namespace

class RandomEditsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void undoRedoAndReopeningRestoreTheBytes() {
    int edits = 0;
    for (unsigned seed = 1; seed <= 40; ++seed) {
      RandomEditor editor(seed);
      document_.reset(seedModel());
      std::vector<std::string> history{model::writeModel(document_.model())};
      for (int round = 0; round < 250; ++round) {
        if (attempt(document_, [&](model::Model& draft) { editor.anything(draft); })) {
          history.push_back(model::writeModel(document_.model()));
          QCOMPARE(model::writeModel(model::readModel(history.back())), history.back());
        }
      }
      QUndoStack& stack = document_.undoStack();
      QCOMPARE(static_cast<std::size_t>(stack.count()) + 1, history.size());
      while (stack.canUndo()) {
        stack.undo();
        QCOMPARE(model::writeModel(document_.model()), history[static_cast<std::size_t>(stack.index())]);
      }
      stack.setIndex(stack.count());
      QCOMPARE(model::writeModel(document_.model()), history.back());
      edits += stack.count();
    }
    QVERIFY2(edits > 3000, qPrintable(QString::number(edits)));
  }

  void groupingAndUngroupingKeepEveryDelivery() {
    checkBehaviourStays(seedModel(), [](RandomEditor& editor, model::Model& draft) {
      editor.below(4) == 0 ? editor.rename(draft) : editor.regroup(draft);
    });
  }

  void renamingKeepsEveryRandomDraw() {
    model::Model noisy = seedModel();
    noisy.types[0].parameters[2].value = true;
    QVERIFY(behaviourOf(noisy) != behaviourOf(seedModel()));
    checkBehaviourStays(noisy, &RandomEditor::rename);
  }

  void damagedFilesAreRefusedOrOpenedCheckedAndPasted() {
    const std::vector<std::string> samples{model::writeModel(seedModel()),
                                           readFile(sourcePath("tests/model/every-key.devs.json")).toStdString()};
    std::mt19937 random(1);
    int opened = 0;
    for (std::size_t round = 0; round < 4000; ++round) {
      model::Model read;
      try {
        read = model::readModel(damaged(samples[round % 2], random));
      } catch (const model::FormatError& error) {
        QVERIFY2(QByteArray(error.what()).startsWith("line "), error.what());
        continue;
      }
      ++opened;
      const std::string saved = model::writeModel(read);
      QCOMPARE(model::writeModel(model::readModel(saved)), saved);
      if (!hasErrors(read)) {
        QVERIFY_THROWS_NO_EXCEPTION(model::buildModel(read, standardLibrary()));
      }
      document_.reset(seedModel());
      attempt(document_, [&](model::Model& draft) { pasteItems(draft, "Main", read, {}); });
      QVERIFY_THROWS_NO_EXCEPTION(model::readModel(model::writeModel(document_.model())));
    }
    QVERIFY2(opened > 1000, qPrintable(QString::number(opened)));
  }

private:
  void checkBehaviourStays(const model::Model& start, const std::function<void(RandomEditor&, model::Model&)>& edit) {
    const QStringList expected = behaviourOf(start);
    QVERIFY(expected.size() > 100);
    int edits = 0;
    for (unsigned seed = 1; seed <= 40; ++seed) {
      RandomEditor editor(seed);
      document_.reset(start);
      for (int round = 0; round < 30; ++round) {
        if (attempt(document_, [&](model::Model& draft) { edit(editor, draft); })) {
          QCOMPARE(behaviourOf(document_.model()), expected);
          ++edits;
        }
      }
    }
    QVERIFY2(edits > 400, qPrintable(QString::number(edits)));
  }

  gui::Document document_{std::make_shared<Library>(standardLibrary())};
};

} // namespace devs::test

QTEST_MAIN(devs::test::RandomEditsTest)
#include "random_edits_test.moc"
