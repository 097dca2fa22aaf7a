#include "debugger/cause_view.h"

#include "debugger/wording.h"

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
  if (!cause.port.empty()) {
    text = CauseView::tr("%1, and set %2 to %3").arg(text, port, cause.value.isNone() ? "nil" : valueText(cause.value));
  }
  if (cause.deadlineSet) {
    text = CauseView::tr("%1, next due at %2").arg(text, timeText(network, *cause.deadlineSet));
  }
  if (!cause.tie.order.empty()) {
    text += QStringLiteral(": %1.").arg(QString::fromStdString(describeOrder(cause.tie)));
  }
  return cause.byTimeOutAlone ? text + CauseView::tr(" The message was sent before its input was read.") : text;
}

} // namespace

CauseView::CauseView(RunController& run) : run_(run) {
  setObjectName("causes");
  setAccessibleName(tr("Causes"));
  setWordWrap(true);
  setTextElideMode(Qt::ElideNone);
  setResizeMode(Adjust);
  setAlternatingRowColors(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(ScrollPerPixel);
  connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    if (const Cause* cause = causeAt(item)) {
      Q_EMIT picked(cause->moment, cause->component);
    }
  });
  connect(this, &QListWidget::itemActivated, this, [this](const QListWidgetItem* item) {
    if (const Cause* cause = causeAt(item)) {
      Cause first = *cause;
      first.others.clear();
      search([first](Replay& replay) { return explainCause(replay, first, linksAtOnce); });
    }
  });
  const auto forget = [this] {
    task_.reset();
    showNote(tr("Select an event in the log, or double-click a variable under At this moment."));
  };
  forget();
  connect(&run, &RunController::cleared, this, forget);
  connect(&run, &RunController::futureDiscarded, this, forget);
}

void CauseView::explain(const LogEntry& entry) {
  showNote(tr("Looking back…"));
  search([entry](Replay& replay) { return explainEntry(replay, entry, linksAtOnce); });
}

void CauseView::explainValue(ComponentId atomic, const std::string& variable, Moment moment) {
  showNote(tr("Looking back…"));
  search([=](Replay& replay) { return explainVariable(replay, atomic, variable, moment, linksAtOnce); });
}

template <class Job> void CauseView::search(Job job) {
  task_ = run_.replay(std::move(job), [this](const std::vector<Cause>& chain) { showChain(chain); });
  connect(task_.get(), &ReplayTask::failed, this, &CauseView::showNote);
}

void CauseView::showNote(const QString& note) {
  const QSignalBlocker quiet(this);
  clear();
  causes_.clear();
  addItem(note);
}

void CauseView::showChain(const std::vector<Cause>& chain) {
  const QSignalBlocker quiet(this);
  clear();
  causes_.clear();
  const Network& network = *run_.frame().network;
  const auto dated = [&](const Cause& cause, const QString& text) {
    return tr("Time %1\n%2").arg(momentText(network, cause.moment), text);
  };
  for (const Cause& cause : chain) {
    // They are no earlier than the cause that is followed, so they go above it.
    for (const Cause& other : cause.others) {
      addCause(other, dated(other, tr("in part because %1").arg(causeText(network, other))))
          ->setForeground(color(Role::MutedText));
    }
    const QString text = causeText(network, cause);
    QListWidgetItem* item = addCause(cause, dated(cause, &cause == &chain.front() ? text : tr("because %1").arg(text)));
    if (cause.kind == Cause::Kind::Transition) {
      item->setForeground(color(kindRole(cause.transition)));
    }
    if (cause.tie.lateRound) {
      addCause(cause, QString::fromStdString(describeLateInput(network, cause.component, *cause.tie.lateRound)))
          ->setBackground(color(Role::Note));
    }
  }
  if (const Cause& last = chain.back(); last.kind == Cause::Kind::Transition || last.kind == Cause::Kind::Message) {
    addCause(last, tr("Double-click to go further back"))->setForeground(color(Role::Accent));
  }
  scrollToTop();
}

QListWidgetItem* CauseView::addCause(const Cause& cause, const QString& text) {
  // A record is one long word, unless a line may end after a comma.
  auto* item = new QListWidgetItem(QString(text).replace(QStringLiteral(",\""), QStringLiteral(", \"")), this);
  item->setData(Qt::UserRole, static_cast<int>(causes_.size()));
  causes_.push_back(cause);
  return item;
}

const Cause* CauseView::causeAt(const QListWidgetItem* item) const {
  const QVariant index = item != nullptr ? item->data(Qt::UserRole) : QVariant();
  return index.isValid() ? &causes_.at(index.toInt()) : nullptr;
}

} // namespace devs::gui
