#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/clipboard.h"
#include "editing/grouping.h"
#include "editing/types.h"
#include "model/json.h"
#include "panels/model_tree.h"
#include "window/features.h"
#include "window/new_type.h"
#include "window/workbench.h"

#include <QAbstractScrollArea>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>

#include <algorithm>
#include <unordered_set>

namespace devs::gui {

namespace {

/// The commands that act on the selection as a whole: the clipboard's, and those that change the hierarchy.
class SelectionCommands : public QObject {
public:
  explicit SelectionCommands(Workbench& workbench)
      : QObject(&workbench.window()), workbench_(workbench), document_(workbench.document()),
        focus_(workbench.focus()) {
    using Self = SelectionCommands;
    workbench.menu(Menu::Edit).addSeparator();
    cut_ = add(Menu::Edit, "cut", tr("Cu&t"), Qt::CTRL | Qt::Key_X, "cut", &Self::cut);
    copy_ = add(Menu::Edit, "copy", tr("&Copy"), Qt::CTRL | Qt::Key_C, "copy", &Self::copy);
    paste_ = add(Menu::Edit, "paste", tr("&Paste"), Qt::CTRL | Qt::Key_V, "paste", &Self::paste);
    duplicate_ = add(Menu::Edit, "duplicate", tr("Dup&licate"), Qt::CTRL | Qt::Key_D, {}, &Self::duplicate);
    workbench.menu(Menu::Model).addSeparator();
    group_ = add(Menu::Model, "group", tr("&Group…"), Qt::CTRL | Qt::Key_G, "coupled", &Self::groupSelection);
    ungroup_ =
        add(Menu::Model, "ungroup", tr("&Ungroup"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, {}, &Self::ungroupSelection);
    unique_ = add(Menu::Model, "makeUnique", tr("Make Uni&que"), {}, {}, &Self::makeSelectionUnique);

    connect(&focus_, &Focus::selectionChanged, this, &Self::enable);
    connect(&focus_, &Focus::levelChanged, this, &Self::enable);
    connect(&document_, &Document::changed, this, &Self::enable);
    enable();

    // The log, tables and text views copy their own contents, but do not claim the keys as a text field does.
    connect(qApp, &QApplication::focusChanged, copy_, [copy = copy_](QWidget* /*old*/, QWidget* now) {
      const bool copiesItself = qobject_cast<QAbstractScrollArea*>(now) && !dynamic_cast<ModelTree*>(now);
      copy->setShortcutContext(copiesItself ? Qt::WidgetShortcut : Qt::WindowShortcut);
    });
  }

private:
  using Ids = std::vector<model::Id>;

  QAction* add(Menu menu, const QString& name, const QString& text, const QKeySequence& keys, const QString& iconName,
               void (SelectionCommands::*command)()) {
    QAction* action = workbench_.addAction(menu, name, text, keys, iconName);
    connect(action, &QAction::triggered, this, command);
    return action;
  }

  void enable() {
    const model::Type* level = focus_.level();
    const std::unordered_set<model::Id> selected(focus_.selection().begin(), focus_.selection().end());
    const auto isSelected = [&](const auto& item) { return selected.contains(item.id); };
    const bool hasComponents = level != nullptr && std::ranges::any_of(level->components, isSelected);
    const bool hasNotes = level != nullptr && std::ranges::any_of(level->notes, isSelected);
    for (QAction* action : {cut_, copy_, duplicate_}) {
      action->setEnabled(hasComponents || hasNotes);
    }
    paste_->setEnabled(level != nullptr);
    group_->setEnabled(hasComponents);

    const model::Component* component = focus_.selectedComponent();
    const model::Type* type = component != nullptr ? document_.model().findType(component->type) : nullptr;
    ungroup_->setEnabled(type != nullptr && !type->script);
    unique_->setEnabled(type != nullptr && useCount(document_.model(), type->name) > 1);
  }

  /// Makes one undo step and selects what `edit` returns, or says why it is refused.
  bool change(const QString& label, const std::function<Ids(model::Model&, const std::string& level)>& edit) {
    try {
      Ids items;
      if (!document_.edit(label, [&](model::Model& draft) { items = edit(draft, focus_.typeName()); })) {
        return false;
      }
      focus_.select(items);
      if (!items.empty()) {
        Q_EMIT focus_.revealed();
      }
      return true;
    } catch (const EditError& error) {
      workbench_.dialogs().showError(label, error.what());
      return false;
    }
  }

  [[nodiscard]] std::optional<model::Model> selectionAsModel() const {
    return copyItems(document_.model(), focus_.typeName(), focus_.selection());
  }

  void copy() {
    if (const auto copied = selectionAsModel()) {
      QGuiApplication::clipboard()->setText(QString::fromStdString(model::writeModel(*copied)));
    }
  }

  void cut() {
    copy();
    change(tr("Cut"), [&](model::Model& draft, const std::string& level) {
      removeItems(typeNamed(draft, level), focus_.selection());
      return Ids();
    });
  }

  void paste() {
    try {
      insert(tr("Paste"), model::readModel(QGuiApplication::clipboard()->text().toStdString()));
    } catch (const model::FormatError&) {
      constexpr int milliseconds = 5000;
      workbench_.statusBar().showMessage(tr("The clipboard holds no components"), milliseconds);
    }
  }

  void duplicate() {
    if (const auto copied = selectionAsModel()) {
      insert(tr("Duplicate"), *copied);
    }
  }

  void insert(const QString& label, const model::Model& copied) {
    change(label, [&](model::Model& draft, const std::string& level) {
      return pasteItems(draft, level, copied, freeOffset(typeNamed(draft, level), copied));
    });
  }

  void groupSelection() {
    if (const auto name = askNewTypeName(workbench_, tr("Group"), "Group")) {
      change(tr("Group"), [&](model::Model& draft, const std::string& level) {
        return Ids{group(draft, level, focus_.selection(), *name)};
      });
    }
  }

  void ungroupSelection() {
    QStringList notices;
    const bool changed = change(tr("Ungroup"), [&](model::Model& draft, const std::string& level) {
      const Ungrouped result = ungroup(draft, level, focus_.selection().front());
      std::ranges::transform(result.notices, std::back_inserter(notices), &QString::fromStdString);
      return result.items;
    });
    if (changed && !notices.isEmpty()) {
      workbench_.dialogs().ask(tr("Ungroup"), notices.join('\n'), {tr("OK")});
    }
  }

  void makeSelectionUnique() {
    change(tr("Make Unique"), [&](model::Model& draft, const std::string& level) {
      makeUnique(draft, level, focus_.selection().front());
      return focus_.selection();
    });
  }

  Workbench& workbench_;
  Document& document_;
  Focus& focus_;
  QAction* cut_;
  QAction* copy_;
  QAction* paste_;
  QAction* duplicate_;
  QAction* group_;
  QAction* ungroup_;
  QAction* unique_;
};

} // namespace

void addEditing(Workbench& workbench) { new SelectionCommands(workbench); }

} // namespace devs::gui
