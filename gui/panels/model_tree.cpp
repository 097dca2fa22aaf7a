#include "panels/model_tree.h"

#include "document/catalog.h"
#include "document/document.h"
#include "document/focus.h"
#include "model/address.h"
#include "theme/theme.h"

#include <QScrollBar>

#include <map>

namespace devs::gui {
namespace {

constexpr int pathRole = Qt::UserRole;
constexpr int typeRole = Qt::UserRole + 1;

QString pathOfRow(const QTreeWidgetItem* item) { return item->data(0, pathRole).toString(); }

QTreeWidgetItem* makeRow(const QString& name, const QString& path, const std::string& type, const QIcon& symbol) {
  auto* item = new QTreeWidgetItem({name});
  item->setIcon(0, symbol);
  item->setData(0, pathRole, path);
  item->setData(0, typeRole, QString::fromStdString(type));
  item->setToolTip(0, plainToolTip(path + '\n' + QString::fromStdString(type)));
  return item;
}

QTreeWidgetItem* childNamed(const QTreeWidgetItem& parent, const QString& name) {
  for (int index = 0; index < parent.childCount(); ++index) {
    if (parent.child(index)->text(0) == name) {
      return parent.child(index);
    }
  }
  return nullptr;
}

QIcon symbolOfType(const Document& document, const std::string& name) {
  if (const model::Type* type = document.model().findType(name)) {
    return iconOf(*type);
  }
  const AtomicTypePtr native = document.library()->find(name);
  return native ? blockIcon(native->info().icon, Role::Accent) : icon("error", Role::Error);
}

} // namespace

ModelTree::ModelTree(Document& document, Focus& focus, QWidget* parent)
    : QTreeWidget(parent), document_(document), focus_(focus) {
  setObjectName("modelTreeView");
  setHeaderHidden(true);
  setUniformRowHeights(true);
  setIndentation(14);
  setExpandsOnDoubleClick(false);
  connect(this, &QTreeWidget::itemExpanded, this, &ModelTree::listChildren);
  connect(this, &QTreeWidget::itemCollapsed, this, [this](auto* item) { expandedPaths_.remove(pathOfRow(item)); });
  connect(this, &QTreeWidget::itemClicked, this, &ModelTree::choose);
  connect(this, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
    if (!focus_.open(pathOfRow(item).toStdString())) {
      choose(item);
      focus_.revealItem(item->data(0, typeRole).toString().toStdString(), 0);
    }
  });

  rebuildSoon_.setSingleShot(true);
  connect(&rebuildSoon_, &QTimer::timeout, this, &ModelTree::rebuild);
  connect(&document, &Document::wasReset, this, [this] {
    expandedPaths_ = {"/"};
    rebuildSoon_.start();
  });
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.outdatesRun) {
      rebuildSoon_.start();
    }
  });
  connect(&focus, &Focus::levelChanged, this, &ModelTree::followFocus);
  connect(&focus, &Focus::selectionChanged, this, &ModelTree::followFocus);
}

void ModelTree::setInView(bool inView) {
  inView_ = inView;
  rebuildSoon_.start();
}

void ModelTree::rebuild() {
  const int scrolled = verticalScrollBar()->value();
  clear();
  if (!inView_) {
    return;
  }
  const std::string& root = document_.model().root;
  addTopLevelItem(makeRow(QString::fromStdString(root), "/", root, symbolOfType(document_, root)));
  topLevelItem(0)->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
  for (std::vector pending{topLevelItem(0)}; !pending.empty();) {
    QTreeWidgetItem* item = pending.back();
    pending.pop_back();
    if (expandedPaths_.contains(pathOfRow(item))) {
      listChildren(item);
      item->setExpanded(true);
      for (int index = 0; index < item->childCount(); ++index) {
        pending.push_back(item->child(index));
      }
    }
  }
  doItemsLayout();
  verticalScrollBar()->setValue(scrolled);
  followFocus();
}

void ModelTree::listChildren(QTreeWidgetItem* item) {
  const QString path = pathOfRow(item);
  expandedPaths_.insert(path);
  const model::Type* type = document_.model().findType(item->data(0, typeRole).toString().toStdString());
  if (type == nullptr || item->childCount() > 0) {
    return;
  }
  std::map<std::string_view, QIcon> symbols;
  QList<QTreeWidgetItem*> rows;
  for (const model::Component& component : type->components) {
    QIcon& symbol = symbols[component.type];
    if (symbol.isNull()) {
      symbol = symbolOfType(document_, component.type);
    }
    const QString name = QString::fromStdString(component.name);
    rows.append(makeRow(name, (path == "/" ? path : path + '/') + name, component.type, symbol));
    if (const model::Type* inner = document_.model().findType(component.type); inner && !inner->components.empty()) {
      rows.back()->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
    }
  }
  item->addChildren(rows);
  item->setChildIndicatorPolicy(QTreeWidgetItem::DontShowIndicatorWhenChildless);
}

void ModelTree::followFocus() {
  QTreeWidgetItem* item = topLevelItem(0);
  if (item == nullptr) {
    return;
  }
  const model::Component* selected = focus_.selectedComponent();
  const std::string path = selected != nullptr ? focus_.pathOf(selected->name) : focus_.path();
  for (const std::string& name : model::namesAlong(path)) {
    listChildren(item);
    item->setExpanded(true);
    QTreeWidgetItem* plain = childNamed(*item, QString::fromStdString(name));
    item = plain != nullptr ? plain : childNamed(*item, QString::fromStdString(IndexedName::parse(name).name));
    if (item == nullptr) {
      break;
    }
  }
  setCurrentItem(path.empty() ? nullptr : item);
}

/// A coupled component opens; an atomic is selected where it is.
void ModelTree::choose(const QTreeWidgetItem* item) {
  const std::string path = pathOfRow(item).toStdString();
  if (focus_.open(path)) {
    focus_.select({});
  } else {
    focus_.revealPath(path);
  }
}

} // namespace devs::gui
