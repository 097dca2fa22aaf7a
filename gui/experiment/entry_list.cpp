#include "experiment/entry_list.h"

#include "model/address.h"
#include "model/response_text.h"
#include "plots/chart_menu.h"
#include "theme/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace devs::gui {
namespace {

/// What stands in a row's two fields. For a response, the second is all that follows the address.
model::AddressAndRest splitEntry(const std::string& entry, bool isFactor) {
  if (isFactor) {
    return model::splitSetting(entry);
  }
  const model::ResponseText parts(entry);
  const std::size_t colon = static_cast<std::size_t>(parts.address.data() - entry.data()) + parts.address.size();
  if (!parts.formula.empty() || parts.address.data() == nullptr || colon >= entry.size()) {
    return {entry};
  }
  return {std::string_view(entry).substr(0, colon), std::string_view(entry).substr(colon + 1)};
}

} // namespace

QBoxLayout* makeListHeading(const QString& title, const QString& hint, QMenu* menu) {
  auto* heading = new QHBoxLayout;
  heading->setSpacing(8);
  for (const auto& [text, tone] : {std::pair(title, "heading"), std::pair(hint, "muted")}) {
    auto* label = new QLabel(text);
    label->setProperty("tone", tone);
    heading->addWidget(label, heading->count());
  }
  auto* button = new QToolButton;
  button->setObjectName("add");
  button->setText(EntryList::tr("Add"));
  button->setIcon(icon("add"));
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(menu);
  heading->addWidget(button);
  return heading;
}

EntryList::EntryList(Kind kind) : kind_(kind), column_(new QVBoxLayout(this)), menu_(new QMenu(this)) {
  const bool factors = kind == Kind::Factors;
  setObjectName(factors ? "experimentFactors" : "experimentResponses");
  connect(menu_, &QMenu::aboutToShow, this, &EntryList::choicesWanted);
  column_->setContentsMargins({});
  column_->setSpacing(3);
  column_->addLayout(makeListHeading(factors ? tr("Factors") : tr("Responses"),
                                     factors ? tr("parameters to vary") : tr("what to measure"), menu_));
}

void EntryList::setEntries(const std::vector<std::string>& entries) {
  entries_ = entries;
  for (; rows_.size() > entries.size(); rows_.pop_back()) {
    // Its own button may be what removed it.
    rows_.back().widget->hide();
    rows_.back().widget->deleteLater();
  }
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (index == rows_.size()) {
      rows_.push_back(makeRow(index));
    }
    const auto [address, rest] = splitEntry(entries[index], kind_ == Kind::Factors);
    if (kind_ == Kind::Responses) {
      rows_[index].detail->parentWidget()->setVisible(model::ResponseText(entries[index]).formula.empty());
    }
    for (const auto& [line, part] :
         {std::pair(rows_[index].name, address), std::pair(rows_[index].detail, rest.value_or(""))}) {
      const QString text = QString::fromStdString(std::string(part));
      if (line->text() != text) {
        line->setText(text);
        line->setCursorPosition(0);
      }
    }
  }
}

EntryList::Row EntryList::makeRow(std::size_t index) {
  Row row{new QWidget, new QLineEdit, nullptr};
  row.name->setObjectName("name");
  row.name->setPlaceholderText(kind_ == Kind::Factors ? "/station.capacity" : "/station.waiting");
  if (kind_ == Kind::Responses) {
    row.name->setToolTip(tr("An address, or a name and an address as line=/station.waiting, or a name and a formula of "
                            "those above as cost=9 * servers + line."));
  }
  auto* remove = new QToolButton;
  remove->setObjectName("remove");
  remove->setIcon(icon("remove"));
  remove->setToolTip(tr("Remove"));
  auto* line = new QHBoxLayout(row.widget);
  line->setContentsMargins({});
  line->setSpacing(4);
  line->addWidget(row.name, 3);
  line->addWidget(makeDetail(row, index), 2);
  line->addWidget(remove);
  column_->addWidget(row.widget);
  row.widget->show();

  row.detail->setObjectName("detail");
  for (QLineEdit* edit : {row.name, row.detail}) {
    connect(edit, &QLineEdit::editingFinished, this, [this, index] { commit(index); });
  }
  connect(remove, &QToolButton::clicked, this, [this, index] {
    std::vector<std::string> entries = entries_;
    entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(index));
    Q_EMIT edited(entries);
  });
  return row;
}

