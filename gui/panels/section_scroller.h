#pragma once

#include <QPointer>
#include <QWidget>

class QHBoxLayout;
class QScrollArea;

namespace devs::gui {

/// Scrolls a long page, under a row of buttons that jump to its sections. What was jumped to stays in view while the
/// page is rebuilt, until the user scrolls.
class SectionScroller : public QWidget {
public:
  /// `topTitle` names the button for the top of the page.
  SectionScroller(QWidget* page, const QString& topTitle);

  /// The button is for the caller to hide with its section.
  QWidget* addJump(const QString& title, QWidget* heading);
  void setJumpsVisible(bool visible);
  void keepInView(QWidget* field);
  /// For a page about something else: goes to the section last jumped to, or to the top.
  void startOver();
  /// The same, always to the top.
  void showTop();

private:
  void scrollToTarget();

  QScrollArea* area_;
  QWidget* jumps_;
  QHBoxLayout* row_;
  QWidget* heading_ = nullptr;
  QPointer<QWidget> field_;
  bool holding_ = false;
};

} // namespace devs::gui
