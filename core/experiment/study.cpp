#include "experiment/study.h"

#include "experiment/misspelt_responses.h"
#include "experiment/overridden_settings.h"
#include "model/address.h"
#include "model/json.h"
#include "model/layout.h"
#include "model/literals.h"
#include "model/response_text.h"
#include "model/tables.h"
#include "trace/course.h"
#include "trace/statistics.h"

#include <QCryptographicHash>
#include <QFile>

#include <cmath>
#include <future>
#include <set>

namespace devs::experiment {

namespace {

std::string hashOf(std::string_view bytes) {
  return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString();
}

/// Unlike its JSON, this tells 1 from 1.0, as a script can.
Value withKind(const Value& value) { return Value::list({static_cast<int>(value.kind()), value}); }

/// As release 1 wrote an address, with no quotes, so that its `.resume` files still match.
std::string unquoted(std::string_view text) {
  const std::optional<model::Address> address = model::Address::parse(text);
  if (!address || text.find('"') == std::string_view::npos) {
    return std::string(text);
  }
  std::string plain = address->source.empty() ? "" : address->source + ':';
  plain += (address->hasPath ? address->path() + '.' : "") + address->name;
  for (const std::string& field : address->fields) {
    plain += '.' + field;
  }
  return plain;
}

/// Stricter than `resolveResponse`, which must accept a block's own measures however the block is wired.
trace::Response measurableResponse(const Network& network, const std::string& text) {
  trace::Response response = trace::resolveResponse(network, text);
  const std::optional<Endpoint>& port = response.probe.port;
  if (response.statistic.kind == trace::Statistic::Kind::Percentile && port && network.carriesLevels(*port)) {
    throw std::invalid_argument("'" + text + "': this port carries a level, which has a mean, min, max and final " +
                                "over time, but no percentiles");
  }
  return response;
}

} // namespace

std::string digestOfTables(const model::Model& model, const Design& design) {
  std::vector<Value> values;
  for (const model::Type& type : model.types) {
    std::ranges::transform(type.parameters, std::back_inserter(values), &model::Parameter::value);
    for (const model::Component& component : type.components) {
      std::ranges::transform(component.parameters, std::back_inserter(values), &model::Parameter::value);
    }
  }
  const auto namesFmu = [](const Value& value) {
    return value.isText() && QString::fromStdString(value.text()).endsWith(".fmu", Qt::CaseInsensitive);
  };
  std::erase_if(values, [&](const Value& value) { return value.find("file") == nullptr && !namesFmu(value); });
  std::ranges::transform(design.setup.build.overrides, std::back_inserter(values), &model::Parameter::value);
  for (const Sweep& sweep : design.sweeps) {
    values.insert(values.end(), sweep.values.begin(), sweep.values.end());
    for (const std::vector<model::Parameter>& bundle : sweep.bundles) {
      std::ranges::transform(bundle, std::back_inserter(values), &model::Parameter::value);
    }
  }
  std::string digest;
  for (const Value& value : values) {
    const Value* file = value.find("file");
    const bool mayBeTable = file != nullptr || (value.isText() && value.text().ends_with(".csv"));
    try {
      digest += namesFmu(value) ? model::identifyFile(value.text(), model.folder).digest : "";
      digest +=
          mayBeTable
              ? hashOf(model::tableBytes(Value::record({{"file", file != nullptr ? *file : value}}), model.folder))
              : "";
    } catch (const std::invalid_argument&) {
      continue; // It is no table, or its runs fail.
    }
  }
  return digest;
}

struct Study::Built {
  PreparedRun run;
  /// Those of the columns that are measured, and then the strays.
  std::vector<trace::Response> responses{};
};

struct Study::Scenario {
  explicit Scenario(std::size_t point) : number(point) {}

