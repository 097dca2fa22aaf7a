#include "experiment/setup_form.h"

#include "document/document.h"
#include "experiment/entry_list.h"
#include "experiment/scenario_table.h"
#include "parameters/value_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace devs::gui {

using experiment::Task;

SetupForm::SetupForm(Task task, Document& document)
    : task_(task), document_(document), finder_(new ResponseFinder(document, this)), column_(new QVBoxLayout(this)) {
  column_->setContentsMargins(10, 4, 6, 4);
  if (task == Task::Optimise) {
    addFactors([](Setup& setup) -> auto& { return setup.optimisation.factors; });
    addResponses();
    addGoal();
  } else if (task == Task::Compare) {
    addFactors([](Setup& setup) -> auto& { return setup.sweeps; });
    addScenarios();
    addResponses();
  } else {
    addSeries();
  }
  addNumbers();
  column_->addStretch();
  connect(&document, &Document::wasReset, this, &SetupForm::showSetup);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.experiment || change.simulation) {
      showSetup();
    }
  });
  showSetup();
}

void SetupForm::showEvent(QShowEvent* /*event*/) {
  if (task_ == Task::FollowOverTime) {
    finder_->search();
  }
}

void SetupForm::addFactors(const Pick<std::vector<std::string>>& pick) {
  auto* list = new EntryList(EntryList::Kind::Factors);
  column_->addWidget(list);
  followers_.emplace_back([list, pick](Setup& setup) { list->setEntries(pick(setup)); });
  connect(list, &EntryList::choicesWanted, this, [this, list, pick] {
    Setup setup = document_.model().experiment;
    list->offer(factorChoices(document_, pick(setup)), tr("No parameter is left to vary"));
  });
  connect(list, &EntryList::edited, this, [this, pick](const std::vector<std::string>& factors) {
    edit(tr("Change Factors"), [&](Setup& setup) { pick(setup) = factors; });
  });
}

void SetupForm::addScenarios() {
  auto* table = new ScenarioTable(document_);
  column_->addWidget(table);
  followers_.emplace_back([table](const Setup& setup) { table->setScenarios(setup.scenarios); });
  connect(table, &ScenarioTable::rejected, this, &SetupForm::showProblem);
  connect(table, &ScenarioTable::edited, this, [this](const std::vector<model::Scenario>& scenarios) {
    edit(tr("Change Scenarios"), [&](Setup& setup) { setup.scenarios = scenarios; });
  });
}

void SetupForm::addResponses() {
  auto* list = new EntryList(EntryList::Kind::Responses);
  column_->addWidget(list);
  followers_.emplace_back([list](const Setup& setup) { list->setEntries(setup.responses); });
  const auto offer = [this, list] {
    finder_->search();
    list->offer(finder_->choices(), finder_->remark());
  };
  connect(finder_, &ResponseFinder::found, this, offer);
  connect(list, &EntryList::choicesWanted, this, offer);
  connect(list, &EntryList::edited, this, [this](const std::vector<std::string>& responses) {
    edit(tr("Change Responses"), [&](Setup& setup) { setup.responses = responses; });
  });
}

