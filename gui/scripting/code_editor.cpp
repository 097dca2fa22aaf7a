#include "scripting/code_editor.h"

#include "script/tokens.h"
#include "theme/theme.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QScopedValueRollback>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexerlua.h>

#include <algorithm>

namespace devs::gui {

namespace {

constexpr int numberMargin = 0;
constexpr int markerMargin = 1;
constexpr int errorDot = 0;
constexpr int errorTint = 1;
constexpr int indentStep = 2;

/// QScintilla's own word lists are those of Lua 4 and 5.0.
class ScriptLexer : public QsciLexerLua {
public:
  using QsciLexerLua::QsciLexerLua;

  [[nodiscard]] const char* keywords(int set) const override {
    static const QByteArray interface = scriptInterfaceNames().join(' ').toUtf8();
    switch (set) {
    case 1:
      return "and break do else elseif end false for function goto if in local nil not or repeat return then true "
             "until while";
    case 2:
      return interface.constData();
    default:
      return nullptr;
    }
  }
};

QColor blended(const QColor& base, const QColor& ink, float share) {
  const auto mix = [share](float from, float to) { return from + (to - from) * share; };
  return QColor::fromRgbF(mix(base.redF(), ink.redF()), mix(base.greenF(), ink.greenF()),
                          mix(base.blueF(), ink.blueF()));
}

bool isAnyOf(const script::Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token.text) > 0;
}

bool opensBlock(const QString& line) {
  const std::string source = line.toStdString();
  const script::Tokens tokens(source);
  std::size_t last = tokens.size() - 1;
  if (!tokens[last].is(")")) {
    return isAnyOf(tokens[last], {"then", "do", "else", "repeat", "{"});
  }
  // Back over a function's parameters and its name.
  do {
    --last;
  } while (tokens[last].isName() || isAnyOf(tokens[last], {",", "...", "(", ".", ":"}));
  return tokens[last].is("function");
}

bool closesBlock(const QString& line) {
  const std::string source = line.toStdString();
  return isAnyOf(script::Tokens(source)[0], {"end", "else", "elseif", "until", "}"});
}

} // namespace

CodeEditor::CodeEditor(Completer completer, QWidget* parent)
    : QsciScintilla(parent), completer_(std::move(completer)), lexer_(new ScriptLexer(this)) {
  setUtf8(true);
  setEolMode(EolUnix);
  setLexer(lexer_);
  setFrameShape(NoFrame);
  setIndentationsUseTabs(false);
  setTabWidth(indentStep);
  setBackspaceUnindents(true);
  setBraceMatching(SloppyBraceMatch);
  setCaretLineVisible(true);
  setCaretWidth(2);
  setExtraAscent(1);
  setExtraDescent(1);
  setScrollWidth(1);
  setScrollWidthTracking(true);
  setMarginLineNumbers(numberMargin, true);
  setMarginWidth(markerMargin, 12);
  setMarginMarkerMask(markerMargin, 1 << errorDot);
  markerDefine(Circle, errorDot);
  markerDefine(Background, errorTint);
  SendScintilla(SCI_AUTOCSETSEPARATOR, '\n');
  // The usual one is '?', which a port's name may hold.
  SendScintilla(SCI_AUTOCSETTYPESEPARATOR, '\r');
  SendScintilla(SCI_AUTOCSETMAXHEIGHT, 8);
  // The window has its own use for these keys, and nobody expects them to change a line. Scintilla's own undo stays
  // on, as an input method takes back its draft through that.
  for (const auto id :
       {QsciCommand::Undo, QsciCommand::Redo, QsciCommand::LineCopy, QsciCommand::LineCut, QsciCommand::LineDelete,
        QsciCommand::LineTranspose, QsciCommand::SelectionLowerCase, QsciCommand::SelectionUpperCase}) {
    standardCommands()->find(id)->setKey(0);
    standardCommands()->find(id)->setAlternateKey(0);
  }
  applyTheme();
  connect(&Theme::instance(), &Theme::changed, this, &CodeEditor::applyTheme);
  connect(this, &CodeEditor::linesChanged, this, &CodeEditor::fitLineNumbers);
  connect(this, &CodeEditor::SCN_ZOOM, this, &CodeEditor::fitLineNumbers);
  connect(this, &CodeEditor::SCN_MODIFIED, this, &CodeEditor::reportChange);
}

