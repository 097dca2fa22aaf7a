#include "debugger/log_view.h"

#include "debugger/wording.h"
#include "theme/shortening.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace devs::gui {
namespace {

constexpr int cellPadding = 8;
constexpr std::size_t eventColumn = 3;

Role eventRole(LogEvent event) {
  if (!event) {
    return Role::Accent;
  }
  // In the order of trace::Event.
  constexpr std::array roles{Role::Text,      Role::Text,      Role::Internal, Role::External,
                             Role::Confluent, Role::MutedText, Role::Success,  Role::Error};
  return roles.at(static_cast<std::size_t>(*event));
}

} // namespace

LogView::LogView(EventLog& log, RunController& run) : log_(log), run_(run) {
  setObjectName("logView");
  setAccessibleName(tr("Event log"));
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&log, &EventLog::changed, this, &LogView::layOut);
  connect(&run, &RunController::frameReady, this, &LogView::followCursor);
  connect(&run, &RunController::stateChanged, viewport(), qOverload<>(&QWidget::update));
  connect(&run, &RunController::cleared, this, [this] {
    widths_ = {};
    clearSelection();
  });
  connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { following_ = false; });
  connect(&Theme::instance(), &Theme::changed, viewport(), qOverload<>(&QWidget::update));
}

int LogView::rowHeight() const { return fontMetrics().height() + 4; }

/// The header takes the place of one.
int LogView::visibleRows() const { return std::max(1, viewport()->height() / rowHeight() - 1); }

EventLog::Row LogView::rowAt(int y) const { return EventLog::Row{verticalScrollBar()->value()} + y / rowHeight() - 1; }

QRect LogView::rowRect(EventLog::Row row) const {
  return {0, static_cast<int>(row - verticalScrollBar()->value() + 1) * rowHeight(), viewport()->width(), rowHeight()};
}

void LogView::followCursor() {
  if (std::exchange(cursor_, run_.frame().cursor) != run_.frame().cursor) {
    // A row that was just picked is in sight, and should stay under the pointer.
    following_ = !selected_ || selected_->moment != cursor_;
    layOut();
  }
}

void LogView::layOut() {
  if (selected_ && (selectedRow_ < log_.firstRow() || selectedRow_ >= log_.endRow() ||
                    (log_.entry(selectedRow_) != nullptr && log_.entry(selectedRow_)->moment != selected_->moment))) {
    clearSelection();
  }
  QScrollBar& bar = *verticalScrollBar();
  bar.setRange(static_cast<int>(log_.firstRow()),
               static_cast<int>(std::max(log_.firstRow(), log_.endRow() - visibleRows())));
  bar.setPageStep(visibleRows());
  if (following_) {
    // Two later rows stay in sight. That also has the block loaded in which `rowAfter` is still a guess.
    bar.setValue(static_cast<int>(log_.rowAfter(cursor_) + std::min(2, visibleRows() - 1) - visibleRows()));
  }
  viewport()->update();
}

void LogView::select(EventLog::Row row) {
  const LogEntry* entry = log_.entry(row);
  if (entry == nullptr) {
    return;
  }
  selected_ = *entry;
  selectedRow_ = row;
  following_ = false;
  QScrollBar& bar = *verticalScrollBar();
  bar.setValue(static_cast<int>(std::clamp<EventLog::Row>(bar.value(), row - visibleRows() + 1, row)));
  viewport()->update();
  Q_EMIT selectionChanged();
  Q_EMIT picked();
}

void LogView::clearSelection() {
  selected_.reset();
  Q_EMIT selectionChanged();
}

LogView::Cells LogView::cellsOf(const LogEntry& entry) const {
  const Network& network = *run_.frame().network;
  return {timeText(network, entry.moment.time),
          QString::number(entry.moment.round),
          pathText(network, entry.model),
          entry.event ? QString::fromStdString(std::string(trace::eventName(*entry.event))) : tr("print"),
          QString::fromStdString(entry.name),
          valueText(entry.note.empty() ? entry.value : Value(entry.note))};
}

void LogView::widenColumns(const Cells& cells) {
  const int widest = 30 * fontMetrics().averageCharWidth();
  for (std::size_t column = 0; column < widths_.size(); ++column) {
    const int width = std::min(widest, fontMetrics().horizontalAdvance(cells.at(column)) + 1) + 2 * cellPadding;
    widths_.at(column) = std::max(widths_.at(column), width);
  }
}

