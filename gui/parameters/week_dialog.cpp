#include "parameters/week_dialog.h"

#include "theme/theme.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <map>

namespace devs::gui {
namespace {

constexpr int daysInWeek = 7;
constexpr int cellsInDay = 48;
constexpr double cellSeconds = 1800;

/// The value from each second of the week on. It always has an entry for 0.
using WeekValues = std::map<double, double>;

Calendar weekInSeconds() { return {"second", {}}; }

double valueAtSecond(const WeekValues& week, double second) { return std::prev(week.upper_bound(second))->second; }

WeekValues readWeek(const Value& rows) {
  WeekValues week;
  for (const Value& row : rows.isList() ? rows.items() : std::span(&rows, 1)) {
    const bool hasText = row.isList() && row.items()[0].isText() && row.items()[1].isNumber();
    const auto time = hasText && row.items()[0].text().find('-') == std::string::npos
                          ? weekInSeconds().read(row.items()[0].text())
                          : std::nullopt;
    if (!time || time->form == Calendar::Reading::Form::Length) {
      throw std::invalid_argument(
          "the week shows only rows at times such as 08:00 or Mon 08:00. Remove the others first.");
    }
    for (int day = 0; day < (time->form == Calendar::Reading::Form::TimeOfDay ? daysInWeek : 1); ++day) {
      week[time->time + day * Calendar::secondsPerDay] = row.items()[1].number();
    }
  }
  week.try_emplace(0, week.empty() ? 0 : week.rbegin()->second);
  return week;
}

} // namespace

/// Dragging paints a block of days and hours.
class WeekGrid : public QWidget {
public:
  WeekGrid(WeekValues week, const QDoubleSpinBox& brush) : week_(std::move(week)), brush_(brush) {
    setObjectName("weekGrid");
    setAccessibleName(WeekDialog::tr("The week. Its rows can also be typed in the inspector."));
    setMinimumSize(left + 15 * cellsInDay + 16, top + 28 * daysInWeek);
    setCursor(Qt::CrossCursor);
  }

  [[nodiscard]] const WeekValues& week() const { return week_; }
  [[nodiscard]] QRectF boxOf(int day, double fromCell, double toCell) const {
    return {left + fromCell * cellSize().width(), top + day * cellSize().height(),
            (toCell - fromCell) * cellSize().width(), cellSize().height()};
  }

protected:
  void mousePressEvent(QMouseEvent* event) override {
    before_ = week_;
    anchor_ = cellAt(event->position());
    mouseMoveEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    const QPoint cell = cellAt(event->position());
    const double value = event->buttons().testFlag(Qt::RightButton) ? 0 : brush_.value();
    week_ = before_;
    for (int day = std::min(cell.y(), anchor_.y()); day <= std::max(cell.y(), anchor_.y()); ++day) {
      const double from = day * Calendar::secondsPerDay + std::min(cell.x(), anchor_.x()) * cellSeconds;
      const double to = day * Calendar::secondsPerDay + (std::max(cell.x(), anchor_.x()) + 1) * cellSeconds;
      week_[to] = valueAtSecond(week_, to);
      week_.erase(week_.lower_bound(from), week_.lower_bound(to));
      week_[from] = value;
    }
    week_.erase(Calendar::secondsPerWeek);
    update();
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(boxOf(0, 0, cellsInDay).united(boxOf(daysInWeek - 1, 0, cellsInDay)), color(Role::Surface));
    for (int hour = 0; hour <= 24; ++hour) {
      const double x = boxOf(0, 2 * hour, 2 * hour).left();
      painter.setPen(color(Role::Border));
      painter.drawLine(QLineF(x, top, x, height()));
      painter.setPen(color(Role::MutedText));
      painter.drawText(QRectF(x - 20, 0, 40, top), Qt::AlignCenter, hour % 2 == 0 ? QString::number(hour) : QString());
    }
    for (int day = 0; day < daysInWeek; ++day) {
      paintDay(painter, day);
    }
  }

private:
  static constexpr int left = 40;
  static constexpr int top = 22;

  [[nodiscard]] QSizeF cellSize() const {
    return {(width() - left - 12.0) / cellsInDay, (height() - top - 1.0) / daysInWeek};
  }
  [[nodiscard]] QPoint cellAt(QPointF point) const {
    return {std::clamp(static_cast<int>((point.x() - left) / cellSize().width()), 0, cellsInDay - 1),
            std::clamp(static_cast<int>((point.y() - top) / cellSize().height()), 0, daysInWeek - 1)};
  }