void CodeEditor::applyTheme() {
  const QColor paper = gui::color(Role::Surface);
  const QColor muted = gui::color(Role::MutedText);
  const QColor error = gui::color(Role::Error);
  lexer_->setDefaultPaper(paper);
  lexer_->setDefaultColor(gui::color(Role::Text));
  lexer_->setDefaultFont(codeFont());
  lexer_->setPaper(paper);
  lexer_->setFont(codeFont());
  lexer_->setColor(gui::color(Role::Text));
  const std::pair<int, QColor> inks[] = {
      {QsciLexerLua::Comment, muted},
      {QsciLexerLua::LineComment, muted},
      {QsciLexerLua::Keyword, seriesColor(4)},
      {QsciLexerLua::BasicFunctions, seriesColor(0)},
      {QsciLexerLua::Number, seriesColor(1)},
      {QsciLexerLua::String, gui::color(Role::Success)},
      {QsciLexerLua::Character, gui::color(Role::Success)},
      {QsciLexerLua::LiteralString, gui::color(Role::Success)},
      {QsciLexerLua::UnclosedString, gui::color(Role::Success)},
  };
  for (const auto& [style, ink] : inks) {
    lexer_->setColor(ink, style);
  }
  setMarginsFont(codeFont());
  setMarginsBackgroundColor(paper);
  setMarginsForegroundColor(blended(paper, muted, 0.75F));
  setCaretForegroundColor(gui::color(Role::Text));
  setCaretLineBackgroundColor(blended(paper, muted, 0.08F));
  setSelectionBackgroundColor(blended(paper, gui::color(Role::Accent), 0.25F));
  resetSelectionForegroundColor();
  setMatchedBraceBackgroundColor(gui::color(Role::Selection));
  setMatchedBraceForegroundColor(gui::color(Role::Accent));
  setUnmatchedBraceBackgroundColor(paper);
  setUnmatchedBraceForegroundColor(error);
  setMarkerBackgroundColor(error, errorDot);
  setMarkerForegroundColor(paper, errorDot);
  setMarkerBackgroundColor(blended(paper, error, 0.14F), errorTint);
  setStyleSheet(QString("QsciSciListBox { border: 1px solid %1; }").arg(gui::color(Role::NodeBorder).name()));
  fitLineNumbers();
}

void CodeEditor::fitLineNumbers() { setMarginWidth(numberMargin, QString::number(10 * std::max(lines(), 10))); }

std::string CodeEditor::source() const {
  return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
          static_cast<std::size_t>(length())};
}

void CodeEditor::setSource(std::string_view source) {
  updateSource(source);
  setCursorPosition(0, 0);
  setScrollWidth(1);
}

void CodeEditor::updateSource(std::string_view source) {
  const std::string shown = this->source();
  if (shown == source) {
    return;
  }
  const auto head = std::ranges::mismatch(shown, source).in1 - shown.begin();
  const auto tail =
      std::mismatch(shown.rbegin(), shown.rend() - head, source.rbegin(), source.rend() - head).first - shown.rbegin();
  const std::string_view middle = source.substr(head, source.size() - head - tail);
  const QScopedValueRollback loading(loading_, true);
  cancelList();
  SendScintilla(SCI_SETTARGETRANGE, head, std::ssize(shown) - tail);
  SendScintilla(SCI_REPLACETARGET, middle.size(), std::string(middle).c_str());
  SendScintilla(SCI_GOTOPOS, head + std::ssize(middle));
  SendScintilla(SCI_EMPTYUNDOBUFFER);
  lastChangeEnd_ = -1;
}

void CodeEditor::reportChange(int position, int kind, const char* /*text*/, int length, int linesAdded) {
  const bool inserted = (kind & SC_MOD_INSERTTEXT) != 0;
  if (loading_ || (!inserted && (kind & SC_MOD_DELETETEXT) == 0)) {
    return;
  }
  const bool adjoins = lastChangeEnd_ >= position && lastChangeEnd_ <= position + (inserted ? 0 : length);
  lastChangeEnd_ = inserted ? position + length : position;
  Q_EMIT edited(inGesture_ || (adjoins && linesAdded <= 0));
  inGesture_ = true;
  QMetaObject::invokeMethod(this, [this] { inGesture_ = false; }, Qt::QueuedConnection);
}

void CodeEditor::markErrors(const std::vector<int>& lines) {
  markerDeleteAll();
  for (const int line : lines) {
    markerAdd(line - 1, errorDot);
    markerAdd(line - 1, errorTint);
  }
}

