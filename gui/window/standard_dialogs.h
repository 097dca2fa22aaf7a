#pragma once

#include "document/dialogs.h"

#include <QPointer>

class QMainWindow;
class QToolBar;

namespace devs::gui {

/// `path` with the suffix of the `chosen` filter, unless it ends in one that `filters` know.
QString withSuffix(const QString& path, const QString& filters, const QString& chosen);

/// Qt's own dialogs. File dialogs start in the folder that was used last.
class StandardDialogs : public Dialogs {
public:
  void setWindow(QMainWindow* window) { window_ = window; }

  QString openFile(const QString& title, const QString& filter) override;
  QString openFolder(const QString& title) override;
  QString saveFile(const QString& title, const QString& suggestedName, const QString& filter,
                   QString* chosenFilter) override;
  int ask(const QString& title, const QString& question, const QStringList& answers) override;
  void offer(const QString& question, const QStringList& answers, const std::function<void(int)>& answered) override;
  std::optional<QString> askText(const QString& title, const QString& label, const QString& initial) override;
  void showError(const QString& title, const QString& message) override;

private:
  QMainWindow* window_ = nullptr;
  QPointer<QToolBar> offer_;
};

} // namespace devs::gui
