#include "document/files.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/model_file.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QScopedValueRollback>
#include <QSettings>
#include <QUndoStack>

namespace devs::gui {
namespace {

constexpr auto recentKey = "files/recent";

QByteArray digestOf(const QByteArray& bytes) { return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1); }

QString modelFilter() { return Files::tr("DEVS models (*.devs.json);;All files (*)"); }

QString shortName(const QString& path) { return QFileInfo(path).fileName(); }

void noteRecent(const QString& path) {
  QStringList paths = Files::recent();
  paths.removeAll(path);
  paths.prepend(path);
  QSettings().setValue(recentKey, paths.mid(0, 10));
}

} // namespace

Files::Files(Document& document, Dialogs& dialogs, QObject* parent)
    : QObject(parent), document_(document), dialogs_(dialogs) {
  // Other programs save in several steps.
  settle_.setSingleShot(true);
  settle_.setInterval(300);
  connect(&settle_, &QTimer::timeout, this, &Files::examineDisk);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &settle_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (watcher_.files().isEmpty()) {
      settle_.start();
    }
  });
  connect(&document, &Document::wasReset, this, [this] {
    digest_ = digestOnDisk();
    followDocumentFile();
  });
}

bool Files::startNew() {
  if (!mayDiscard()) {
    return false;
  }
  document_.reset(Document::emptyModel());
  return true;
}

bool Files::chooseAndOpen() {
  const QString path = dialogs_.openFile(tr("Open Model"), modelFilter());
  return !path.isEmpty() && open(path);
}

bool Files::open(const QString& path) { return mayDiscard() && load(QFileInfo(path).absoluteFilePath(), false); }

bool Files::openCopy(const QString& path) { return mayDiscard() && load(path, true); }

bool Files::save() {
  const QString path = document_.filePath();
  if (path.isEmpty()) {
    return saveAs();
  }
  if (const QByteArray onDisk = digestOnDisk(); !onDisk.isEmpty() && onDisk != digest_) {
    const QScopedValueRollback asking(asking_, true);
    if (dialogs_.ask(tr("File Changed"), tr("Another program has changed “%1”. Overwrite it?").arg(shortName(path)),
                     {tr("Overwrite"), tr("Cancel")}) != 0) {
      return false;
    }
  }
  return saveTo(path);
}

bool Files::saveAs() {
  const QString path = dialogs_.saveFile(tr("Save Model"), document_.baseName() + ".devs.json", modelFilter());
  return !path.isEmpty() && saveTo(QFileInfo(path).absoluteFilePath());
}

bool Files::mayDiscard() {
  Q_EMIT aboutToDiscard();
  const QScopedValueRollback asking(asking_, true);
  if (!std::ranges::all_of(guards_, [](const auto& mayDrop) { return mayDrop(); })) {
    return false;
  }
  if (!document_.isModified()) {
    return true;
  }
  const int answer = dialogs_.ask(tr("Unsaved Changes"), tr("Save the changes to “%1”?").arg(document_.baseName()),
                                  {tr("Save"), tr("Discard"), tr("Cancel")});
  return answer == 0 ? save() : answer == 1;
}

QStringList Files::recent() { return QSettings().value(recentKey).toStringList(); }

void Files::clearRecent() { QSettings().remove(recentKey); }

bool Files::load(const QString& path, bool asCopy) {
  model::Model model;
  try {
    model = parseModel(readModelBytes(path));
  } catch (const std::exception& error) {
    dialogs_.showError(tr("Cannot Open"), tr("“%1” cannot be opened.\n\n%2").arg(path, error.what()));
    return false;
  }
  document_.reset(std::move(model), asCopy ? QString() : path);
  if (!asCopy) {
    noteRecent(path);
  }
  return true;
}

bool Files::saveTo(const QString& path) {
  try {
    digest_ = digestOf(writeModelFile(path, document_.model()));
  } catch (const std::exception& error) {
    dialogs_.showError(tr("Cannot Save"), tr("“%1” was not saved.\n\n%2\n\nThe file is as it was, and your changes are "
                                             "still open. Use Save As to keep them somewhere else.")
                                              .arg(path, error.what()));
    return false;
  }
  document_.markSaved(path);
  followDocumentFile();
  noteRecent(path);
  Q_EMIT notice(tr("Saved %1").arg(shortName(path)));
  return true;
}

/// A file that is replaced drops out of the watch, and one that comes back shows only in its folder.
void Files::followDocumentFile() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
    watcher_.removePaths(watched);
  }
  if (const QFileInfo file(document_.filePath()); !file.filePath().isEmpty()) {
    watcher_.addPath(file.exists() ? file.filePath() : file.path());
  }
}

void Files::examineDisk() {
  if (asking_) {
    settle_.start();
    return;
  }
  followDocumentFile();
  const QString path = document_.filePath();
  const QByteArray onDisk = digestOnDisk();
  if (std::exchange(digest_, onDisk) == onDisk) {
    return;
  }
  const QScopedValueRollback asking(asking_, true);
  if (onDisk.isEmpty()) {
    Q_EMIT notice(tr("%1 was moved or deleted. Save to keep the model.").arg(shortName(path)));
  } else {
    const bool modified = document_.isModified();
    const QString question = modified ? tr("Another program has changed “%1”. Reloading drops your unsaved changes.")
                                      : tr("Another program has changed “%1”.");
    const int answer = dialogs_.ask(tr("File Changed"), question.arg(shortName(path)), {tr("Reload"), tr("Keep Mine")});
    if (answer == 0 && load(path, false)) {
      return;
    }
  }
  document_.undoStack().resetClean();
}

QByteArray Files::digestOnDisk() const {
  try {
    return document_.filePath().isEmpty() ? QByteArray() : digestOf(readModelBytes(document_.filePath()));
  } catch (const std::runtime_error&) {
    return {};
  }
}

} // namespace devs::gui
