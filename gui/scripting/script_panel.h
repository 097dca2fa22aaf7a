#pragma once

#include "model/check.h"

#include <QWidget>

#include <optional>

class QAction;
class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace devs::gui {

class CodeEditor;
class Document;
class StatusLine;

/// Edits one of the document's scripts or modules, or shows a state diagram as Lua. Every change reaches the document
/// at once.
class ScriptPanel : public QWidget {
  Q_OBJECT

public:
  /// `creators` are offered while the model has no scripted type, and `tools` beside the type's name.
  ScriptPanel(Document& document, const QList<QAction*>& creators, const QList<QAction*>& tools);

  /// Empty if the model has no scripted type.
  [[nodiscard]] const std::string& typeName() const { return type_; }
  /// Does nothing, and returns false, for a coupled type.
  bool showType(const std::string& type);
  /// Gives the editor the keyboard, at a line counted from 1, or with 0 where its cursor is.
  void edit(int line);
  /// Marks where a run failed, until the next call or the next change of that script.
  void setRunFault(std::optional<model::Fault> fault);

Q_SIGNALS:
  /// For a module, which has no inspector.
  void renameRequested();

private:
  void convert();
  QWidget* makeEditorPage(const QList<QAction*>& tools);
  void followDocument();
  void commit(bool continues);
  void showFaults();

  Document& document_;
  std::string type_;
  std::optional<model::Fault> runFault_;
  /// Changes with the same number are undone together.
  int burst_ = 0;
  QStackedWidget* pages_;
  QComboBox* types_ = nullptr;
  QLabel* uses_ = nullptr;
  QPushButton* convert_ = nullptr;
  QPushButton* rename_ = nullptr;
  CodeEditor* editor_ = nullptr;
  StatusLine* status_ = nullptr;
};

} // namespace devs::gui
