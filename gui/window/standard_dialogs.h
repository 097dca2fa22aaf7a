#pragma once

#include "document/dialogs.h"

class QWidget;

namespace devs::gui {

/// Qt's own dialogs. File dialogs start in the folder that was used last.
class StandardDialogs : public Dialogs {
public:
  void setWindow(QWidget* window) { window_ = window; }

  QString openFile(const QString& title, const QString& filter) override;
  QString saveFile(const QString& title, const QString& suggestedName, const QString& filter,
                   QString* chosenFilter) override;
  int ask(const QString& title, const QString& question, const QStringList& answers) override;
  std::optional<QString> askText(const QString& title, const QString& label, const QString& initial) override;
  void showError(const QString& title, const QString& message) override;

private:
  QWidget* window_ = nullptr;
};

} // namespace devs::gui
