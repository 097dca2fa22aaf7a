#pragma once

#include "simulation/explanation.h"

#include <QTreeWidget>

namespace devs::gui {

/// Answers "Why?": the chain of messages and deadlines behind an event, latest first.
class CauseView : public QTreeWidget {
  Q_OBJECT

public:
  explicit CauseView(RunController& run);

  void explain(const LogEntry& entry);

Q_SIGNALS:
  void picked(devs::Moment moment, devs::ComponentId component);

private:
  template <class Job> void search(Job job);
  void showChain(const std::vector<Cause>& chain);
  void showNote(const QString& note);
  QTreeWidgetItem* itemFor(const Cause& cause);
  [[nodiscard]] const Cause* causeAt(const QTreeWidgetItem* item) const;

  RunController& run_;
  /// Each item holds an index into this.
  std::vector<Cause> causes_;
  std::unique_ptr<ReplayTask> task_;
};

} // namespace devs::gui
