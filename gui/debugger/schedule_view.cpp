#include "debugger/schedule_view.h"

#include "debugger/wording.h"
#include "document/focus.h"
#include "simulation/run_controller.h"

#include <QHeaderView>
#include <QPainter>

namespace devs::gui {

ScheduleView::ScheduleView(RunController& run, Focus& focus) : run_(run) {
  setObjectName("scheduleView");
  setHeaderLabels({tr("Due"), tr("In"), tr("Component")});
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setResizeContentsPrecision(30);
  connect(&run, &RunController::frameReady, this, &ScheduleView::refresh);
  connect(&run, &RunController::stateChanged, this, &ScheduleView::refresh);
  connect(this, &QTreeWidget::itemClicked, this, [&focus](const QTreeWidgetItem* item) {
    focus.revealPath(item->data(0, Qt::UserRole).toString().toStdString());
  });
}

void ScheduleView::setActive(bool active) {
  active_ = active;
  refresh();
}

void ScheduleView::paintEvent(QPaintEvent* event) {
  QTreeWidget::paintEvent(event);
  if (topLevelItemCount() == 0 && run_.state() != RunState::Running) {
    QPainter painter(viewport());
    painter.setPen(color(Role::MutedText));
    const bool hasRun = run_.frame().network && !run_.outdated();
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                     hasRun ? tr("No deadline is pending.") : tr("Step (F10) to see what comes next."));
  }
}

void ScheduleView::refresh() {
  if (!active_) {
    return;
  }
  viewport()->update();
  const Frame& frame = run_.frame();
  std::multimap<Ticks, std::pair<ComponentId, QString>> coming;
  if (!run_.outdated()) {
    for (const Input& input : run_.journal()) {
      if (frame.network && input.moment > frame.cursor) {
        const QString port = QString::fromStdString(frame.network->portName(input.port));
        coming.insert(
            {input.moment.time, {input.port.component, QString(".%1 ← %2").arg(port, valueText(input.value))}});
      }
    }
    for (const Scheduled& scheduled : frame.schedule) {
      coming.insert({scheduled.deadline, {scheduled.atomic, {}}});
    }
  }

  // The rows are reused, so that the list keeps its scroll position while the run goes on.
  while (topLevelItemCount() > std::ssize(coming)) {
    delete topLevelItem(topLevelItemCount() - 1);
  }
  int row = 0;
  for (const auto& [time, what] : coming) {
    QTreeWidgetItem* item = row < topLevelItemCount() ? topLevelItem(row) : new QTreeWidgetItem(this);
    const QString path = pathText(*frame.network, what.first);
    item->setText(0, timeText(*frame.network, time));
    item->setText(1, time < tooFar ? ticksText(*frame.network, time - frame.cursor.time) : QString());
    item->setText(2, path + what.second);
    item->setData(0, Qt::UserRole, path);
    ++row;
  }
}

} // namespace devs::gui
