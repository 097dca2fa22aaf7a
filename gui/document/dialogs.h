#pragma once

#include <QString>
#include <QStringList>

#include <functional>
#include <optional>

namespace devs::gui {

/// Every modal question goes through here, so that tests can answer. Texts are shown as they are, never as markup.
class Dialogs {
public:
  virtual ~Dialogs() = default;

  /// `filter` is as for QFileDialog: "CSV (*.csv);;All files (*)". Empty if the user cancels.
  virtual QString openFile(const QString& title, const QString& filter) = 0;
  virtual QString openFolder(const QString& title) = 0;
  /// A name typed with no suffix gets the chosen filter's. Empty if the user cancels.
  virtual QString saveFile(const QString& title, const QString& suggestedName, const QString& filter,
                           QString* chosenFilter) = 0;
  QString saveFile(const QString& title, const QString& suggestedName, const QString& filter) {
    return saveFile(title, suggestedName, filter, nullptr);
  }

  /// The index of the answer. The last must lose no work: it is the default, and what closing the dialog gives.
  virtual int ask(const QString& title, const QString& question, const QStringList& answers) = 0;
  /// The same for a question that the user did not bring about. It waits, and leaves the keyboard where it is. It
  /// replaces any earlier one, and an empty question just withdraws that.
  virtual void offer(const QString& question, const QStringList& answers, const std::function<void(int)>& answered) = 0;
  virtual std::optional<QString> askText(const QString& title, const QString& label, const QString& initial) = 0;
  virtual void showError(const QString& title, const QString& message) = 0;
};

} // namespace devs::gui