QWidget* EntryList::makeDetail(Row& row, std::size_t index) {
  if (kind_ == Kind::Factors) {
    row.detail = new QLineEdit;
    row.detail->setPlaceholderText(tr("2,3,4 or 1..2:0.25"));
    row.detail->setToolTip(tr("Values with commas between them, and with decimal points. 2..8 is a range, and "
                              "1..2:0.25 is one with a step. To optimise, 0.5..2.0 is any real between."));
    return row.detail;
  }
  auto* statistic = new QComboBox;
  statistic->setEditable(true);
  statistic->setInsertPolicy(QComboBox::NoInsert);
  statistic->setCompleter(nullptr);
  statistic->addItems({"mean", "min", "max", "sd", "rms", "integral", "final", "count", "sum", "rate", "p50", "p90",
                       "p95", "p99", "mean by hour()", "share where wait < 5"});
  statistic->setToolTip(tr("A variable's mean is weighted by time. Counts and percentiles, which are exact, are for "
                           "ports. Add where and a condition, or by and an attribute."));
  connect(statistic, &QComboBox::activated, this, [this, index] { commit(index); });
  row.detail = statistic->lineEdit();
  return statistic;
}

void EntryList::commit(std::size_t index) {
  // A row that is being removed loses the focus.
  if (index >= entries_.size()) {
    return;
  }
  std::vector<std::string> entries = entries_;
  const char separator = kind_ == Kind::Factors ? '=' : ':';
  const std::string first = rows_[index].name->text().trimmed().toStdString();
  const model::ResponseText parts(first);
  const bool isWhole = kind_ == Kind::Responses && (!parts.formula.empty() || !parts.statistic.empty());
  entries[index] = isWhole ? first : first + separator + rows_[index].detail->text().trimmed().toStdString();
  Q_EMIT edited(entries);
}

void EntryList::add(const std::string& entry) {
  std::vector<std::string> entries = entries_;
  entries.push_back(entry);
  Q_EMIT edited(entries);
  const bool needsName = rows_.back().name->text().isEmpty() || rows_.back().detail->parentWidget()->isHidden();
  QLineEdit* next = needsName ? rows_.back().name : rows_.back().detail;
  next->setFocus();
  next->selectAll();
}

void EntryList::offer(const std::vector<Choice>& choices, const QString& remark) {
  menu_->clear();
  qDeleteAll(menu_->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  for (auto first = choices.begin(); first != choices.end();) {
    const auto last =
        std::find_if(first, choices.end(), [&](const Choice& choice) { return choice.path != first->path; });
    const std::vector<Choice> group(first, last);
    if (first->path.empty()) {
      fill(*menu_, group);
    } else {
      QMenu* submenu = menu_->addMenu(literalLabel(QString::fromStdString(first->path)));
      connect(
          submenu, &QMenu::aboutToShow, this, [this, submenu, group] { fill(*submenu, group); },
          Qt::SingleShotConnection);
    }
    first = last;
  }
  if (choices.empty()) {
    menu_->addAction(remark)->setEnabled(false);
  }
  menu_->addSeparator();
  menu_->addAction(tr("Type Another…"), this, [this] { add(kind_ == Kind::Factors ? "=" : ":mean"); });
  if (kind_ == Kind::Responses) {
    menu_->addAction(tr("Compute from Those Above…"), this,
                     [this] { add("result" + std::to_string(entries_.size() + 1) + "=0"); });
  }
}

void EntryList::fill(QMenu& menu, const std::vector<Choice>& choices) {
  using Statistics = std::vector<std::pair<const char*, QString>>;
  const Statistics ofVariables{{"mean", tr("Mean over Time")},  {"min", tr("Minimum")},
                               {"max", tr("Maximum")},          {"sd", tr("Standard Deviation")},
                               {"rms", tr("Root Mean Square")}, {"integral", tr("Integral over Time")},
                               {"final", tr("Final Value")}};
  const Statistics ofPorts{{"count", tr("Number of Messages")},
                           {"rate", tr("Rate")},
                           {"mean", tr("Mean")},
                           {"min", tr("Minimum")},
                           {"max", tr("Maximum")},
                           {"sd", tr("Standard Deviation")},
                           {"rms", tr("Root Mean Square")},
                           {"p50", tr("Median")},
                           {"p95", tr("95th Percentile")}};
  const auto addEntry = [this](QMenu& into, const QString& label, const std::string& entry) {
    into.addAction(label, this, [this, entry] { add(entry); })->setObjectName(QString::fromStdString(entry));
  };
  std::optional<bool> amongPorts;
  for (const Choice& choice : choices) {
    const QString label = literalLabel(QString::fromStdString(choice.name));
    if (kind_ == Kind::Factors || choice.isResult) {
      addEntry(menu, label, choice.entry);
      continue;
    }
    if (std::exchange(amongPorts, choice.isPort) != choice.isPort) {
      menu.addSeparator();
      menu.addAction(choice.isPort ? tr("Outputs") : tr("Variables"))->setEnabled(false);
    }
    QMenu* statistics = menu.addMenu(label);
    for (const auto& [statistic, meaning] : choice.isPort ? ofPorts : ofVariables) {
      addEntry(*statistics, meaning, choice.entry + ':' + statistic);
    }
  }
}

} // namespace devs::gui
