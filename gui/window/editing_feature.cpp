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

#include "canvas/editor.h"
#include "editing/references.h"
#include "editing/remove.h"
#include "editing/streams.h"
#include "simulation/run_controller.h"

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
    connect(&document_, &Document::wasReset, this, [this] { lastCut_.reset(); });
    enable();

    // The log, tables and text views copy their own contents, but do not claim the keys as a text field does.
    connect(qApp, &QApplication::focusChanged, copy_, [copy = copy_](QWidget* /*old*/, QWidget* now) {
      const bool copiesItself = qobject_cast<QAbstractScrollArea*>(now) && !dynamic_cast<ModelTree*>(now);
      copy->setShortcutContext(copiesItself ? Qt::WidgetShortcut : Qt::WindowShortcut);
    });
  }

private:
  using Ids = std::vector<model::Id>;
  struct LastCut {
    std::shared_ptr<const model::Model> before;
    std::shared_ptr<const model::Model> after{};
    QString clipboard;
    /// Of the components, in the order in which they are pasted.
    std::vector<std::string> paths{};
    /// The type that they were in, and the first of them.
    std::string level{};
    model::Id first = 0;
  };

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
    const bool hasPhases = focus_.isInDiagram() && std::ranges::any_of(level->diagram->phases, isSelected);
    const bool hasNotes = level != nullptr && std::ranges::any_of(level->notes, isSelected);
    for (QAction* action : {cut_, copy_, duplicate_}) {
      action->setEnabled(hasComponents || hasPhases || hasNotes);
    }
    paste_->setEnabled(level != nullptr);
    group_->setEnabled(hasComponents);

    const model::Component* component = focus_.selectedComponent();
    const model::Type* type = component != nullptr ? document_.model().findType(component->type) : nullptr;
    ungroup_->setEnabled(type != nullptr && type->isCoupled());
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
    LastCut cut{.before = document_.snapshot(), .clipboard = QGuiApplication::clipboard()->text()};
    const model::Model copied = selectionAsModel().value();
    for (const model::Component& component : copied.findType(copied.root)->components) {
      cut.paths.push_back(focus_.pathOf(component.name));
      cut.first = cut.first != 0 ? cut.first : component.id;
    }
    cut.level = focus_.typeName();
    change(tr("Cut"), [&](model::Model& draft, const std::string& level) {
      removeItems(draft, level, focus_.selection());
      return Ids();
    });
    cut.after = document_.snapshot();
    lastCut_ = std::move(cut);
  }

  /// Cutting and pasting is a move, so the random streams follow it. So do plots, breakpoints and the experiment,
  /// unless they were edited between.
  void restoreWhatWasCut(const LastCut& cut, model::Model& draft, const std::string& level, const Ids& pasted) const {
    const std::unordered_set<model::Id> isPasted(pasted.begin(), pasted.end());
    std::map<std::string, std::string> moved;
    for (const model::Component& component : typeNamed(draft, level).components) {
      if (isPasted.contains(component.id) && moved.size() < cut.paths.size()) {
        moved.emplace(cut.paths[moved.size()], focus_.pathOf(component.name));
      }
    }
    // An undo may have brought the originals back, which then keep what is theirs.
    const model::Type* origin = draft.findType(cut.level);
    const bool isBack =
        origin != nullptr && std::ranges::count(origin->components, cut.first, &model::Component::id) > 0;
    if (moved.contains("") || focus_.path().empty() || isBack) {
      return;
    }
    if (!restoreStreams(draft, *cut.before, moved)) {
      constexpr int milliseconds = 10'000;
      workbench_.statusBar().showMessage(
          tr("Several components share this level, so what was moved draws other random numbers"), milliseconds);
    }
    const model::Model& after = *cut.after;
    if (draft.plots == after.plots && draft.breakpoints == after.breakpoints && draft.experiment == after.experiment) {
      restoreReferences(draft, *cut.before, moved);
    }
  }

  /// For an edit that leaves the run as it was: takes the new model to the moment that was being debugged.
  bool rearrange(const QString& label, const std::function<Ids(model::Model&, const std::string& level)>& edit) {
    RunController& run = workbench_.run();
    const bool isDebugging = run.frame().network && !run.outdated() && run.state() != RunState::Running;
    const bool changed = change(label, edit);
    if (changed && isDebugging) {
      run.rerun(true);
    }
    return changed;
  }

  void paste() {
    try {
      insert(tr("Paste"), model::readModel(QGuiApplication::clipboard()->text().toStdString()),
             std::exchange(lastCut_, {}));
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

  void insert(const QString& label, const model::Model& copied, const std::optional<LastCut>& cut = {}) {
    change(label, [&](model::Model& draft, const std::string& level) {
      const auto sizeOf = [&](const model::Component& component) {
        const QRectF box = canvas::looseNode(component, canvas::faceOf(document_, *focus_.level(), component)).box;
        return model::Point{box.width(), box.height()};
      };
      Ids pasted = pasteItems(draft, level, copied, freeOffset(typeNamed(draft, level), copied, sizeOf));
      if (cut && cut->clipboard == QGuiApplication::clipboard()->text()) {
        restoreWhatWasCut(*cut, draft, level, pasted);
      }
      return pasted;
    });
  }

  void groupSelection() {
    if (const auto name = askNewTypeName(workbench_, tr("Group"), "Group")) {
      rearrange(tr("Group"), [&](model::Model& draft, const std::string& level) {
        return Ids{group(draft, level, focus_.selection(), *name)};
      });
    }
  }

  void ungroupSelection() {
    QStringList notices;
    const bool changed = rearrange(tr("Ungroup"), [&](model::Model& draft, const std::string& level) {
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

  std::optional<LastCut> lastCut_;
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
