#pragma once

#include "window/workbench.h"

#include <QObject>
#include <QTimer>

#include <vector>

namespace devs::gui {

/// Arranges a window's docks, and remembers how the user left them.
class Docks : public QObject {
  Q_OBJECT

public:
  explicit Docks(QMainWindow& window);

  QDockWidget* add(const QString& name, const QString& title, QWidget* content, DockPlace place);
  void bringToFront(QDockWidget* dock);
  void addToMenu(QMenu& menu);

  void remember();
  /// Call it once every dock is added.
  void restore();
  void resetLayout();

private:
  struct Entry {
    QDockWidget* dock;
    DockPlace place;
  };

  void showTitlesOfLoneDocks();
  void fitSharedColumn(QDockWidget* front);
  void offerTabMenu(const QPoint& position);

  QMainWindow& window_;
  std::vector<Entry> entries_;
  QTimer retitle_;
  /// Whether an editor is in front in the palette's column, and that column's width when last it was otherwise.
  bool editing_ = false;
  int otherWidth_ = 0;
};

} // namespace devs::gui
