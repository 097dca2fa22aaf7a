#include "document/files.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/model_file.h"
#include "document/personal_breakpoints.h"
#include "editing/identities.h"
#include "powerdevs/import.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QScopedValueRollback>
#include <QSettings>
#include <QUndoStack>

namespace devs::gui {
namespace {

constexpr auto recentKey = "files/recent";

QByteArray digestOf(const QByteArray& bytes) { return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1); }

QString modelFilter() { return Files::tr("DEVS models (*.devs.json *.json);;All files (*)"); }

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
    if (watcher_.files().isEmpty() || !QFileInfo::exists(document_.filePath())) {
      settle_.start();
    }
  });
  connect(&document, &Document::wasReset, this, [this] { agreeWith(digestOnDisk()); });
  connect(&document, &Document::changed, this, [this](const Change& change) {
    // Those that only follow an edit of the model are remembered when that is saved.
    if (change.breakpoints && change.types.empty()) {
      rememberBreakpoints(document_.model(), document_.filePath());
    }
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
  const QString path =
      dialogs_.openFile(tr("Open Model"), tr("DEVS and PowerDEVS models (*.devs.json *.json *.pdm);;All files (*)"));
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

bool Files::reload() {
  Q_EMIT aboutToDiscard();
  const QString path = document_.filePath();
  if (path.isEmpty()) {
    return false;
  }
  try {
    const QByteArray bytes = readModelBytes(path);
    model::Model loaded = parseModel(bytes, path);
    recallBreakpoints(loaded, path);
    adoptIdentities(document_.model(), loaded);
    document_.edit(tr("Reload"), [&](model::Model& model) { model = std::move(loaded); });
    document_.markSaved(path);
    agreeWith(digestOf(bytes));
  } catch (const std::exception& error) {
    dialogs_.showError(tr("Cannot Reload"), tr("“%1” cannot be opened.\n\n%2").arg(path, error.what()));
    document_.undoStack().resetClean();
    return false;
  }
  return true;
}

bool Files::mayQuit() {
  return std::ranges::all_of(quitGuards_, [](const auto& allows) { return allows(); }) && mayDiscard();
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
    if (path.endsWith(".pdm", Qt::CaseInsensitive)) {
      document_.reset(powerdevs::importFile(path).model, {});
      Q_EMIT notice(tr("Imported %1").arg(shortName(path)));
      return true;
    }
    model = parseModel(readModelBytes(path), path);
    recallBreakpoints(model, asCopy ? QString() : path);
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
  QByteArray written;
  try {
    written = digestOf(writeModelFile(path, document_.model()));
  } catch (const std::exception& error) {
    dialogs_.showError(tr("Cannot Save"), tr("“%1” was not saved.\n\n%2\n\nThe file is as it was, and your changes are "
                                             "still open. Use Save As to keep them somewhere else.")
                                              .arg(path, error.what()));
    return false;
  }
  document_.markSaved(path);
  rememberBreakpoints(document_.model(), path);
  agreeWith(written);
  noteRecent(path);
  Q_EMIT notice(tr("Saved %1").arg(shortName(path)));
  return true;
}

void Files::agreeWith(const QByteArray& digest) {
  digest_ = digest;
  seenDigest_ = digest;
  dialogs_.offer({}, {}, {});
  followDocumentFile();
}

/// A file that is replaced drops out of the watch, and one that comes back shows only in the nearest folder that is
/// left.
void Files::followDocumentFile() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
    watcher_.removePaths(watched);
  }
  const QFileInfo file(document_.filePath());
  if (file.filePath().isEmpty()) {
    return;
  }
  QString folder = file.absolutePath();
  while (!QFileInfo::exists(folder)) {
    folder = QFileInfo(folder).path();
  }
  watcher_.addPath(folder);
  if (file.exists()) {
    watcher_.addPath(file.filePath());
  }
}

void Files::examineDisk() {
  if (asking_) {
    settle_.start();
    return;
  }
  followDocumentFile();
  const QString name = shortName(document_.filePath());
  const QByteArray onDisk = digestOnDisk();
  if (std::exchange(seenDigest_, onDisk) == onDisk) {
    return;
  }
  if (onDisk.isEmpty() || onDisk == digest_) {
    dialogs_.offer({}, {}, {});
  }
  if (onDisk.isEmpty()) {
    Q_EMIT notice(tr("%1 was moved or deleted. Save to keep the model.").arg(name));
    document_.undoStack().resetClean();
  } else if (onDisk != digest_) {
    const QString question = tr("Another program has changed “%1”. A reload can be undone.").arg(name);
    dialogs_.offer(question, {tr("Reload"), tr("Keep Mine")}, [this, onDisk](int answer) {
      if (answer == 0) {
        reload();
      } else {
        digest_ = onDisk;
        document_.undoStack().resetClean();
      }
    });
  }
}

QByteArray Files::digestOnDisk() const {
  try {
    return document_.filePath().isEmpty() ? QByteArray() : digestOf(readModelBytes(document_.filePath()));
  } catch (const std::runtime_error&) {
    return {};
  }
}

} // namespace devs::gui
