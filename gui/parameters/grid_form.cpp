#include "parameters/cell_grid.h"
#include "parameters/value_form.h"
#include "parameters/value_text.h"
#include "theme/theme.h"
#include "trace/input_csv.h"

#include <QAction>
#include <QFile>
#include <QFileInfo>
#include <QHeaderView>
#include <QPointer>
#include <QTableView>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>

namespace devs::gui {

namespace {

constexpr int mostVisibleRows = 7;

QStringList columnsOf(const ParameterSpec& spec) {
  if (spec.kind != ParameterKind::Table) {
    return spec.kind == ParameterKind::Record ? QStringList{"name", "value"} : QStringList{"item"};
  }
  QStringList columns;
  for (const std::string& column : spec.choices) {
    columns << QString::fromStdString(column);
  }
  return columns;
}

class GridForm final : public ValueForm {
public:
  GridForm(const ParameterSpec& spec, ParameterEditor::ChooseCsv chooseCsv)
      : spec_(spec), chooseCsv_(std::move(chooseCsv)), grid_(new CellGrid(columnsOf(spec), this)) {
    view_->setObjectName("cells");
    view_->setModel(grid_);
    view_->setEditTriggers(QTableView::DoubleClicked | QTableView::SelectedClicked | QTableView::EditKeyPressed |
                           QTableView::AnyKeyPressed);
    view_->setTabKeyNavigation(false);
    view_->setWordWrap(false);
    view_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    view_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    view_->horizontalHeader()->setHighlightSections(false);
    view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    view_->verticalHeader()->hide();
    setFocusProxy(view_);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(view_);
    layout->addLayout(buttons_);
    addButtons();

    connect(grid_, &CellGrid::cellEdited, this, &ValueForm::finished);
    connect(view_->itemDelegate(), &QAbstractItemDelegate::closeEditor, this,
            [this](QWidget* /*editor*/, QAbstractItemDelegate::EndEditHint hint) {
              if (hint == QAbstractItemDelegate::SubmitModelCache) { // Enter
                goToNextCell();
              }
            });
    connect(grid_, &CellGrid::modelReset, this, [this] { fitRows(); });
    connect(grid_, &CellGrid::rowsInserted, this, [this] { fitRows(); });
    connect(view_, &QTableView::clicked, this, [this](const QModelIndex& index) {
      if (index.row() == grid_->rows().size() && view_->indexWidget(index) == nullptr) {
        view_->edit(index);
      }
    });
  }

  void display(const Value& value) override {
    QList<QStringList> rows;
    if (spec_.kind == ParameterKind::Record) {
      for (const Field& field : value.fields()) {
        rows.append({QString::fromStdString(field.name), typedSpelling(field.value)});
      }
    } else {
      for (const Value& item : value.items()) {
        QStringList& row = rows.emplace_back();
        for (const Value& cell : spec_.kind == ParameterKind::Table ? item.items() : std::span(&item, 1)) {
          row << typedSpelling(cell);
        }
      }
    }
    grid_->setRows(std::move(rows));
  }

  [[nodiscard]] Value read() const override {
    std::vector<Value> items;
    std::vector<Field> fields;
    for (qsizetype index = 0; index < grid_->rows().size(); ++index) {
      const QStringList& row = grid_->rows()[index];
      if (row.join(QString()).trimmed().isEmpty()) {
        continue;
      }
      try {
        requireFilled(row);
        if (spec_.kind == ParameterKind::Record) {
          fields.push_back(readField(row, fields));
        } else {
          items.push_back(readItem(row));
        }
      } catch (const std::invalid_argument& error) {
        throw std::invalid_argument("Row " + std::to_string(index + 1) + ": " + error.what());
      }
    }
    return spec_.kind == ParameterKind::Record ? Value::record(std::move(fields)) : Value::list(std::move(items));
  }

private:
  void goToNextCell() {
    const QModelIndex at = view_->currentIndex();
    const QModelIndex right = at.siblingAtColumn(at.column() + 1);
    if (const QModelIndex next = right.isValid() ? right : at.sibling(at.row() + 1, 0); next.isValid()) {
      view_->setCurrentIndex(next);
    }
  }