  void paintDay(QPainter& painter, int day) const {
    const double midnight = day * Calendar::secondsPerDay;
    const double highest = std::ranges::max_element(week_, {}, &WeekValues::value_type::second)->second;
    const QRectF row = boxOf(day, 0, cellsInDay);
    painter.setPen(color(Role::MutedText));
    painter.drawText(QRectF(0, row.top(), left, row.height()), Qt::AlignVCenter,
                     QString::fromStdString(weekInSeconds().format(midnight)).left(3));
    painter.setPen(color(Role::Border));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(row);
    for (double from = midnight; from < midnight + Calendar::secondsPerDay;) {
      const double value = valueAtSecond(week_, from);
      const auto next =
          std::find_if(week_.upper_bound(from), week_.end(), [&](const auto& entry) { return entry.second != value; });
      const double to =
          std::min(next == week_.end() ? Calendar::secondsPerWeek : next->first, midnight + Calendar::secondsPerDay);
      if (value > 0) {
        const QRectF box =
            boxOf(day, (from - midnight) / cellSeconds, (to - midnight) / cellSeconds).adjusted(1, 2, 0, -1);
        QColor fill = color(Role::Accent);
        fill.setAlphaF(static_cast<float>(0.15 + 0.4 * value / highest));
        painter.fillRect(box, color(Role::Surface));
        painter.fillRect(box, fill);
        painter.setPen(color(Role::Text));
        const QString label = QString::number(value);
        painter.drawText(box, Qt::AlignCenter,
                         fontMetrics().horizontalAdvance(label) <= box.width() ? label : QString());
      }
      from = to;
    }
  }

  WeekValues week_;
  WeekValues before_;
  QPoint anchor_;
  const QDoubleSpinBox& brush_;
};

WeekDialog::WeekDialog(const ParameterSpec& spec, const Value& rows, const Calendar& calendar, QWidget* parent) {
  static_cast<void>(calendar.secondsPerUnit());
  WeekValues week = readWeek(rows);
  setParent(parent, Qt::Dialog);
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Week of %1").arg(QString::fromStdString(spec.name)));
  brush_ = new QDoubleSpinBox;
  brush_->setObjectName("weekBrush");
  brush_->setDecimals(spec.choices.back() == "rate" ? 4 : 0);
  brush_->setRange(0, 100'000);
  brush_->setValue(1);
  grid_ = new WeekGrid(std::move(week), *brush_);
  auto* hint = new QLabel(tr("Drag over days and hours. The right button clears them."));
  hint->setProperty("tone", "muted");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* tools = new QHBoxLayout;
  tools->addWidget(new QLabel(tr("Paint with")));
  tools->addWidget(brush_);
  tools->addWidget(hint, 1);
  auto* column = new QVBoxLayout(this);
  column->addLayout(tools);
  column->addWidget(grid_, 1);
  column->addWidget(buttons);
}

Value WeekDialog::rows() const {
  const WeekValues& week = grid_->week();
  const auto isDaily = [&](const auto& entry) {
    for (int day = 0; day < daysInWeek; ++day) {
      if (valueAtSecond(week, std::fmod(entry.first, Calendar::secondsPerDay) + day * Calendar::secondsPerDay) !=
          entry.second) {
        return false;
      }
    }
    return true;
  };
  const bool areDaysAlike = std::ranges::all_of(week, isDaily);
  const auto rowFor = [&](double second, double value) {
    const std::string time = weekInSeconds().format(second).substr(areDaysAlike ? 4 : 0);
    return Value::list({time, value == std::floor(value) ? Value(std::llround(value)) : Value(value)});
  };
  std::vector<Value> rows;
  double last = week.rbegin()->second;
  for (const auto& [second, value] : week) {
    if (std::exchange(last, value) != value && (!areDaysAlike || second < Calendar::secondsPerDay)) {
      rows.push_back(rowFor(second, value));
    }
  }
  return rows.empty() ? Value::list({rowFor(0, last)}) : Value::list(std::move(rows));
}

QPoint WeekDialog::pointOf(int day, int halfHour) const {
  return grid_->boxOf(day, halfHour, halfHour + 1).center().toPoint();
}

} // namespace devs::gui
