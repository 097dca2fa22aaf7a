#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace devs::gui {

class Dialogs;
class Document;
class Focus;
class Form;
class SectionScroller;

/// Edits the selected component and its type or, with nothing selected, the open level and the simulation settings.
class Inspector : public QWidget {
  Q_OBJECT

public:
  Inspector(Document& document, Focus& focus, Dialogs& dialogs, QWidget* parent = nullptr);

  /// The title is shown whenever `content` is.
  void addSection(const QString& title, QWidget* content);
  /// Puts the cursor in the field with that object name, once the fields are up to date.
  void startTyping(const QString& fieldName, const QString& otherwise = {});
  /// Says what an edit could not carry along, such as a script that still uses an old name, until the next edit.
  void showNotice(const QString& text);

  [[nodiscard]] Document& document() const { return document_; }
  [[nodiscard]] Focus& focus() const { return focus_; }
  [[nodiscard]] Dialogs& dialogs() const { return dialogs_; }

private:
  void noteChange();
  void outdateFields();
  void follow();
  void rebuild();
  [[nodiscard]] std::vector<std::string> shape() const;

  Document& document_;
  Focus& focus_;
  Dialogs& dialogs_;
  SectionScroller* scroller_ = nullptr;
  QVBoxLayout* column_;
  /// The added sections grow and shrink during a run. Their frame holds still while the pointer is below it.
  QVBoxLayout* sections_;
  QWidget* sectionFrame_;
  QWidget* lowerFrame_;
  QLabel* notice_;
  /// Above and below the added sections.
  Form* upper_ = nullptr;
  Form* lower_ = nullptr;
  /// All that decides which fields there are. While it stays the same they are only refreshed.
  /// Empty while they wait to be rebuilt.
  std::vector<std::string> shape_;
  /// The first item of the shape that the fields were last built for.
  std::string subject_;
  QStringList fieldsToFocus_;
  QTimer followSoon_;
};

} // namespace devs::gui
