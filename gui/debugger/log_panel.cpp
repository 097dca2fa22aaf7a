#include "debugger/log_panel.h"

#include "debugger/cause_view.h"
#include "debugger/log_view.h"
#include "debugger/wording.h"
#include "document/focus.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace devs::gui {
namespace {

struct EventChoice {
  const char* title;
  std::set<LogEvent> events;
};

const std::vector<EventChoice>& eventChoices() {
  using enum trace::Event;
  static const std::vector<EventChoice> choices{{"All events", {}},
                                                {"Messages", {Output, Input}},
                                                {"Outputs", {Output}},
                                                {"Inputs", {Input}},
                                                {"Transitions", {Internal, External, Confluent}},
                                                {"Internal", {Internal}},
                                                {"External", {External}},
                                                {"Confluent", {Confluent}},
                                                {"State changes", {State}},
                                                {"Added and removed", {Added, Removed}},
                                                {"Printed lines", {LogEvent()}}};
  return choices;
}

QLineEdit* filterField(const QString& objectName, const QString& placeholder, const QString& toolTip) {
  auto* field = new QLineEdit;
  field->setObjectName(objectName);
  field->setAccessibleName(placeholder);
  field->setPlaceholderText(placeholder);
  field->setToolTip(toolTip);
  field->setClearButtonEnabled(true);
  field->setMaximumWidth(200);
  return field;
}

} // namespace

LogPanel::LogPanel(RunController& run, Focus& focus, CauseView& causes)
    : run_(run), focus_(focus), log_(new EventLog(run, this)), view_(new LogView(*log_, run)), causes_(&causes),
      component_(filterField("logComponent", tr("Component"), tr("A path such as /line, or any part of one"))),
      events_(new QComboBox), text_(filterField("logText", tr("Name or value"), tr("Text within a name or a value"))),
      count_(plainLabel("logCount", "muted")), why_(new QPushButton(tr("Why?"))) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addLayout(makeFilterRow());
  layout->addWidget(view_, 1);

  connect(log_, &EventLog::changed, this, &LogPanel::showCount);
  connect(&run, &RunController::stateChanged, this, &LogPanel::showCount);
  connect(view_, &LogView::picked, this, [this] {
    const LogEntry entry = *view_->selected();
    goTo(entry.moment, entry.model);
    if (!causes_->visibleRegion().isEmpty()) {
      causes_->explain(entry);
    }
  });
  connect(view_, &LogView::doubleClicked, this, &LogPanel::explainSelected);
  connect(causes_, &CauseView::picked, this, &LogPanel::goTo);
  connect(why_, &QPushButton::clicked, this, &LogPanel::explainSelected);
}

QLayout* LogPanel::makeFilterRow() {
  events_->setObjectName("logEvents");
  events_->setAccessibleName(tr("Events"));
  for (const EventChoice& choice : eventChoices()) {
    events_->addItem(tr(choice.title));
  }
  why_->setObjectName("logWhy");
  why_->setToolTip(tr("Walk back through the messages and deadlines that led to the selected event"));
  count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  connect(component_, &QLineEdit::textChanged, this, &LogPanel::applyFilter);
  connect(events_, &QComboBox::currentIndexChanged, this, &LogPanel::applyFilter);
  connect(text_, &QLineEdit::textChanged, this, &LogPanel::applyFilter);

  auto* row = new QHBoxLayout;
  row->setContentsMargins(6, 4, 6, 4);
  row->setSpacing(6);
  row->addWidget(component_, 1);
  row->addWidget(events_);
  row->addWidget(text_, 1);
  row->addWidget(count_, 1);
  row->addWidget(why_);
  return row;
}

void LogPanel::explainSelected() {
  if (view_->selected() != nullptr) {
    causes_->explain(*view_->selected());
  }
  Q_EMIT explained();
}

void LogPanel::applyFilter() {
  log_->setFilter({.component = component_->text().trimmed(),
                   .events = eventChoices().at(events_->currentIndex()).events,
                   .text = text_->text().trimmed()});
}

void LogPanel::showCount() {
  const qint64 rows = log_->endRow() - log_->firstRow();
  const QString count = rows == 1 ? tr("1 row") : tr("%L1 rows").arg(rows);
  if (!run_.frame().network) {
    count_->clear();
  } else if (run_.outdated()) {
    count_->setText(tr("From before the last edit"));
  } else {
    count_->setText(log_->reachesStart() || rows == 0 ? count : tr("The latest %1").arg(count));
  }
}

void LogPanel::goTo(Moment moment, ComponentId component) {
  if (!run_.outdated()) {
    const std::string path = run_.frame().network->path(component);
    run_.seek(moment);
    focus_.revealPath(path);
  }
}

} // namespace devs::gui
