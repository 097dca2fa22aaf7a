#include "scripting/status_line.h"

#include "theme/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace devs::gui {

StatusLine::StatusLine(const QString& name) : mark_(new QToolButton), text_(new QLabel), goToLine_(new QToolButton) {
  // A button, unlike a label, repaints its icon when the theme changes.
  mark_->setAutoRaise(true);
  mark_->setAttribute(Qt::WA_TransparentForMouseEvents);
  mark_->setFocusPolicy(Qt::NoFocus);
  text_->setObjectName(name);
  text_->setTextFormat(Qt::PlainText);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text_->setWordWrap(true);
  text_->setMinimumWidth(1);
  goToLine_->setObjectName(name + "Line");
  goToLine_->hide();
  connect(goToLine_, &QToolButton::clicked, this, [this] { Q_EMIT lineRequested(line_); });

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(2, 2, 6, 2);
  layout->setSpacing(2);
  layout->addWidget(mark_, 0, Qt::AlignTop);
  layout->addWidget(text_, 1);
  layout->addWidget(goToLine_, 0, Qt::AlignTop);
}

void StatusLine::showProgress(const QString& text) { display(text, {}, 0); }

void StatusLine::showSuccess(const QString& text) { display(text, icon("ok", Role::Success), 0); }

void StatusLine::showError(const QString& text, int line) { display(text, icon("error", Role::Error), line); }

void StatusLine::display(const QString& text, const QIcon& mark, int line) {
  constexpr int longest = 400;
  const QString flat = text.simplified();
  text_->setText(flat.size() > longest ? flat.left(longest) + "…" : flat);
  mark_->setIcon(mark);
  line_ = line;
  goToLine_->setText(tr("Go to Line %1").arg(line));
  goToLine_->setVisible(line > 0);
}

} // namespace devs::gui
