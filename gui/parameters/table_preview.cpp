#include "parameters/table_preview.h"

#include "base/background.h"
#include "model/tables.h"
#include "sheet/csv_rows.h"
#include "sheet/timed_table.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QStyle>
#include <QTableWidget>

namespace devs::gui {
namespace {

constexpr std::size_t previewedRows = 100;

QString cellText(const Value& cell) { return cell.isList() ? QString() : QString::fromStdString(toText(cell)); }

/// The table's first lines as they stand, for when it cannot be read.
QList<QStringList> firstLines(const std::string& bytes) {
  QList<QStringList> lines{{TablePreview::tr("as written")}};
  for (const QString& line : QString::fromStdString(bytes.substr(0, 4000)).split('\n')) {
    lines.append({line.trimmed()});
  }
  return lines;
}

} // namespace

struct TablePreview::Findings {
  std::vector<Field> format{};
  QStringList header{};
  /// The first is the headings.
  QList<QStringList> rows{};
  QString status{};
  bool isReadable = false;
};

TablePreview::TablePreview(Value table, const QString& folder, const Calendar& calendar, QWidget* parent)
    : QDialog(parent), table_(std::move(table)), folder_(folder.toStdString()), calendar_(calendar),
      settings_(new QGridLayout), rows_(new QTableWidget), status_(new QLabel),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel)) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Table of Jobs"));
  addChoice("time", tr("Time column"), {});
  addChoice("separator", tr("Separator"), {{",", tr("comma")}, {";", tr("semicolon")}, {"\t", tr("tab")}});
  addChoice("decimal", tr("Decimal mark"), {{".", tr("point: 1.5")}, {",", tr("comma: 1,5")}});
  addChoice("dates", tr("Dates"),
            {{"day-first", tr("day first: 31/12/2026")},
             {"month-first", tr("month first: 12/31/2026")},
             {"year-first", tr("year first: 2026-12-31")}});
  rows_->setObjectName("previewRows");
  rows_->setEditTriggers(QTableWidget::NoEditTriggers);
  rows_->verticalHeader()->hide();
  rows_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  rows_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  rows_->horizontalHeader()->setStretchLastSection(true);
  status_->setObjectName("previewStatus");
  status_->setTextFormat(Qt::PlainText);
  status_->setWordWrap(true);
  connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* column = new QVBoxLayout(this);
  column->addLayout(settings_);
  column->addWidget(rows_, 1);
  column->addWidget(status_);
  column->addWidget(buttons_);
  resize(720, 460);
  refresh();
}

TablePreview::~TablePreview() { channel_->close(); }

QComboBox* TablePreview::addChoice(const QString& key, const QString& label,
                                   const QList<std::pair<QString, QString>>& choices) {
  auto* box = new QComboBox;
  box->setObjectName(key);
  box->setAccessibleName(label);
  for (const auto& [word, meaning] : choices) {
    box->addItem(meaning, word);
  }
  box->setCurrentIndex(-1);
  connect(box, &QComboBox::activated, this, [this, box] { choose(box->objectName(), box->currentData().toString()); });
  settings_->addWidget(new QLabel(label), 0, static_cast<int>(choices_.size()));
  settings_->addWidget(box, 1, static_cast<int>(choices_.size()));
  choices_.append(box);
  return box;
}

void TablePreview::choose(const QString& key, const QString& word) {
  std::vector<Field> fields = table_.fields();
  if (key == "separator") {
    // The columns are then others.
    std::erase_if(fields, [](const Field& field) { return field.name == "time"; });
  }
  fields.push_back({key.toStdString(), word.toStdString()});
  table_ = Value::record(std::move(fields));
  refresh();
}

void TablePreview::refresh() {
  if (channel_) {
    channel_->close();
  }
  buttons_->button(QDialogButtonBox::Ok)->setEnabled(false);
  status_->setText(tr("Reading…"));
  channel_ = std::make_shared<Channel>();
  channel_->start([this, channel = channel_, table = table_, folder = folder_, calendar = calendar_] {
    channel->post([this, findings = examine(table, folder, calendar)] { present(findings); });
  });
}

TablePreview::Findings TablePreview::examine(const Value& table, const std::string& folder, const Calendar& calendar) {
  // The model's own unit and start can be set afterwards.
  const Calendar trial =
      calendar.hasDate() ? calendar : Calendar(calendar.hasUnit() ? calendar.unit() : "minute", "1970-01-05");
  Findings findings;
  TimedTable read;
  try {
    const std::string bytes = model::tableBytes(table, folder);
    findings.rows = firstLines(bytes);
    read.format = TableFormat::read(table);
    read.read(bytes, trial);
    findings.isReadable = true;
  } catch (const std::exception& error) {
    findings.status = tr("It cannot be read yet: %1.").arg(error.what());
  }
  findings.format = read.format.fields();
  std::ranges::transform(read.header, std::back_inserter(findings.header), &QString::fromStdString);
  if (!findings.isReadable) {
    return findings;
  }
  const bool showsClock = calendar.hasUnit() || !read.firstDate.empty();
  const auto timeOf = [&](const Value& time) {
    return showsClock ? QString::fromStdString(trial.format(time.number())) : cellText(time);
  };
  findings.rows = {{tr("comes at")}};
  for (std::size_t row = 0; row < std::min(read.times.size(), previewedRows); ++row) {
    findings.rows.append({timeOf(read.times[row])});
  }
  for (const Field& column : read.columns) {
    findings.rows.first() << QString::fromStdString(column.name);
    for (qsizetype row = 1; row < findings.rows.size(); ++row) {
      findings.rows[row] << cellText(column.value.items()[static_cast<std::size_t>(row) - 1]);
    }
  }
  findings.status =
      tr("%L1 jobs, from %2 to %3.").arg(read.times.size()).arg(timeOf(read.times.front()), timeOf(read.times.back()));
  if (!read.firstDate.empty() && !calendar.hasDate()) {
    findings.status += tr(" Next, click the empty canvas and give the model a unit of time and the start %1.")
                           .arg(QString::fromStdString(read.firstDate));
  }
  return findings;
}

void TablePreview::present(const Findings& findings) {
  choices_.first()->clear();
  for (const QString& name : findings.header) {
    choices_.first()->addItem(name, name);
  }
  const Value format = Value::record(findings.format);
  for (QComboBox* box : choices_) {
    const Value* word = format.find(box->objectName().toStdString());
    box->setCurrentIndex(word != nullptr ? box->findData(cellText(*word)) : -1);
  }
  rows_->clear();
  rows_->setRowCount(static_cast<int>(std::max<qsizetype>(findings.rows.size() - 1, 0)));
  rows_->setColumnCount(static_cast<int>(findings.rows.value(0).size()));
  rows_->setHorizontalHeaderLabels(findings.rows.value(0));
  for (int row = 0; row < rows_->rowCount(); ++row) {
    for (int column = 0; column < rows_->columnCount(); ++column) {
      rows_->setItem(row, column, new QTableWidgetItem(findings.rows[row + 1][column]));
    }
  }
  rows_->resizeColumnsToContents();
  status_->setText(findings.status);
  status_->setProperty("tone", findings.isReadable ? "muted" : "error");
  status_->style()->polish(status_);
  buttons_->button(QDialogButtonBox::Ok)->setEnabled(findings.isReadable);
  for (const Field& field : findings.isReadable ? std::span(findings.format) : std::span<const Field>()) {
    table_ = table_.with(field.name, field.value);
  }
}

} // namespace devs::gui
