#include "document/document.h"
#include "model/json.h"
#include "scripting/completion.h"
#include "scripting/script_outline.h"
#include "scripting/specification.h"
#include "scripting/templates.h"
#include "scripting/trial.h"
#include "support/paths.h"

#include <QTest>

using namespace devs;
using namespace devs::gui;

namespace {

/// A line of two textbook servers, the second twice as slow, and a type with a fault that nothing uses.
model::Model lineOfServers() {
  model::Model model = model::readModel(R"({"format": "devs-studio", "version": 1, "root": "Line", "types": {
    "Line": {"description": "Two *servers*.", "inputs": ["in"], "outputs": ["out", "echo"], "parameters": {"pace": 1},
      "components": [{"name": "a|b", "type": "Server"},
                     {"name": "slow", "type": "Server", "parameters": {"service": "=2 * pace"}}],
      "couplings": [{"from": "in", "to": "a|b.in"}, {"from": "a|b.out", "to": "slow.in"},
                    {"from": "slow.out", "to": "out"}, {"from": "in", "to": "echo"}]},
    "Broken": {"script": "function ("}}})");
  model.types.push_back(atomicFromTemplate(ScriptTemplate::Textbook, "Server"));
  model.types.push_back(atomicFromTemplate(ScriptTemplate::Mealy, "Counter"));
  return model;
}

TrialResult tryOut(const model::Model& model, const std::string& type, std::vector<Trial::Input> inputs,
                   const std::string& until) {
  const Trial trial{.component = {.name = "it", .type = type}, .inputs = std::move(inputs), .until = until};
  return runTrial(trial, model, Library(), {}, {});
}

/// The tried component's own outputs, as "value@time".
QString outputsOf(const TrialResult& result) {
  std::string text = result.error;
  for (const TrialResult::Row& row : result.rows) {
    if (row.event == "output" && row.part.empty()) {
      text += ' ' + row.value + '@' + row.time;
    }
  }
  return QString::fromStdString(text).trimmed();
}

} // namespace

class ScriptingToolsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void textbookTemplateServesInOrder() {
    const std::vector<Trial::Input> inputs{{"0.5", "in", "b"}, {"0", "in", "a"},      {"", "in", ""},
                                           {"2", "in", ""},    {"4", "service", "3"}, {"5", "in", "[1]"}};
    QCOMPARE(outputsOf(tryOut(lineOfServers(), "Server", inputs, "10")), "a@1 b@2 true@3 [1]@8");
  }

  void mealyTemplateCountsEachPeriod() {
    const std::vector<Trial::Input> inputs{{"0.2", "in", "1"}, {"0.7", "in", "1"}, {"2.5", "in", "1"}};
    QCOMPARE(outputsOf(tryOut(lineOfServers(), "Counter", inputs, "3")), "2@1 0@2 1@3");
  }

  void manualsExampleIsAServer() {
    model::Model model = lineOfServers();
    const QString page = test::readFile(test::sourcePath("docs/scripting.md"));
    model.findType("Server")->script = page.section("```lua\n", 1).section("```", 0, 0).toStdString();
    QCOMPARE(outputsOf(tryOut(model, "Server", {{"0", "in", "a"}, {"0", "in", "b"}}, "9")), "a@1 b@2");
  }

  void triesACoupledType() {
    const TrialResult result = tryOut(lineOfServers(), "Line", {{"0", "in", "x"}, {"0", "in", "y"}}, "10");
    QCOMPARE(outputsOf(result), "x@0 y@0 x@3 y@5");
    QCOMPARE(result.rows.back().part, "slow");
  }

  void trialNamesWhatIsWrong() {
    model::Model model = lineOfServers();
    QVERIFY(tryOut(model, "Server", {{"1", "in", ""}, {"soon", "in", ""}}, "9").error.starts_with("Input 2's time"));
    QVERIFY(tryOut(model, "Server", {{"1", "in", "62,500"}}, "9").error.starts_with("Input 1's value"));
    const TrialResult commas = tryOut(model, "Server", {{"2,5", "in", "62,5"}}, "9,5");
    QVERIFY(std::ranges::any_of(commas.rows, [](const auto& row) { return row.time == "2.5" && row.value == "62.5"; }));
    QCOMPARE(tryOut(model, "Server", {{"1", "old", "1"}}, "9").error, "Input 1: there is no input 'old'");
    QVERIFY(tryOut(model, "Server", {}, "-1").error.starts_with("The end time"));
    QCOMPARE(tryOut(model, "Broken", {}, "9").errorLine, 1);

    model.findType("Server")->script = "function init()\n\n error('no') end";
    const TrialResult early = tryOut(model, "Line", {}, "9");
    QCOMPARE(early.errorType, "Server");
    QCOMPARE(early.errorLine, 3);
  }

  void longTrialIsCutShort() {
    const TrialResult result = tryOut(lineOfServers(), "Counter", {}, "1e9");
    QVERIFY(result.truncated);
    QCOMPARE(result.rows.size(), TrialResult::maxRows);
  }

  void outlinesAScript() {
    const ScriptOutline outline = outlineScript(R"(local text = "function ta() end" --[[ function output() end ]]
-- Sets up.
function init(p) local first = { a = { inner = 1 }, b = p.x == 1 }; first.c = 2; return first end
function internal(me) if me.d then for i = 1, 2 do repeat until true end end end
local function help(s) return 'end' .. s.e end)");
    QCOMPARE(outline.variables, (std::set<std::string>{"a", "b", "c", "d", "e"}));
    QCOMPARE(outline.functions.size(), 2);
    QVERIFY(outline.functions.at("init").starts_with("-- Sets up.\nfunction init"));
    QVERIFY(outline.functions.at("internal").ends_with("until true end end end"));
    QVERIFY(outline.rest.starts_with("local text"));
    QVERIFY(outline.rest.ends_with("]]\n\nlocal function help(s) return 'end' .. s.e end"));
  }

  void completesEveryPrefixOfAScript() {
    model::Type type = atomicFromTemplate(ScriptTemplate::Textbook, "Server");
    const std::string whole = *type.script + " --[==[ größe ]==] 'a\\";
    for (std::size_t length = 0; length <= whole.size(); ++length) {
      type.script = whole.substr(0, length);
      const Completion completion = complete(type, length);
      for (const QString& choice : completion.choices) {
        QVERIFY(choice.startsWith(completion.typed));
      }
    }
  }

  void completes_data() {
    QTest::addColumn<QString>("typed");
    QTest::addColumn<QString>("choices");
    const auto row = [](const char* typed, const char* choices) { QTest::newRow(typed) << typed << choices; };
    row("emit('", "out");
    row("bag:last(\"i", "in");
    row("bag:", "count|each|last");
    row("x = p.", "service");
    row("s.", "due|queue");
    row("s.qu", "queue");
    row("random.e", "empirical|erlang|exponential");
    row("em", "emit");
    row("jo", "job");
    row("function conf", "confluent(s, e, bag, p)");
    row("e", "");
    row("in", "");
    row("-- em", "");
    row("print('em", "");
    row("1.", "");
  }
  void completes() {
    QFETCH(QString, typed);
    model::Type type = atomicFromTemplate(ScriptTemplate::Textbook, "Server");
    *type.script += '\n' + typed.toStdString();
    const Completion completion = complete(type, type.script->size());
    QTEST(completion.unprompted ? completion.choices.join('|') : "", "choices");
  }

  void specifiesACoupledTypeAndItsParts() {
    Document document(std::make_shared<const Library>());
    document.reset(lineOfServers());
    const QString text = QString::fromStdString(specification(document, "Line"));
    for (const char* part : {
             "# `Line`\n\nTwo \\*servers\\*.\n",
             "| `slow` | `Server` | {`in`} | {`out`} | `service = 2 * pace` |\n",
             "EIC\n\n| From | To |\n| --- | --- |\n| (self, `in`) | (`a\\|b`, `in`) |\n\n",
             " IC\n\n| From | To |\n| --- | --- |\n| (`a\\|b`, `out`) | (`slow`, `in`) |\n\n",
             "EOC\n\n| From | To |\n| --- | --- |\n| (`slow`, `out`) | (self, `out`) |\n\n",
             "| (self, `in`) | (self, `echo`) |\n",
             "the state variables: {`due`, `queue`}\n",
             "function ta(s, p)\n  return at(s.due)\nend\n```",
             "δcon(s, e, x) = δext(δint(s), 0, x)\n",
         }) {
      QVERIFY2(text.count(part) == 1, part);
    }
    QVERIFY(text.startsWith("# `Line`"));
    QVERIFY(!text.contains("Counter"));

    const QString mealy = QString::fromStdString(specification(document, "Counter"));
    QVERIFY(mealy.contains("λ(s) = ∅"));
    QVERIFY(mealy.contains("from the last internal or confluent transition"));
  }
};

QTEST_GUILESS_MAIN(ScriptingToolsTest)
#include "scripting_tools_test.moc"
