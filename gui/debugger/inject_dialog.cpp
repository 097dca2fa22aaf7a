#include "debugger/inject_dialog.h"

#include "debugger/wording.h"
#include "document/dialogs.h"
#include "document/focus.h"
#include "parameters/value_text.h"
#include "simulation/run_controller.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace devs::gui {
namespace {

/// With nothing typed it is `true`, which is what a bare `emit(port)` sends.
QString readingOf(const QString& text) {
  constexpr std::array kinds{"", "a boolean", "an integer", "a real", "a text", "a list", "a record"};
  try {
    return InjectDialog::tr("Sent as %1").arg(kinds.at(static_cast<std::size_t>(readTypedMessage(text).kind())));
  } catch (const std::exception& error) {
    return error.what();
  }
}

QComboBox* componentChoice(const Focus& focus) {
  auto* choice = new QComboBox;
  choice->setEditable(true);
  choice->setInsertPolicy(QComboBox::NoInsert);
  if (const model::Type* level = focus.level(); level != nullptr && !focus.path().empty()) {
    if (!level->inputs.empty()) {
      choice->addItem(QString::fromStdString(focus.path()));
    }
    for (const model::Component& component : level->components) {
      const bool isChosen = &component == focus.selectedComponent() && !focus.member().empty();
      const IndexedName name{component.name, isChosen ? focus.member() : Indices(component.sizes().size(), 1)};
      choice->addItem(QString::fromStdString(focus.pathOf(name.format())));
      if (&component == focus.selectedComponent()) {
        choice->setCurrentIndex(choice->count() - 1);
      }
    }
  }
  return choice;
}

[[noreturn]] void rejectInput(const QString& reason) { throw std::invalid_argument(reason.toStdString()); }

} // namespace

InjectDialog::InjectDialog(RunController& run, const Focus& focus, Dialogs& dialogs, QWidget* parent)
    : QDialog(parent), run_(run), dialogs_(dialogs), component_(componentChoice(focus)), port_(new QComboBox),
      value_(new QLineEdit), reading_(plainLabel("injectReading", "muted")), time_(new QLineEdit),
      problem_(plainLabel("injectProblem", "error")) {
  setWindowTitle(tr("Inject a Value"));
  setAttribute(Qt::WA_DeleteOnClose);
  component_->setObjectName("injectComponent");
  port_->setObjectName("injectPort");
  value_->setObjectName("injectValue");
  value_->setPlaceholderText("true");
  value_->setMinimumWidth(300);
  time_->setObjectName("injectTime");
  reading_->setText(tr("A number, true, false, a text, or JSON such as {\"size\": 3}"));
  problem_->setWordWrap(true);
  problem_->hide();
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(tr("Inject"), QDialogButtonBox::AcceptRole)->setDefault(true);

  auto* form = new QFormLayout(this);
  form->setSizeConstraint(QLayout::SetFixedSize);
  form->addRow(tr("&Component"), component_);
  form->addRow(tr("&Input"), port_);
  form->addRow(tr("&Value"), value_);
  form->addRow(QString(), reading_);
  form->addRow(tr("&Time"), time_);
  form->addRow(problem_);
  form->addRow(buttons);
  value_->setFocus();

  connect(buttons, &QDialogButtonBox::accepted, this, &InjectDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(component_, &QComboBox::currentTextChanged, this, &InjectDialog::listPorts);
  connect(value_, &QLineEdit::textChanged, this, [this](const QString& text) { reading_->setText(readingOf(text)); });
  connect(&run, &RunController::frameReady, this, &InjectDialog::followRun);
  followRun();
}

void InjectDialog::followRun() {
  if (const Frame& frame = run_.frame(); frame.network) {
    time_->setPlaceholderText(tr("now: %1, in the next round").arg(timeText(*frame.network, frame.cursor.time)));
  }
  if (port_->count() == 0) {
    listPorts();
  }
}

void InjectDialog::listPorts() {
  port_->clear();
  const NetworkPtr& network = run_.frame().network;
  const auto id = network ? network->find(component_->currentText().trimmed().toStdString()) : std::nullopt;
  if (!id) {
    return;
  }
  for (const std::string& input : network->ports(*id).inputs) {
    port_->addItem(QString::fromStdString(input), QString::fromStdString(input));
  }
  if (const AtomicType* type = network->type(*id)) {
    for (const ParameterSpec& spec : type->info().parameters) {
      if (const QString name = QString::fromStdString(spec.name); spec.live) {
        port_->addItem(tr("%1 (parameter)").arg(name), name);
      }
    }
  }
}

Moment InjectDialog::readMoment() const {
  const Frame& frame = run_.frame();
  const QString typed = time_->text().trimmed();
  const Ticks time = typed.isEmpty() ? frame.cursor.time
                                     : readTypedTime(typed, frame.network->resolution(), frame.network->calendar());
  if (time < frame.cursor.time) {
    rejectInput(tr("Time %1 has passed. Step back to it first.").arg(typed));
  }
  if (time > std::min(frame.until, tooFar - 1)) {
    rejectInput(tr("The run ends before time %1.").arg(typed));
  }
  return {.time = time, .round = time == frame.cursor.time ? frame.cursor.round + 1 : 1};
}

Input InjectDialog::readInput() const {
  const NetworkPtr& network = run_.frame().network;
  if (!network || run_.state() == RunState::Running) {
    rejectInput(tr("The run has not started yet."));
  }
  const QString path = component_->currentText().trimmed();
  const auto id = network->find(path.toStdString());
  if (!id) {
    rejectInput(tr("There is no component '%1'. A path looks like /shop/door.").arg(path));
  }
  const auto port = network->findPort(*id, Side::Input, port_->currentData().toString().toStdString());
  if (!port) {
    rejectInput(tr("'%1' has no input and no live parameter.").arg(path));
  }
  Input input{.moment = readMoment(), .port = *port, .value = readTypedMessage(value_->text())};
  if (port->side == Side::Parameter) {
    checkParameter(network->type(*id)->info().parameters.at(port->port), input.value);
  }
  return input;
}

void InjectDialog::accept() {
  try {
    Input input = readInput();
    const Frame& frame = run_.frame();
    if (frame.cursor < frame.head) {
      const QString question = tr("The run has already gone on to time %1. Injecting here discards all that came "
                                  "after this moment, later injections included.")
                                   .arg(momentText(*frame.network, frame.head));
      if (dialogs_.ask(tr("Change the Past?"), question, {tr("Discard and Inject"), tr("Cancel")}) != 0) {
        return;
      }
    }
    run_.inject(std::move(input));
    QDialog::accept();
  } catch (const std::exception& error) {
    problem_->setText(error.what());
    problem_->show();
  }
}

} // namespace devs::gui
