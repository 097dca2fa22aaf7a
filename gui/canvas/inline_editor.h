#pragma once

#include <QPlainTextEdit>

#include <functional>
#include <optional>

namespace devs::gui::canvas {

/// Edits a name or a note in place. Enter (in a note, Ctrl+Enter) or leaving it keeps the text; Escape drops it.
class InlineEditor : public QPlainTextEdit {
public:
  enum class Kind : std::uint8_t { Name, Note };

  explicit InlineEditor(QWidget* parent);

  void open(Kind kind, const QRect& box, double scale, const QString& text, std::function<void(const QString&)> keep);
  void finish(bool keepText);
  /// Until it is finished, passes on the text at each change, and then nothing.
  void reportTyping(std::function<void(const std::optional<QString>&)> report) { report_ = std::move(report); }

protected:
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

private:
  Kind kind_ = Kind::Note;
  std::function<void(const QString&)> keep_;
  std::function<void(const std::optional<QString>&)> report_;
};

} // namespace devs::gui::canvas
