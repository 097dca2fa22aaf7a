#include "experiment/scenario_table.h"

#include "editing/names.h"
#include "experiment/choices.h"
#include "experiment/entry_list.h"
#include "experiment/sweep.h"
#include "parameters/value_text.h"
#include "plots/chart_menu.h"
#include "theme/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QMenu>
#include <QScrollBar>
#include <QTableWidget>
#include <QToolButton>

namespace devs::gui {

ScenarioTable::ScenarioTable(const Document& document)
    : document_(document), table_(new QTableWidget), menu_(new QMenu(this)) {
  setObjectName("experimentScenarios");
  table_->setObjectName("scenarioRows");
  table_->setAccessibleName(tr("Scenarios"));
  table_->setToolTip(tr("An empty cell leaves the model's value."));
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->setEditTriggers(QTableWidget::DoubleClicked | QTableWidget::AnyKeyPressed | QTableWidget::EditKeyPressed |
                          QTableWidget::SelectedClicked);
  auto* remove = new QToolButton;
  remove->setObjectName("removeScenario");
  remove->setIcon(icon("remove"));
  remove->setToolTip(tr("Remove the selected scenario"));
  remove_ = remove;
  QBoxLayout* heading = makeListHeading(tr("Scenarios"), tr("named sets of values"), menu_);
  heading->insertWidget(heading->count() - 1, remove);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(3);
  column->addLayout(heading);
  column->addWidget(table_);
  connect(menu_, &QMenu::aboutToShow, this, &ScenarioTable::fillMenu);
  connect(remove, &QToolButton::clicked, this, &ScenarioTable::removeScenario);
  connect(table_, &QTableWidget::cellChanged, this, &ScenarioTable::takeCell);
}

void ScenarioTable::setScenarios(const std::vector<model::Scenario>& scenarios) {
  constexpr int mostRowsShown = 6;
  scenarios_ = scenarios;
  // Columns keep their places while cells are emptied and filled.
  std::vector<std::string> named;
  for (const model::Scenario& scenario : scenarios) {
    std::ranges::transform(scenario.settings, std::back_inserter(named), &model::Parameter::name);
  }
  std::erase_if(parameters_, [&](const std::string& name) { return std::ranges::count(named, name) == 0; });
  for (const std::string& name : named) {
    parameters_.insert(parameters_.end(), std::ranges::count(parameters_, name) == 0 ? 1 : 0, name);
  }
  QStringList titles{tr("Name")};
  std::ranges::transform(parameters_, std::back_inserter(titles), QString::fromStdString);
  const QSignalBlocker quiet(table_);
  table_->setColumnCount(static_cast<int>(titles.size()));
  table_->setHorizontalHeaderLabels(titles);
  table_->setRowCount(static_cast<int>(scenarios.size()));
  for (int row = 0; const model::Scenario& scenario : scenarios) {
    QStringList cells{QString::fromStdString(scenario.name)};
    for (const std::string& name : parameters_) {
      const auto setting = std::ranges::find(scenario.settings, name, &model::Parameter::name);
      cells << (setting != scenario.settings.end() ? formatForTyping(setting->value) : QString());
    }
    for (int column = 0; column < cells.size(); ++column) {
      if (table_->item(row, column) == nullptr) {
        table_->setItem(row, column, new QTableWidgetItem);
      }
      table_->item(row, column)->setText(cells[column]);
    }
    ++row;
  }
  table_->resizeColumnsToContents();
  table_->setFixedHeight(table_->horizontalHeader()->sizeHint().height() +
                         table_->horizontalScrollBar()->sizeHint().height() +
                         std::min(table_->rowCount(), mostRowsShown) * table_->verticalHeader()->defaultSectionSize());
  table_->setVisible(!scenarios.empty());
  remove_->setVisible(!scenarios.empty());
}

void ScenarioTable::fillMenu() {
  menu_->clear();
  qDeleteAll(menu_->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  menu_->addAction(tr("Scenario"), this, &ScenarioTable::addScenario)->setObjectName("addScenario");
  menu_->addSeparator();
  menu_->addAction(tr("A column for"))->setEnabled(false);
  std::map<std::string, QMenu*> menus{{"", menu_}};
  for (const Choice& choice : factorChoices(document_, parameters_)) {
    if (!menus.contains(choice.path)) {
      menus[choice.path] = menu_->addMenu(literalLabel(QString::fromStdString(choice.path)));
    }
    menus[choice.path]
        ->addAction(literalLabel(QString::fromStdString(choice.name)), this,
                    [this, choice] { addParameter(choice.entry); })
        ->setObjectName(QString::fromStdString(choice.entry));
  }
}

void ScenarioTable::addScenario() {
  FreshNames names;
  std::ranges::for_each(scenarios_, [&](const model::Scenario& scenario) { names.reserve(scenario.name); });
  std::vector<model::Scenario> longer = scenarios_;
  longer.push_back(scenarios_.empty() ? model::Scenario() : scenarios_.back());
  longer.back().name = names.take(scenarios_.empty() ? "as it is" : "plan");
  Q_EMIT edited(longer);
  table_->setCurrentCell(table_->rowCount() - 1, 0);
  table_->setFocus();
}

void ScenarioTable::addParameter(const std::string& setting) {
  try {
    const experiment::Sweep present = experiment::readSweep(setting);
    std::vector<model::Scenario> wider =
        scenarios_.empty() ? std::vector<model::Scenario>{{.name = "as it is"}} : scenarios_;
    for (model::Scenario& scenario : wider) {
      scenario.settings.push_back({present.name, present.values.front()});
    }
    Q_EMIT edited(wider);
  } catch (const std::invalid_argument& error) {
    Q_EMIT rejected(QString::fromUtf8(error.what()));
  }
}

void ScenarioTable::takeCell(int row, int column) {
  const QString text = table_->item(row, column)->text().trimmed();
  std::vector<model::Scenario> changed = scenarios_;
  model::Scenario& scenario = changed.at(static_cast<std::size_t>(row));
  try {
    if (column == 0) {
      scenario.name = text.toStdString();
    } else {
      const std::string& name = parameters_.at(static_cast<std::size_t>(column) - 1);
      std::erase_if(scenario.settings, [&](const model::Parameter& setting) { return setting.name == name; });
      if (!text.isEmpty()) {
        scenario.settings.push_back({name, readTypedValue(text)});
      }
    }
    Q_EMIT edited(changed);
  } catch (const std::invalid_argument& error) {
    Q_EMIT rejected(QString::fromUtf8(error.what()));
  }
}

void ScenarioTable::removeScenario() {
  std::vector<model::Scenario> shorter = scenarios_;
  shorter.erase(table_->currentRow() >= 0 ? shorter.begin() + table_->currentRow() : shorter.end() - 1);
  Q_EMIT edited(shorter);
}

} // namespace devs::gui
