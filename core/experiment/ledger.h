#pragma once

#include "experiment/results.h"
#include "experiment/study.h"

#include <QFile>

namespace devs::experiment {

/// A file that lists the successful runs as they finish, so that an experiment that was stopped can go on.
/// Every function throws std::runtime_error if the file cannot be used.
class Ledger {
public:
  Ledger(const QString& path, const Study& study);

  /// Starts the file afresh. If it lists runs of an unfinished experiment, it is renamed first, and its new path is
  /// returned.
  std::optional<QString> start();
  /// Adds the listed runs to `results` and goes on after them, or starts afresh if there is no file. It refuses a
  /// file made for another model, design or build of a plugin, and leaves it as it is.
  void resume(Results& results);
  void append(std::span<const Outcome> outcomes);
  /// Notes that no run is left to make, so that `start` need not keep the file.
  void markComplete();
  void remove() { file_.remove(); }

private:
  [[nodiscard]] bool isUnfinished();
  void open(QIODevice::OpenMode mode);
  void write(const std::string& bytes);
  [[noreturn]] void reject(const std::string& reason) const;

  QFile file_;
  /// A line that stands for something that must stay the same.
  struct Seal {
    std::string line;
    const char* complaint;
  };
  std::vector<Seal> seals_;
};

} // namespace devs::experiment
