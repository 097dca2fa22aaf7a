#include "python/request.h"

#include "model/address.h"
#include "model/json.h"

#include <pybind11/stl.h>

namespace devs::python {
namespace {

std::optional<double> timeIn(const py::dict& options, const std::string& name, const Calendar& calendar) {
  const py::object given = options.attr("get")(name);
  if (given.is_none()) {
    return std::nullopt;
  }
  const Value value = fromPython(given);
  const auto reading = value.isText() ? calendar.read(value.text()) : std::nullopt;
  const Value time = reading ? reading->time : value;
  if (!time.isNumber() || std::isnan(time.number()) || time.number() < 0) {
    throw std::invalid_argument(name + " needs a time from 0, and not " + toJson(value));
  }
  return time.number();
}

} // namespace

void warn(const std::string& message) {
  py::module_::import("warnings")
      .attr("warn")(toPython(message), py::module_::import("devs_studio._native").attr("ModelWarning"), 2);
}

Request::Request(const py::dict& source, const py::dict& options)
    : library(std::make_shared<const Library>(Library::standard(source["trust_fmus"].cast<bool>()))) {
  model::Model read = model::readModel(source["json"].cast<std::string>());
  read.folder = source["folder"].cast<std::string>();
  model = std::make_shared<const model::Model>(std::move(read));
  std::ranges::for_each(library->rejections(), warn);

  const Calendar calendar = model->simulation.calendar();
  setup.build.until = timeIn(options, "until", calendar);
  setup.warmup = timeIn(options, "warmup", calendar);
  if (const py::object seed = options.attr("get")("seed"); !seed.is_none()) {
    setup.seed = static_cast<std::uint64_t>(fromPython(seed).integer());
  }
  const std::int64_t replication = fromPython(options.attr("get")("replication", 0)).integer();
  setup.replication = replication >= 0 ? replication : throw std::invalid_argument("replication counts from 0");
  setup.input = options.attr("get")("input").cast<std::optional<std::string>>();
  for (const auto& [name, value] : py::dict(options.attr("get")("set", py::dict()))) {
    setup.build.overrides.push_back({model::overrideName(name.cast<std::string>()), fromPython(value)});
  }
}

PreparedRun Request::prepare() const {
  PreparedRun run = [this] {
    const WithoutGil released;
    return prepareRun(*model, *library, setup);
  }();
  for (const model::Fault& fault : run.warnings) {
    warn(describe(fault));
  }
  std::ranges::for_each(run.inputRemarks, warn);
  run.options.log = [resolution = run.network->resolution()](Moment moment, const std::string& path,
                                                             std::string_view line) {
    const WithGil gil;
    const std::string text = resolution.format(moment.time) + ' ' + path + ": " + std::string(line) + '\n';
    PySys_FormatStderr("%s", text.c_str());
  };
  return run;
}

Tables::Table::Table(std::string itsName)
    : name(std::move(itsName)),
      writer([this](std::string_view piece) { bytes += piece; }, trace::CsvStyle::ForProgram) {}

trace::CsvWriter& Tables::add(const std::string& name) { return tables_.emplace_back(name).writer; }

py::dict Tables::finish() {
  py::dict all;
  for (Table& table : tables_) {
    table.writer.flush();
    all[py::str(table.name)] = py::bytes(std::exchange(table.bytes, {}));
  }
  return all;
}

} // namespace devs::python
