#pragma once

#include <devs/calendar.h>
#include <devs/parameter.h>

#include <QDialog>

class QDoubleSpinBox;

namespace devs::gui {

class WeekGrid;

/// Edits a timetable as the half-hours of a week. It deletes itself once it is closed.
class WeekDialog : public QDialog {
  Q_OBJECT

public:
  /// Throws std::invalid_argument if the model has no unit of time, or if the rows are not at clock times.
  WeekDialog(const ParameterSpec& spec, const Value& rows, const Calendar& calendar, QWidget* parent);

  /// At times of the day if all days are alike, and otherwise of the week. Rows that lie within a half-hour that was
  /// not painted are kept.
  [[nodiscard]] Value rows() const;
  /// Where a half-hour is drawn, within the child named "weekGrid".
  [[nodiscard]] QPoint pointOf(int day, int halfHour) const;

private:
  QDoubleSpinBox* brush_;
  WeekGrid* grid_;
};

} // namespace devs::gui
