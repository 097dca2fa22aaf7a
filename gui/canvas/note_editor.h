#pragma once

#include <QPlainTextEdit>

#include <functional>

namespace devs::gui::canvas {

/// Edits a note in place. Ctrl+Enter or leaving it keeps the text; Escape drops it.
class NoteEditor : public QPlainTextEdit {
public:
  explicit NoteEditor(QWidget* parent);

  void open(const QRect& box, double scale, const QString& text, std::function<void(const QString&)> keep);
  void finish(bool keepText);

protected:
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

private:
  std::function<void(const QString&)> keep_;
};

} // namespace devs::gui::canvas
