#include "panels/update_dialog.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "editing/differences.h"
#include "editing/types.h"
#include "model/diagram_code.h"
#include "theme/theme.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

namespace devs::gui {
namespace {

void appendLine(QPlainTextEdit& view, const std::string& text, Role ink, bool isCode = false) {
  QTextCharFormat format;
  format.setForeground(color(ink));
  format.setFont(isCode ? codeFont() : view.font());
  view.moveCursor(QTextCursor::End);
  view.textCursor().insertText(QString::fromStdString(text) + u'\n', format);
}

/// The lines that differ, with a few around them.
void appendScriptDifference(QPlainTextEdit& view, const std::string& before, const std::string& after) {
  constexpr std::ptrdiff_t around = 2;
  const std::vector<LineChange> lines = compareLines(before, after);
  const auto differs = [](const LineChange& line) { return line.kind != LineChange::Kind::Same; };
  bool isSkipping = false;
  for (std::ptrdiff_t index = 0; index < std::ssize(lines); ++index) {
    const LineChange& line = lines[index];
    const bool isNear = std::any_of(lines.begin() + std::max<std::ptrdiff_t>(index - around, 0),
                                    lines.begin() + std::min(index + around + 1, std::ssize(lines)), differs);
    if (differs(line)) {
      const bool isAdded = line.kind == LineChange::Kind::Added;
      appendLine(view, (isAdded ? "+ " : "− ") + line.text, isAdded ? Role::Success : Role::Error, true);
    } else if (isNear || !isSkipping) {
      appendLine(view, isNear ? "  " + line.text : "  …", Role::MutedText, true);
    }
    isSkipping = !isNear;
  }
}

void appendTypeDifference(QPlainTextEdit& view, const model::Type& own, const model::Type& theirs,
                          const std::string& prefix) {
  for (const std::string& line : describeDifferences(own, theirs)) {
    appendLine(view, prefix + line, Role::Text);
  }
  if (const std::string ownLua = model::luaOf({}, own), theirLua = model::luaOf({}, theirs); ownLua != theirLua) {
    appendScriptDifference(view, ownLua, theirLua);
  }
}

} // namespace

UpdateDialog::UpdateDialog(Document& document, Dialogs& dialogs, std::vector<OutdatedCopy> copies, QWidget* parent)
    : QDialog(parent), document_(document), dialogs_(dialogs), copies_(std::move(copies)), types_(new QListWidget),
      differences_(new QPlainTextEdit) {
  setObjectName("updateDialog");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Update from Library"));
  types_->setObjectName("outdatedTypes");
  types_->setAccessibleName(tr("Types"));
  types_->setMaximumWidth(170);
  differences_->setObjectName("typeDifferences");
  differences_->setAccessibleName(tr("Differences"));
  differences_->setReadOnly(true);
  for (const OutdatedCopy& copy : copies_) {
    (new QListWidgetItem(QString::fromStdString(copy.type), types_))
        ->setCheckState(copy.wasEdited ? Qt::Unchecked : Qt::Checked);
  }
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* update = buttons->addButton(tr("Update the Ticked"), QDialogButtonBox::AcceptRole);
  update->setObjectName("updateTypes");
  const auto enableUpdate = [this, update] {
    update->setEnabled(
        !types_->model()->match(types_->model()->index(0, 0), Qt::CheckStateRole, Qt::Checked).isEmpty());
  };
  auto* grid = new QGridLayout(this);
  grid->addWidget(types_, 0, 0);
  grid->addWidget(differences_, 0, 1);
  grid->addWidget(buttons, 1, 0, 1, 2);
  resize(860, 440);

  connect(types_, &QListWidget::currentRowChanged, this, &UpdateDialog::showDifferences);
  connect(types_, &QListWidget::itemChanged, this, enableUpdate);
  connect(buttons, &QDialogButtonBox::accepted, this, &UpdateDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  types_->setCurrentRow(0);
  enableUpdate();
}

void UpdateDialog::showDifferences(int row) {
  const OutdatedCopy& copy = copies_.at(static_cast<std::size_t>(row));
  const model::Model& model = document_.model();
  differences_->clear();
  appendLine(*differences_,
             "From the model's copy to that in " + UserLibrary(copy.saved.origin.folder).folder().toStdString(),
             Role::MutedText);
  if (copy.wasEdited) {
    appendLine(*differences_, "The model's copy has been edited too. An update undoes those edits.", Role::Warning);
  }
  for (const model::Type* theirs : typesWithin(copy.saved.file, {&copy.saved.name, 1})) {
    const bool isOutermost = theirs->name == copy.saved.name;
    if (const model::Type* own = model.findType(isOutermost ? copy.type : theirs->name)) {
      appendTypeDifference(*differences_, *own, *theirs, isOutermost ? "" : theirs->name + " › ");
    }
  }
  differences_->moveCursor(QTextCursor::Start);
}

void UpdateDialog::accept() {
  QStringList notices;
  try {
    document_.edit(windowTitle(), [&](model::Model& model) {
      for (int row = 0; row < types_->count(); ++row) {
        // An earlier update may have taken away a type that it held.
        if (const OutdatedCopy& copy = copies_[row];
            types_->item(row)->checkState() == Qt::Checked && model.findType(copy.type) != nullptr) {
          std::ranges::transform(updateCopy(model, copy.type, copy.saved), std::back_inserter(notices),
                                 &QString::fromStdString);
        }
      }
    });
  } catch (const EditError& error) {
    dialogs_.showError(windowTitle(), error.what());
  }
  if (!notices.isEmpty()) {
    dialogs_.ask(windowTitle(), notices.join(u'\n'), {tr("OK")});
  }
  QDialog::accept();
}

} // namespace devs::gui
