#include "parameters/cell_grid.h"
#include "parameters/value_form.h"
#include "parameters/value_text.h"
#include "parameters/week_dialog.h"
#include "theme/theme.h"
#include "trace/number_table.h"

#include "files/files.h"
#include "model/json.h"
#include "model/model.h"
#include "parameters/cell_expression.h"
#include "theme/cell_delegate.h"

#include <QAction>
#include <QClipboard>
#include <QFile>
#include <QFileInfo>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPointer>
#include <QTableView>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>

namespace devs::gui {

namespace {

constexpr int mostVisibleRows = 7;

QStringList columnsOf(const ParameterSpec& spec) {
  if (spec.meaning == Meaning::Resources) {
    return spec.kind == ParameterKind::Record ? QStringList{"pool", "units"} : QStringList{"pool"};
  }
  if (spec.kind != ParameterKind::Table) {
    return spec.kind == ParameterKind::Record ? QStringList{"name", "value"} : QStringList{"item"};
  }
  QStringList columns;
  for (const std::string& column : spec.choices) {
    columns << QString::fromStdString(column);
  }
  return columns;
}

bool isTypedExpression(const QString& cell) { return cell.trimmed().startsWith('=') && cell.trimmed().size() > 1; }

Value readTypedCell(const QString& cell, Value (*readPlain)(const QString&)) {
  if (isTypedExpression(cell)) {
    return cell.trimmed().toStdString();
  }
  if (cell.trimmed() == "=") {
    throw std::invalid_argument("an expression is needed after the '='.");
  }
  return readPlain(cell);
}

Value readVerbatim(const QString& text) { return text.trimmed().toStdString(); }

class GridForm final : public ValueForm {
public:
  GridForm(const ParameterSpec& spec, EditingContext context)
      : spec_(spec), context_(std::move(context)), grid_(new CellGrid(columnsOf(spec), this)) {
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

    view_->installEventFilter(this);
    connect(grid_, &CellGrid::cellEdited, this, &ValueForm::finished);
    view_->setItemDelegate(new CellDelegate(view_));
    connect(grid_, &CellGrid::pasteRefused, this, &ValueForm::rejected);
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

  [[nodiscard]] bool canShow(const Value& expression) const override {
    return splitCells(expression, spec_).has_value();
  }

  void display(const Value& shown) override {
    const Value value = splitCells(shown, spec_).value_or(shown);
    const auto formatCell = [this, isSplit = shown.isText()](const Value& cell) {
      if (cell.isText() && (model::isExpression(cell) ? isSplit : holdsTexts())) {
        return QString::fromStdString(cell.text());
      }
      return spec_.meaning == Meaning::Attributes ? formatAttribute(cell) : formatForTyping(cell);
    };
    QList<QStringList> rows;
    if (spec_.kind == ParameterKind::Record) {
      for (const Field& field : value.fields()) {
        rows.append({QString::fromStdString(field.name), formatCell(field.value)});
      }
    } else {
      for (const Value& item : value.items()) {
        QStringList& row = rows.emplace_back();
        for (const Value& cell : spec_.kind == ParameterKind::Table ? item.items() : std::span(&item, 1)) {
          row << formatCell(cell);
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
    Value cells =
        spec_.kind == ParameterKind::Record ? Value::record(std::move(fields)) : Value::list(std::move(items));
    const auto computes = [](const QStringList& row) { return std::ranges::any_of(row, isTypedExpression); };
    const auto quotesSign = [](const QString& cell) { return cell.trimmed().startsWith(u"\"="); };
    if (!std::ranges::any_of(grid_->rows(), computes)) {
      return cells;
    }
    if (std::ranges::any_of(grid_->rows(),
                            [&](const QStringList& row) { return std::ranges::any_of(row, quotesSign); })) {
      throw std::invalid_argument("Beside expressions, write a text that starts with = as one too: ='=x'");
    }
    return joinCells(cells);
  }

protected:
  /// The window's Paste is for components.
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Paste)) {
      return false;
    }
    if (event->type() == QEvent::KeyPress) {
      const QModelIndex at = view_->currentIndex();
      grid_->setData(at.isValid() ? at : grid_->index(grid_->rowCount() - 1, 0), QGuiApplication::clipboard()->text(),
                     Qt::EditRole);
    }
    event->accept();
    return true;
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

  /// Its cells are taken as they are typed.
  [[nodiscard]] bool holdsTexts() const { return spec_.kind == ParameterKind::List && spec_.meaning != Meaning::Plain; }

  [[nodiscard]] Field readField(const QStringList& row, const std::vector<Field>& earlier) const {
    const std::string name = row[0].trimmed().toStdString();
    if (std::ranges::find(earlier, name, &Field::name) != earlier.end()) {
      throw std::invalid_argument("“" + name + "” is listed twice.");
    }
    return {name, readTypedCell(row[1], spec_.meaning == Meaning::Attributes ? readTypedAttribute : readTypedValue)};
  }

  [[nodiscard]] Value readItem(const QStringList& row) const {
    if (spec_.kind == ParameterKind::List) {
      return readTypedCell(row[0], holdsTexts() ? readVerbatim : readTypedValue);
    }
    std::vector<Value> cells(row.size());
    std::ranges::transform(row, cells.begin(),
                           [](const QString& cell) { return readTypedCell(cell, readTypedNumberOrTime); });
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
    if (spec_.meaning == Meaning::Timetable) {
      addButton("editWeek", "Week…", "week", &GridForm::editWeek)->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    if (spec_.meaning == Meaning::Resources) {
      addButton("addPool", "Add a Pool", "add", &GridForm::offerPools)
          ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    if (spec_.kind == ParameterKind::Table) {
      addButton("import", "Import…", "open", &GridForm::importCsv)->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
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
      Q_EMIT rejected("Select the rows to remove.");
      return;
    }
    grid_->setRows(std::move(kept));
    Q_EMIT finished();
  }

  void offerPools() {
    auto* menu = new QMenu(this);
    menu->setObjectName("poolMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const QString& pool : context_.pools()) {
      QAction* action = menu->addAction(QString(pool).replace('&', "&&"), this, [this, pool] {
        grid_->setRows(grid_->rows() + QList<QStringList>{QStringList{pool, "1"}.first(grid_->columns().size())});
        Q_EMIT finished();
      });
      action->setEnabled(
          std::ranges::none_of(grid_->rows(), [&](const QStringList& row) { return row.first() == pool; }));
    }
    if (menu->isEmpty()) {
      menu->addAction("Put a Pool on the canvas first")->setEnabled(false);
    }
    menu->popup(mapToGlobal(rect().bottomLeft()));
  }

  void editWeek() {
    try {
      auto* dialog = new WeekDialog(spec_, read(), context_.calendar(), this);
      connect(dialog, &QDialog::accepted, this, [this, dialog] {
        display(dialog->rows());
        Q_EMIT finished();
      });
      dialog->open();
    } catch (const std::invalid_argument& error) {
      const QString reason = error.what();
      Q_EMIT rejected(reason.left(1).toUpper() + reason.mid(1));
    }
  }

  void importCsv() {
    // The selection may change while the dialog is open, which deletes this form.
    const QPointer<QWidget> alive = this;
    const std::function<QString()> choose = context_.chooseCsv;
    const QString path = choose();
    if (!alive || path.isEmpty()) {
      return;
    }
    const QString name = QFileInfo(path).fileName();
    try {
      display(trace::readTable(files::readFile(path, model::maxFileBytes), spec_.choices));
    } catch (const std::runtime_error& error) {
      Q_EMIT rejected(name + ": " + error.what());
      return;
    }
    Q_EMIT finished();
  }

  ParameterSpec spec_;
  EditingContext context_;
  CellGrid* grid_;
  QTableView* view_ = new QTableView;
  QHBoxLayout* buttons_ = new QHBoxLayout;
  std::vector<QToolButton*> rowButtons_;
};

} // namespace

ValueForm* makeGridForm(const ParameterSpec& spec, const EditingContext& context) {
  return new GridForm(spec, context);
}

} // namespace devs::gui
