#pragma once

#include <QLockFile>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

namespace devs::gui {

class Dialogs;
class Document;

/// Keeps a copy of unsaved work a few seconds old, and removes it when that work is saved or given up.
/// A copy whose lock has no living owner was left by a crash.
class Recovery : public QObject {
  Q_OBJECT

public:
  Recovery(Document& document, Dialogs& dialogs, QObject* parent = nullptr);
  ~Recovery() override;

  static QString folder();
  /// Offers each copy that a crash left, the latest first, until the user takes one. True if they did.
  bool offerLostWork();

Q_SIGNALS:
  void notice(const QString& text);

private:
  void followDocument();
  void writeCopy();
  bool recover(const QString& stem, const QString& originalPath);

  Document& document_;
  Dialogs& dialogs_;
  /// The path of this window's files, without their suffixes.
  QString stem_;
  QLockFile lock_;
  QTimer delay_;
  /// One thread, so that writes and removals keep their order.
  QThreadPool writer_;
};

} // namespace devs::gui
