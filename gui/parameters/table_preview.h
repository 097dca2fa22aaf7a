#pragma once

#include <devs/calendar.h>
#include <devs/value.h>

#include <QDialog>

#include <memory>

class QComboBox;
class QDialogButtonBox;
class QGridLayout;
class QLabel;
class QTableWidget;

namespace devs::gui {

class Channel;

/// Shows how a table of jobs will be read, and lets the user change that. It deletes itself once it is closed.
class TablePreview : public QDialog {
  Q_OBJECT

public:
  /// `table` is the parameter as a model writes it.
  TablePreview(Value table, const QString& folder, const Calendar& calendar, QWidget* parent);
  ~TablePreview() override;

  /// With all that was found out or chosen written down, so that it does not change with the table's rows.
  [[nodiscard]] const Value& table() const { return table_; }

private:
  struct Findings;
  static Findings examine(const Value& table, const std::string& folder, const Calendar& calendar);

  QComboBox* addChoice(const QString& key, const QString& label, const QList<std::pair<QString, QString>>& choices);
  void choose(const QString& key, const QString& word);
  void refresh();
  void present(const Findings& findings);

  Value table_;
  std::string folder_;
  Calendar calendar_;
  std::shared_ptr<Channel> channel_;
  QGridLayout* settings_;
  QList<QComboBox*> choices_;
  QTableWidget* rows_;
  QLabel* status_;
  QDialogButtonBox* buttons_;
};

} // namespace devs::gui
