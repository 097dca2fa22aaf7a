#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/types.h"
#include "panels/inspector.h"
#include "panels/model_tree.h"
#include "panels/palette.h"
#include "panels/problems.h"
#include "theme/theme.h"
#include "window/features.h"
#include "window/new_type.h"
#include "window/workbench.h"

#include "window/library_feature.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>
#include <QToolButton>

#include <unordered_set>

namespace devs::gui {
namespace {

void offerPaletteMenu(Workbench& workbench, const std::string& type, const QPoint& position) {
  Document& document = workbench.document();
  QMenu menu(&workbench.window());
  menu.addAction(Palette::tr("&Add to the Canvas"), [&] { workbench.focus().requestComponent(type); });
  if (type.starts_with('/')) {
    addSavedTypeCommands(workbench, menu, type);
  } else if (document.model().findType(type) != nullptr) {
    menu.addAction(Palette::tr("&Edit"), [&] { workbench.focus().revealItem(type, 0); });
    menu.addAction(Palette::tr("&Save to Library"), [&] { saveToLibrary(workbench, type); });
    QAction* remove = menu.addAction(Palette::tr("&Delete Type"), [&] {
      document.edit(Palette::tr("Delete Type"), [&](model::Model& model) {
        std::erase_if(model.types, [&](const model::Type& each) { return each.name == type; });
      });
    });
    remove->setEnabled(useCount(document.model(), type) == 0 && type != document.model().root);
  }
  menu.exec(position);
}

void removeUnusedTypes(model::Model& model) {
  std::unordered_set<std::string> used;
  std::vector<std::string> tops{model.root};
  std::ranges::transform(model.tests, std::back_inserter(tops), &model::Test::type);
  for (const model::Type* type : typesWithin(model, tops)) {
    used.insert(type->name);
  }
  std::erase_if(model.types, [&](const model::Type& type) { return !used.empty() && !used.contains(type.name); });
}

void addPalettePanel(Workbench& workbench) {
  auto* palette = new Palette(workbench.document(), workbench.focus());
  QDockWidget* dock = workbench.addDock("palette", Palette::tr("Palette"), palette, DockPlace::Library);
  QObject::connect(palette, &Palette::menuRequested, palette,
                   [&workbench](const std::string& type, const QPoint& at) { offerPaletteMenu(workbench, type, at); });

  QAction* search = workbench.addAction(Menu::View, "searchPalette", Palette::tr("Search the Pa&lette"),
                                        Qt::CTRL | Qt::Key_P, "search");
  QObject::connect(search, &QAction::triggered, palette, [&workbench, dock, palette] {
    workbench.showDock(dock);
    palette->startSearch();
  });
}

void addModelTreePanel(Workbench& workbench) {
  auto* tree = new ModelTree(workbench.document(), workbench.focus());
  QDockWidget* dock = workbench.addDock("modelTree", ModelTree::tr("Model"), tree, DockPlace::Library);
  QObject::connect(dock, &QDockWidget::visibilityChanged, tree, &ModelTree::setInView);
}

QString countInWords(int errors, int warnings) {
  QStringList parts;
  if (errors > 0) {
    parts.append(errors == 1 ? Problems::tr("1 error") : Problems::tr("%1 errors").arg(errors));
  }
  if (warnings > 0) {
    parts.append(warnings == 1 ? Problems::tr("1 warning") : Problems::tr("%1 warnings").arg(warnings));
  }
  return parts.isEmpty() ? Problems::tr("No problems") : parts.join(", ");
}

} // namespace

void addProblems(Workbench& workbench) {
  auto* problems = new Problems(workbench.document(), workbench.focus());
  QDockWidget* dock = workbench.addDock("problems", Problems::tr("Problems"), problems, DockPlace::Results);
  auto* summary = new QToolButton;
  summary->setObjectName("problemCount");
  summary->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  summary->setFocusPolicy(Qt::NoFocus);
  workbench.statusBar().addPermanentWidget(summary);
  QObject::connect(summary, &QToolButton::clicked, dock, [&workbench, dock] { workbench.showDock(dock); });
  const auto show = [summary](int errors, int warnings) {
    summary->setText(countInWords(errors, warnings));
    if (errors > 0) {
      summary->setIcon(icon("error", Role::Error));
    } else if (warnings > 0) {
      summary->setIcon(icon("warning", Role::Warning));
    } else {
      summary->setIcon(icon("ok", Role::Success));
    }
  };
  QObject::connect(problems, &Problems::counted, summary, show);
  show(0, 0);
}

Inspector& addPanels(Workbench& workbench) {
  addPalettePanel(workbench);
  addModelTreePanel(workbench);
  auto* inspector = new Inspector(workbench.document(), workbench.focus(), workbench.dialogs());
  QDockWidget* dock = workbench.addDock("inspector", Inspector::tr("Inspector"), inspector, DockPlace::Details);
  QObject::connect(&workbench.focus(), &Focus::renameRequested, inspector, [&workbench, dock, inspector] {
    workbench.showDock(dock);
    const bool isDrawn = workbench.focus().isInDiagram();
    inspector->startTyping(isDrawn ? "hold" : "componentName", isDrawn ? "guard" : "");
  });
  return *inspector;
}

void addTypeCommands(Workbench& workbench) {
  Focus& focus = workbench.focus();
  Document& document = workbench.document();
  workbench.menu(Menu::Model).addSeparator();
  QAction* create = workbench.addAction(Menu::Model, "newCoupledType", Palette::tr("New &Coupled Type…"));
  QObject::connect(create, &QAction::triggered, create, [&workbench, &focus] {
    const QString label = Palette::tr("New Coupled Type");
    if (const auto name = askNewTypeName(workbench, label, "Coupled")) {
      addTypeWithComponent(workbench, label, {.name = *name});
      if (const model::Component* added = focus.selectedComponent(); added != nullptr && added->type == *name) {
        focus.open(focus.pathOf(added->name));
      }
    }
  });
  QAction* prune = workbench.addAction(Menu::Model, "deleteUnusedTypes", Palette::tr("Delete Unused Types"));
  QObject::connect(prune, &QAction::triggered, prune, [&workbench, &document] {
    if (!document.edit(Palette::tr("Delete Unused Types"), removeUnusedTypes)) {
      workbench.statusBar().showMessage(Palette::tr("Every type is in use"), 8000);
    }
  });
}

} // namespace devs::gui
