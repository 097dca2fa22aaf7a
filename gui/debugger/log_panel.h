#pragma once

#include "simulation/event_log.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace devs::gui {

class CauseView;
class Focus;
class LogView;

/// The event log with its filter.
class LogPanel : public QWidget {
  Q_OBJECT

public:
  /// `causes` follows the selected row while it is in sight.
  LogPanel(RunController& run, Focus& focus, CauseView& causes);

  EventLog& log() { return *log_; }
  /// Explains the selected row, or says that one is needed.
  void explainSelected();

Q_SIGNALS:
  /// The causes should be brought into sight.
  void explained();

private:
  QLayout* makeFilterRow();
  void applyFilter();
  void showCount();
  void goTo(Moment moment, ComponentId component);

  RunController& run_;
  Focus& focus_;
  EventLog* log_;
  LogView* view_;
  CauseView* causes_;
  QLineEdit* component_;
  QComboBox* events_;
  QLineEdit* text_;
  QLabel* count_;
  QPushButton* why_;
};

} // namespace devs::gui
