#pragma once

#include "scripting/completion.h"

#include <Qsci/qsciscintilla.h>

#include <functional>
#include <string>

class QsciLexerLua;

namespace devs::gui {

/// A Lua editor in the theme's colours. It has no undo history of its own, and leaves those keys to the window.
class CodeEditor : public QsciScintilla {
  Q_OBJECT

public:
  using Completer = std::function<Completion(std::size_t position)>;

  explicit CodeEditor(Completer completer, QWidget* parent = nullptr);

  [[nodiscard]] std::string source() const;
  /// Shows another script, from its beginning.
  void setSource(std::string_view source);
  /// Replaces only what differs, and puts the cursor after that, as suits an undo.
  void updateSource(std::string_view source);

  /// Lines count from 1.
  void markErrors(const std::vector<int>& lines);
  void goToLine(int line);

  /// Positions count the characters of `text()`.
  [[nodiscard]] std::pair<qsizetype, qsizetype> selection() const;
  void select(qsizetype start, qsizetype end);
  /// As an edit of its own.
  void replaceSelection(const QString& replacement);

Q_SIGNALS:
  /// The user changed the text. `continues` is set if it carries on their last change, within a line.
  void edited(bool continues);
  void findRequested();

protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

private:
  void applyTheme();
  void fitLineNumbers();
  void reportChange(int position, int kind, const char* text, int length, int linesAdded);
  void reindent(bool onNewLine);
  void offerCompletion(bool asked);

  Completer completer_;
  QsciLexerLua* lexer_;
  bool loading_ = false;
  /// One key or click may make several changes, as when it indents a block. They belong together.
  bool inGesture_ = false;
  int lastChangeEnd_ = -1;
};

} // namespace devs::gui
