#pragma once

#include <QWidget>

#include <functional>
#include <vector>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QToolButton;

namespace devs::gui {

/// A label that shows its text as it is. `tone` is one that the style sheet knows, or null.
QLabel* makeLabel(const QString& text, const char* tone = nullptr);
QToolButton* makeIconButton(const QString& name, const QString& iconName, const QString& toolTip);
/// The first widget takes the spare width.
QWidget* sideBySide(std::initializer_list<QWidget*> widgets);

/// Labelled fields that show values and pass on edits. A `Write` refuses by throwing, and its message appears
/// under the field.
class Form : public QWidget {
public:
  using Read = std::function<QString()>;
  using Write = std::function<void(const QString&)>;

  Form();

  void addHeading(const QString& title);
  /// `button` stands at the end of the label. A wide field goes under them, and any other beside them.
  void addRow(const QString& label, QWidget* field, const QString& help = {}, QWidget* button = nullptr,
              bool wide = false);
  void addWide(QWidget* widget);
  /// A form within this one, under a heading that shows and hides it.
  Form& addFold(const QString& title, bool isOpen);
  QLabel* addNote(const QString& text);
  QLineEdit* addText(const QString& name, const QString& label, const Read& read, const Write& write,
                     const QString& help = {});
  QComboBox* addChoice(const QString& name, const QString& label, const QStringList& choices,
                       const std::function<int()>& read, const std::function<void(int)>& write, const QString& help);
  /// For the caller to place. `rejection` comes from `makeRejection`.
  QLineEdit* makeText(const QString& name, const Read& read, const Write& write, QLabel* rejection);
  static QLabel* makeRejection();

  /// Calls `show` now and at each `refresh`.
  void follow(std::function<void()> show);
  void refresh();

private:
  QGridLayout* grid_;
  std::vector<std::function<void()>> followers_;
};

} // namespace devs::gui