  std::size_t number;
  std::promise<Built> promise;
  std::shared_future<Built> built = promise.get_future().share();
  /// Set by whoever keeps the promise.
  std::atomic<bool> settled = false;
};

Study::Study(std::shared_ptr<const model::Model> model, std::shared_ptr<const Library> library, Design design)
    : model_(std::move(model)), library_(std::move(library)), design_(std::move(design)) {
  design_.check();
  if (!design_.overTime.empty()) {
    design_.setup.warmup = 0;
  }
  validateSettingsHaveEffect(*model_, *library_, design_);
  columns_ = Columns(design_.responses, [this] { return prepareCorners(); });
  design_.responses.clear();
  std::ranges::transform(columns_.all, std::back_inserter(design_.responses), &Column::heading);
  for (const Precision& asked : design_.precision) {
    if (std::ranges::none_of(design_.responses, std::bind_front(&Precision::concerns, asked))) {
      throw std::invalid_argument("the precision names '" + asked.response + "', which is no response");
    }
  }
  tablesDigest_ = digestOfTables(*model_, design_);
  try {
    checkScenario(0);
  } catch (const model::ModelError& first) {
    // If the opposite corner of the grid has the same faults, the swept values are not the cause.
    try {
      checkScenario(design_.pointCount() - 1);
    } catch (const model::ModelError& last) {
      if (std::ranges::equal(first.faults(), last.faults(), {}, &model::Fault::message, &model::Fault::message)) {
        throw;
      }
    }
  }
}

std::vector<PreparedRun> Study::prepareCorners() const {
  const auto hasArrays = [](const model::Type& type) {
    return std::ranges::any_of(type.components, &model::Component::isArray);
  };
  const auto hasGroups = [](const std::string& response) { return !model::ResponseText(response).key.empty(); };
  std::vector<PreparedRun> corners;
  if (std::ranges::none_of(model_->types, hasArrays) && std::ranges::none_of(design_.responses, hasGroups)) {
    return corners;
  }
  for (const std::size_t point : std::set{std::size_t{0}, design_.pointCount() - 1}) {
    try {
      corners.push_back(prepare(point));
    } catch (const model::ModelError&) {
      continue; // It is reported where that scenario is checked or run.
    }
  }
  return corners;
}

void Study::checkScenario(std::size_t point) {
  const Built& built = acquire(point, checked_);
  warnings_ = built.run.warnings;
  inputRemarks_ = built.run.inputRemarks;
  if (!design_.overTime.empty()) {
    design_.responses.clear();
    const trace::Course course(*built.run.network, design_.overTime, built.run.options.until);
    for (const Ticks end : course.ends()) {
      design_.responses.push_back(built.run.network->resolution().format(end));
    }
    return;
  }
  Design measured = design_;
  measured.responses.clear();
  for (const Column& column : columns_.all) {
    measured.responses.insert(measured.responses.end(), column.formula.empty() ? 1 : 0, column.heading);
  }
  validateResponseNames(*model_, measured, built.run, std::span(built.responses).first(measured.responses.size()));
  std::vector<double> ones(columns_.all.size(), 1);
  if (const std::string fault =
          computeFormulas(columns_.all, built.run.rootParameters, design_.setup.build.scriptLimits, ones);
      !fault.empty()) {
    throw std::invalid_argument(design_.goal ? design_.goal->explain(fault) : "the response " + fault);
  }
}

PreparedRun Study::prepare(std::size_t point) const {
  RunSetup setup = design_.setup;
  std::ranges::move(design_.overridesAt(point), std::back_inserter(setup.build.overrides));
  return prepareRun(*model_, *library_, setup);
}

Study::Built Study::build(std::size_t point) const {
  Built built{prepare(point)};
  built.run.validateWarmup();
  for (const std::vector<Column>* columns : {&columns_.all, &columns_.strays}) {
    for (const Column& column : *columns) {
      if (column.formula.empty()) {
        built.responses.push_back(measurableResponse(*built.run.network, boundMeasure(column, built.run)));
      }
    }
  }
  return built;
}

void Study::measure(const Built& built, const trace::Statistics& statistics, const Simulator& simulator,
                    Outcome& outcome) const {
  const Ticks end = trace::closingTime(simulator);
  const std::vector<std::optional<double>> results = statistics.results(end);
  const auto fail = [&](const std::string& reason) { outcome.error += (outcome.error.empty() ? "" : "; ") + reason; };
  std::size_t next = 0;
  for (const Column& column : columns_.all) {
    const std::optional<double> value = column.formula.empty() ? results[next++] : std::nullopt;
    outcome.values.push_back(value.value_or(std::numeric_limits<double>::quiet_NaN()));
    if (value && std::isnan(*value)) {
      fail(column.heading + " has failed: " + statistics.failure(next - 1, end));
    }
  }
  if (const std::string failures =
          computeFormulas(columns_.all, built.run.rootParameters, design_.setup.build.scriptLimits, outcome.values);
      !failures.empty()) {
    fail(failures);
  }
  if (outcome.failed()) {
    return;
  }
  for (Remark& remark : simulator.remarks()) {
    outcome.remarks.push_back(std::move(remark.text));
  }
  for (const Column& stray : columns_.strays) {
    if (results[next++].value_or(0) > 0) {
      outcome.remarks.push_back("'" + stray.heading +
                                "' has groups besides those shown. List them all, as in: by size in [1, 2, 3]");
    }
  }
}

const Study::Built& Study::acquire(std::size_t point, Lease& lease) const {
  if (lease && lease->number == point) {
    return lease->built.get();
  }
  lease.reset();
  std::unique_lock lock(mutex_);
  std::erase_if(scenarios_, [](const auto& entry) { return entry.second.expired(); });
  lease = scenarios_[point].lock();
  const bool isNew = lease == nullptr;
  if (isNew) {
    lease = std::make_shared<Scenario>(point);
    scenarios_[point] = lease;
  }
  lock.unlock();
  try {
    if (isNew) {
      Built built = build(point);
      if (!lease->settled.exchange(true)) {
        lease->promise.set_value(std::move(built));
      }
    }
  } catch (...) {
    if (!lease->settled.exchange(true)) {
      lease->promise.set_exception(std::current_exception());
    }
  }
  return lease->built.get();
}

void Study::failIfBuilding(std::size_t point, const std::string& message) const {
  const std::scoped_lock lock(mutex_);
  if (const Lease held = scenarios_[point].lock(); held && !held->settled.exchange(true)) {
    held->promise.set_exception(std::make_exception_ptr(std::runtime_error(message)));
  }
}

std::optional<Outcome> Study::run(Run run, Lease& lease, const std::atomic<bool>& cancelled) const {
  Outcome outcome{run.point, run.replication};
  try {
    const Built& built = acquire(outcome.point, lease);
    RunOptions options = built.run.options;
    options.replication = outcome.replication;
    trace::Statistics statistics(*built.run.network, built.responses, built.run.warmup);
    std::optional<trace::Course> course;
    Simulator simulator = built.run.startWith(options);
    statistics.attach(simulator);
    if (!design_.overTime.empty()) {
      course.emplace(*built.run.network, design_.overTime, options.until).attach(simulator);
    }
    if (simulator.run(never, &cancelled)) {
      outcome.values = course ? course->close(trace::closingTime(simulator)) : std::vector<double>();
      measure(built, statistics, simulator, outcome);
    }
  } catch (const std::bad_alloc&) {
    outcome.error = "there is not enough memory to start the run";
  } catch (const std::exception& error) {
    outcome.error = error.what();
  }
  return cancelled ? std::nullopt : std::optional(std::move(outcome));
}

std::string Study::modelFingerprint() const {
  // Stored `.resume` files hold the hash of this text, so it keeps their version.
  return hashOf(model::writeModel(model::withoutLayout(*model_), 1) + tablesDigest_);
}

std::string Study::designFingerprint() const {
  std::vector<Value> responses;
  for (const Column& column : columns_.all) {
    const auto [address, statistic] = model::splitResponse(column.measure);
    const std::string name = column.name.empty() ? "" : column.heading + '=' + column.formula;
    responses.emplace_back(name + unquoted(address) + ':' + std::string(statistic.value_or("")));
  }
  std::vector<Value> parts{warmupOf(*model_, design_.setup), design_.setup.seed ? Value(*design_.setup.seed) : "",
                           design_.setup.build.until.value_or(-1), hashOf(design_.setup.input.value_or("")),
                           Value::list(std::move(responses))};
  for (const model::Parameter& fixed : design_.setup.build.overrides) {
    parts.push_back(Value::record({{unquoted(fixed.name), withKind(fixed.value)}}));
  }
  for (const Sweep& sweep : design_.sweeps) {
    parts.emplace_back(unquoted(sweep.name));
    std::ranges::transform(sweep.values, std::back_inserter(parts), withKind);
    for (const std::vector<model::Parameter>& bundle : sweep.bundles) {
      parts.emplace_back(bundle.size());
      for (const model::Parameter& setting : bundle) {
        parts.emplace_back(setting.name + '=' + model::exactJson(setting.value));
      }
    }
  }
  parts.insert(parts.end(), design_.overTime.empty() ? 0 : 1, design_.overTime);
  return hashOf(toJson(Value::list(std::move(parts))));
}

std::string Study::valuesFingerprint() const {
  std::vector<Value> values;
  std::ranges::transform(design_.setup.build.overrides, std::back_inserter(values), &model::Parameter::value);
  for (const Sweep& sweep : design_.sweeps) {
    values.push_back(Value::list(sweep.values));
  }
  return hashOf(model::exactJson(Value::list(std::move(values))));
}

std::string Study::pluginsFingerprint() const { return digestOfPlugins(*model_, *library_); }

std::string digestOfPlugins(const model::Model& model, const Library& library) {
  std::set<std::string_view> types;
  for (const model::Type& type : model.types) {
    for (const model::Component& component : type.components) {
      types.insert(component.type);
    }
  }
  QCryptographicHash hash(QCryptographicHash::Blake2b_256);
  std::set<std::filesystem::path> hashed;
  for (const std::string_view type : types) {
    const std::filesystem::path path = library.fileOf(type);
    if (QFile file(path); !path.empty() && hashed.insert(path).second && file.open(QIODevice::ReadOnly)) {
      // Blake2b would take longer over a whole plugin than many runs do.
      constexpr qint64 pieceBytes = 1 << 16;
      for (QByteArray piece = file.read(pieceBytes); !piece.isEmpty(); piece = file.read(pieceBytes)) {
        const std::string_view bytes(piece.constData(), static_cast<std::size_t>(piece.size()));
        hash.addData(QByteArray::number(quint64{std::hash<std::string_view>()(bytes)}));
      }
    }
  }
  return hash.result().toHex().toStdString();
}

} // namespace devs::experiment
