#include "experiment/record.h"

#include "editing/renamed_like.h"
#include "experiment/conduct.h"
#include "experiment/pool.h"
#include "model/json.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <algorithm>

namespace devs::experiment {
namespace {

constexpr std::string_view recordTitle = "devs-studio: kept results, version 1";

/// The part of the set-up that a task reads, with the warm-up that is in force.
model::Experiment setupOf(Task task, const model::Model& model) {
  model::Experiment setup = model.experiment;
  setup.warmup = setup.warmup.value_or(model.simulation.warmup.value_or(0));
  return partFor(task, std::move(setup));
}

model::Experiment withoutCounts(model::Experiment setup) {
  setup.replications.reset();
  setup.precision.clear();
  setup.maxReplications.reset();
  setup.optimisation.replications.reset();
  setup.optimisation.indifference.reset();
  return setup;
}

const Value& headerField(const Value& header, const char* name, Value::Kind kind) {
  const Value* found = header.find(name);
  if (found == nullptr || found->kind() != kind) {
    throw std::runtime_error(std::string("its '") + name + "' is damaged");
  }
  return *found;
}

std::vector<std::string> headerTexts(const Value& header, const char* name) {
  std::vector<std::string> texts;
  std::ranges::transform(headerField(header, name, Value::Kind::List).items(), std::back_inserter(texts),
                         [](const Value& item) { return toText(item); });
  return texts;
}

} // namespace

Record::Record(Task asked, std::shared_ptr<const model::Model> of)
    : task(asked), model(std::move(of)), version(QCoreApplication::applicationVersion().toStdString()) {
  Design design = Design::of(model->experiment, task);
  design.check();
  results = std::make_shared<Results>(std::move(design));
}

Record::Standing Record::follow(const model::Model& now) {
  // The headings follow a rename as responses do.
  Design design = results->design();
  model::Model earlier = *model;
  std::vector<std::string>& responses = earlier.experiment.responses;
  const auto saved = std::ssize(responses);
  responses.insert(responses.end(), design.responses.begin(), design.responses.end());
  std::optional<model::Model> renamed = renamedLike(std::move(earlier), now);
  if (!renamed || hasStaleSources) {
    return Standing::OtherModel;
  }
  design.responses.assign(renamed->experiment.responses.begin() + saved, renamed->experiment.responses.end());
  renamed->experiment.responses.resize(static_cast<std::size_t>(saved));
  if (renamed->experiment != model->experiment && results->conclusion) {
    const Design named = Design::of(renamed->experiment, task);
    design.sweeps = named.sweeps;
    design.goal = named.goal;
    design.overTime = named.overTime;
    for (std::string& line : results->conclusion->lines) {
      line = line.starts_with("Chosen: ") ? "Chosen: " + design.label(0) + '.' : line;
    }
    results->setDesign(std::move(design));
    model = std::make_shared<const model::Model>(*renamed);
  }
  const model::Experiment then = setupOf(task, *renamed);
  const model::Experiment asked = setupOf(task, now);
  if (then == asked) {
    return Standing::Current;
  }
  return withoutCounts(then) == withoutCounts(asked) ? Standing::Extensible : Standing::OtherSetup;
}

void Record::checkSources(const Library& library) {
  hasStaleSources =
      tablesDigest != digestOfTables(*model, results->design()) ||
      pluginsFingerprint != digestOfPlugins(*model, library) + QCoreApplication::applicationVersion().toStdString();
}

Record continuedRecord(Task task, const std::shared_ptr<const model::Model>& model, std::optional<Record> earlier) {
  Record record(task, model);
  if (!earlier) {
    return record;
  }
  earlier->results = std::make_shared<Results>(*earlier->results);
  if (earlier->follow(*model) <= Record::Standing::Extensible) {
    record.results = earlier->results;
    record.results->conclusion.reset();
    record.tablesDigest = earlier->tablesDigest;
    record.pluginsFingerprint = earlier->pluginsFingerprint;
  }
  return record;
}

void complete(Record& record, const std::shared_ptr<const Library>& library, const script::Limits& limits,
              unsigned jobs, const std::function<bool(std::span<const Outcome>)>& report) {
  Design design = Design::of(record.model->experiment, record.task);
  design.setup.build.scriptLimits = limits;
  const auto study = std::make_shared<const Study>(record.model, library, std::move(design));
  const auto earlier = std::exchange(record.results, std::make_shared<Results>(study->design()));
  Results& results = *record.results;
  const bool hasSameTables = record.tablesDigest == study->tablesDigest();
  record.tablesDigest = study->tablesDigest();
  const std::string plugins = study->pluginsFingerprint() + QCoreApplication::applicationVersion().toStdString();
  const bool hasSamePlugins = record.pluginsFingerprint == plugins;
  record.pluginsFingerprint = plugins;
  record.version = QCoreApplication::applicationVersion().toStdString();

  bool goesOn = true;
  const Collector collect = [&](const std::vector<Outcome>& outcomes) {
    std::ranges::for_each(outcomes, [&](const Outcome& outcome) { results.add(outcome); });
    goesOn = report(outcomes);
    return goesOn;
  };
  std::vector<Outcome> known;
  for (const auto& [run, outcome] : earlier->all()) {
    if (hasSameTables && hasSamePlugins && !outcome.failed() &&
        outcome.values.size() == study->design().responses.size()) {
      known.push_back(outcome);
    }
  }
  collect(known);
  conduct(results, [&](std::vector<Run> runs) {
    putInWaves(runs);
    runOnThreads(study, runs, jobs, collect);
    return goesOn;
  });
}

QString recordPath(const QString& modelPath, Task task) {
  static const QRegularExpression suffix(R"((\.devs)?\.json$)");
  constexpr std::array names{".experiment", ".optimise", ".over-time"};
  return QString(modelPath).remove(suffix) + names.at(static_cast<std::size_t>(task)) + ".results";
}

std::string writeRecord(const Record& record) {
  const Design& design = record.results->design();
  const Conclusion& conclusion = *record.results->conclusion;
  std::vector<Value> points;
  for (const std::size_t point : design.points.value_or(std::vector<std::size_t>())) {
    points.insert(points.end(), std::to_string(point));
  }
  std::vector<Field> header{{"model", model::writeModel(*record.model)},
                            {"headings", Value::list({design.responses.begin(), design.responses.end()})},
                            {"replications", design.replications},
                            {"points", Value::list(std::move(points))},
                            {"conclusion", Value::list({conclusion.lines.begin(), conclusion.lines.end()})},
                            {"failure", conclusion.isFailure},
                            {"tables", record.tablesDigest},
                            {"plugins", record.pluginsFingerprint},
                            {"program", record.version},
                            {"runs", record.results->all().size()}};
  if (conclusion.warmup) {
    header.push_back({"warmup", *conclusion.warmup});
  }
  std::string text = std::string(recordTitle) + '\n' + toJson(Value::record(std::move(header))) + '\n';
  for (const auto& [run, outcome] : record.results->all()) {
    text += toJson(encode(outcome)) + '\n';
  }
  return text;
}

Record readRecord(Task task, std::string_view bytes, const std::string& folder) {
  const auto takeLine = [&bytes] {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
    return line;
  };
  if (!takeLine().starts_with(recordTitle)) {
    throw std::runtime_error("it holds no results that this version can read");
  }
  using Kind = Value::Kind;
  const Value header = model::readJsonValue(takeLine()).value_or(Value());
  model::Model model = model::readModel(headerField(header, "model", Kind::Text).text());
  model.folder = folder;
  Record record(task, std::make_shared<const model::Model>(std::move(model)));
  record.tablesDigest = headerField(header, "tables", Kind::Text).text();
  record.pluginsFingerprint = headerField(header, "plugins", Kind::Text).text();
  record.version = headerField(header, "program", Kind::Text).text();

  Design design = record.results->design();
  design.responses = headerTexts(header, "headings");
  design.replications = static_cast<std::size_t>(headerField(header, "replications", Kind::Integer).integer());
  if (design.goal) {
    std::ranges::transform(headerTexts(header, "points"), std::back_inserter(*design.points),
                           [](const std::string& point) { return QString::fromStdString(point).toULongLong(); });
  }
  if (design.responses.empty() || design.shownResponses() > design.responses.size()) {
    throw std::runtime_error("its 'headings' are damaged");
  }
  record.results->setDesign(design);
  const std::int64_t runs = headerField(header, "runs", Kind::Integer).integer();
  for (std::int64_t count = 0; count < runs; ++count) {
    std::optional<Outcome> outcome = decode(toText(model::readJsonValue(takeLine()).value_or(Value())));
    if (!outcome || (!outcome->values.empty() && outcome->values.size() != design.responses.size())) {
      throw std::runtime_error("line " + std::to_string(count + 3) + " is damaged");
    }
    record.results->add(std::move(*outcome));
  }
  const Value* warmup = header.find("warmup");
  record.results->conclusion = {headerTexts(header, "conclusion"),
                                headerField(header, "failure", Kind::Boolean) == Value(true),
                                warmup != nullptr ? levelOf(*warmup) : std::nullopt};
  return record;
}

} // namespace devs::experiment
