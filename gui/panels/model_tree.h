#pragma once

#include <QSet>
#include <QTimer>
#include <QTreeWidget>

namespace devs::gui {

class Document;
class Focus;

/// The hierarchy of components. A level is listed only once it is expanded.
class ModelTree : public QTreeWidget {
  Q_OBJECT

public:
  ModelTree(Document& document, Focus& focus, QWidget* parent = nullptr);

  /// Out of view, as behind another tab, the tree is empty and costs an edit nothing.
  void setInView(bool inView);

private:
  void rebuild();
  void listChildren(QTreeWidgetItem* item);
  void followFocus();
  void choose(const QTreeWidgetItem* item);

  Document& document_;
  Focus& focus_;
  QTimer rebuildSoon_;
  QSet<QString> expandedPaths_{"/"};
  bool inView_ = false;
};

} // namespace devs::gui
