#include "debugger/input_dialog.h"

#include "debugger/wording.h"
#include "document/dialogs.h"
#include "document/saving.h"
#include "files/files.h"
#include "model/address.h"
#include "parameters/value_text.h"
#include "simulation/run_controller.h"
#include "theme/cell_delegate.h"
#include "trace/input_csv.h"
#include "trace/journal.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

namespace devs::gui {

class JournalTable : public QAbstractTableModel {
public:
  JournalTable(NetworkPtr built, QLabel& status)
      : QAbstractTableModel(&status), network(std::move(built)), status_(status) {}

  [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }
  void setInputs(std::vector<Input> inputs) {
    beginResetModel();
    inputs_ = std::move(inputs);
    endResetModel();
  }
  /// Like the last or, at first, to the first input from `path` on. Returns false if there is none.
  bool append(const std::string& path) {
    std::vector<Input> longer = inputs_;
    longer.insert(longer.end(), inputs_.end() - (inputs_.empty() ? 0 : 1), inputs_.end());
    const ComponentId first = network->find(path).value_or(rootComponent);
    for (ComponentId offset = 0; longer.empty() && offset < network->componentCount(); ++offset) {
      const auto component = static_cast<ComponentId>((first + offset) % network->componentCount());
      if (!network->ports(component).inputs.empty() && !network->isPrototype(component)) {
        longer.push_back({{0, 1}, {component, Side::Input, 0}, true});
      }
    }
    setInputs(std::move(longer));
    return !inputs_.empty();
  }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(inputs_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override { return ColumnCount; }
  [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override {
    return QAbstractTableModel::flags(index) | Qt::ItemIsEditable;
  }
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    const QStringList titles{tr("Time"), tr("Round"), tr("To"), tr("Value")};
    return role == Qt::DisplayRole && orientation == Qt::Horizontal ? titles.value(section) : QVariant();
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    if (role != Qt::DisplayRole && role != Qt::EditRole) {
      return {};
    }
    const Input& input = inputs_.at(static_cast<std::size_t>(index.row()));
    switch (index.column()) {
    case Time:
      return QString::fromStdString(network->resolution().format(input.moment.time));
    case Round:
      return QString::number(input.moment.round);
    case Target:
      return QString::fromStdString(
          model::Address::of(network->path(input.port.component), network->portName(input.port)).format());
    default:
      return formatForTyping(input.value);
    }
  }

  bool setData(const QModelIndex& index, const QVariant& typed, int role) override {
    try {
      if (typed != data(index, role)) {
        setCell(inputs_.at(static_cast<std::size_t>(index.row())), index.column(), typed.toString().trimmed());
      }
      status_.clear();
      Q_EMIT dataChanged(index, index);
      return true;
    } catch (const std::invalid_argument& error) {
      status_.setText(error.what());
      return false;
    }
  }

  const NetworkPtr network;

private:
  enum Column : std::uint8_t { Time, Round, Target, Sent, ColumnCount };

  void setCell(Input& input, int column, const QString& text) const {
    if (column == Time) {
      const Ticks time = readTypedTime(text, network->resolution(), network->calendar());
      input.moment.time =
          time < tooFar ? time : throw std::invalid_argument("That is too far off for the model's resolution.");
    } else if (column == Round) {
      input.moment.round = text.toUShort() > 0 ? text.toUShort() : throw std::invalid_argument("Rounds count from 1.");
    } else if (column == Target) {
      input.port = portAt(text);
    } else {
      input.value = readTypedMessage(text);
    }
  }

  [[nodiscard]] Endpoint portAt(const QString& text) const {
    const auto address = model::Address::parse((text.startsWith('/') ? text : "/." + text).toStdString());
    const auto component = address ? network->find(address->path()) : std::nullopt;
    const auto port = component ? network->findPort(*component, Side::Input, address->name) : std::nullopt;
    if (!port) {
      throw std::invalid_argument(tr("There is no input “%1”. Type one as /station.in.").arg(text).toStdString());
    }
    return *port;
  }

  QLabel& status_;
  std::vector<Input> inputs_;
};

InputDialog::InputDialog(RunController& run, const std::string& path, Dialogs& dialogs, QWidget* parent)
    : QDialog(parent), run_(run), dialogs_(dialogs), view_(new QTableView),
      status_(plainLabel("inputStatus", "error")) {
  setObjectName("inputDialog");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Input of the Run"));
  view_->setObjectName("inputRows");
  view_->setAccessibleName(windowTitle());
  view_->setItemDelegate(new CellDelegate(view_));
  view_->verticalHeader()->hide();
  view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  view_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  view_->horizontalHeader()->setStretchLastSection(true);
  status_->setWordWrap(true);
  auto* tools = new QHBoxLayout;
  const auto addTool = [&](const char* name, const QString& text, const std::function<void()>& act) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, act);
    tools->addWidget(button);
    needingRows_ << button;
  };
  addTool("addInput", tr("Add"), [this, path] {
    status_->setText(rows_->append(path) ? QString() : tr("Nothing in the model has an input."));
    view_->setCurrentIndex(rows_->index(rows_->rowCount({}) - 1, 0));
    view_->setFocus();
  });
  addTool("removeInput", tr("Remove"), [this] { removeSelected(); });
  tools->addStretch();
  addTool("loadInput", tr("Load…"), [this] { load(); });
  addTool("saveInput", tr("Save…"), [this] { save(); });
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  needingRows_ << buttons->button(QDialogButtonBox::Ok);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, [this] {
    run_.setInput(rows_->network, rows_->inputs());
    accept();
  });
  auto* column = new QVBoxLayout(this);
  column->addLayout(tools);
  column->addWidget(view_, 1);
  column->addWidget(status_);
  column->addWidget(buttons);
  resize(600, 420);
  connect(&run, &RunController::frameReady, this, &InputDialog::followRun);
  followRun();
}

