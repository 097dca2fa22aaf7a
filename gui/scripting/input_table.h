#pragma once

#include "scripting/trial.h"

#include <QTableWidget>

namespace devs::gui {

/// Timed inputs for a trial. It always ends with an empty row to type in, and Delete removes the selected rows.
class InputTable : public QTableWidget {
  Q_OBJECT

public:
  InputTable();

  /// The choices for the port column. A new row starts with the port of the row above, or else the first.
  void setPorts(const QStringList& ports);
  [[nodiscard]] bool hasPorts() const { return !ports_.isEmpty(); }
  void setInputs(const std::vector<Trial::Input>& inputs);
  [[nodiscard]] std::vector<Trial::Input> inputs() const;

Q_SIGNALS:
  void edited();

protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  [[nodiscard]] QString cell(int row, int column) const;
  void appendRow(const Trial::Input& input);
  void keepLastRowEmpty();

  QStringList ports_;
};

} // namespace devs::gui
