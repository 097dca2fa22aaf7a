#include "debugger/table_dialog.h"

#include "debugger/wording.h"
#include "parameters/value_text.h"
#include "trace/probe.h"
#include "trace/wide_table.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace devs::gui {

TableDialog::TableDialog(const QStringList& addresses, NetworkPtr network, QWidget* parent)
    : QDialog(parent), network_(std::move(network)), columns_(new QPlainTextEdit(addresses.join('\n'))),
      every_(new QLineEdit), problem_(plainLabel("tableProblem", "error")) {
  setWindowTitle(tr("Export a Table"));
  setAttribute(Qt::WA_DeleteOnClose);
  columns_->setObjectName("tableColumns");
  columns_->setPlaceholderText(tr("One state variable or port to a line, such as /station.waiting"));
  columns_->setTabChangesFocus(true);
  columns_->setMinimumWidth(320);
  every_->setObjectName("tableEvery");
  every_->setPlaceholderText(tr("step"));
  problem_->setWordWrap(true);
  problem_->hide();
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(tr("Export…"), QDialogButtonBox::AcceptRole)->setDefault(true);
  connect(buttons, &QDialogButtonBox::accepted, this, &TableDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* form = new QFormLayout(this);
  form->addRow(tr("&Columns"), columns_);
  form->addRow(tr("A &row every"), every_);
  form->addRow(problem_);
  form->addRow(buttons);
}

ExportRequest TableDialog::readRequest() const {
  ExportRequest request;
  for (const QString& line : columns_->toPlainText().split('\n')) {
    if (const std::string address = line.trimmed().toStdString(); !address.empty()) {
      if (network_) {
        trace::WideTable::columnsFor(*network_, {&address, 1});
      }
      request.columns.push_back(address);
    }
  }
  if (request.columns.empty()) {
    throw std::invalid_argument(tr("Name at least one column.").toStdString());
  }
  if (!every_->text().trimmed().isEmpty()) {
    request.every = readTypedAmount(every_->text(), network_ ? network_->calendar() : Calendar());
    if (request.every == 0) {
      throw std::invalid_argument(tr("The interval is a number above 0, such as 2.5.").toStdString());
    }
  }
  return request;
}

void TableDialog::accept() {
  try {
    const ExportRequest request = readRequest();
    hide();
    Q_EMIT chosen(request);
    QDialog::accept();
  } catch (const std::invalid_argument& error) {
    problem_->setText(error.what());
    problem_->show();
  }
}

} // namespace devs::gui