void InputDialog::followRun() {
  const Frame& frame = run_.frame();
  if (rows_ == nullptr && frame.network && !run_.outdated()) {
    rows_ = new JournalTable(frame.network, *status_);
    rows_->setInputs(run_.journal());
    view_->setModel(rows_);
    view_->setColumnWidth(1, 60);
    view_->setColumnWidth(2, 200);
  } else if (rows_ == nullptr && frame.failure) {
    status_->setText(tr("The model cannot be built: %1").arg(QString::fromStdString(frame.failure->message)));
  }
  for (QWidget* button : needingRows_) {
    button->setEnabled(rows_ != nullptr);
  }
}

void InputDialog::removeSelected() {
  std::vector<Input> kept;
  for (int row = 0; row < rows_->rowCount({}); ++row) {
    if (!view_->selectionModel()->rowIntersectsSelection(row)) {
      kept.push_back(rows_->inputs()[static_cast<std::size_t>(row)]);
    }
  }
  rows_->setInputs(std::move(kept));
}

void InputDialog::load() {
  constexpr qint64 largestEdited = 16 << 20;
  const QString path = dialogs_.openFile(tr("Load Input"), tr("CSV (*.csv *.tsv *.txt);;All files (*)"));
  if (path.isEmpty()) {
    return;
  }
  try {
    std::vector<std::string> remarks;
    rows_->setInputs(trace::readInputs(files::readFile(path, largestEdited), *rows_->network, &remarks));
    status_->setText(remarks.empty() ? QString() : QString::fromStdString(remarks.front()));
  } catch (const std::runtime_error& error) {
    status_->setText(path + ": " + error.what());
  }
}

void InputDialog::save() {
  const QString title = tr("Save Input");
  saveBytes(dialogs_, title, dialogs_.saveFile(title, "input.csv", tr("CSV (*.csv)")),
            QByteArray::fromStdString(trace::writeInputs(rows_->inputs(), *rows_->network)));
}

} // namespace devs::gui