void LogView::paintCells(QPainter& painter, const QRect& row, const Cells& cells, const QColor& ink,
                         const QColor& eventInk) const {
  int left = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const int width = column < widths_.size() ? widths_.at(column) : row.width() - left;
    const QRect cell(left + cellPadding, row.top(), width - 2 * cellPadding, row.height());
    painter.setPen(column == eventColumn ? eventInk : ink);
    painter.drawText(cell, Qt::AlignVCenter | Qt::TextSingleLine,
                     shortenToFit(QFontMetricsF(font()), cells.at(column), cell.width() + 1));
    left += width;
  }
}

QString LogView::emptyText() const {
  if (!run_.frame().network) {
    return tr("Run (F5) or step (F10) to see every event here.");
  }
  if (!log_.failure().isEmpty()) {
    return tr("The log cannot be read: %1").arg(log_.failure());
  }
  if (!log_.isComplete()) {
    return tr("Reading the run…");
  }
  return log_.filter() == LogFilter() ? tr("Nothing has happened yet.") : tr("No event matches the filter.");
}

void LogView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), color(Role::Surface));
  const EventLog::Row top = verticalScrollBar()->value();
  const EventLog::Row end = std::min(log_.endRow(), top + visibleRows() + 1);
  log_.load(top, end);

  const Cells titles{tr("Time"), tr("Round"), tr("Component"), tr("Event"), tr("Name"), tr("Value")};
  widenColumns(titles);
  std::map<EventLog::Row, Cells> rows;
  for (EventLog::Row row = top; row < end; ++row) {
    if (const LogEntry* entry = log_.entry(row)) {
      widenColumns(rows[row] = cellsOf(*entry));
    }
  }

  const QColor muted = color(Role::MutedText);
  const QRect header = rowRect(top - 1);
  paintCells(painter, header, titles, muted, muted);
  painter.fillRect(QRect(0, header.bottom(), header.width(), 1), color(Role::Border));
  for (const auto& [row, cells] : rows) {
    const LogEntry& entry = *log_.entry(row);
    const QRect rect = rowRect(row);
    if (selected_ && row == selectedRow_) {
      painter.fillRect(rect, color(Role::Selection));
    }
    if (entry.moment == cursor_ && !run_.outdated()) {
      painter.fillRect(QRect(0, rect.top(), 3, rect.height()), color(Role::Accent));
    }
    painter.setOpacity(entry.moment > cursor_ || run_.outdated() ? 0.45 : 1);
    paintCells(painter, rect, cells, color(Role::Text), color(eventRole(entry.event)));
    painter.setOpacity(1);
  }
  if (log_.firstRow() == log_.endRow()) {
    painter.setPen(muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, emptyText());
  }
}

void LogView::resizeEvent(QResizeEvent* /*event*/) { layOut(); }

void LogView::mousePressEvent(QMouseEvent* event) {
  if (event->pos().y() >= rowHeight()) {
    select(rowAt(event->pos().y()));
  }
}

void LogView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (selected_ && rowAt(event->pos().y()) == selectedRow_) {
    Q_EMIT doubleClicked();
  }
}

void LogView::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy) && selected_) {
    Cells cells = cellsOf(*selected_);
    cells.back() = QString::fromStdString(toText(selected_->value));
    QGuiApplication::clipboard()->setText(QStringList(cells.begin(), cells.end()).join('\t'));
  } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
    const int step = event->key() == Qt::Key_Up ? -1 : 1;
    select(selected_ ? selectedRow_ + step : log_.rowAfter(cursor_) - 1);
  } else if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End) {
    verticalScrollBar()->triggerAction(event->key() == Qt::Key_Home ? QScrollBar::SliderToMinimum
                                                                    : QScrollBar::SliderToMaximum);
  } else {
    QAbstractScrollArea::keyPressEvent(event);
  }
}

bool LogView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QAbstractScrollArea::viewportEvent(event);
  }
  const auto& help = static_cast<QHelpEvent&>(*event);
  const LogEntry* entry = help.y() >= rowHeight() ? log_.entry(rowAt(help.y())) : nullptr;
  const bool hasValue = entry != nullptr && !entry->value.isNone();
  QToolTip::showText(help.globalPos(), hasValue ? plainToolTip(valueText(entry->value)) : QString(), this);
  return true;
}

} // namespace devs::gui
