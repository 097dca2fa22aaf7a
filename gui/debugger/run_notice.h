#pragma once

#include "theme/theme.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace devs::gui {

class Focus;
class RunController;

/// A card over the foot of the canvas that says why the run stopped: a failure, a refusal or a breakpoint.
class RunNotice : public QFrame {
  Q_OBJECT

public:
  RunNotice(RunController& run, Focus& focus, QWidget& canvas);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

private:
  void follow();
  void showRemarks();
  void showFailure();
  void present(Role role, const QString& title, const QString& message);
  void place();
  void revealCulprit();

  RunController& run_;
  Focus& focus_;
  QLabel* title_;
  QLabel* message_;
  QPushButton* reveal_;
  QPushButton* loop_;
  Role role_ = Role::Error;
  bool paused_ = false;
};

} // namespace devs::gui