void CodeEditor::goToLine(int line) {
  const int index = std::clamp(line, 1, lines()) - 1;
  SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, index));
  SendScintilla(SCI_VERTICALCENTRECARET);
}

std::pair<qsizetype, qsizetype> CodeEditor::selection() const {
  const auto charactersBefore = [bytes = source()](long position) {
    return QString::fromUtf8(bytes.data(), position).size();
  };
  return {charactersBefore(SendScintilla(SCI_GETSELECTIONSTART)), charactersBefore(SendScintilla(SCI_GETSELECTIONEND))};
}

void CodeEditor::select(qsizetype start, qsizetype end) {
  const auto bytesBefore = [all = text()](qsizetype position) {
    return static_cast<long>(all.first(position).toUtf8().size());
  };
  SendScintilla(SCI_SETSEL, static_cast<unsigned long>(bytesBefore(start)), bytesBefore(end));
}

void CodeEditor::replaceSelection(const QString& replacement) {
  inGesture_ = false;
  lastChangeEnd_ = -1;
  replaceSelectedText(replacement);
  lastChangeEnd_ = -1;
}

bool CodeEditor::event(QEvent* event) {
  // Other editors use these keys for a line, so they must not lay out the diagram.
  if (event->type() == QEvent::ShortcutOverride &&
      static_cast<QKeyEvent*>(event)->keyCombination() == (Qt::CTRL | Qt::Key_L)) {
    event->accept();
    return true;
  }
  return QsciScintilla::event(event);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  inGesture_ = false;
  if (event->keyCombination() == (Qt::CTRL | Qt::Key_Space)) {
    offerCompletion(true);
    return;
  }
  const int linesBefore = lines();
  const bool closedBefore = closesBlock(text(SendScintilla(SCI_LINEFROMPOSITION, SendScintilla(SCI_GETCURRENTPOS))));
  const bool wasListing = isListActive();
  QsciScintilla::keyPressEvent(event);
  if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && lines() > linesBefore) {
    reindent(true);
  } else if (!event->text().isEmpty() && event->text().front().isPrint()) {
    if (!closedBefore) {
      reindent(false);
    }
    offerCompletion(false);
  } else if (wasListing && event->key() == Qt::Key_Backspace) {
    offerCompletion(false);
  }
}

/// Indents a new line as its block is, and a line that has just come to close a block as its opening is.
void CodeEditor::reindent(bool onNewLine) {
  int line = 0;
  int column = 0;
  getCursorPosition(&line, &column);
  const bool closes = closesBlock(text(line));
  int above = line - 1;
  while (above > 0 && text(above).trimmed().isEmpty()) {
    --above;
  }
  if (above < 0 || (!onNewLine && !closes)) {
    return;
  }
  const int inBlock = indentation(above) + (opensBlock(text(above)) ? indentStep : 0);
  setIndentation(line, std::max(inBlock - (closes ? indentStep : 0), 0));
  if (onNewLine) {
    SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, line));
  }
}

void CodeEditor::offerCompletion(bool asked) {
  const Completion completion = completer_(SendScintilla(SCI_GETCURRENTPOS));
  if (completion.choices.isEmpty() || !(asked || completion.unprompted)) {
    cancelList();
    return;
  }
  SendScintilla(SCI_AUTOCSHOW, completion.typed.toUtf8().size(), completion.choices.join('\n').toUtf8().constData());
}

void CodeEditor::contextMenuEvent(QContextMenuEvent* event) {
  QMenu menu(this);
  menu.addAction(tr("Cu&t"), QKeySequence::Cut, this, &CodeEditor::cut)->setEnabled(hasSelectedText());
  menu.addAction(tr("&Copy"), QKeySequence::Copy, this, &CodeEditor::copy)->setEnabled(hasSelectedText());
  menu.addAction(tr("&Paste"), QKeySequence::Paste, this, &CodeEditor::paste);
  menu.addAction(tr("Select &All"), QKeySequence::SelectAll, this, [this] { selectAll(); });
  menu.addSeparator();
  menu.addAction(tr("&Find and Replace…"), QKeySequence::Find, this, &CodeEditor::findRequested);
  menu.addAction(tr("C&omplete"), Qt::CTRL | Qt::Key_Space, this, [this] { offerCompletion(true); });
  menu.exec(event->globalPos());
}

} // namespace devs::gui
