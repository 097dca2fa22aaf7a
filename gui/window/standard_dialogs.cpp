#include "window/standard_dialogs.h"

#include "theme/theme.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

namespace devs::gui {
namespace {

constexpr auto lastFolderKey = "files/folder";

QString chooseFile(QFileDialog& dialog) {
  if (dialog.exec() != QDialog::Accepted) {
    return {};
  }
  QString path = dialog.selectedFiles().value(0);
  QSettings().setValue(lastFolderKey, QFileInfo(path).path());
  return path;
}

QString lastFolder() { return QSettings().value(lastFolderKey).toString(); }

void dressMessage(QMessageBox& box, const QString& title, const QString& text, const QIcon& symbol) {
  box.setWindowTitle(title);
  box.setTextFormat(Qt::PlainText);
  box.setText(text);
  box.setIconPixmap(symbol.pixmap(QSize(36, 36), box.devicePixelRatio()));
}

} // namespace

QString StandardDialogs::openFile(const QString& title, const QString& filter) {
  QFileDialog dialog(window_, title, lastFolder(), filter);
  dialog.setFileMode(QFileDialog::ExistingFile);
  return chooseFile(dialog);
}

QString StandardDialogs::saveFile(const QString& title, const QString& suggestedName, const QString& filter,
                                  QString* chosenFilter) {
  QFileDialog dialog(window_, title, lastFolder(), filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  const auto useSuffixOf = [&dialog](const QString& chosen) {
    dialog.setDefaultSuffix(QRegularExpression(R"(\*\.([\w.]+))").match(chosen).captured(1));
  };
  useSuffixOf(filter);
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useSuffixOf);
  dialog.selectFile(suggestedName);
  QString path = chooseFile(dialog);
  if (chosenFilter != nullptr) {
    *chosenFilter = dialog.selectedNameFilter();
  }
  return path;
}

int StandardDialogs::ask(const QString& title, const QString& question, const QStringList& answers) {
  QMessageBox box(window_);
  dressMessage(box, title, question, icon("help", Role::Accent));
  QList<QPushButton*> buttons;
  for (const QString& answer : answers) {
    buttons.append(box.addButton(answer, QMessageBox::ActionRole));
  }
  box.setDefaultButton(buttons.front());
  box.setEscapeButton(buttons.back());
  box.exec();
  const qsizetype chosen = buttons.indexOf(box.clickedButton());
  return static_cast<int>(chosen < 0 ? buttons.size() - 1 : chosen);
}

std::optional<QString> StandardDialogs::askText(const QString& title, const QString& label, const QString& initial) {
  QInputDialog dialog(window_);
  dialog.setWindowTitle(title);
  dialog.setLabelText(label);
  dialog.setTextValue(initial);
  dialog.findChild<QLabel*>()->setTextFormat(Qt::PlainText);
  return dialog.exec() == QDialog::Accepted ? std::optional(dialog.textValue()) : std::nullopt;
}

void StandardDialogs::showError(const QString& title, const QString& message) {
  QMessageBox box(window_);
  dressMessage(box, title, message, icon("error", Role::Error));
  box.exec();
}

} // namespace devs::gui
