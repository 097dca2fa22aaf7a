#pragma once

#include "simulation/event_log.h"

#include <QAbstractScrollArea>

#include <array>

namespace devs::gui {

/// The event log as a table that follows the cursor. It keeps nothing for a row, where Qt's item views keep eight
/// bytes: a long run has hundreds of millions.
class LogView : public QAbstractScrollArea {
  Q_OBJECT

public:
  LogView(EventLog& log, RunController& run);

  /// Null if no row is selected.
  [[nodiscard]] const LogEntry* selected() const { return selected_ ? &*selected_ : nullptr; }
  /// In the viewport. The row may be scrolled out of it.
  [[nodiscard]] QRect rowRect(EventLog::Row row) const;

Q_SIGNALS:
  void selectionChanged();
  /// The user clicked the selected row, or moved to it with a key.
  void picked();
  void doubleClicked();

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;

private:
  using Cells = std::array<QString, 6>;

  [[nodiscard]] int rowHeight() const;
  [[nodiscard]] int visibleRows() const;
  [[nodiscard]] EventLog::Row rowAt(int y) const;
  [[nodiscard]] Cells cellsOf(const LogEntry& entry) const;
  void followCursor();
  void layOut();
  void select(EventLog::Row row);
  void clearSelection();
  void widenColumns(const Cells& cells);
  void paintCells(QPainter& painter, const QRect& row, const Cells& cells, const QColor& ink,
                  const QColor& eventInk) const;
  [[nodiscard]] QString emptyText() const;

  EventLog& log_;
  RunController& run_;
  Moment cursor_;
  /// Whether to keep the cursor's rows in sight. Scrolling ends it until the cursor moves.
  bool following_ = true;
  std::optional<LogEntry> selected_;
  EventLog::Row selectedRow_ = 0;
  /// Of all columns but the last, which takes what is left.
  std::array<int, 5> widths_{};
};

} // namespace devs::gui
