#pragma once

#include "session/trace_export.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace devs::gui {

/// Asks for the columns and rows of a wide table.
class TableDialog : public QDialog {
  Q_OBJECT

public:
  /// `network` checks the addresses, and may be null.
  TableDialog(const QStringList& addresses, NetworkPtr network, QWidget* parent);

  void accept() override;

Q_SIGNALS:
  void chosen(const devs::ExportRequest& request);

private:
  [[nodiscard]] ExportRequest readRequest() const;

  NetworkPtr network_;
  QPlainTextEdit* columns_;
  QLineEdit* every_;
  QLabel* problem_;
};

} // namespace devs::gui
