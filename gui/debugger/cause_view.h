#pragma once

#include "session/explanation.h"
#include "simulation/replay_task.h"
#include "simulation/run_controller.h"

#include <QListWidget>

namespace devs::gui {

/// Answers "Why?": the chain of messages and deadlines behind an event, latest first.
class CauseView : public QListWidget {
  Q_OBJECT

public:
  explicit CauseView(RunController& run);

  void explain(const LogEntry& entry);
  void explainValue(ComponentId atomic, const std::string& variable, Moment moment);

Q_SIGNALS:
  void picked(devs::Moment moment, devs::ComponentId component);

private:
  template <class Job> void search(Job job);
  void showChain(const std::vector<Cause>& chain);
  void showNote(const QString& note);
  QListWidgetItem* addCause(const Cause& cause, const QString& text);
  [[nodiscard]] const Cause* causeAt(const QListWidgetItem* item) const;

  RunController& run_;
  /// Each item holds an index into this.
  std::vector<Cause> causes_;
  std::unique_ptr<ReplayTask> task_;
};

} // namespace devs::gui
