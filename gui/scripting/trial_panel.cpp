#include "scripting/trial_panel.h"

#include "document/document.h"
#include "document/focus.h"
#include "editing/names.h"
#include "parameters/value_text.h"
#include "scripting/input_table.h"
#include "scripting/status_line.h"
#include "theme/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QTreeWidget>

#include <QPushButton>
#include <algorithm>

namespace devs::gui {

namespace {

constexpr double fallbackEndTime = 100;
constexpr int resultPartColumn = 1;
constexpr int resultValueColumn = 4;

QTreeWidgetItem* makeResultItem(const TrialResult::Row& row, bool startsInstant) {
  auto* item = new QTreeWidgetItem;
  int column = 0;
  for (const std::string& text : {startsInstant ? row.time : "", row.part, row.event, row.name, row.value}) {
    item->setText(column++, QString::fromStdString(text).replace('\n', ' '));
  }
  item->setToolTip(resultValueColumn, plainToolTip(QString::fromStdString(row.value)));
  if (row.event == "output" && row.part.empty()) {
    QFont font;
    font.setWeight(QFont::DemiBold);
    for (column = resultPartColumn; column <= resultValueColumn; ++column) {
      item->setFont(column, font);
    }
  }
  return item;
}

} // namespace

TrialPanel::TrialPanel(Document& document, Focus& focus)
    : document_(document), types_(new QComboBox), until_(new QLineEdit), origin_(new QLabel), keep_(new QPushButton),
      inputs_(new InputTable), results_(new QTreeWidget), status_(new StatusLine("trialStatus")),
      runner_(document, [this](const TrialResult& result) { showResult(result); }) {
  layOut();
  schedule();
  pause_.setSingleShot(true);
  pause_.setInterval(150);
  connect(&pause_, &QTimer::timeout, this, &TrialPanel::run);
  connect(types_, &QComboBox::textActivated, this, [this](const QString& type) { tryType(type.toStdString()); });
  connect(keep_, &QPushButton::clicked, this, &TrialPanel::keepAsTest);
  connect(until_, &QLineEdit::textChanged, this, &TrialPanel::schedule);
  connect(inputs_, &InputTable::edited, this, &TrialPanel::schedule);
  connect(status_, &StatusLine::lineRequested, this,
          [this, &focus](int line) { focus.requestScript(errorType_, line); });
  connect(&document, &Document::outlinesRefined, this, &TrialPanel::schedule);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.outdatesRun || change.simulation) {
      schedule();
    }
  });
  connect(&document, &Document::wasReset, this, [this] {
    tryType({});
    keptInputs_.clear();
    inputs_->setInputs({});
  });
}

void TrialPanel::layOut() {
  types_->setObjectName("trialType");
  types_->setAccessibleName(tr("Type to try"));
  types_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  types_->setMinimumContentsLength(12);
  until_->setObjectName("trialUntil");
  until_->setFixedWidth(64);
  origin_->setTextFormat(Qt::PlainText);
  origin_->setForegroundRole(QPalette::PlaceholderText);
  origin_->setMinimumWidth(1);
  inputs_->setObjectName("trialInputs");
  inputs_->setAccessibleName(tr("Timed inputs"));
  results_->setAccessibleName(tr("Outputs and states"));
  setFocusProxy(inputs_);
  results_->setObjectName("trialResults");
  results_->setHeaderLabels({tr("Time"), tr("Component"), tr("Event"), tr("Name"), tr("Value")});
  results_->header()->setDefaultSectionSize(60);
  results_->setRootIsDecorated(false);
  results_->setUniformRowHeights(true);

  auto* untilLabel = new QLabel(tr("Until"));
  untilLabel->setBuddy(until_);
  auto* header = new QHBoxLayout;
  header->setContentsMargins(6, 4, 6, 4);
  header->setSpacing(6);
  header->addWidget(types_);
  header->addWidget(untilLabel);
  header->addWidget(until_);
  header->addWidget(origin_, 1);
  keep_->setObjectName("keepAsTest");
  keep_->setToolTip(tr("Save this input in the model, with the present outputs as what is expected"));
  header->addWidget(keep_);
  auto* splitter = new QSplitter;
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(inputs_);
  splitter->addWidget(results_);
  splitter->setSizes({380, 620});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(header);
  layout->addWidget(splitter, 1);
  layout->addWidget(status_);
}

void TrialPanel::tryType(const std::string& type) {
  component_ = 0;
  reworked_.reset();
  choose(type);
  schedule();
}

void TrialPanel::tryComponent(const std::string& owner, const model::Component& component) {
  tryType(component.type);
  owner_ = owner;
  component_ = component.id;
}

void TrialPanel::tryTest(const model::Test& test) {
  tryType(test.type.empty() ? document_.model().root : test.type);
  reworked_ = test.id;
  std::vector<Trial::Input> inputs;
  for (const Value& row : test.input.isList() ? test.input.items() : std::span<const Value>()) {
    if (row.isList() && row.items().size() > 1) {
      const QString value = row.items().size() > 2 ? formatForTyping(row.items()[2]) : QString();
      inputs.push_back({toText(row.items()[0]), toText(row.items()[1]), value.toStdString()});
    }
  }
  inputs_->setInputs(inputs);
  until_->setText(test.until ? formatForTyping(*test.until) : QString());
}

