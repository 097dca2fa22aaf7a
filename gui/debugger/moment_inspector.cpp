#include "debugger/moment_inspector.h"

#include "debugger/wording.h"
#include "document/focus.h"

#include <QHeaderView>

namespace devs::gui {
namespace {

constexpr int mostRowsInGroup = 40;

} // namespace

MomentInspector::MomentInspector(RunController& run, Focus& focus) : run_(run), focus_(focus) {
  setObjectName("momentInspector");
  setColumnCount(2);
  setHeaderHidden(true);
  header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  header()->setMaximumSectionSize(140);
  setRootIsDecorated(false);
  setItemsExpandable(false);
  setIndentation(10);
  setWordWrap(true);
  setSelectionMode(NoSelection);
  setFocusPolicy(Qt::NoFocus);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  hide();

  connect(this, &QTreeWidget::itemDoubleClicked, this, [this](const QTreeWidgetItem* item) {
    if (const QVariant name = item->data(0, Qt::UserRole); name.isValid() && asked_) {
      Q_EMIT variableQuestioned(asked_->atomic, name.toString().toStdString(), asked_->moment);
    }
  });
  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, &MomentInspector::follow);
  connect(&run, &RunController::frameReady, this, &MomentInspector::follow);
  connect(&run, &RunController::stateChanged, this, &MomentInspector::follow);
  connect(&run, &RunController::cleared, this, &MomentInspector::forget);
  connect(&run, &RunController::futureDiscarded, this, &MomentInspector::forget);
  connect(&focus, &Focus::selectionChanged, this, &MomentInspector::follow);
  connect(&focus, &Focus::levelChanged, this, &MomentInspector::follow);
  connect(&Theme::instance(), &Theme::changed, this, [this] {
    forget();
    follow();
  });
}

std::optional<MomentInspector::Subject> MomentInspector::subject() const {
  const Frame& frame = run_.frame();
  const model::Component* component = focus_.selectedComponent();
  if ((component == nullptr && !focus_.isInDiagram()) || !frame.network || run_.outdated()) {
    return std::nullopt;
  }
  const auto id = frame.network->find(component != nullptr ? focus_.selectedPath() : focus_.path());
  return id && frame.network->type(*id) != nullptr ? std::optional(Subject{*id, frame.cursor, frame.shownTime()})
                                                   : std::nullopt;
}

void MomentInspector::forget() {
  task_.reset();
  asked_.reset();
  rest_.stop();
  hide();
}

void MomentInspector::follow() {
  const std::optional<Subject> wanted = subject();
  if (!wanted || (asked_ && asked_->atomic != wanted->atomic)) {
    forget();
  }
  if (!wanted || wanted == asked_ || (run_.state() == RunState::Running && (task_ || rest_.isActive()))) {
    return;
  }
  asked_ = wanted;
  taskTime_.start();
  task_ = run_.replay([at = *wanted](Replay& replay) { return inspectAtomic(replay, at.atomic, at.moment, at.time); },
                      [this, at = *wanted](const AtomicRecord& record) {
                        // While the run goes on, this takes a quarter of one processor at most.
                        rest_.start(static_cast<int>(3 * taskTime_.elapsed()));
                        task_.reset();
                        present(record, {at.time, at.moment.round});
                      });
  connect(task_.get(), &ReplayTask::failed, this, &QWidget::hide);
}

void MomentInspector::present(const AtomicRecord& record, Moment moment) {
  const Network& network = *run_.frame().network;
  clear();
  if (const auto& last = record.last) {
    addRow(tr("Last ran"), kindText(last->kind))->setForeground(1, color(kindRole(last->kind)));
    addRow(tr("At"), momentText(network, last->moment));
    addRow("e", ticksText(network, last->elapsed));
    if (!last->tie.order.empty()) {
      addParagraph(tr("It ran %1.").arg(QString::fromStdString(last->tie.order)));
    }
    if (last->tie.lateRound) {
      addParagraph(QString::fromStdString(describeLateInput(network, asked_->atomic, *last->tie.lateRound)));
    }
    addMessages(tr("Bag"), last->bag);
    addMessages(tr("Output"), last->sent);
    addMessages(tr("Output a round later"), last->sentNext);
  } else {
    addRow(tr("Last ran"), "init");
  }
  addState(record);
  if (const Value* arrow = record.contents.find("last_arrow")) {
    addRow(tr("Last arrow"), *arrow == 0 ? tr("none") : valueText(*arrow));
  } else if (!record.contents.isNone()) {
    addRow(tr("Contents"), valueText(record.contents));
  }
  QString deadline = record.deadline == never ? tr("none") : timeText(network, record.deadline);
  if (record.deadline < tooFar) {
    deadline = tr("%1, in %2").arg(deadline, ticksText(network, record.deadline - moment.time));
  }
  addRow(tr("Next deadline"), deadline);
  fitHeight();
  show();
}