void SetupForm::addGoal() {
  auto* direction = new QComboBox;
  direction->setObjectName("direction");
  direction->setAccessibleName(tr("Direction"));
  direction->addItems({tr("Minimise"), tr("Maximise")});
  QBoxLayout* row = addRow();
  row->addWidget(direction);
  const auto objectiveOf = [](const Setup& setup) {
    return QString::fromStdString(setup.optimisation.minimise + setup.optimisation.maximise);
  };
  const auto setObjective = [direction](Setup& setup, const QString& text) {
    setup.optimisation.minimise = direction->currentIndex() == 0 ? text.toStdString() : "";
    setup.optimisation.maximise = direction->currentIndex() == 1 ? text.toStdString() : "";
  };
  QLineEdit* objective = addLine(row, "objective", {}, objectiveOf, setObjective);
  objective->setAccessibleName(tr("Objective"));
  objective->setPlaceholderText(tr("a response's name, or 9 * servers + line"));
  followers_.emplace_back([direction, objectiveOf](const Setup& setup) {
    if (!objectiveOf(setup).isEmpty()) {
      direction->setCurrentIndex(setup.optimisation.minimise.empty() ? 1 : 0);
    }
  });
  connect(direction, &QComboBox::activated, this, [this, objectiveOf, setObjective] {
    edit(tr("Change Objective"), [&](Setup& setup) { setObjective(setup, objectiveOf(setup)); });
  });

  const auto readConstraints = [](const Setup& setup) {
    QStringList all;
    std::ranges::transform(setup.optimisation.constraints, std::back_inserter(all), QString::fromStdString);
    return all.join("; ");
  };
  const auto writeConstraints = [](Setup& setup, const QString& text) {
    setup.optimisation.constraints.clear();
    for (const QString& constraint : text.split(';', Qt::SkipEmptyParts)) {
      setup.optimisation.constraints.push_back(constraint.trimmed().toStdString());
    }
  };
  addLine(addRow(), "constraints", tr("Subject to"), readConstraints, writeConstraints)
      ->setPlaceholderText(tr("line < 2; late <= 0.05"));
}

void SetupForm::addSeries() {
  auto* series = new QComboBox;
  series->setObjectName("overTime");
  series->setEditable(true);
  series->setInsertPolicy(QComboBox::NoInsert);
  series->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  series->lineEdit()->setPlaceholderText(tr("choose a variable or a port"));
  QBoxLayout* row = addRow();
  auto* label = new QLabel(tr("Series"));
  label->setBuddy(series);
  row->addWidget(label);
  row->addWidget(series, 1);
  followers_.emplace_back(
      [series](const Setup& setup) { series->setEditText(QString::fromStdString(setup.overTime)); });
  connect(finder_, &ResponseFinder::found, this, [this, series] {
    const QString typed = series->currentText();
    series->clear();
    for (const Choice& choice : finder_->choices()) {
      series->addItems(choice.isResult ? QStringList() : QStringList{QString::fromStdString(choice.entry)});
    }
    series->setEditText(typed);
  });
  const auto take = [this, series] {
    edit(tr("Change Series"), [&](Setup& setup) { setup.overTime = series->currentText().trimmed().toStdString(); });
  };
  connect(series, &QComboBox::activated, this, take);
  connect(series->lineEdit(), &QLineEdit::editingFinished, this, take);
}

void SetupForm::addNumbers() {
  using experiment::Design;
  QBoxLayout* row = addRow();
  if (task_ == Task::Optimise) {
    addCount(
        row, "freshReplications", tr("Replications"),
        [](Setup& setup) -> auto& { return setup.optimisation.replications; }, Design::defaultFreshReplications,
        tr("Fresh runs of each scenario that is reported, once the choice is made."));
  } else {
    addCount(
        row, "experimentReplications", tr("Replications"), [](Setup& setup) -> auto& { return setup.replications; },
        Design::defaultReplications, tr("Runs of each scenario. Four times as many halve the intervals."));
  }
  if (task_ == Task::FollowOverTime) {
    row->addStretch();
    return;
  }
  const auto shown = [](std::optional<double> number) { return number ? formatForTyping(*number) : QString(); };
  QLineEdit* warmup = addLine(
      row, "experimentWarmup", tr("Warm-up"), [shown](const Setup& setup) { return shown(setup.warmup); },
      [this](Setup& setup, const QString& text) {
        setup.warmup = text.isEmpty() ? std::nullopt
                                      : std::optional(readTypedAmount(text, document_.model().simulation.calendar()));
      });
  warmup->setToolTip(tr("What happens before this time is left out of the responses. If empty, it is the model's."));
  followers_.emplace_back([this, warmup](const Setup& /*setup*/) {
    warmup->setPlaceholderText(formatForTyping(document_.model().simulation.warmup.value_or(0)));
  });

  row = addRow();
  if (task_ == Task::Optimise) {
    QLineEdit* gap = addLine(
        row, "indifference", tr("Indifference"),
        [shown](const Setup& setup) { return shown(setup.optimisation.indifference); },
        [](Setup& setup, const QString& text) {
          setup.optimisation.indifference = text.isEmpty() ? std::nullopt : std::optional(readTypedAmount(text));
        });
    gap->setPlaceholderText(tr("1% of the best"));
    gap->setToolTip(tr("Scenarios within this of the best count as equally good."));
  } else {
    QLineEdit* precision = addLine(
        row, "precision", tr("Go on until ±"),
        [](const Setup& setup) { return QString::fromStdString(setup.precision); },
        [](Setup& setup, const QString& text) { setup.precision = text.toStdString(); });
    precision->setPlaceholderText(tr("0.5, 2% or cost=2%"));
    precision->setToolTip(tr("Replications are added until each interval reaches no further than this from its mean."));
  }
  addCount(
      row, "mostReplications", tr("At most"), [](Setup& setup) -> auto& { return setup.maxReplications; },
      Design::defaultMostReplications, tr("The most replications that one scenario gets."));
}

