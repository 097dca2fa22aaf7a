#pragma once

#include "editing/library_copies.h"

#include <QDialog>

class QListWidget;
class QPlainTextEdit;

namespace devs::gui {

class Dialogs;
class Document;

/// Shows how libraries' types differ from the model's copies, and updates the ticked ones in one undo step. It deletes
/// itself when it closes.
class UpdateDialog : public QDialog {
  Q_OBJECT

public:
  UpdateDialog(Document& document, Dialogs& dialogs, std::vector<OutdatedCopy> copies, QWidget* parent);
  void accept() override;

private:
  void showDifferences(int row);

  Document& document_;
  Dialogs& dialogs_;
  std::vector<OutdatedCopy> copies_;
  QListWidget* types_;
  QPlainTextEdit* differences_;
};

} // namespace devs::gui
