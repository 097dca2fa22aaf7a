#include "window/main_window.h"

#include "document/document.h"
#include "document/files.h"

#include <QAbstractSpinBox>
#include <QCloseEvent>
#include <QFileInfo>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPointer>
#include <QStatusBar>

namespace devs::gui {
namespace {

QString droppedModel(const QDropEvent& event) {
  const QString path = event.mimeData()->urls().value(0).toLocalFile();
  return path.endsWith(".json", Qt::CaseInsensitive) || path.endsWith(".pdm", Qt::CaseInsensitive) ? path : QString();
}

} // namespace

MainWindow::MainWindow(Document& document, Files& files) : document_(document), files_(files) {
  setWindowIcon(QIcon(":/desktop/devs-studio.svg"));
  setAcceptDrops(true);
  statusBar()->setSizeGripEnabled(false);
  connect(&document, &Document::fileStateChanged, this, &MainWindow::showTitle);
  connect(&document, &Document::changed, this, &MainWindow::showTitle);
  connect(&files, &Files::aboutToDiscard, this, &MainWindow::finishTyping);
  showTitle();
}

void MainWindow::finishTyping() {
  const QPointer<QWidget> field = focusWidget();
  if (qobject_cast<QLineEdit*>(field) != nullptr || qobject_cast<QAbstractSpinBox*>(field) != nullptr ||
      qobject_cast<QPlainTextEdit*>(field) != nullptr) {
    field->clearFocus();
    if (field && field->isVisible()) {
      field->setFocus();
    }
  }
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_.mayQuit());
  if (event->isAccepted()) {
    Q_EMIT closing();
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) { event->setAccepted(!droppedModel(*event).isEmpty()); }

void MainWindow::dropEvent(QDropEvent* event) {
  // Opening may ask a question, which must not hold up the program that the drag came from.
  QMetaObject::invokeMethod(this, [this, path = droppedModel(*event)] { files_.open(path); }, Qt::QueuedConnection);
}

void MainWindow::showTitle() {
  QString name = QFileInfo(document_.filePath()).fileName();
  if (name.isEmpty()) {
    name = tr("%1 (untitled)").arg(document_.baseName());
  }
  setWindowTitle(name.replace("[*]", "[*][*]") + "[*] — DEVS Studio");
  setWindowModified(document_.isModified());
}

} // namespace devs::gui
