#pragma once

#include "plots/printing.h"

#include <QDialog>

class QDoubleSpinBox;
class QLabel;
class QListWidget;
class QPushButton;

namespace devs::gui {

class Dialogs;

/// Chooses charts and a size, shows the figure, and saves it. It deletes itself when it closes.
class FigureDialog : public QDialog {
  Q_OBJECT

public:
  /// With no `chosen` one, those over time are ticked.
  FigureDialog(Dialogs& dialogs, QString suggestedName, std::vector<Panel> panels, std::optional<std::size_t> chosen,
               QWidget* parent);

private:
  [[nodiscard]] std::vector<Panel> tickedPanels() const;
  [[nodiscard]] PrintSize printSize() const;
  void showPreview();
  void save();

  Dialogs& dialogs_;
  QString suggestedName_;
  std::vector<Panel> panels_;
  QListWidget* list_;
  QDoubleSpinBox* width_;
  QDoubleSpinBox* height_;
  QDoubleSpinBox* font_;
  QLabel* preview_;
  QPushButton* save_;
};

} // namespace devs::gui
