#include "debugger/cause_view.h"

#include "debugger/wording.h"

#include <QHeaderView>

namespace devs::gui {
namespace {

constexpr std::size_t linksAtOnce = 24;

QString causeText(const Network& network, const Cause& cause) {
  const QString path = pathText(network, cause.component);
  const QString port = QString::fromStdString(cause.port);
  QString text;
  switch (cause.kind) {
  case Cause::Kind::Message:
    return CauseView::tr("%1.%2 sent %3").arg(path, port, valueText(cause.value));
  case Cause::Kind::FromOutside:
    return CauseView::tr("%1.%2 got %3 from outside").arg(path, port, valueText(cause.value));
  case Cause::Kind::Start:
    text = CauseView::tr("%1 started").arg(path);
    break;
  case Cause::Kind::Transition:
    text = CauseView::tr("%1 ran %2").arg(path, kindText(cause.transition));
    break;
  }
  return cause.deadlineSet ? CauseView::tr("%1, next due at %2").arg(text, timeText(network, *cause.deadlineSet))
                           : text;
}

} // namespace

CauseView::CauseView(RunController& run) : run_(run) {
  setObjectName("causes");
  setHeaderLabels({tr("Time"), tr("Round"), tr("Each row happened because of the next")});
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  setRootIsDecorated(false);
  setIndentation(10);
  setUniformRowHeights(true);
  setExpandsOnDoubleClick(false);
  connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
    if (const Cause* cause = causeAt(item)) {
      Q_EMIT picked(cause->moment, cause->component);
    }
  });
  connect(this, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
    if (const Cause* cause = causeAt(item)) {
      Cause first = *cause;
      first.others.clear();
      search([first](Replay& replay) { return explainCause(replay, first, linksAtOnce); });
    }
  });
  const auto forget = [this] {
    task_.reset();
    showNote(tr("Select an event in the log."));
  };
  forget();
  connect(&run, &RunController::cleared, this, forget);
  connect(&run, &RunController::futureDiscarded, this, forget);
}

void CauseView::explain(const LogEntry& entry) {
  showNote(tr("Looking back…"));
  search([entry](Replay& replay) { return explainEntry(replay, entry, linksAtOnce); });
}

template <class Job> void CauseView::search(Job job) {
  task_ = run_.replay(std::move(job), [this](const std::vector<Cause>& chain) { showChain(chain); });
  connect(task_.get(), &ReplayTask::failed, this, &CauseView::showNote);
}

void CauseView::showNote(const QString& note) {
  const QSignalBlocker quiet(this);
  clear();
  causes_.clear();
  addTopLevelItem(new QTreeWidgetItem({{}, {}, note}));
}

void CauseView::showChain(const std::vector<Cause>& chain) {
  const QSignalBlocker quiet(this);
  clear();
  causes_.clear();
  for (const Cause& cause : chain) {
    QTreeWidgetItem* item = itemFor(cause);
    addTopLevelItem(item);
    for (const Cause& other : cause.others) {
      QTreeWidgetItem* child = itemFor(other);
      child->setText(2, tr("and %1").arg(child->text(2)));
      child->setForeground(2, color(Role::MutedText));
      item->addChild(child);
    }
  }
  if (const Cause& last = chain.back(); last.kind == Cause::Kind::Transition || last.kind == Cause::Kind::Message) {
    QTreeWidgetItem* more = itemFor(last);
    more->setText(0, {});
    more->setText(1, {});
    more->setText(2, tr("Double-click to go further back"));
    more->setForeground(2, color(Role::Accent));
    addTopLevelItem(more);
  }
  expandAll();
  scrollToTop();
}

QTreeWidgetItem* CauseView::itemFor(const Cause& cause) {
  const Network& network = *run_.frame().network;
  auto* item = new QTreeWidgetItem(
      {timeText(network, cause.moment.time), QString::number(cause.moment.round), causeText(network, cause)});
  item->setToolTip(2, plainToolTip(item->text(2)));
  if (cause.kind == Cause::Kind::Transition) {
    item->setForeground(2, color(kindRole(cause.transition)));
  }
  item->setData(0, Qt::UserRole, static_cast<int>(causes_.size()));
  causes_.push_back(cause);
  return item;
}

const Cause* CauseView::causeAt(const QTreeWidgetItem* item) const {
  const QVariant index = item != nullptr ? item->data(0, Qt::UserRole) : QVariant();
  return index.isValid() ? &causes_.at(index.toInt()) : nullptr;
}

} // namespace devs::gui
