#pragma once

#include "experiment/results.h"

#include <QObject>

namespace devs::gui {

class Channel;
class Document;

/// Runs one experiment at a time in the background, and holds its results. No call waits for a thread.
class ExperimentRunner : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;
  ~ExperimentRunner() override;

  /// Runs the set-up that is saved in the document. Throws std::invalid_argument if that is malformed.
  /// With `keepFinished`, the present results are of the same runs, and those that succeeded are not made again.
  void start(const Document& document, bool keepFinished);
  /// Keeps the runs that have finished.
  void cancel();
  void clear();

  [[nodiscard]] bool running() const { return channel_ != nullptr; }
  /// Null before the first experiment, and after one that was refused.
  [[nodiscard]] const std::shared_ptr<experiment::Results>& results() const { return results_; }

Q_SIGNALS:
  /// `results` points elsewhere.
  void replaced();
  /// Runs have finished, or `running` has changed. A few times a second at most.
  void progressed();
  void refused(const QString& message);

private:
  class Job;
  void stop();

  std::shared_ptr<Channel> channel_;
  std::shared_ptr<experiment::Results> results_;
};

} // namespace devs::gui
