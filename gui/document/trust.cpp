#include "document/trust.h"

#include "document/dialogs.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QPointer>
#include <QSettings>

namespace devs::gui {
namespace {

QString trustKey(const std::string& digest) { return "trusted/" + QString::fromStdString(digest); }

} // namespace

Trust::Trust(Dialogs& dialogs) : dialogs_(dialogs) {}

bool Trust::holds(const std::string& digest) { return QSettings().contains(trustKey(digest)); }

std::shared_ptr<const Library> Trust::library() {
  Library library = Library::standard();
  library.setConsent([self = QPointer(this)](const std::string& path, const std::string& digest) {
    if (holds(digest)) {
      return true;
    }
    // This is a worker's thread, which may outlive the window.
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [self, path, digest] {
          if (self) {
            self->ask(QString::fromStdString(path), digest);
          }
        },
        Qt::QueuedConnection);
    return false;
  });
  return std::make_shared<const Library>(std::move(library));
}

void Trust::ask(const QString& path, const std::string& digest) {
  if (holds(digest)) {
    return;
  }
  const QString question =
      tr("“%1” is a program, and can do all that you can do on this computer. Run it only if you trust its maker.");
  dialogs_.offer(question.arg(QFileInfo(path).fileName()), {tr("Trust This File"), tr("Not Now")},
                 [this, path, digest](int answer) {
                   if (answer == 0) {
                     QSettings().setValue(trustKey(digest), path);
                     Q_EMIT granted();
                   }
                 });
}

} // namespace devs::gui
