#include "debugger/compare_panel.h"

#include "debugger/wording.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/differences.h"
#include "session/history.h"
#include "simulation/kept_runs.h"
#include "simulation/run_controller.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace devs::gui {
namespace {

QTreeWidget* makeCompareList(const QString& name) {
  auto* list = new QTreeWidget;
  list->setObjectName(name);
  list->setRootIsDecorated(false);
  list->setItemsExpandable(false);
  list->setIndentation(12);
  list->setUniformRowHeights(true);
  return list;
}

QTreeWidgetItem* addCompareRow(QTreeWidgetItem* parent, const QString& text, Role ink = Role::Text) {
  auto* item = new QTreeWidgetItem(parent, {text});
  item->setToolTip(0, plainToolTip(text));
  item->setForeground(0, color(ink));
  item->setExpanded(true);
  return item;
}

/// From the kept run to the next one.
QStringList changesSince(const KeptRun& kept, const model::Model& model, const RunController& run) {
  QStringList lines;
  const RunVariant& then = kept.history->variant();
  if (then.replication != run.variant().replication) {
    lines << ComparePanel::tr("replication: %1 → %2").arg(then.replication).arg(run.variant().replication);
  }
  for (const auto& more : {describeDifferences(then.overrides, run.variant().overrides),
                           describeDifferences(*kept.history->source().model, model)}) {
    std::ranges::transform(more, std::back_inserter(lines), &QString::fromStdString);
  }
  if (const std::size_t injected = kept.history->journal().size(); injected > 0) {
    lines << ComparePanel::tr("values injected into it: %1").arg(injected);
  }
  constexpr qsizetype mostLines = 30;
  if (lines.size() > mostLines) {
    lines = lines.first(mostLines) << ComparePanel::tr("and %L1 more").arg(lines.size() - mostLines);
  }
  return lines.isEmpty() ? QStringList{ComparePanel::tr("the model is the same")} : lines;
}

QString differenceRowText(const Difference::Row& row) {
  const QString path = QString::fromStdString(row.path);
  const QString name = QString::fromStdString(row.name);
  switch (row.event) {
  case trace::Event::Output:
    return ComparePanel::tr("%1.%2 sent %3").arg(path, name, valueText(row.value));
  case trace::Event::Input:
    return ComparePanel::tr("%1.%2 got %3").arg(path, name, valueText(row.value));
  case trace::Event::State:
    return ComparePanel::tr("%1.%2 = %3")
        .arg(path, name, row.value.isNone() ? ComparePanel::tr("not set") : valueText(row.value));
  case trace::Event::Added:
    return ComparePanel::tr("%1 was added").arg(path);
  case trace::Event::Removed:
    return ComparePanel::tr("%1 was removed").arg(path);
  default:
    return ComparePanel::tr("%1 ran %2").arg(path, QString::fromStdString(std::string(trace::eventName(row.event))));
  }
}

void showSide(QTreeWidget& list, const QString& title, const Difference::Side& side, const Network& network) {
  list.clear();
  list.setHeaderLabel(title);
  QTreeWidgetItem* top = list.invisibleRootItem();
  if (!side.failure.empty()) {
    addCompareRow(top, ComparePanel::tr("It fails %1").arg(QString::fromStdString(side.failure)), Role::Error);
  } else if (side.rows.empty()) {
    addCompareRow(top,
                  side.next ? ComparePanel::tr("Nothing until time %1").arg(momentText(network, *side.next))
                            : ComparePanel::tr("Nothing more happens"),
                  Role::MutedText);
  }
  for (const Difference::Row& row : side.rows) {
    QTreeWidgetItem* item = addCompareRow(top, differenceRowText(row), row.differs ? Role::Text : Role::MutedText);
    if (row.differs) {
      item->setBackground(0, color(Role::Note));
    }
  }
  list.show();
}

} // namespace

ComparePanel::ComparePanel(Document& document, Focus& focus, RunController& run, Dialogs& dialogs)
    : document_(document), focus_(focus), run_(run), dialogs_(dialogs), runs_(makeCompareList("keptRuns")),
      sides_{makeCompareList("thisSide"), makeCompareList("keptSide")}, status_(plainLabel("compareStatus", "muted")),
      keep_(new QPushButton(tr("Keep This Run…"))), go_(new QPushButton(tr("Go to First Difference"))),
      rename_(new QPushButton(tr("Name…"))), remove_(new QPushButton(tr("Remove"))) {
  runs_->setHeaderLabel(tr("Kept runs, and what has changed since"));
  auto* splitter = new QSplitter;
  splitter->setChildrenCollapsible(false);
  for (QTreeWidget* list : {runs_, sides_[0], sides_[1]}) {
    splitter->addWidget(list);
  }
  splitter->setSizes({1000, 1100, 1100});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(makeBar());
  layout->addWidget(splitter, 1);

  connect(runs_, &QTreeWidget::currentItemChanged, this, &ComparePanel::enableButtons);
  connect(runs_, &QTreeWidget::itemActivated, this, &ComparePanel::goToFirstDifference);
  connect(&run.kept(), &KeptRuns::changed, this, &ComparePanel::forgetDifference);
  connect(&run.kept(), &KeptRuns::changed, this, &ComparePanel::listRuns);
  connect(&run, &RunController::cleared, this, &ComparePanel::forgetDifference);
  connect(&run, &RunController::futureDiscarded, this, &ComparePanel::forgetDifference);
  connect(&run, &RunController::frameReady, this, &ComparePanel::enableButtons);
  connect(&Theme::instance(), &Theme::changed, this, &ComparePanel::listRuns);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.outdatesRun) {
      forgetDifference();
      listRuns();
    }
  });
  forgetDifference();
  listRuns();
}

