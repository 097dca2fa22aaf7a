#pragma once

#include <QList>
#include <QWidget>

#include <functional>

class QMenu;

namespace devs::gui {
class Dialogs;
class Document;
class Focus;
} // namespace devs::gui

namespace devs::gui::canvas {

class Canvas;
class Editor;
class GraphvizLayout;

/// The canvas under its breadcrumb and tool buttons, with the actions that work on it.
class Pane : public QWidget {
  Q_OBJECT

public:
  /// What belongs in each of the window's menus.
  struct Menus {
    QList<QAction*> exporting, edit, view, model, arrange;
  };

  Pane(Document& document, Focus& focus, Dialogs& dialogs, QWidget* parent = nullptr);

  [[nodiscard]] Canvas& canvas() const { return *canvas_; }
  [[nodiscard]] const Menus& menus() const { return menus_; }

private:
  /// How many of each kind of item are selected.
  struct Selected {
    int components = 0;
    int phases = 0;
    int terminals = 0;
    int notes = 0;
    int wires = 0;
    int bentWires = 0;

    [[nodiscard]] int boxes() const { return components + phases + terminals + notes; }
  };
  using Condition = std::function<bool(const Selected&)>;

  QAction* add(QList<QAction*>& menu, const QString& name, const QString& text, const QKeySequence& keys,
               const QString& iconName, const std::function<void()>& run, Condition enabled = {});
  void addSeparator(QList<QAction*>& menu);
  void addEditActions();
  void addViewActions();
  void addModelActions();
  void addArrangeActions();
  QWidget* makeBar();
  [[nodiscard]] Selected selected() const;
  void enableActions();
  void showMenu(QPoint position);
  void askForPort(bool input);

  void askForExport();

  Dialogs& dialogs_;
  Editor* editor_;
  Canvas* canvas_;
  GraphvizLayout* graphviz_;
  Menus menus_;
  std::vector<std::pair<QAction*, Condition>> conditions_;
};

} // namespace devs::gui::canvas