void TrialPanel::keepAsTest() {
  model::Test test = *passing_;
  document_.edit(keep_->text(), [&](model::Model& model) {
    FreshNames names;
    std::ranges::for_each(model.tests, [&](const model::Test& other) { names.reserve(other.name); });
    const auto old = std::ranges::find(model.tests, reworked_, &model::Test::id);
    if (old == model.tests.end()) {
      test.id = model::newId();
      test.name = names.take(std::string(bareTypeName(type_)) + " test");
      model.tests.push_back(test);
    } else {
      test.id = old->id;
      test.name = old->name;
      test.tolerance = old->tolerance;
      *old = test;
    }
  });
  status_->showSuccess(tr("Saved as “%1”: see Tests").arg(QString::fromStdString(test.name)));
}

void TrialPanel::setInView(bool inView) {
  if (std::exchange(inView_, inView) != inView) {
    schedule();
  }
}

void TrialPanel::choose(const std::string& type) {
  if (type != type_) {
    keptInputs_[type_] = inputs_->inputs();
    type_ = type;
    inputs_->setInputs(keptInputs_[type]);
    results_->clear();
    status_->showProgress({});
  }
}

void TrialPanel::listTypes() {
  QStringList names;
  for (const model::Type& type : document_.model().types) {
    if (!type.isModule()) {
      names << QString::fromStdString(type.name);
    }
  }
  for (const AtomicTypePtr& type : document_.library()->types()) {
    names << QString::fromStdString(type->info().name);
  }
  if (!names.contains(QString::fromStdString(type_))) {
    choose(names.value(0).toStdString());
  }
  types_->clear();
  types_->addItems(names);
  types_->setCurrentText(QString::fromStdString(type_));
}

void TrialPanel::schedule() {
  runner_.cancel();
  // Results that no longer answer to the table and the model are greyed out.
  results_->setEnabled(false);
  keep_->setEnabled(false);
  keep_->setText(reworked_ ? tr("Update the Test") : tr("Keep as Test"));
  if (inView_) {
    pause_.start();
  } else {
    pause_.stop();
  }
}

void TrialPanel::run() {
  const model::Type standIn;
  const model::Type* owner = document_.model().findType(owner_);
  const model::Component* original = nullptr;
  if (owner != nullptr) {
    const auto found = std::ranges::find(owner->components, component_, &model::Component::id);
    original = found != owner->components.end() ? &*found : nullptr;
  }
  if (original != nullptr) {
    choose(original->type);
  } else {
    owner = &standIn;
  }
  listTypes();
  until_->setPlaceholderText(formatForTyping(document_.model().simulation.until.value_or(fallbackEndTime)));
  Trial trial{.component = {.name = freshComponentName(standIn, type_), .type = type_},
              .enclosingParameters = owner->parameters,
              .inputs = inputs_->inputs(),
              .until = endTime().toStdString()};
  if (original != nullptr) {
    trial.component = *original;
  }
  origin_->setText(original != nullptr ? tr("Set up as %1").arg(QString::fromStdString(original->name))
                                       : tr("Default parameters"));
  const std::vector<model::Test>& tests = document_.model().tests;
  if (const auto test = std::ranges::find(tests, reworked_, &model::Test::id); test != tests.end()) {
    trial.component.parameters = test->parameters;
    trial.component.confluence = test->confluence;
    origin_->setText(tr("Set up as the test “%1”").arg(QString::fromStdString(test->name)));
  }
  const Outline outline = document_.outline(*owner, trial.component);
  QStringList ports;
  for (const auto* names : {&outline.ports.inputs, &outline.liveParameters}) {
    std::ranges::transform(*names, std::back_inserter(ports), QString::fromStdString);
  }
  inputs_->setPorts(ports);
  status_->showProgress(tr("Running…"));
  runner_.start(std::move(trial));
}

QString TrialPanel::endTime() const {
  const QString typed = until_->text().trimmed();
  return typed.isEmpty() ? until_->placeholderText() : typed;
}

void TrialPanel::showResult(const TrialResult& result) {
  QList<QTreeWidgetItem*> items;
  std::string time;
  for (const TrialResult::Row& row : result.rows) {
    items << makeResultItem(row, std::exchange(time, row.time) != row.time);
  }
  results_->clear();
  results_->addTopLevelItems(items);
  results_->setEnabled(true);
  results_->setColumnHidden(resultPartColumn,
                            std::ranges::all_of(result.rows, [](const auto& row) { return row.part.empty(); }));
  for (int column = 0; column < resultValueColumn; ++column) {
    results_->resizeColumnToContents(column);
  }
  passing_ = result.test;
  keep_->setEnabled(passing_.has_value());
  errorType_ = result.errorType;
  if (!result.error.empty()) {
    status_->showError(QString::fromStdString(result.error), result.errorLine);
  } else if (result.truncated) {
    status_->showSuccess(
        tr("Stopped at time %1, after %2 rows").arg(QString::fromStdString(time)).arg(result.rows.size()));
  } else {
    const bool awaitsInput = inputs_->inputs().empty() && inputs_->hasPorts();
    const QString summary =
        awaitsInput ? tr("Ran until %1. Type a time in the table to add an input.") : tr("Ran until %1");
    status_->showSuccess(summary.arg(endTime()));
  }
}

} // namespace devs::gui
