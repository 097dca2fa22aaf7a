#include "debugger/breakpoints_panel.h"

#include "debugger/wording.h"
#include "document/document.h"
#include "document/focus.h"
#include "model/address.h"
#include "session/breakpoint_watch.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace devs::gui {
namespace {

bool isSameBreakpoint(const model::Breakpoint& left, const model::Breakpoint& right) {
  return left.kind == right.kind && left.address == right.address && left.condition == right.condition;
}

/// What can be told with no run. The rest is reported when one starts.
QString formProblem(const model::Breakpoint& breakpoint) {
  const std::optional<model::Address> address = model::Address::parse(breakpoint.address);
  const bool hasPath = address && address->hasPath;
  if (breakpoint.kind == "message" && (!hasPath || address->name.empty())) {
    return BreakpointsPanel::tr("Give a path and a port, such as /station.in.");
  }
  if (breakpoint.kind != "message" && (!hasPath || !address->name.empty())) {
    return BreakpointsPanel::tr("Give an atomic's path, such as /station, or select it on the canvas.");
  }
  if (breakpoint.kind == "condition" && breakpoint.condition.empty()) {
    return BreakpointsPanel::tr("Give a condition over the atomic's state, such as waiting > 10.");
  }
  if (breakpoint.kind == "transition" &&
      !QStringList{"", "internal", "external", "confluent"}.contains(breakpoint.condition.c_str())) {
    return BreakpointsPanel::tr("Give internal, external or confluent, or nothing for any transition.");
  }
  return {};
}

std::optional<model::Breakpoint> breakpointOnSelection(const Document& document, const Focus& focus) {
  if (focus.path().empty() || focus.selection().size() != 1) {
    return std::nullopt;
  }
  if (const model::Component* component = focus.selectedComponent()) {
    if (document.outline(*focus.level(), *component).kind == Outline::Kind::Coupled) {
      return std::nullopt;
    }
    return model::Breakpoint{
        .kind = "transition", .address = model::Address::of(focus.selectedPath()).format(), .isPersonal = true};
  }
  const model::StateDiagram diagram = focus.level()->diagram.value_or(model::StateDiagram());
  const std::string address = model::Address::of(focus.path()).format();
  if (const auto phase = std::ranges::find(diagram.phases, focus.selection().front(), &model::Phase::id);
      phase != diagram.phases.end()) {
    return model::Breakpoint{.kind = "phase", .address = address, .condition = phase->name, .isPersonal = true};
  }
  const auto arrow = std::ranges::find(diagram.arrows, focus.selection().front(), &model::Arrow::id);
  if (arrow == diagram.arrows.end()) {
    return std::nullopt;
  }
  return model::Breakpoint{.kind = "arrow",
                           .address = address,
                           .condition = std::to_string(arrow - diagram.arrows.begin() + 1),
                           .isPersonal = true};
}

} // namespace

BreakpointsPanel::BreakpointsPanel(Document& document, Focus& focus)
    : document_(document), focus_(focus), list_(new QListWidget), kind_(new QComboBox), address_(new QLineEdit),
      condition_(new QLineEdit), problem_(plainLabel("breakpointProblem", "error")),
      remove_(new QPushButton(tr("Remove"))) {
  list_->setObjectName("breakpointList");
  list_->setAccessibleName(tr("Breakpoints"));
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 8, 10, 10);
  layout->addLayout(makeForm());
  layout->addWidget(list_, 1);

  connect(list_, &QListWidget::currentRowChanged, this, &BreakpointsPanel::showInForm);
  connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    const bool enabled = item->checkState() == Qt::Checked;
    document_.edit(enabled ? tr("Enable Breakpoint") : tr("Disable Breakpoint"),
                   [&](model::Model& model) { model.breakpoints.at(list_->row(item)).enabled = enabled; });
  });
  connect(&document, &Document::wasReset, this, &BreakpointsPanel::showList);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.breakpoints) {
      showList();
    }
  });
  connect(&focus, &Focus::selectionChanged, this, &BreakpointsPanel::suggestAddress);
  showKind();
  showList();
}

QLayout* BreakpointsPanel::makeForm() {
  kind_->setObjectName("breakpointKind");
  kind_->addItem(tr("A transition"), "transition");
  kind_->addItem(tr("A message"), "message");
  kind_->addItem(tr("A condition"), "condition");
  address_->setObjectName("breakpointAddress");
  condition_->setObjectName("breakpointCondition");
  problem_->setWordWrap(true);
  remove_->setObjectName("breakpointRemove");
  auto* addButton = new QPushButton(tr("Add"));
  addButton->setObjectName("breakpointAdd");
  connect(kind_, &QComboBox::currentIndexChanged, this, &BreakpointsPanel::showKind);
  connect(address_, &QLineEdit::returnPressed, this, &BreakpointsPanel::add);
  connect(condition_, &QLineEdit::returnPressed, this, &BreakpointsPanel::add);
  connect(addButton, &QPushButton::clicked, this, &BreakpointsPanel::add);
  connect(remove_, &QPushButton::clicked, this, &BreakpointsPanel::removeCurrent);

  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(remove_);
  buttons->addWidget(addButton);
  auto* form = new QFormLayout;
  form->addRow(tr("Pause on"), kind_);
  form->addRow(tr("At"), address_);
  form->addRow(tr("If"), condition_);
  form->addRow(problem_);
  form->addRow(buttons);
  return form;
}

