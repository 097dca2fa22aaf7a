#include "panels/palette.h"

#include "document/catalog.h"
#include "document/document.h"
#include "document/focus.h"
#include "theme/theme.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QScrollBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace devs::gui {
namespace {

QByteArray typeOfEntry(const QTreeWidgetItem* item) {
  return item == nullptr ? QByteArray() : item->data(0, Qt::UserRole).toByteArray();
}

class PaletteTree : public QTreeWidget {
protected:
  [[nodiscard]] QStringList mimeTypes() const override { return {typeMimeType}; }
  [[nodiscard]] QMimeData* mimeData(const QList<QTreeWidgetItem*>& items) const override {
    auto* drag = new QMimeData;
    drag->setData(typeMimeType, typeOfEntry(items.value(0)));
    return drag;
  }
};

QTreeWidgetItem* addHeading(QTreeWidget& tree, const QString& title) {
  auto* item = new QTreeWidgetItem(&tree, {title});
  item->setFlags(Qt::ItemIsEnabled);
  QFont font = tree.font();
  font.setWeight(QFont::DemiBold);
  item->setFont(0, font);
  return item;
}

} // namespace

Palette::Palette(Document& document, Focus& focus, QWidget* parent)
    : QWidget(parent), document_(document), focus_(focus), search_(new QLineEdit), tree_(new PaletteTree) {
  search_->setObjectName("paletteSearch");
  search_->setPlaceholderText(tr("Search blocks"));
  search_->setClearButtonEnabled(true);
  search_->addAction(icon("search", Role::MutedText), QLineEdit::LeadingPosition);
  search_->installEventFilter(this);
  tree_->setObjectName("paletteTree");
  tree_->setHeaderHidden(true);
  tree_->setIndentation(12);
  tree_->setIconSize({18, 18});
  tree_->setDragDropMode(QAbstractItemView::DragOnly);
  tree_->setContextMenuPolicy(Qt::CustomContextMenu);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 6, 2, 4);
  layout->addWidget(search_);
  layout->addWidget(tree_);
  tree_->ensurePolished(); // Rows keep the height that they are first measured with.

  connect(search_, &QLineEdit::textChanged, this, &Palette::refill);
  connect(search_, &QLineEdit::returnPressed, this, [this] { place(tree_->currentItem()); });
  connect(tree_, &QTreeWidget::itemActivated, this, &Palette::place);
  connect(tree_, &QTreeWidget::itemCollapsed, this, [this](auto* item) { collapsedGroups_.append(item->text(0)); });
  connect(tree_, &QTreeWidget::itemExpanded, this, [this](auto* item) { collapsedGroups_.removeAll(item->text(0)); });
  connect(tree_, &QWidget::customContextMenuRequested, this, [this](const QPoint& position) {
    if (const QByteArray type = typeOfEntry(tree_->itemAt(position)); !type.isEmpty()) {
      Q_EMIT menuRequested(type.toStdString(), tree_->viewport()->mapToGlobal(position));
    }
  });

  refillSoon_.setSingleShot(true);
  connect(&refillSoon_, &QTimer::timeout, this, &Palette::refill);
  connect(&focus, &Focus::levelChanged, &refillSoon_, qOverload<>(&QTimer::start));
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.typeList || std::ranges::any_of(change.types, &TypeChange::definition)) {
      refillSoon_.start();
    }
  });
  refill();
}

void Palette::startSearch() {
  search_->setFocus();
  search_->selectAll();
}

void Palette::refill() {
  const bool searching = !search_->text().trimmed().isEmpty();
  const std::vector<CatalogEntry> entries = searchCatalog(catalog(document_, focus_.typeName()), search_->text());
  const int scrolled = tree_->verticalScrollBar()->value();
  tree_->clear();
  tree_->setRootIsDecorated(!searching);
  QTreeWidgetItem* group = tree_->invisibleRootItem();
  for (const CatalogEntry& entry : entries) {
    if (!searching && group->text(0) != entry.group) {
      group = addHeading(*tree_, entry.group);
      group->setExpanded(!collapsedGroups_.contains(entry.group));
    }
    auto* item = new QTreeWidgetItem(group, {entry.title});
    item->setIcon(0, entry.icon);
    item->setToolTip(0, plainToolTip(QString("%1: %2\n%3").arg(entry.group, entry.title, entry.help).trimmed()));
    item->setData(0, Qt::UserRole, QByteArray::fromStdString(entry.type));
  }
  if (entries.empty()) {
    (new QTreeWidgetItem(tree_, {tr("No block matches")}))->setFlags(Qt::NoItemFlags);
  } else if (searching) {
    tree_->setCurrentItem(tree_->topLevelItem(0));
  } else {
    tree_->doItemsLayout();
    tree_->verticalScrollBar()->setValue(scrolled);
  }
}

bool Palette::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::KeyPress) {
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
      return QCoreApplication::sendEvent(tree_, event);
    }
    if (key == Qt::Key_Escape) {
      search_->clear();
    }
  }
  return QWidget::eventFilter(watched, event);
}

void Palette::place(const QTreeWidgetItem* item) {
  if (const QByteArray type = typeOfEntry(item); !type.isEmpty()) {
    search_->selectAll();
    focus_.requestComponent(type.toStdString());
  }
}

} // namespace devs::gui