  void requireFilled(const QStringList& row) const {
    for (qsizetype column = 0; column < row.size(); ++column) {
      if (row[column].trimmed().isEmpty()) {
        throw std::invalid_argument("the " + grid_->columns()[column].toStdString() + " is missing.");
      }
    }
  }

  static Field readField(const QStringList& row, const std::vector<Field>& earlier) {
    const std::string name = row[0].trimmed().toStdString();
    if (std::ranges::find(earlier, name, &Field::name) != earlier.end()) {
      throw std::invalid_argument("“" + name + "” is listed twice.");
    }
    return {name, readTypedValue(row[1])};
  }

  [[nodiscard]] Value readItem(const QStringList& row) const {
    if (spec_.kind == ParameterKind::List) {
      return readTypedValue(row[0]);
    }
    std::vector<Value> cells(row.size());
    std::ranges::transform(row, cells.begin(), readTypedNumber);
    return Value::list(std::move(cells));
  }

  QToolButton* addButton(const QString& name, const QString& text, const QString& iconName, void (GridForm::*act)()) {
    auto* action = new QAction(icon(iconName, Role::MutedText), text, this);
    connect(action, &QAction::triggered, this, act);
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setDefaultAction(action);
    button->setIconSize({14, 14});
    buttons_->addWidget(button);
    return button;
  }

  void addButtons() {
    buttons_->setSpacing(0);
    if (spec_.kind == ParameterKind::Table) {
      addButton("import", "Import CSV…", "open", &GridForm::importCsv)
          ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    buttons_->addStretch();
    rowButtons_ = {addButton("insertRow", "Insert a row", "add", &GridForm::insertRow),
                   addButton("removeRows", "Remove the selected rows", "remove", &GridForm::removeRows)};
  }

  void fitRows() {
    const bool filled = !grid_->rows().empty();
    const bool headed = filled && spec_.kind == ParameterKind::Table;
    view_->horizontalHeader()->setVisible(headed);
    view_->setFixedHeight(std::min(grid_->rowCount(), mostVisibleRows) * view_->verticalHeader()->defaultSectionSize() +
                          (headed ? view_->horizontalHeader()->sizeHint().height() : 0) + 2);
    for (QToolButton* button : rowButtons_) {
      button->setVisible(filled);
    }
  }

  void insertRow() {
    const int row = view_->currentIndex().isValid() ? view_->currentIndex().row() : grid_->rowCount() - 1;
    if (row < grid_->rows().size()) {
      grid_->insertEmptyRow(row);
    }
    view_->setCurrentIndex(grid_->index(row, 0));
    view_->edit(grid_->index(row, 0));
  }

  void removeRows() {
    QList<QStringList> kept;
    for (int row = 0; row < grid_->rows().size(); ++row) {
      if (!view_->selectionModel()->rowIntersectsSelection(row)) {
        kept << grid_->rows()[row];
      }
    }
    if (kept.size() == grid_->rows().size()) {
      Q_EMIT refused("Select the rows to remove.");
      return;
    }
    grid_->setRows(std::move(kept));
    Q_EMIT finished();
  }

  void importCsv() {
    // The selection may change while the dialog is open, which deletes this form.
    const QPointer<QWidget> alive = this;
    const ParameterEditor::ChooseCsv choose = chooseCsv_;
    QFile file(choose());
    if (!alive || file.fileName().isEmpty()) {
      return;
    }
    const QString name = QFileInfo(file).fileName();
    if (!file.open(QIODevice::ReadOnly)) {
      Q_EMIT refused(name + ": " + file.errorString());
      return;
    }
    try {
      display(trace::readTable(file.readAll().toStdString(), spec_.choices));
    } catch (const trace::CsvError& error) {
      Q_EMIT refused(name + ": " + error.what());
      return;
    }
    Q_EMIT finished();
  }

  ParameterSpec spec_;
  ParameterEditor::ChooseCsv chooseCsv_;
  CellGrid* grid_;
  QTableView* view_ = new QTableView;
  QHBoxLayout* buttons_ = new QHBoxLayout;
  std::vector<QToolButton*> rowButtons_;
};

} // namespace

ValueForm* makeGridForm(const ParameterSpec& spec, ParameterEditor::ChooseCsv chooseCsv) {
  return new GridForm(spec, std::move(chooseCsv));
}

} // namespace devs::gui
