#include "panels/section_scroller.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace devs::gui {

SectionScroller::SectionScroller(QWidget* page, const QString& topTitle)
    : area_(new QScrollArea), jumps_(new QWidget), row_(new QHBoxLayout(jumps_)) {
  area_->setWidgetResizable(true);
  area_->setFocusPolicy(Qt::NoFocus);
  area_->setWidget(page);
  jumps_->setObjectName("sectionJumps");
  row_->setContentsMargins(8, 6, 8, 4);
  row_->setSpacing(4);
  row_->addStretch(1);
  addJump(topTitle, nullptr);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(jumps_);
  layout->addWidget(area_, 1);

  const QScrollBar* bar = area_->verticalScrollBar();
  connect(bar, &QScrollBar::rangeChanged, this, &SectionScroller::scrollToTarget, Qt::QueuedConnection);
  connect(bar, &QScrollBar::actionTriggered, this, [this] { holding_ = false; });
}

QWidget* SectionScroller::addJump(const QString& title, QWidget* heading) {
  auto* button = new QToolButton;
  button->setObjectName("jump to " + title);
  button->setText(title);
  row_->insertWidget(row_->count() - 1, button);
  connect(button, &QToolButton::clicked, this, [this, heading] {
    heading_ = heading;
    startOver();
  });
  return button;
}

void SectionScroller::setJumpsVisible(bool visible) { jumps_->setVisible(visible); }

void SectionScroller::keepInView(QWidget* field) {
  heading_ = nullptr;
  field_ = field;
  holding_ = true;
  QMetaObject::invokeMethod(this, &SectionScroller::scrollToTarget, Qt::QueuedConnection);
}

void SectionScroller::startOver() {
  field_ = nullptr;
  holding_ = heading_ != nullptr;
  area_->verticalScrollBar()->setValue(0);
  scrollToTarget();
  QMetaObject::invokeMethod(this, &SectionScroller::scrollToTarget, Qt::QueuedConnection);
}

void SectionScroller::showTop() {
  heading_ = nullptr;
  startOver();
}

void SectionScroller::scrollToTarget() {
  if (holding_ && field_) {
    area_->ensureWidgetVisible(field_);
  } else if (holding_ && heading_ != nullptr && heading_->isVisible()) {
    area_->verticalScrollBar()->setValue(heading_->mapTo(area_->widget(), QPoint()).y());
  }
}

} // namespace devs::gui
