#include "canvas/note_editor.h"

#include "canvas/lettering.h"
#include "theme/theme.h"

#include <algorithm>
#include <utility>

namespace devs::gui::canvas {

NoteEditor::NoteEditor(QWidget* parent) : QPlainTextEdit(parent) {
  setObjectName("noteEditor");
  setPlaceholderText(tr("Write a note, then press Ctrl+Enter"));
  setTabChangesFocus(true);
  setAttribute(Qt::WA_NoMousePropagation);
  hide();
}

void NoteEditor::open(const QRect& box, double scale, const QString& text, std::function<void(const QString&)> keep) {
  keep_ = std::move(keep);
  setStyleSheet(
      QStringLiteral("#noteEditor { background: %1; border: 2px solid %2; border-radius: 4px; font-size: %3px; }")
          .arg(color(Role::Note).name(), color(Role::Accent).name())
          .arg(std::max(11, qRound(fontOf(Lettering::Note).pixelSize() * scale))));
  const QSize room = parentWidget()->size();
  resize((box.size() + QSize(4, 30)).expandedTo({260, 90}).boundedTo(room));
  move(std::clamp(box.left() - 2, 0, room.width() - width()), std::clamp(box.top() - 2, 0, room.height() - height()));
  setPlainText(text);
  moveCursor(QTextCursor::End);
  show();
  setFocus();
}

void NoteEditor::finish(bool keepText) {
  if (const auto keep = std::exchange(keep_, nullptr)) {
    if (hasFocus()) {
      parentWidget()->setFocus();
    }
    hide();
    if (keepText) {
      keep(toPlainText());
    }
  }
}

void NoteEditor::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (event->key() == Qt::Key_Escape || (enter && event->modifiers().testFlag(Qt::ControlModifier))) {
    finish(enter);
  } else {
    QPlainTextEdit::keyPressEvent(event);
  }
}

void NoteEditor::focusOutEvent(QFocusEvent* event) {
  QPlainTextEdit::focusOutEvent(event);
  if (event->reason() != Qt::PopupFocusReason) {
    finish(true);
  }
}

} // namespace devs::gui::canvas
