#include "document/recovery.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/model_file.h"
#include "document/personal_breakpoints.h"

#include <QDateTime>
#include <QDir>
#include <QLocale>
#include <QSettings>
#include <QStandardPaths>
#include <QUndoStack>
#include <QUuid>

namespace devs::gui {
namespace {

constexpr auto copySuffix = ".devs.json";
/// Holds the model's name and the path of its own file.
constexpr auto originSuffix = ".ini";
constexpr auto lockSuffix = ".lock";

void removeCopy(const QString& stem) {
  QFile::remove(stem + copySuffix);
  QFile::remove(stem + originSuffix);
}

void writeOrigin(const QString& stem, const QString& name, const QString& path) {
  QSettings origin(stem + originSuffix, QSettings::IniFormat);
  origin.setValue("name", name);
  origin.setValue("path", path);
}

} // namespace

Recovery::Recovery(Document& document, Dialogs& dialogs, QObject* parent)
    : QObject(parent), document_(document), dialogs_(dialogs),
      stem_(folder() + '/' + QUuid::createUuid().toString(QUuid::Id128)), lock_(stem_ + lockSuffix) {
  writer_.setMaxThreadCount(1);
  delay_.setSingleShot(true);
  delay_.setInterval(2000);
  connect(&delay_, &QTimer::timeout, this, &Recovery::writeCopy);
  connect(&document, &Document::changed, this, &Recovery::followDocument);
  connect(&document, &Document::typingChanged, this, &Recovery::followDocument);
  connect(&document, &Document::fileStateChanged, this, &Recovery::followDocument);
}

Recovery::~Recovery() {
  writer_.waitForDone();
  removeCopy(stem_);
}

QString Recovery::folder() { return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery"; }

bool Recovery::offerLostWork() {
  const QFileInfoList copies = QDir(folder()).entryInfoList({QString('*') + copySuffix}, QDir::Files, QDir::Time);
  for (const QFileInfo& copy : copies) {
    const QString stem = copy.path() + '/' + copy.baseName();
    QLockFile lock(stem + lockSuffix);
    lock.setStaleLockTime(0);
    // Qt cannot tell the age of a lock that is empty or from another host, but removes one only if nobody holds it.
    if (!lock.tryLock() && !(lock.removeStaleLockFile() && lock.tryLock())) {
      continue;
    }
    const QSettings origin(stem + originSuffix, QSettings::IniFormat);
    const QString question =
        tr("DEVS Studio ended before “%1” was saved. Recover it as it was on %2?")
            .arg(origin.value("name").toString(), QLocale().toString(copy.lastModified(), QLocale::ShortFormat));
    const int answer = dialogs_.ask(tr("Recover Unsaved Work"), question, {tr("Recover"), tr("Discard"), tr("Later")});
    // If the file has been saved since, the copy opens untitled so that saving it cannot undo that.
    const QFileInfo original(origin.value("path").toString());
    const bool superseded = original.exists() && original.lastModified() > copy.lastModified();
    if (answer == 0 && recover(stem, superseded ? QString() : original.filePath())) {
      return true;
    }
    if (answer == 1) {
      removeCopy(stem);
    }
  }
  return false;
}

bool Recovery::recover(const QString& stem, const QString& originalPath) {
  try {
    model::Model recovered = parseModel(readModelBytes(stem + copySuffix), stem + copySuffix);
    recallBreakpoints(recovered, originalPath);
    document_.reset(std::move(recovered), originalPath);
  } catch (const std::exception& error) {
    dialogs_.showError(tr("Cannot Recover"), tr("“%1” cannot be opened.\n\n%2").arg(stem + copySuffix, error.what()));
    return false;
  }
  document_.undoStack().resetClean();
  writeCopy();
  writer_.start([stem, own = stem_] {
    if (QFile::exists(own + copySuffix)) {
      removeCopy(stem);
    }
  });
  return true;
}

void Recovery::followDocument() {
  if (document_.isModified() || document_.typing()) {
    if (!delay_.isActive()) {
      delay_.start();
    }
    return;
  }
  delay_.stop();
  if (lock_.isLocked()) {
    writer_.start([stem = stem_] { removeCopy(stem); });
  }
}

void Recovery::writeCopy() {
  if (!lock_.isLocked()) {
    QDir().mkpath(folder());
    lock_.tryLock();
  }
  std::shared_ptr<const model::Model> model = document_.snapshot();
  if (document_.typing()) {
    model::Model typed = *model;
    document_.typing()(typed);
    model = std::make_shared<const model::Model>(std::move(typed));
  }
  writer_.start([this, model, name = document_.baseName(), path = document_.filePath()] {
    try {
      writeOrigin(stem_, name, path);
      writeModelFile(stem_ + copySuffix, *model);
    } catch (const std::exception& error) {
      Q_EMIT notice(tr("Autosave to %1 failed: %2").arg(folder(), error.what()));
    }
  });
}

} // namespace devs::gui
