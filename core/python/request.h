#pragma once

#include "python/gil.h"
#include "python/values.h"
#include "session/setup.h"
#include "trace/csv.h"

#include <deque>

namespace devs::python {

/// A model and how to run it, from the arguments that all of a Model's methods share.
struct Request {
  /// `source` is a dict of `json`, `folder` and `trust_fmus`.
  Request(const py::dict& source, const py::dict& options);

  /// Passes on the warnings, and has scripts print to sys.stderr.
  [[nodiscard]] PreparedRun prepare() const;

  std::shared_ptr<const model::Model> model;
  std::shared_ptr<const Library> library;
  RunSetup setup;
};

/// As a ModelWarning.
void warn(const std::string& message);

/// CSV files in memory, for pandas to read.
class Tables {
public:
  trace::CsvWriter& add(const std::string& name);
  /// Bytes, by name.
  py::dict finish();

private:
  struct Table {
    explicit Table(std::string itsName);

    std::string name;
    std::string bytes;
    trace::CsvWriter writer;
  };
  std::deque<Table> tables_;
};

/// Each gives its tables, and under "failures" a line for each result that has failed.
py::dict runModel(const py::dict& source, const py::dict& options);
py::dict runExperiment(const py::dict& source, const py::dict& options);

} // namespace devs::python
