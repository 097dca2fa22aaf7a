#include "scripting/find_bar.h"

#include "scripting/code_editor.h"
#include "theme/theme.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QToolButton>

namespace devs::gui {
namespace {

QToolButton* makeFindButton(const QString& name, const QString& text, const QString& toolTip) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(text);
  button->setToolTip(toolTip);
  button->setAccessibleName(toolTip);
  return button;
}

QLineEdit* makeFindField(const QString& name, const QString& purpose) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setPlaceholderText(purpose);
  field->setAccessibleName(purpose);
  return field;
}

} // namespace

FindBar::FindBar(CodeEditor& editor)
    : editor_(editor), sought_(makeFindField("findText", tr("Find"))),
      replacement_(makeFindField("replaceText", tr("Replace with"))),
      matchCase_(makeFindButton("matchCase", "Aa", tr("Match letter case"))),
      wholeWords_(makeFindButton("wholeWords", tr("Word"), tr("Match whole words only"))), count_(new QLabel) {
  QToolButton* next =
      makeFindButton("findNext", tr("Next"), tr("Find the next (Enter or F3), or with Shift the one before"));
  QToolButton* one = makeFindButton("replaceOne", tr("Replace"), tr("Replace this one, and find the next"));
  QToolButton* all = makeFindButton("replaceAll", tr("All"), tr("Replace all"));
  QToolButton* close = makeFindButton("closeFind", {}, tr("Close (Escape)"));
  close->setIcon(icon("dismiss", Role::MutedText));
  count_->setObjectName("findCount");
  count_->setProperty("tone", "muted");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(6, 2, 6, 4);
  grid->setSpacing(3);
  const auto addRow = [grid](int row, std::initializer_list<QWidget*> widgets) {
    for (int column = 0; QWidget * widget : widgets) {
      grid->addWidget(widget, row, column);
      ++column;
    }
  };
  addRow(0, {sought_, next, matchCase_, wholeWords_, close});
  addRow(1, {replacement_, one, all});
  grid->addWidget(count_, 1, 3, 1, 2);
  setTabOrder(sought_, replacement_);

  for (QToolButton* option : {matchCase_, wholeWords_}) {
    option->setCheckable(true);
    connect(option, &QToolButton::toggled, this, [this] { find(true, true); });
  }
  connect(sought_, &QLineEdit::textEdited, this, [this] { find(true, true); });
  connect(next, &QToolButton::clicked, this, [this] { find(true); });
  connect(replacement_, &QLineEdit::returnPressed, this, &FindBar::replace);
  connect(one, &QToolButton::clicked, this, &FindBar::replace);
  connect(all, &QToolButton::clicked, this, &FindBar::replaceAll);
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(&editor, &CodeEditor::findRequested, this, &FindBar::open);
  for (QWidget* watched : std::initializer_list<QWidget*>{&editor, sought_, replacement_}) {
    watched->installEventFilter(this);
  }
  hide();
}

void FindBar::open() {
  if (editor_.hasSelectedText() && !editor_.selectedText().contains('\n')) {
    sought_->setText(editor_.selectedText());
  }
  count_->clear();
  show();
  sought_->setFocus();
  sought_->selectAll();
}

bool FindBar::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) {
    return false;
  }
  const auto& key = *static_cast<QKeyEvent*>(event);
  const bool opens = key.keyCombination() == (Qt::CTRL | Qt::Key_F) || key.keyCombination() == (Qt::CTRL | Qt::Key_H);
  const bool finds =
      key.key() == Qt::Key_F3 || (watched == sought_ && (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter));
  const bool closes = key.key() == Qt::Key_Escape && isVisible() && !editor_.isListActive();
  if (!opens && !finds && !closes) {
    return false;
  }
  event->accept();
  if (event->type() == QEvent::ShortcutOverride) {
    return true;
  }
  if (opens) {
    open();
  } else if (finds) {
    find(!key.modifiers().testFlag(Qt::ShiftModifier));
  } else {
    editor_.setFocus();
    hide();
  }
  return true;
}

QRegularExpression FindBar::pattern() const {
  const QString text = QRegularExpression::escape(sought_->text());
  return QRegularExpression(wholeWords_->isChecked() ? R"((?<!\w))" + text + R"((?!\w))" : text,
                            matchCase_->isChecked() ? QRegularExpression::NoPatternOption
                                                    : QRegularExpression::CaseInsensitiveOption);
}

void FindBar::find(bool forwards, bool mayStay) {
  const QString text = editor_.text();
  QList<QRegularExpressionMatch> matches;
  for (const QRegularExpressionMatch& match :
       sought_->text().isEmpty() ? QRegularExpressionMatchIterator() : pattern().globalMatch(text)) {
    matches << match;
  }
  if (matches.isEmpty()) {
    count_->setText(sought_->text().isEmpty() ? QString() : tr("Not found"));
    return;
  }
  const auto [start, end] = editor_.selection();
  const qsizetype from = forwards && !mayStay ? end : start;
  const qsizetype next =
      std::ranges::lower_bound(matches, from, {}, [](const auto& match) { return match.capturedStart(); }) -
      matches.begin();
  const qsizetype index = (forwards ? next : next + matches.size() - 1) % matches.size();
  editor_.select(matches[index].capturedStart(), matches[index].capturedEnd());
  count_->setText(tr("%1 of %2").arg(index + 1).arg(matches.size()));
}

void FindBar::replace() {
  const auto [start, end] = editor_.selection();
  const QRegularExpressionMatch match = pattern().match(editor_.text(), start);
  if (end > start && match.capturedStart() == start && match.capturedEnd() == end) {
    editor_.replaceSelection(replacement_->text());
  }
  find(true, true);
}

void FindBar::replaceAll() {
  const QString text = editor_.text();
  const QStringList between = sought_->text().isEmpty() ? QStringList{text} : text.split(pattern());
  if (between.size() > 1) {
    const qsizetype kept = between.front().size() + between.back().size();
    editor_.select(between.front().size(), text.size() - between.back().size());
    const QString whole = between.join(replacement_->text());
    editor_.replaceSelection(whole.sliced(between.front().size(), whole.size() - kept));
  }
  count_->setText(tr("%1 replaced").arg(between.size() - 1));
}

} // namespace devs::gui
