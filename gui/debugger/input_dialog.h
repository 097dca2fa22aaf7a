#pragma once

#include <QDialog>

class QLabel;
class QTableView;

namespace devs::gui {

class Dialogs;
class JournalTable;
class RunController;

/// Loads, edits and saves all the input of a run. Accepting it starts the run afresh with that input.
class InputDialog : public QDialog {
  Q_OBJECT

public:
  /// A first row goes to the component at `path`, if that has an input.
  InputDialog(RunController& run, const std::string& path, Dialogs& dialogs, QWidget* parent);

private:
  void followRun();
  void load();
  void save();
  void removeSelected();

  RunController& run_;
  Dialogs& dialogs_;
  /// Null until the model is built.
  JournalTable* rows_ = nullptr;
  QTableView* view_;
  QLabel* status_;
  QList<QWidget*> needingRows_;
};

} // namespace devs::gui
