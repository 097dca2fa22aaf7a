#pragma once

#include "session/model_tests.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace devs::gui {

class Channel;
class Document;

/// The model's tests with their verdicts. While it is in view, it runs them again after every change.
class TestsPanel : public QWidget {
  Q_OBJECT

public:
  explicit TestsPanel(Document& document);
  ~TestsPanel() override;

  void setInView(bool inView);

Q_SIGNALS:
  /// None fail while they are yet to run.
  void judged(std::size_t failures);
  /// `moment` is that of the first difference, or the start.
  void debuggerRequested(const devs::model::Test& test, devs::Moment moment);
  void reworkRequested(const devs::model::Test& test);

private:
  QPushButton* addButton(const char* name, const QString& text, const std::function<void(std::size_t)>& act);
  void schedule();
  void run();
  void showVerdict(std::size_t index, const Verdict& verdict);
  void showSelection();
  void rename(const QTreeWidgetItem* item);

  Document& document_;
  QTreeWidget* list_;
  QLabel* summary_;
  QLabel* detail_;
  QList<QPushButton*> buttons_;
  /// Of the first tests, as far as they have been run.
  std::vector<Verdict> verdicts_;
  std::shared_ptr<Channel> job_;
  QTimer pause_;
  bool inView_ = false;
};

} // namespace devs::gui
