#pragma once

#include "document/dialogs.h"

namespace devs::test {

/// Gives the answers that a test has queued, in order. With none left it cancels.
class ScriptedDialogs : public gui::Dialogs {
public:
  /// Paths for file dialogs, the texts of buttons for questions, and what to type where a text is asked for.
  QStringList answers;
  /// The filter chosen when saving; if empty, the first.
  QString filter;
  QStringList questions;
  QStringList errors;

  QString openFile(const QString& /*title*/, const QString& /*filter*/) override { return next(); }

  QString openFolder(const QString& /*title*/) override { return next(); }

  QString saveFile(const QString& /*title*/, const QString& /*suggestedName*/, const QString& filters,
                   QString* chosenFilter) override {
    if (chosenFilter != nullptr) {
      *chosenFilter = filter.isEmpty() ? filters.section(";;", 0, 0) : filter;
    }
    return next();
  }

  int ask(const QString& /*title*/, const QString& question, const QStringList& buttons) override {
    questions.append(question);
    const qsizetype chosen = buttons.indexOf(next());
    return static_cast<int>(chosen < 0 ? buttons.size() - 1 : chosen);
  }

  void offer(const QString& question, const QStringList& buttons, const std::function<void(int)>& answered) override {
    if (!question.isEmpty()) {
      answered(ask({}, question, buttons));
    }
  }

  std::optional<QString> askText(const QString& /*title*/, const QString& label, const QString& /*initial*/) override {
    questions.append(label);
    return answers.isEmpty() ? std::nullopt : std::optional(next());
  }

  void showError(const QString& /*title*/, const QString& message) override { errors.append(message); }

private:
  QString next() { return answers.isEmpty() ? QString() : answers.takeFirst(); }
};

} // namespace devs::test