QLayout* ComparePanel::makeBar() {
  keep_->setObjectName("keepThisRun");
  go_->setObjectName("findDifference");
  go_->setToolTip(tr("Take the debugger to the first round in which this run and the selected one part ways"));
  rename_->setObjectName("nameKeptRun");
  rename_->setToolTip(tr("A run with a name stays until you remove it, or close the model"));
  remove_->setObjectName("removeKeptRun");
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  connect(keep_, &QPushButton::clicked, this, &ComparePanel::keepRun);
  connect(go_, &QPushButton::clicked, this, &ComparePanel::goToFirstDifference);
  connect(remove_, &QPushButton::clicked, this, [this] { run_.kept().remove(selectedRun().value()); });
  connect(rename_, &QPushButton::clicked, this, [this] {
    const std::size_t index = selectedRun().value();
    askForName(tr("Name Run"), run_.kept().runs()[index]->name,
               [&](const QString& name) { run_.kept().rename(index, name); });
  });
  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(6, 4, 6, 4);
  bar->setSpacing(6);
  for (QPushButton* button : {keep_, rename_, remove_, go_}) {
    bar->addWidget(button);
  }
  bar->addWidget(status_, 1);
  return bar;
}

void ComparePanel::showEvent(QShowEvent* /*event*/) { listRuns(); }

std::optional<std::size_t> ComparePanel::selectedRun() const {
  QTreeWidgetItem* item = runs_->currentItem();
  const int row = item == nullptr ? -1 : runs_->indexOfTopLevelItem(item->parent() != nullptr ? item->parent() : item);
  return row >= 0 && row < std::ssize(run_.kept().runs()) ? std::optional<std::size_t>(row) : std::nullopt;
}

void ComparePanel::listRuns() {
  const int selected = static_cast<int>(selectedRun().value_or(0));
  runs_->clear();
  for (const auto& kept : run_.kept().runs()) {
    QTreeWidgetItem* item = addCompareRow(runs_->invisibleRootItem(),
                                          tr("%1, to time %2").arg(kept->title(), timeText(*kept->network, kept->end)));
    QFont bold = runs_->font();
    bold.setWeight(QFont::DemiBold);
    item->setFont(0, bold);
    for (const QString& line : isVisible() ? changesSince(*kept, document_.model(), run_) : QStringList()) {
      addCompareRow(item, line);
    }
  }
  if (run_.kept().runs().empty()) {
    addCompareRow(runs_->invisibleRootItem(), tr("Keep a run, or edit the model and run it again, to compare the two."),
                  Role::MutedText)
        ->setFlags(Qt::ItemIsEnabled);
  } else {
    runs_->setCurrentItem(runs_->topLevelItem(std::min(selected, runs_->topLevelItemCount() - 1)));
  }
  enableButtons();
}

void ComparePanel::enableButtons() {
  keep_->setEnabled(run_.frame().network != nullptr);
  for (QPushButton* button : {go_, rename_, remove_}) {
    button->setEnabled(selectedRun().has_value());
  }
}

void ComparePanel::askForName(const QString& title, QString name, const std::function<void(const QString&)>& take) {
  const QString label = tr("A name for the run, as charts will show it:");
  QString prompt = label;
  while (const std::optional<QString> answer = dialogs_.askText(title, prompt, name)) {
    name = answer->simplified();
    try {
      if (!name.isEmpty()) {
        take(name);
        return;
      }
    } catch (const std::invalid_argument& error) {
      prompt = label + u'\n' + error.what();
    }
  }
}

void ComparePanel::keepRun() {
  run_.pause();
  const auto named = std::ranges::count(run_.kept().runs(), false, &KeptRun::isPrevious);
  askForName(tr("Keep Run"), tr("run %1").arg(named + 1), [this](const QString& name) { run_.keep(name); });
}

void ComparePanel::goToFirstDifference() {
  if (!selectedRun()) {
    return;
  }
  // Starting a run may replace the previous one.
  const KeptRun& kept = *run_.kept().runs()[*selectedRun()];
  const std::shared_ptr<History> history = kept.history;
  const Moment end = kept.isComplete ? endOfStep(never) : kept.head;
  const QString title = kept.title();
  if (run_.outdated() || !run_.frame().network) {
    run_.goTo({});
  }
  run_.pause();
  forgetDifference();
  status_->setText(tr("Comparing…"));
  const auto job = [history, end](Replay& replay) {
    Simulator other = history->restore({});
    History::allowForReplay(other);
    return firstDifference(replay.start(), other, end, [&](Ticks /*time*/) { replay.throwIfCancelled(); });
  };
  search_ = run_.replay(job, [this, title, history](const std::optional<Difference>& difference) {
    if (difference) {
      showDifference(*difference, title, *history->network());
    } else {
      status_->setText(tr("They are the same, as far as both go."));
    }
  });
  connect(search_.get(), &ReplayTask::failed, status_, &QLabel::setText);
}

void ComparePanel::showDifference(const Difference& difference, const QString& keptTitle, const Network& network) {
  status_->setText(difference.moment == Moment{}
                       ? tr("Only their initial states differ.")
                       : tr("They part at time %1.").arg(momentText(network, difference.moment)));
  showSide(*sides_[0], tr("This run"), difference.sides[0], network);
  showSide(*sides_[1], keptTitle, difference.sides[1], network);
  run_.goTo(difference.moment);
  for (const Difference::Side& side : difference.sides) {
    if (!side.rows.empty() && side.rows.front().differs) {
      focus_.revealPath(side.rows.front().path);
      break;
    }
  }
}

void ComparePanel::forgetDifference() {
  search_.reset();
  status_->clear();
  std::ranges::for_each(sides_, &QWidget::hide);
}

} // namespace devs::gui