QBoxLayout* SetupForm::addRow() {
  auto* row = new QHBoxLayout;
  row->setSpacing(8);
  column_->addLayout(row);
  return row;
}

QLineEdit* SetupForm::addLine(QBoxLayout* row, const char* name, const QString& label,
                              const std::function<QString(const Setup&)>& read,
                              const std::function<void(Setup&, const QString&)>& write) {
  auto* line = new QLineEdit;
  line->setObjectName(name);
  line->setAccessibleName(label);
  if (!label.isEmpty()) {
    row->addWidget(new QLabel(label));
  }
  row->addWidget(line, 1);
  followers_.emplace_back([line, read](const Setup& setup) { line->setText(read(setup)); });
  connect(line, &QLineEdit::editingFinished, this, [this, line, write] {
    try {
      edit(tr("Change %1").arg(line->accessibleName()), [&](Setup& setup) { write(setup, line->text().trimmed()); });
      showProblem({});
    } catch (const std::invalid_argument& error) {
      showProblem(tr("%1: %2").arg(line->accessibleName(), QString::fromUtf8(error.what())));
    }
  });
  return line;
}

void SetupForm::addCount(QBoxLayout* row, const char* name, const QString& label,
                         const Pick<std::optional<std::int64_t>>& pick, std::size_t byDefault, const QString& help) {
  auto* count = new QSpinBox;
  count->setObjectName(name);
  count->setAccessibleName(label);
  count->setRange(1, experiment::Design::mostRuns);
  count->setKeyboardTracking(false);
  count->setToolTip(help);
  row->addWidget(new QLabel(label));
  row->addWidget(count);
  followers_.emplace_back([count, pick, byDefault](Setup& setup) {
    const QSignalBlocker quiet(count);
    count->setValue(
        static_cast<int>(std::clamp<std::int64_t>(pick(setup).value_or(byDefault), 1, experiment::Design::mostRuns)));
  });
  connect(count, &QSpinBox::valueChanged, this, [this, name, pick](int value) {
    edit(tr("Change Replications"), [&](Setup& setup) { pick(setup) = value; }, name);
  });
}

void SetupForm::commit() {
  if (QWidget* focused = focusWidget()) {
    focused->clearFocus();
  }
}

void SetupForm::showSetup() {
  Setup setup = document_.model().experiment;
  for (const auto& follow : followers_) {
    follow(setup);
  }
  showProblem({});
}

void SetupForm::edit(const QString& label, const std::function<void(Setup&)>& change, const QString& mergeKey) {
  document_.edit(label, [&](model::Model& model) { change(model.experiment); }, mergeKey);
}

void SetupForm::showProblem(const QString& problem) {
  if (std::exchange(problem_, problem) != problem) {
    Q_EMIT problemChanged();
  }
}

} // namespace devs::gui
