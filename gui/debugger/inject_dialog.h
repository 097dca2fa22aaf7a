#pragma once

#include <devs/simulator.h>

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;

namespace devs::gui {

class Dialogs;
class Focus;
class RunController;

/// Asks for a value to send to an input or a live parameter, and adds it to the journal of the paused run.
class InjectDialog : public QDialog {
  Q_OBJECT

public:
  /// It offers the components of the open level, starting with the selected one, and takes any other path as typed.
  InjectDialog(RunController& run, const Focus& focus, Dialogs& dialogs, QWidget* parent);

  void accept() override;

private:
  void followRun();
  void listPorts();
  /// Throws std::invalid_argument, with a message for the user.
  [[nodiscard]] Input readInput() const;
  [[nodiscard]] Moment readMoment() const;

  RunController& run_;
  Dialogs& dialogs_;
  QComboBox* component_;
  QComboBox* port_;
  QLineEdit* value_;
  QLabel* reading_;
  QLineEdit* time_;
  QLabel* problem_;
};

} // namespace devs::gui
