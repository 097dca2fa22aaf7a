#pragma once

#include "model/model.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace devs::gui {

class Document;
class Focus;

/// Lists the model's breakpoints, with a form to add one.
class BreakpointsPanel : public QWidget {
  Q_OBJECT

public:
  BreakpointsPanel(Document& document, Focus& focus);

  /// Adds or removes the breakpoint on any transition of the selected atomic. Returns what to tell the user.
  QString toggleOnSelection();

private:
  QLayout* makeForm();
  void showList();
  void suggestAddress();
  void showKind();
  void showInForm(int row);
  void add();
  void removeCurrent();

  Document& document_;
  Focus& focus_;
  QListWidget* list_;
  QComboBox* kind_;
  QLineEdit* address_;
  QLineEdit* condition_;
  QLabel* problem_;
  QPushButton* remove_;
};

} // namespace devs::gui
