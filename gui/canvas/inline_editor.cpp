#include "canvas/inline_editor.h"

#include "canvas/lettering.h"
#include "theme/theme.h"

#include <algorithm>
#include <utility>

namespace devs::gui::canvas {

InlineEditor::InlineEditor(QWidget* parent) : QPlainTextEdit(parent) {
  setObjectName("inlineEditor");
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setTabChangesFocus(true);
  setAttribute(Qt::WA_NoMousePropagation);
  hide();
  connect(this, &QPlainTextEdit::textChanged, this, [this] {
    if (report_) {
      report_(toPlainText());
    }
  });
}

void InlineEditor::open(Kind kind, const QRect& box, double scale, const QString& text,
                        std::function<void(const QString&)> keep) {
  const bool note = kind == Kind::Note;
  const int pixels = std::max(12, qRound(fontOf(note ? Lettering::Note : Lettering::Name).pixelSize() * scale));
  finish(true);
  kind_ = kind;
  keep_ = std::move(keep);
  setPlaceholderText(note ? tr("Write a note, then press Ctrl+Enter") : QString());
  setLineWrapMode(note ? WidgetWidth : NoWrap);
  setVerticalScrollBarPolicy(note ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
  setStyleSheet(
      QStringLiteral("#inlineEditor { background: %1; border: 2px solid %2; border-radius: 4px; font-size: %3px; }")
          .arg(color(note ? Role::Note : Role::Surface).name(), color(Role::Accent).name())
          .arg(pixels));
  const QSize room = parentWidget()->size();
  const QSize wanted = note ? (box.size() + QSize(4, 30)).expandedTo({260, 90})
                            : QSize(std::max(box.width() + 4, 120), pixels * 4 / 3 + 16);
  resize(wanted.boundedTo(room));
  move(std::clamp(box.left() - 2, 0, room.width() - width()), std::clamp(box.top() - 2, 0, room.height() - height()));
  setPlainText(text);
  document()->setModified(false);
  if (note) {
    moveCursor(QTextCursor::End);
  } else {
    selectAll();
  }
  show();
  setFocus();
}

void InlineEditor::finish(bool keepText) {
  if (const auto keep = std::exchange(keep_, nullptr)) {
    if (hasFocus()) {
      parentWidget()->setFocus();
    }
    hide();
    if (const auto report = std::exchange(report_, nullptr)) {
      report(std::nullopt);
    }
    // Plain text is not always what was put in: a no-break space comes back as a space.
    if (keepText && document()->isModified()) {
      keep(kind_ == Kind::Note ? toPlainText() : toPlainText().replace('\n', ' ').trimmed());
    }
  }
}

void InlineEditor::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (event->key() == Qt::Key_Escape ||
      (enter && (kind_ == Kind::Name || event->modifiers().testFlag(Qt::ControlModifier)))) {
    finish(enter);
  } else {
    QPlainTextEdit::keyPressEvent(event);
  }
}

void InlineEditor::focusOutEvent(QFocusEvent* event) {
  QPlainTextEdit::focusOutEvent(event);
  if (event->reason() != Qt::PopupFocusReason) {
    finish(true);
  }
}

} // namespace devs::gui::canvas
