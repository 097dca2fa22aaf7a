#pragma once

#include "model/check.h"

#include <QTreeWidget>

namespace devs::gui {

class Document;
class Focus;

/// The faults that the latest check found. Choosing one shows its culprit.
class Problems : public QTreeWidget {
  Q_OBJECT

public:
  Problems(Document& document, Focus& focus, QWidget* parent = nullptr);

Q_SIGNALS:
  void counted(int errors, int warnings);

private:
  void refill();
  void reveal(const QTreeWidgetItem* item);

  Document& document_;
  Focus& focus_;
  /// One for each row, apart from a last row that sums up.
  std::vector<model::Fault> listed_;
};

} // namespace devs::gui
