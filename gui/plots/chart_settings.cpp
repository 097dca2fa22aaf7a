#include "plots/chart_settings.h"

#include "parameters/value_text.h"
#include "plots/figures.h"
#include "plots/plot_edits.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollArea>

namespace devs::gui {
namespace {

QLineEdit* makeSettingField(const QString& name, const QString& text, const QString& placeholder = {}) {
  auto* field = new QLineEdit(text);
  field->setObjectName(name);
  field->setPlaceholderText(placeholder);
  return field;
}

QLabel* makeColumnTitle(const QString& text) {
  auto* label = new QLabel(text);
  label->setProperty("tone", "heading");
  return label;
}

QComboBox* makeLineChoice(const QString& name, model::LineStyle line) {
  auto* choice = new QComboBox;
  choice->setObjectName(name);
  choice->addItems({ChartSettings::tr("Solid"), ChartSettings::tr("Dashed"), ChartSettings::tr("Dotted"),
                    ChartSettings::tr("Dash-dotted"), ChartSettings::tr("Points")});
  choice->setCurrentIndex(static_cast<int>(line));
  return choice;
}

QString formatLimit(std::optional<double> limit) { return limit ? formatForTyping(*limit) : QString(); }

std::optional<double> readLimit(const QString& text) {
  if (text.trimmed().isEmpty()) {
    return std::nullopt;
  }
  const double number = readTypedNumber(text).number();
  if (!std::isfinite(number)) {
    throw std::invalid_argument("A finite number is needed.");
  }
  return number;
}

QString formatLines(const std::vector<model::ReferenceLine>& lines) {
  QStringList rows;
  for (const model::ReferenceLine& line : lines) {
    rows << (formatForTyping(line.value) + u' ' + QString::fromStdString(line.label)).trimmed();
  }
  return rows.join(u'\n');
}

std::vector<model::ReferenceLine> readLines(const QString& text) {
  std::vector<model::ReferenceLine> lines;
  for (const QString& typed : text.split(u'\n')) {
    const QString row = typed.simplified();
    if (const std::optional<double> value = readLimit(row.section(u' ', 0, 0))) {
      lines.push_back({.value = *value, .label = row.section(u' ', 1).toStdString()});
    }
  }
  return lines;
}

} // namespace

ChartSettings::ChartSettings(model::Plot plot, std::function<void(const model::Plot&)> apply, QWidget* parent)
    : QDialog(parent), plot_(std::move(plot)), apply_(std::move(apply)), problem_(new QLabel) {
  setObjectName("chartSettings");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Chart Settings"));
  problem_->setObjectName("chartProblem");
  problem_->setProperty("tone", "error");
  problem_->setTextFormat(Qt::PlainText);
  problem_->setWordWrap(true);
  problem_->hide();
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, this, &ChartSettings::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* column = new QVBoxLayout(this);
  column->setSpacing(12);
  column->addLayout(makeAxes());
  if (plot_.kind != plot_kind::sequence) {
    column->addWidget(makeSeriesRows(), 1);
  }
  column->addWidget(problem_);
  column->addWidget(buttons);
  setMinimumWidth(520);
}

QGridLayout* ChartSettings::makeAxes() {
  auto* grid = new QGridLayout;
  QLineEdit* title = makeSettingField("chartTitle", QString::fromStdString(plot_.title));
  title->setAccessibleName(tr("Chart title"));
  readers_.emplace_back([title](model::Plot& plot) { plot.title = title->text().trimmed().toStdString(); });
  grid->addWidget(new QLabel(tr("Chart title")), 0, 0);
  grid->addWidget(title, 0, 1, 1, 2);
  if (plot_.kind == plot_kind::sequence) {
    return grid;
  }
  grid->setRowMinimumHeight(1, 6);
  grid->addWidget(makeColumnTitle(tr("Horizontal axis")), 2, 1);
  grid->addWidget(makeColumnTitle(tr("Vertical axis")), 2, 2);
  int row = 3;
  for (const QString& label : {tr("Title"), tr("Unit"), tr("From"), tr("To"), QString(), tr("Reference lines")}) {
    grid->addWidget(new QLabel(label), row, 0);
    ++row;
  }
  addAxis(*grid, 1, &model::Plot::x);
  addAxis(*grid, 2, &model::Plot::y);
  return grid;
}

void ChartSettings::addAxis(QGridLayout& grid, int column, model::Axis model::Plot::* member) {
  const model::Axis& axis = plot_.*member;
  const bool isVertical = member == &model::Plot::y;
  const QString key = isVertical ? "y" : "x";
  const QString axisName = isVertical ? tr("Vertical axis") : tr("Horizontal axis");
  QLineEdit* title = makeSettingField(key + "Title", QString::fromStdString(axis.title), tr("automatic"));
  QLineEdit* unit = makeSettingField(key + "Unit", QString::fromStdString(axis.unit));
  QLineEdit* from = makeSettingField(key + "From", formatLimit(axis.minimum), tr("automatic"));
  QLineEdit* to = makeSettingField(key + "To", formatLimit(axis.maximum), tr("automatic"));
  auto* logarithmic = new QCheckBox(tr("Log scale"));
  logarithmic->setObjectName(key + "Log");
  logarithmic->setChecked(axis.logarithmic);
  logarithmic->setEnabled(isVertical || plot_.kind == plot_kind::xy);
  auto* lines = new QPlainTextEdit(formatLines(axis.lines));
  lines->setObjectName(key + "Lines");
  lines->setPlaceholderText(tr("On each line a value, then a label"));
  lines->setTabChangesFocus(true);
  lines->setFixedHeight(3 * fontMetrics().lineSpacing() + 12);
  int row = 3;
  for (QWidget* field : std::initializer_list<QWidget*>{title, unit, from, to, logarithmic, lines}) {
    field->setAccessibleName(axisName + u' ' + static_cast<QLabel*>(grid.itemAtPosition(row, 0)->widget())->text());
    grid.addWidget(field, row, column);
    ++row;
  }
  readers_.emplace_back([=](model::Plot& plot) {
    model::Axis& edited = plot.*member;
    try {
      edited = {.title = title->text().trimmed().toStdString(),
                .unit = unit->text().trimmed().toStdString(),
                .minimum = readLimit(from->text()),
                .maximum = readLimit(to->text()),
                .logarithmic = logarithmic->isChecked(),
                .lines = lines->document()->isModified() ? readLines(lines->toPlainText()) : edited.lines,
                .unknown = edited.unknown};
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(axisName.toStdString() + ": " + error.what());
    }
    if (!edited.problem().empty()) {
      throw std::invalid_argument(axisName.toStdString() + ": " + edited.problem() + '.');
    }
  });
}

QWidget* ChartSettings::makeSeriesRows() {
  auto* rows = new QWidget;
  auto* grid = new QGridLayout(rows);
  grid->setContentsMargins({});
  grid->addWidget(makeColumnTitle(tr("Series")), 0, 0);
  grid->addWidget(makeColumnTitle(tr("Name in the legend")), 0, 1);
  grid->addWidget(makeColumnTitle(tr("Line")), 0, 2);
  const auto addRow = [&](auto list, std::size_t index, const QString& source) {
    const int row = grid->rowCount();
    auto* label = new QLabel(fontMetrics().elidedText(source, Qt::ElideLeft, 180));
    label->setTextFormat(Qt::PlainText);
    QLineEdit* name =
        makeSettingField(QString("seriesName%1").arg(row), QString::fromStdString((plot_.*list)[index].name));
    QComboBox* line = makeLineChoice(QString("seriesLine%1").arg(row), (plot_.*list)[index].line);
    name->setAccessibleName(tr("Name of %1").arg(source));
    line->setAccessibleName(tr("Line of %1").arg(source));
    line->setEnabled(plot_.kind != plot_kind::histogram);
    grid->addWidget(label, row, 0);
    grid->addWidget(name, row, 1);
    grid->addWidget(line, row, 2);
    readers_.emplace_back([=](model::Plot& plot) {
      (plot.*list)[index].name = name->text().trimmed().toStdString();
      (plot.*list)[index].line = static_cast<model::LineStyle>(line->currentIndex());
    });
  };
  for (std::size_t index = 0; index < plot_.series.size(); ++index) {
    addRow(&model::Plot::series, index, seriesName({.address = plot_.series[index].address}));
  }
  for (std::size_t index = 0; index < plot_.measured.size(); ++index) {
    addRow(&model::Plot::measured, index, tr("measured data"));
  }
  grid->setRowStretch(grid->rowCount(), 1);
  auto* scroller = new QScrollArea;
  scroller->setWidgetResizable(true);
  scroller->setWidget(rows);
  scroller->setMinimumHeight(std::min(rows->sizeHint().height(), 220));
  return scroller;
}

void ChartSettings::accept() {
  model::Plot edited = plot_;
  try {
    for (const auto& read : readers_) {
      read(edited);
    }
  } catch (const std::invalid_argument& error) {
    problem_->setText(error.what());
    problem_->show();
    return;
  }
  apply_(edited);
  QDialog::accept();
}

} // namespace devs::gui