QTreeWidgetItem* MomentInspector::addRow(const QString& name, const QString& text, QTreeWidgetItem* group) {
  auto* item = new QTreeWidgetItem(group != nullptr ? group : invisibleRootItem(), {name, text});
  item->setToolTip(1, text.isEmpty() ? QString() : plainToolTip(text));
  item->setExpanded(true);
  item->setSizeHint(1, {0, fontMetrics().height() + 4});
  if (group == nullptr) {
    item->setForeground(0, color(Role::MutedText));
    item->setFirstColumnSpanned(text.isEmpty());
  }
  return item;
}

void MomentInspector::addParagraph(const QString& text) {
  constexpr int margin = 16;
  QTreeWidgetItem* item = addRow(text, {});
  item->setForeground(0, color(Role::Text));
  item->setBackground(0, color(Role::Note));
  const int room = std::max(parentWidget() != nullptr ? parentWidget()->width() : 0, 220) - margin;
  item->setSizeHint(0, {0, fontMetrics().boundingRect(0, 0, room, 0, Qt::TextWordWrap, text).height() + 8});
}

void MomentInspector::addMessages(const QString& title, const std::vector<TransitionRecord::Message>& messages) {
  QTreeWidgetItem* group = messages.empty() ? nullptr : addRow(title, {});
  for (const TransitionRecord::Message& message : messages) {
    if (group->childCount() == mostRowsInGroup) {
      addRow("…", tr("%L1 in all").arg(messages.size()), group);
      break;
    }
    addRow(QString::fromStdString(message.port), valueText(message.value), group);
  }
}

void MomentInspector::addState(const AtomicRecord& record) {
  // Before the last transition, between its halves if it had two, and now.
  std::vector<std::span<const Field>> stages{record.last ? record.last->stateBefore : record.state};
  if (record.last && !record.last->tie.between.empty()) {
    stages.emplace_back(record.last->tie.between);
  }
  stages.emplace_back(record.state);
  std::map<std::string, std::vector<Value>> variables;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    for (const Field& field : stages[stage]) {
      variables.try_emplace(field.name, stages.size()).first->second[stage] = field.value;
    }
  }
  const auto formatValue = [](const Value& value) { return value.isNone() ? tr("not set") : valueText(value); };
  QTreeWidgetItem* group =
      variables.empty() ? nullptr : addRow(stages.size() > 2 ? tr("State: before → between → after") : tr("State"), {});
  for (const auto& [name, values] : variables) {
    if (group->childCount() == mostRowsInGroup) {
      addRow("…", tr("%L1 in all").arg(variables.size()), group);
      break;
    }
    const bool changed = std::ranges::count(values, values.front()) < std::ssize(values);
    QStringList texts;
    std::ranges::transform(std::span(values).first(changed ? values.size() : 1), std::back_inserter(texts),
                           formatValue);
    QTreeWidgetItem* item = addRow(QString::fromStdString(name), texts.join(" → "), group);
    item->setData(0, Qt::UserRole, QString::fromStdString(name));
    item->setToolTip(0, tr("Double-click to see why it has this value"));
    if (changed) {
      item->setForeground(1, color(Role::Accent));
      item->setBackground(0, color(Role::Selection));
      item->setBackground(1, color(Role::Selection));
    }
  }
}

void MomentInspector::fitHeight() {
  int total = 2;
  for (QTreeWidgetItemIterator item(this); *item != nullptr; ++item) {
    total += indexRowSizeHint(indexFromItem(*item));
  }
  setFixedHeight(total);
}

} // namespace devs::gui
