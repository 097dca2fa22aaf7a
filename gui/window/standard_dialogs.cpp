#include "window/standard_dialogs.h"

#include "theme/theme.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QInputDialog>
#include <QKeyEvent>
#include <QLabel>
#include <QMainWindow>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>
#include <QToolBar>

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

void setUpMessageBox(QMessageBox& box, const QString& title, const QString& text, const QIcon& symbol) {
  box.setWindowTitle(title);
  box.setTextFormat(Qt::PlainText);
  box.setText(text);
  box.setIconPixmap(symbol.pixmap(QSize(36, 36), box.devicePixelRatio()));
}

/// Swallows keys until the user has paused, since those typed as a dialog opens were meant for something else.
class TypingGuard : public QObject {
public:
  TypingGuard() {
    sinceLastKey_.start();
    qApp->installEventFilter(this);
  }

protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    constexpr int pause = 600;
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::Shortcut) {
      return false;
    }
    hasPaused_ = hasPaused_ || sinceLastKey_.restart() > pause;
    return !hasPaused_;
  }

private:
  QElapsedTimer sinceLastKey_;
  bool hasPaused_ = false;
};

} // namespace

QString withSuffix(const QString& path, const QString& filters, const QString& chosen) {
  static const QRegularExpression pattern(R"(\*((\.\w+)+))");
  const QRegularExpressionMatch wanted = pattern.match(chosen);
  for (const QRegularExpressionMatch& known : pattern.globalMatch(filters)) {
    if (path.endsWith(known.captured(2), Qt::CaseInsensitive)) {
      return path;
    }
  }
  // "plant.devs" needs only the rest.
  const QString start = wanted.captured(1).chopped(wanted.capturedLength(2));
  return path + (!start.isEmpty() && path.endsWith(start) ? wanted.captured(2) : wanted.captured(1));
}

QString StandardDialogs::openFile(const QString& title, const QString& filter) {
  QFileDialog dialog(window_, title, lastFolder(), filter);
  dialog.setFileMode(QFileDialog::ExistingFile);
  return chooseFile(dialog);
}

QString StandardDialogs::openFolder(const QString& title) {
  return QFileDialog::getExistingDirectory(window_, title, lastFolder());
}

QString StandardDialogs::saveFile(const QString& title, const QString& suggestedName, const QString& filter,
                                  QString* chosenFilter) {
  QFileDialog dialog(window_, title, lastFolder(), filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.selectFile(suggestedName);
  // Qt's default suffix is not added to "load 0.8", and GTK's dialog does not ask before it overwrites the result.
  for (QString typed = chooseFile(dialog); !typed.isEmpty(); typed = chooseFile(dialog)) {
    const QString chosen = dialog.selectedNameFilter().isEmpty() ? filter : dialog.selectedNameFilter();
    QString path = withSuffix(typed, filter, chosen);
    const QString question = QObject::tr("“%1” already exists. Replace it?").arg(QFileInfo(path).fileName());
    if (path == typed || !QFileInfo::exists(path) ||
        ask(title, question, {QObject::tr("Replace"), QObject::tr("Cancel")}) == 0) {
      if (chosenFilter != nullptr) {
        *chosenFilter = dialog.selectedNameFilter();
      }
      return path;
    }
  }
  return {};
}

void StandardDialogs::offer(const QString& question, const QStringList& answers,
                            const std::function<void(int)>& answered) {
  if (offer_) {
    window_->removeToolBar(offer_);
    std::exchange(offer_, nullptr)->deleteLater();
  }
  if (question.isEmpty()) {
    return;
  }
  offer_ = new QToolBar(window_);
  offer_->setObjectName("offer");
  offer_->setMovable(false);
  offer_->toggleViewAction()->setVisible(false);
  auto* label = new QLabel(question);
  label->setTextFormat(Qt::PlainText);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* row = new QWidget;
  row->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(8, 2, 4, 2);
  layout->addWidget(label, 1);
  for (int index = 0; index < answers.size(); ++index) {
    auto* button = new QPushButton(answers[index]);
    button->setFocusPolicy(Qt::TabFocus);
    layout->addWidget(button);
    QObject::connect(button, &QPushButton::clicked, button, [this, answered, index] {
      offer({}, {}, {});
      answered(index);
    });
  }
  offer_->addWidget(row);
  window_->addToolBarBreak();
  window_->addToolBar(offer_);
}

int StandardDialogs::ask(const QString& title, const QString& question, const QStringList& answers) {
  QMessageBox box(window_);
  setUpMessageBox(box, title, question, icon("help", Role::Accent));
  QList<QPushButton*> buttons;
  for (const QString& answer : answers) {
    buttons.append(box.addButton(answer, QMessageBox::ActionRole));
  }
  box.setDefaultButton(buttons.back());
  box.setEscapeButton(buttons.back());
  const TypingGuard guard;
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
  setUpMessageBox(box, title, message, icon("error", Role::Error));
  const TypingGuard guard;
  box.exec();
}

} // namespace devs::gui
