#include "scripting/input_table.h"

#include <QComboBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QStyledItemDelegate>

namespace devs::gui {

namespace {

constexpr int inputTimeColumn = 0;
constexpr int inputPortColumn = 1;
constexpr int inputValueColumn = 2;

class PortChooser : public QStyledItemDelegate {
public:
  PortChooser(const QStringList& ports, QObject* parent) : QStyledItemDelegate(parent), ports_(ports) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                        const QModelIndex& /*index*/) const override {
    auto* box = new QComboBox(parent);
    box->addItems(ports_);
    connect(box, &QComboBox::activated, this, [this, box] { Q_EMIT const_cast<PortChooser*>(this)->commitData(box); });
    return box;
  }

private:
  const QStringList& ports_;
};

} // namespace

InputTable::InputTable() : QTableWidget(0, 3) {
  setHorizontalHeaderLabels({tr("Input at"), tr("Port"), tr("Value")});
  horizontalHeaderItem(inputValueColumn)
      ->setToolTip(tr("A number, true, false, a JSON list or record, or a text. An empty cell sends true."));
  horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  horizontalHeader()->setHighlightSections(false);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
  verticalHeader()->setHighlightSections(false);
  setCornerButtonEnabled(false);
  setItemDelegateForColumn(inputPortColumn, new PortChooser(ports_, this));
  setEditTriggers(DoubleClicked | SelectedClicked | EditKeyPressed | AnyKeyPressed);
  connect(this, &QTableWidget::cellChanged, this, [this] {
    keepLastRowEmpty();
    Q_EMIT edited();
  });
}

void InputTable::setPorts(const QStringList& ports) {
  ports_ = ports;
  const QSignalBlocker quiet(this);
  for (int row = 0; row < rowCount(); ++row) {
    if (cell(row, inputPortColumn).isEmpty()) {
      item(row, inputPortColumn)->setText(ports.value(0));
    }
  }
  keepLastRowEmpty();
}

void InputTable::setInputs(const std::vector<Trial::Input>& inputs) {
  setRowCount(0);
  for (const Trial::Input& input : inputs) {
    appendRow(input);
  }
  keepLastRowEmpty();
  setCurrentCell(rowCount() - 1, inputTimeColumn);
}

std::vector<Trial::Input> InputTable::inputs() const {
  std::vector<Trial::Input> inputs;
  for (int row = 0; row + 1 < rowCount(); ++row) {
    inputs.push_back({cell(row, inputTimeColumn).trimmed().toStdString(), cell(row, inputPortColumn).toStdString(),
                      cell(row, inputValueColumn).trimmed().toStdString()});
  }
  return inputs;
}

bool InputTable::event(QEvent* event) {
  // Here Delete means these rows, not the components that are selected on the canvas.
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Delete)) {
    event->accept();
    return true;
  }
  return QTableWidget::event(event);
}

void InputTable::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Delete)) {
    QTableWidget::keyPressEvent(event);
    return;
  }
  for (int row = rowCount() - 2; row >= 0; --row) {
    if (selectionModel()->rowIntersectsSelection(row)) {
      removeRow(row);
    }
  }
  Q_EMIT edited();
}

QString InputTable::cell(int row, int column) const {
  const QTableWidgetItem* found = item(row, column);
  return found != nullptr ? found->text() : QString();
}

void InputTable::appendRow(const Trial::Input& input) {
  const QSignalBlocker quiet(this);
  const int row = rowCount();
  insertRow(row);
  setItem(row, inputTimeColumn, new QTableWidgetItem(QString::fromStdString(input.time)));
  setItem(row, inputPortColumn, new QTableWidgetItem(QString::fromStdString(input.port)));
  setItem(row, inputValueColumn, new QTableWidgetItem(QString::fromStdString(input.value)));
}

void InputTable::keepLastRowEmpty() {
  const int last = rowCount() - 1;
  if (last < 0 || !(cell(last, inputTimeColumn) + cell(last, inputValueColumn)).isEmpty()) {
    appendRow({.port = cell(last, inputPortColumn).toStdString()});
  }
  if (QTableWidgetItem* port = item(rowCount() - 1, inputPortColumn); !ports_.contains(port->text())) {
    const QSignalBlocker quiet(this);
    port->setText(ports_.value(0));
  }
}

} // namespace devs::gui
