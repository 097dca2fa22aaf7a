#include "files/files.h"
#include "model/tables.h"
#include "parameters/table_preview.h"
#include "parameters/value_form.h"
#include "sheet/csv_rows.h"
#include "theme/theme.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QLabel>
#include <QPointer>
#include <QRegularExpression>
#include <QToolButton>

namespace devs::gui {
namespace {

/// A longer table stays a file, or the model would be slow to save and to compare.
constexpr qint64 longestKeptInModel = 512 << 10;

Value tableOfText(const QString& text) {
  static const QRegularExpression lineEnd("\r\n|\r|\n");
  QStringList lines = text.split(lineEnd);
  while (!lines.isEmpty() && lines.last().isEmpty()) {
    lines.removeLast();
  }
  std::vector<Value> items;
  std::ranges::transform(lines, std::back_inserter(items), &QString::toStdString);
  return Value::record({{"csv", Value::list(std::move(items))}});
}

class TableForm final : public ValueForm {
public:
  explicit TableForm(EditingContext context) : context_(std::move(context)) {
    summary_->setObjectName("tableSummary");
    summary_->setTextFormat(Qt::PlainText);
    summary_->setWordWrap(true);
    summary_->setProperty("tone", "muted");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(summary_);
    column->addLayout(buttons_);
    buttons_->setSpacing(0);
    setFocusProxy(addButton("importTable", "Import…", "open", [this] { importFile(); }));
    addButton("pasteTable", "Paste", "paste", [this] { paste(); });
    preview_ = addButton("previewTable", "Show…", "search", [this] { preview(table_); });
    buttons_->addStretch();
  }

  void display(const Value& value) override {
    table_ = value;
    const Value* csv = value.find("csv");
    if (const Value* file = value.find("file")) {
      summary_->setText(QString("The file %1").arg(QString::fromStdString(toText(*file))));
    } else if (csv != nullptr && csv->isList()) {
      summary_->setText(QString("%L1 lines, saved in the model").arg(csv->items().size()));
    } else {
      summary_->setText(csv != nullptr ? "Saved in the model" : "A header, and then a row for each job");
    }
    preview_->setVisible(!value.values().empty());
  }
  [[nodiscard]] Value read() const override { return table_; }

private:
  QToolButton* addButton(const QString& name, const QString& text, const QString& iconName,
                         const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setIcon(icon(iconName, Role::MutedText));
    button->setIconSize({14, 14});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(button, &QToolButton::clicked, this, act);
    buttons_->addWidget(button);
    return button;
  }

  void importFile() {
    // The selection may change while the dialog is open, which deletes this form.
    const QPointer<QWidget> alive = this;
    const std::function<QString()> choose = context_.chooseCsv;
    const QString path = choose();
    if (!alive || path.isEmpty()) {
      return;
    }
    const QFileInfo file(path);
    if (file.size() > longestKeptInModel) {
      const std::string name = model::nameWithinFolder(path.toStdString(), context_.folder().toStdString());
      if (name.empty()) {
        Q_EMIT rejected(
            file.fileName() +
            " is too long to keep in the model. Save the model in its folder or one above, and import it again.");
      } else {
        preview(Value::record({{"file", name}}));
      }
      return;
    }
    try {
      preview(tableOfText(QString::fromStdString(decodeCsv(files::readFile(path, longestKeptInModel)))));
    } catch (const std::runtime_error& error) {
      Q_EMIT rejected(file.fileName() + ": " + error.what());
    }
  }

  void paste() {
    const QString text = QGuiApplication::clipboard()->text();
    if (text.size() > longestKeptInModel) {
      Q_EMIT rejected("That is too long to keep in the model. Save it as CSV in the model's folder, and import it.");
    } else {
      preview(tableOfText(text));
    }
  }

  void preview(const Value& table) {
    auto* dialog = new TablePreview(table, context_.folder(), context_.calendar(), this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
      display(dialog->table());
      Q_EMIT finished();
    });
    dialog->open();
  }

  EditingContext context_;
  Value table_;
  QLabel* summary_ = new QLabel;
  QHBoxLayout* buttons_ = new QHBoxLayout;
  QToolButton* preview_ = nullptr;
};

} // namespace

ValueForm* makeTableForm(const EditingContext& context) { return new TableForm(context); }

} // namespace devs::gui
