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
  setUniformRowHeights(true);
  setSelectionMode(NoSelection);
  setFocusPolicy(Qt::NoFocus);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  hide();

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
  if (component == nullptr || !frame.network || run_.outdated()) {
    return std::nullopt;
  }
  const auto id = frame.network->find(focus_.pathOf(component->name));
  return id && frame.network->type(*id) != nullptr ? std::optional(Subject{*id, frame.cursor}) : std::nullopt;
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
  task_ = run_.replay([at = *wanted](Replay& replay) { return inspectAtomic(replay, at.atomic, at.moment); },
                      [this, at = *wanted](const AtomicRecord& record) {
                        // While the run goes on, this takes a quarter of one processor at most.
                        rest_.start(static_cast<int>(3 * taskTime_.elapsed()));
                        task_.reset();
                        present(record, at.moment);
                      });
  connect(task_.get(), &ReplayTask::failed, this, &QWidget::hide);
}

void MomentInspector::present(const AtomicRecord& record, Moment moment) {
  const Network& network = *run_.frame().network;
  clear();
  if (const auto& last = record.last) {
    addRow(tr("Last ran"), kindText(last->kind))->setForeground(1, color(kindRole(last->kind)));
    addRow(tr("At"), momentText(network, last->moment));
    addRow("e", timeText(network, last->elapsed));
    addMessages(tr("Bag"), last->bag);
    addMessages(tr("Output"), last->sent);
    addMessages(tr("Output a round later"), last->sentNext);
  } else {
    addRow(tr("Last ran"), "init");
  }
  addState(record);
  if (!record.contents.isNone()) {
    addRow(tr("Contents"), valueText(record.contents));
  }
  QString deadline = record.deadline == never ? tr("none") : timeText(network, record.deadline);
  if (record.deadline < tooFar) {
    deadline = tr("%1, in %2").arg(deadline, timeText(network, record.deadline - moment.time));
  }
  addRow(tr("Next deadline"), deadline);
  fitHeight();
  show();
}

QTreeWidgetItem* MomentInspector::addRow(const QString& name, const QString& text, QTreeWidgetItem* group) {
  auto* item = new QTreeWidgetItem(group != nullptr ? group : invisibleRootItem(), {name, text});
  item->setToolTip(1, text.isEmpty() ? QString() : plainToolTip(text));
  item->setExpanded(true);
  if (group == nullptr) {
    item->setForeground(0, color(Role::MutedText));
    item->setFirstColumnSpanned(text.isEmpty());
  }
  return item;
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
  std::map<std::string, std::pair<Value, Value>> variables;
  for (const Field& field : record.last ? record.last->stateBefore : record.state) {
    variables[field.name].first = field.value;
  }
  for (const Field& field : record.state) {
    variables[field.name].second = field.value;
  }
  const auto spell = [](const Value& value) { return value.isNone() ? tr("not set") : valueText(value); };
  QTreeWidgetItem* group = variables.empty() ? nullptr : addRow(tr("State"), {});
  for (const auto& [name, values] : variables) {
    if (group->childCount() == mostRowsInGroup) {
      addRow("…", tr("%L1 in all").arg(variables.size()), group);
      break;
    }
    const auto& [before, after] = values;
    const QString text = before == after ? spell(after) : spell(before) + " → " + spell(after);
    QTreeWidgetItem* item = addRow(QString::fromStdString(name), text, group);
    if (before != after) {
      item->setForeground(1, color(Role::Accent));
      item->setBackground(0, color(Role::Selection));
      item->setBackground(1, color(Role::Selection));
    }
  }
}

void MomentInspector::fitHeight() {
  int rows = topLevelItemCount();
  for (int index = 0; index < topLevelItemCount(); ++index) {
    rows += topLevelItem(index)->childCount();
  }
  setFixedHeight(rows * sizeHintForRow(0) + 2);
}

} // namespace devs::gui