void BreakpointsPanel::showList() {
  const auto& breakpoints = document_.model().breakpoints;
  const QSignalBlocker quiet(list_);
  // Items are kept, since ticking one brings us here from within its own change.
  while (list_->count() > std::ssize(breakpoints)) {
    delete list_->item(list_->count() - 1);
  }
  for (int row = 0; row < std::ssize(breakpoints); ++row) {
    QListWidgetItem* item = row < list_->count() ? list_->item(row) : new QListWidgetItem(list_);
    item->setText(QString::fromStdString(describeBreakpoint(breakpoints[row])));
    item->setToolTip(plainToolTip(item->text()));
    item->setCheckState(breakpoints[row].enabled ? Qt::Checked : Qt::Unchecked);
  }
  remove_->setEnabled(list_->currentRow() >= 0);
}

void BreakpointsPanel::suggestAddress() {
  const model::Component* component = focus_.selectedComponent();
  if (component == nullptr) {
    return;
  }
  model::Address address = model::Address::of(focus_.selectedPath());
  if (kind_->currentData() == "message") {
    const Ports ports = document_.outline(*focus_.level(), *component).ports;
    if (const auto& names = ports.inputs.empty() ? ports.outputs : ports.inputs; !names.empty()) {
      address.name = names.front();
    }
  }
  address_->setText(QString::fromStdString(address.format()));
}

void BreakpointsPanel::showKind() {
  const QStringList examples{tr("any; or internal, external, …"), tr("any; or value > 3 and busy == 1"),
                             "waiting > 10"};
  address_->setPlaceholderText(kind_->currentData() == "message" ? "/station.in" : "/station");
  condition_->setPlaceholderText(examples.at(kind_->currentIndex()));
  condition_->clear();
  problem_->hide();
  suggestAddress();
}

void BreakpointsPanel::showInForm(int row) {
  remove_->setEnabled(row >= 0);
  if (row >= 0) {
    const model::Breakpoint& breakpoint = document_.model().breakpoints.at(row);
    kind_->setCurrentIndex(std::max(0, kind_->findData(QString::fromStdString(breakpoint.kind))));
    address_->setText(QString::fromStdString(breakpoint.address));
    const bool isInForm = kind_->currentData() == QString::fromStdString(breakpoint.kind);
    condition_->setText(isInForm ? QString::fromStdString(breakpoint.condition) : QString());
  }
}

void BreakpointsPanel::add() {
  const model::Breakpoint breakpoint{.kind = kind_->currentData().toString().toStdString(),
                                     .address = address_->text().trimmed().toStdString(),
                                     .condition = condition_->text().trimmed().toStdString(),
                                     .isPersonal = true};
  problem_->setText(formProblem(breakpoint));
  problem_->setHidden(problem_->text().isEmpty());
  if (!problem_->isHidden()) {
    return;
  }
  document_.edit(tr("Add Breakpoint"), [&](model::Model& model) {
    if (std::ranges::none_of(model.breakpoints, std::bind_front(isSameBreakpoint, breakpoint))) {
      model.breakpoints.push_back(breakpoint);
    }
  });
  list_->setFocus();
}

void BreakpointsPanel::removeCurrent() {
  document_.edit(tr("Remove Breakpoint"), [row = list_->currentRow()](model::Model& model) {
    model.breakpoints.erase(model.breakpoints.begin() + row);
  });
}

QString BreakpointsPanel::toggleOnSelection() {
  const std::optional<model::Breakpoint> onSelection = breakpointOnSelection(document_, focus_);
  if (!onSelection) {
    return focus_.isInDiagram() ? tr("Select one phase or arrow first.") : tr("Select one atomic first.");
  }
  const model::Breakpoint& breakpoint = *onSelection;
  bool removed = false;
  document_.edit(tr("Toggle Breakpoint"), [&](model::Model& model) {
    removed = std::erase_if(model.breakpoints, std::bind_front(isSameBreakpoint, breakpoint)) > 0;
    if (!removed) {
      model.breakpoints.push_back(breakpoint);
    }
  });
  return (removed ? tr("Runs no longer pause at %1.") : tr("Runs pause at %1."))
      .arg(QString::fromStdString(describeBreakpoint(breakpoint)));
}

} // namespace devs::gui
