#pragma once

#include "session/explanation.h"
#include "simulation/replay_task.h"
#include "simulation/run_controller.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QTreeWidget>

namespace devs::gui {

class Focus;

/// The selected atomic at the cursor: its last transition, its state with the changes marked, and its deadline.
/// It is as tall as its rows, and hides itself when there is nothing to show.
class MomentInspector : public QTreeWidget {
  Q_OBJECT

public:
  MomentInspector(RunController& run, Focus& focus);

Q_SIGNALS:
  void variableQuestioned(devs::ComponentId atomic, const std::string& name, devs::Moment moment);

private:
  struct Subject {
    ComponentId atomic;
    Moment moment;
    Ticks time;

    bool operator==(const Subject&) const = default;
  };

  [[nodiscard]] std::optional<Subject> subject() const;
  void follow();
  void forget();
  void present(const AtomicRecord& record, Moment moment);
  QTreeWidgetItem* addRow(const QString& name, const QString& text, QTreeWidgetItem* group = nullptr);
  void addParagraph(const QString& text);
  void addMessages(const QString& title, const std::vector<TransitionRecord::Message>& messages);
  void addState(const AtomicRecord& record);
  void fitHeight();

  RunController& run_;
  Focus& focus_;
  std::optional<Subject> asked_;
  std::unique_ptr<ReplayTask> task_;
  QElapsedTimer taskTime_;
  QTimer rest_;
};

} // namespace devs::gui
