#pragma once

#include "experiment/choices.h"

#include <QWidget>

class QBoxLayout;
class QLineEdit;
class QMenu;
class QVBoxLayout;

namespace devs::gui {

/// A title and a hint, and then an Add button that opens `menu`.
QBoxLayout* makeListHeading(const QString& title, const QString& hint, QMenu* menu);

/// Edits the sweeps or the responses: texts in two parts, such as "servers=2,3" and "/station.waiting:mean".
class EntryList : public QWidget {
  Q_OBJECT

public:
  enum class Kind : std::uint8_t { Factors, Responses };

  explicit EntryList(Kind kind);

  void setEntries(const std::vector<std::string>& entries);
  /// Fills the menu of the Add button. `remark` is shown if there are no choices.
  void offer(const std::vector<Choice>& choices, const QString& remark);

Q_SIGNALS:
  void edited(const std::vector<std::string>& entries);
  /// The menu is about to open.
  void choicesWanted();

private:
  struct Row {
    QWidget* widget;
    QLineEdit* name;
    QLineEdit* detail;
  };
  Row makeRow(std::size_t index);
  QWidget* makeDetail(Row& row, std::size_t index);
  /// With the choices of one component.
  void fill(QMenu& menu, const std::vector<Choice>& choices);
  void add(const std::string& entry);
  void commit(std::size_t index);

  Kind kind_;
  std::vector<std::string> entries_;
  std::vector<Row> rows_;
  QVBoxLayout* column_;
  QMenu* menu_;
};

} // namespace devs::gui
