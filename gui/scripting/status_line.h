#pragma once

#include <QWidget>

class QLabel;
class QToolButton;

namespace devs::gui {

/// A verdict at the foot of a panel, in plain text, with a button to the script's line where it names one.
class StatusLine : public QWidget {
  Q_OBJECT

public:
  explicit StatusLine(const QString& name);

  void showProgress(const QString& text);
  void showSuccess(const QString& text);
  /// `line` counts from 1, or is 0.
  void showError(const QString& text, int line = 0);

Q_SIGNALS:
  void lineRequested(int line);

private:
  void display(const QString& text, const QIcon& mark, int line);

  QToolButton* mark_;
  QLabel* text_;
  QToolButton* goToLine_;
  int line_ = 0;
};

} // namespace devs::gui
