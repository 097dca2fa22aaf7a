#pragma once

#include "session/first_difference.h"
#include "simulation/replay_task.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace devs::gui {

class Dialogs;
class Document;
class Focus;
class RunController;

/// The kept runs, each with how the model has changed since, and the round in which one parts from the present run.
class ComparePanel : public QWidget {
  Q_OBJECT

public:
  ComparePanel(Document& document, Focus& focus, RunController& run, Dialogs& dialogs);

  /// Asks for a name.
  void keepRun();
  /// With the selected run.
  void goToFirstDifference();

protected:
  void showEvent(QShowEvent* event) override;

private:
  QLayout* makeBar();
  [[nodiscard]] std::optional<std::size_t> selectedRun() const;
  void listRuns();
  void enableButtons();
  /// Asks until `take` accepts a name, or the user cancels.
  void askForName(const QString& title, QString name, const std::function<void(const QString&)>& take);
  void showDifference(const Difference& difference, const QString& keptTitle, const Network& network);
  void forgetDifference();

  Document& document_;
  Focus& focus_;
  RunController& run_;
  Dialogs& dialogs_;
  QTreeWidget* runs_;
  std::array<QTreeWidget*, 2> sides_;
  QLabel* status_;
  QPushButton* keep_;
  QPushButton* go_;
  QPushButton* rename_;
  QPushButton* remove_;
  std::unique_ptr<ReplayTask> search_;
};

} // namespace devs::gui
