#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>

#include <functional>

namespace devs::gui {

class Dialogs;
class Document;

/// Opens and saves the document, asks before work is dropped, and notices when another program changes its file.
/// A function that returns false was cancelled, or has told the user why it failed.
class Files : public QObject {
  Q_OBJECT

public:
  Files(Document& document, Dialogs& dialogs, QObject* parent = nullptr);

  bool startNew();
  bool chooseAndOpen();
  bool open(const QString& path);
  /// Opens a file as a model that has no file yet.
  bool openCopy(const QString& path);
  bool save();
  bool saveAs();
  /// Replaces the model with its file, as one step that can be undone.
  bool reload();
  /// True once any unsaved work is saved or given up.
  bool mayDiscard();
  /// Adds a condition to `mayDiscard`, for work that the document does not hold.
  void addGuard(std::function<bool()> mayDrop) { guards_.push_back(std::move(mayDrop)); }

  /// The same for work that only quitting would end.
  void addQuitGuard(std::function<bool()> mayQuit) { quitGuards_.push_back(std::move(mayQuit)); }
  bool mayQuit();

  /// The latest first.
  static QStringList recent();
  static void clearRecent();

Q_SIGNALS:
  /// Whatever is still being typed must be entered now, to count as unsaved work.
  void aboutToDiscard();
  /// For the status bar.
  void notice(const QString& text);

private:
  bool load(const QString& path, bool asCopy);
  bool saveTo(const QString& path);
  void followDocumentFile();
  void examineDisk();
  /// The document now stands for the file of this digest.
  void agreeWith(const QByteArray& digest);
  [[nodiscard]] QByteArray digestOnDisk() const;

  Document& document_;
  Dialogs& dialogs_;
  QFileSystemWatcher watcher_;
  QTimer settle_;
  /// Of the file as it was last read or written here, or as the user chose to pass over. Empty with no file.
  QByteArray digest_;
  /// Of the file as it was last seen.
  QByteArray seenDigest_;
  std::vector<std::function<bool()>> guards_;
  std::vector<std::function<bool()>> quitGuards_;
  bool asking_ = false;
};

} // namespace devs::gui
