#pragma once

#include <QStringList>
#include <QTimer>
#include <QWidget>

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace devs::gui {

class Document;
class Focus;

/// The types that can be placed in the open level. Drag one to the canvas, double-click it, or press Enter.
class Palette : public QWidget {
  Q_OBJECT

public:
  Palette(Document& document, Focus& focus, QWidget* parent = nullptr);

  void startSearch();
  /// Reads the catalog again, as after the user's library has changed.
  void refill();

Q_SIGNALS:
  /// `type` is a `CatalogEntry::type`.
  void menuRequested(const std::string& type, const QPoint& globalPosition);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void place(const QTreeWidgetItem* item);

  Document& document_;
  Focus& focus_;
  QLineEdit* search_;
  QTreeWidget* tree_;
  QStringList collapsedGroups_;
  QTimer refillSoon_;
};

} // namespace devs::gui
