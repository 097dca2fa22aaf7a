#pragma once

#include "experiment/results.h"
#include "experiment/study.h"

#include <QString>

namespace devs::experiment {

/// A task's results, with what they are results of.
struct Record {
  /// With no outcomes yet, for the set-up that is saved in the model. Throws std::invalid_argument.
  Record(Task asked, std::shared_ptr<const model::Model> of);

  enum class Standing : std::uint8_t {
    Current,
    /// The set-up asks for other numbers of the same runs, or for another choice among them.
    Extensible,
    OtherSetup,
    OtherModel
  };
  /// If only names have changed, it takes up the new ones.
  Standing follow(const model::Model& now);
  /// Looks whether the table files, the plugins or the program have changed, which `follow` then goes by.
  void checkSources(const Library& library);

  Task task;
  std::shared_ptr<const model::Model> model;
  std::shared_ptr<Results> results;
  /// As the Study gave them.
  std::string tablesDigest;
  std::string pluginsFingerprint;
  /// Of the program that made the runs.
  std::string version;
  bool hasStaleSources = false;
};

/// One for the model as it is now. It starts with the outcomes of `earlier`, if those are of the same runs.
Record continuedRecord(Task task, const std::shared_ptr<const model::Model>& model, std::optional<Record> earlier);

/// Makes what the record lacks on `jobs` threads. Outcomes that it has are used if they succeeded, and the model's
/// tables and plugins are as they were. `report` gets the new ones at least ten times a second, and returns whether to
/// go on. Throws as a Study's constructor does.
void complete(Record& record, const std::shared_ptr<const Library>& library, const script::Limits& limits,
              unsigned jobs, const std::function<bool(std::span<const Outcome>)>& report);

inline constexpr std::size_t mostRecordBytes = std::size_t{4} << 30;
/// Beside the model's file.
QString recordPath(const QString& modelPath, Task task);
/// For a record with a conclusion.
std::string writeRecord(const Record& record);
/// `folder` is the model's. Throws std::runtime_error or std::invalid_argument.
Record readRecord(Task task, std::string_view bytes, const std::string& folder);

} // namespace devs::experiment
