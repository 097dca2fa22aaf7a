#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QToolButton;

namespace devs::gui {

class CodeEditor;

/// Finds and replaces in a script. It is hidden until its keys are pressed in the editor, or it is opened.
class FindBar : public QWidget {
  Q_OBJECT

public:
  explicit FindBar(CodeEditor& editor);

  void open();

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  [[nodiscard]] QRegularExpression pattern() const;
  /// With `mayStay`, a match that is selected already counts.
  void find(bool forwards, bool mayStay = false);
  void replace();
  void replaceAll();

  CodeEditor& editor_;
  QLineEdit* sought_;
  QLineEdit* replacement_;
  QToolButton* matchCase_;
  QToolButton* wholeWords_;
  QLabel* count_;
};

} // namespace devs::gui
