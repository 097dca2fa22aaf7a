#include "devs/live_run.h"
#include "files/files.h"
#include "model/json.h"
#include "powerdevs/import.h"
#include "python/request.h"
#include "sheet/csv_rows.h"

#include <devs/memory.h>

#include <pybind11/stl.h>

namespace devs::python {
namespace {

/// Other threads run while the GIL is released, and none may use the same run.
class GuardedRun {
public:
  explicit GuardedRun(LiveRun run) : run_(std::move(run)) { run_.setPoll(checkSignals); }

  template <class Action> auto use(const Action& action) {
    const std::unique_lock lock(*busy_, std::try_to_lock);
    if (!lock) {
      throw std::runtime_error("this run is in use. Give each thread a fork of it");
    }
    return action(run_);
  }
  template <class Action> auto useWithoutGil(const Action& action) {
    const WithoutGil released;
    return use(action);
  }

private:
  LiveRun run_;
  std::unique_ptr<std::mutex> busy_ = std::make_unique<std::mutex>();
};

void addLiveRun(py::module_& module) {
  using namespace py::literals;
  py::class_<GuardedRun>(module, "LiveRun", "A run that the program drives. Model.start makes one.")
      .def(
          "advance",
          [](GuardedRun& self, double time) { self.useWithoutGil([&](LiveRun& run) { run.advance(time); }); }, "time"_a,
          "Run all that happens up to and at this time, or to the end time if that is sooner.")
      .def(
          "step", [](GuardedRun& self) { return self.useWithoutGil(std::mem_fn(&LiveRun::step)); },
          "Deliver what was injected, and run the next new instant. False if nothing was left to happen.")
      .def(
          "next_output",
          [](GuardedRun& self, const std::string& port, double until) {
            return toPython(Value::list(self.useWithoutGil([&](LiveRun& run) { return run.nextOutput(port, until); })));
          },
          "port"_a, "until"_a = std::numeric_limits<double>::infinity(),
          "Run until this port sends, and list what it sent at that instant. Empty if nothing came by `until`.")
      .def(
          "inject",
          [](GuardedRun& self, const std::string& port, const py::object& value) {
            self.use([&](LiveRun& run) { run.inject(port, fromPython(value)); });
          },
          "port"_a, "value"_a = true,
          "Send a value to an input of the root, or to '/block.port'. It arrives now, with the next move.")
      .def(
          "__getitem__",
          [](GuardedRun& self, const std::string& address) {
            return toPython(self.useWithoutGil([&](LiveRun& run) { return run.read(address); }));
          },
          "address"_a, "A variable, or a port's last message. None if it has no value yet.")
      .def(
          "fork", [](GuardedRun& self) { return GuardedRun(self.useWithoutGil(std::mem_fn(&LiveRun::fork))); },
          "An independent run from here on, with the same random numbers to come.")
      .def_property_readonly(
          "time", [](GuardedRun& self) { return self.use(std::mem_fn(&LiveRun::time)); }, "The present time.")
      .def_property_readonly(
          "finished", [](GuardedRun& self) { return self.use(std::mem_fn(&LiveRun::finished)); },
          "Whether nothing more will happen unless something is injected.");
}

void addExceptions(py::module_& module) {
  const auto declare = [&](const std::string& name, py::handle base, const char* help) {
    const py::handle type = PyErr_NewExceptionWithDoc(("devs_studio." + name).c_str(), help, base.ptr(), nullptr);
    module.attr(name.c_str()) = type;
    return type;
  };
  const py::handle error = declare("Error", PyExc_Exception, "The base of ModelError and RunError.");
  static const py::handle modelError = declare("ModelError", error, "A model or its input cannot be read or run.");
  static const py::handle runError = declare("RunError", error, "A run has failed.");
  declare("ModelWarning", PyExc_UserWarning, "What the command line would print as a warning.");
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    const auto raise = [](py::handle type, const std::exception& cause) {
      PyErr_SetObject(type.ptr(), toPython(cause.what()).ptr());
    };
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const RunError& cause) {
      raise(runError, cause);
    } catch (const model::ModelError& cause) {
      raise(modelError, cause);
    } catch (const model::FormatError& cause) {
      raise(modelError, cause);
    } catch (const CsvError& cause) {
      raise(modelError, cause);
    } catch (const files::FileError& cause) {
      raise(PyExc_OSError, cause);
    }
  });
}

std::vector<std::string> faultsOf(const py::dict& source) {
  const Request request(source, py::dict());
  const WithoutGil released;
  std::vector<std::string> lines;
  std::ranges::transform(
      model::checkModel(*request.model, *request.library), std::back_inserter(lines), [](const model::Fault& fault) {
        return (fault.severity == model::Fault::Severity::Warning ? "warning: " : "") + describe(fault);
      });
  return lines;
}

} // namespace
} // namespace devs::python

PYBIND11_MODULE(_native, module) {
  using namespace devs;
  using namespace devs::python;
  memoryAvailable(); // While nothing is taken.
  watchForExit();
  addExceptions(module);
  addLiveRun(module);
  module.attr("FORMAT_VERSION") = model::formatVersion;
  module.def("upgraded", [](const std::string& json) { return model::writeModel(model::readModel(json)); });
  module.def("imported", [](const std::string& path) {
    try {
      const powerdevs::Imported imported = powerdevs::importFile(QString::fromStdString(path));
      std::ranges::for_each(imported.remarks, warn);
      return model::writeModel(imported.model);
    } catch (const std::runtime_error& error) {
      throw model::FormatError(error.what());
    }
  });
  module.def("save", [](const std::string& path, const std::string& json) {
    files::replaceFile(QString::fromStdString(path),
                       QByteArray::fromStdString(model::writeModel(model::readModel(json))));
  });
  module.def("check", faultsOf);
  module.def("run", runModel);
  module.def("experiment", runExperiment);
  module.def("start", [](const py::dict& source, const py::dict& options) {
    return GuardedRun(LiveRun(Request(source, options).prepare()));
  });
}
