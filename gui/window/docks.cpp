#include "window/docks.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QScreen>
#include <QSettings>
#include <QTabBar>

#include <algorithm>
#include <map>

namespace devs::gui {
namespace {

constexpr int libraryWidth = 216;
constexpr int detailsWidth = 300;

Qt::DockWidgetArea areaOf(DockPlace place) {
  if (place == DockPlace::Results) {
    return Qt::BottomDockWidgetArea;
  }
  return place == DockPlace::Details ? Qt::RightDockWidgetArea : Qt::LeftDockWidgetArea;
}

} // namespace

Docks::Docks(QMainWindow& window) : QObject(&window), window_(window) {
  window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
  window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  window.setContextMenuPolicy(Qt::CustomContextMenu);
  connect(&window, &QWidget::customContextMenuRequested, this, &Docks::offerTabMenu);
  retitle_.setSingleShot(true);
  connect(&retitle_, &QTimer::timeout, this, &Docks::showTitlesOfLoneDocks);
}

QDockWidget* Docks::add(const QString& name, const QString& title, QWidget* content, DockPlace place) {
  auto* dock = new QDockWidget(title, &window_);
  dock->setObjectName(name);
  // Tabs share the largest of their minimum sizes, which would soon outgrow a laptop's screen.
  content->setMinimumSize(160, 80);
  dock->setWidget(content);
  entries_.push_back({dock, place});
  const auto retitleSoon = qOverload<>(&QTimer::start);
  connect(dock, &QDockWidget::dockLocationChanged, &retitle_, retitleSoon);
  connect(dock, &QDockWidget::topLevelChanged, &retitle_, retitleSoon);
  connect(dock, &QDockWidget::visibilityChanged, &retitle_, retitleSoon);
  return dock;
}

void Docks::bringToFront(QDockWidget* dock) {
  dock->show();
  dock->raise();
}

void Docks::addToMenu(QMenu& menu) {
  menu.addSeparator();
  QMenu* panels = menu.addMenu(tr("&Panels"));
  for (const Entry& entry : entries_) {
    QAction* toggle = entry.dock->toggleViewAction();
    panels->addAction(toggle);
    connect(toggle, &QAction::triggered, entry.dock, &QWidget::raise);
  }
  menu.addAction(tr("&Reset Layout"), this, &Docks::resetLayout)->setObjectName("resetLayout");
}

void Docks::remember() {
  QSettings settings;
  settings.setValue("window/geometry", window_.saveGeometry());
  settings.setValue("window/docks", window_.saveState());
  settings.setValue("window/editing", editing_);
}

void Docks::restore() {
  const QSettings settings;
  if (!window_.restoreGeometry(settings.value("window/geometry").toByteArray())) {
    window_.resize(QSize(1600, 1000).boundedTo(window_.screen()->availableSize() - QSize(2, 32)));
  }
  resetLayout();
  window_.restoreState(settings.value("window/docks").toByteArray());
  editing_ = settings.value("window/editing").toBool();
  showTitlesOfLoneDocks();
}

void Docks::resetLayout() {
  editing_ = false;
  otherWidth_ = 0;
  for (const Entry& entry : entries_) {
    entry.dock->setFloating(false);
    window_.removeDockWidget(entry.dock);
  }
  std::map<Qt::DockWidgetArea, QDockWidget*> firsts;
  for (const auto& [dock, place] : entries_) {
    window_.addDockWidget(areaOf(place), dock);
    if (const auto [first, isNew] = firsts.try_emplace(areaOf(place), dock); !isNew) {
      window_.tabifyDockWidget(first->second, dock);
    }
    dock->setVisible(place != DockPlace::Editor && place != DockPlace::Aside);
  }
  for (const auto& [area, first] : firsts) {
    first->raise();
    if (area == Qt::BottomDockWidgetArea) {
      window_.resizeDocks({first}, {window_.height() * 36 / 100}, Qt::Vertical);
    } else {
      window_.resizeDocks({first}, {area == Qt::LeftDockWidgetArea ? libraryWidth : detailsWidth}, Qt::Horizontal);
    }
  }
  retitle_.start();
}

/// A dock in a tab needs no title of its own.
void Docks::showTitlesOfLoneDocks() {
  for (const Entry& entry : entries_) {
    QDockWidget* dock = entry.dock;
    const bool tabbed =
        !dock->isFloating() && !std::ranges::all_of(window_.tabifiedDockWidgets(dock), &QWidget::isHidden);
    if (QWidget* blank = dock->titleBarWidget(); tabbed != (blank != nullptr)) {
      dock->setTitleBarWidget(tabbed ? new QWidget : nullptr);
      delete blank;
    }
    if (tabbed && dock->isVisible() && window_.rect().intersects(dock->geometry())) {
      fitSharedColumn(dock);
    }
  }
}

/// Editors share the palette's column, which is wide only while one of them is in front.
void Docks::fitSharedColumn(QDockWidget* front) {
  if (window_.dockWidgetArea(front) != Qt::LeftDockWidgetArea) {
    return;
  }
  const DockPlace place = std::ranges::find(entries_, front, &Entry::dock)->place;
  const bool editing = place == DockPlace::Editor;
  if ((editing || place == DockPlace::Library || place == DockPlace::Aside) &&
      std::exchange(editing_, editing) != editing) {
    const int fresh = editing ? window_.width() * 38 / 100 : libraryWidth;
    const int wanted = otherWidth_ != 0 ? otherWidth_ : fresh;
    otherWidth_ = front->width();
    window_.resizeDocks({front}, {wanted}, Qt::Horizontal);
  }
}

void Docks::offerTabMenu(const QPoint& position) {
  const auto* tabs = qobject_cast<QTabBar*>(window_.childAt(position));
  if (tabs == nullptr || tabs->parent() != &window_) {
    return;
  }
  const QString title = tabs->tabText(tabs->tabAt(tabs->mapFromParent(position)));
  const auto entry = std::ranges::find(entries_, title, [](const Entry& each) { return each.dock->windowTitle(); });
  if (entry == entries_.end()) {
    return;
  }
  QMenu menu(&window_);
  menu.addAction(tr("&Detach"), entry->dock, [dock = entry->dock] {
    dock->setFloating(true);
    dock->move(QCursor::pos());
  });
  menu.addAction(tr("&Close"), entry->dock, &QWidget::close);
  menu.exec(window_.mapToGlobal(position));
}

} // namespace devs::gui
