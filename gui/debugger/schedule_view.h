#pragma once

#include <QTreeWidget>

namespace devs::gui {

class Focus;
class RunController;

/// What comes after the cursor: the earliest deadlines, and the injected values that are still on their way.
class ScheduleView : public QTreeWidget {
  Q_OBJECT

public:
  ScheduleView(RunController& run, Focus& focus);

  /// While it is not active, it lags behind the run.
  void setActive(bool active);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  void refresh();

  RunController& run_;
  bool active_ = false;
};

} // namespace devs::gui
