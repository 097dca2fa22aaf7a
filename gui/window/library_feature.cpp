#include "window/library_feature.h"

#include "document/catalog.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/library_copies.h"
#include "panels/palette.h"
#include "panels/update_dialog.h"
#include "theme/theme.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QDir>
#include <QFileSystemWatcher>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>
#include <QToolButton>

namespace devs::gui {
namespace {

constexpr int libraryNoticeMilliseconds = 8000;

/// Notices when a library changes, and offers the updates in the status bar.
class LibraryWatch : public QObject {
public:
  explicit LibraryWatch(Workbench& workbench)
      : QObject(&workbench.window()), workbench_(workbench), button_(new QToolButton) {
    setObjectName("libraryWatch");
    button_->setObjectName("libraryUpdates");
    button_->setIcon(icon("warning", Role::Warning));
    button_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    workbench.statusBar().insertPermanentWidget(0, button_);
    button_->hide();
    connect(button_, &QToolButton::clicked, this, &LibraryWatch::showUpdates);
    // Other programs save in several steps.
    settle_.setSingleShot(true);
    settle_.setInterval(200);
    connect(&settle_, &QTimer::timeout, this, &LibraryWatch::followLibraries);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settle_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settle_, qOverload<>(&QTimer::start));
    connect(&workbench.document(), &Document::checked, this, &LibraryWatch::followModel);
    followModel();
  }

  static LibraryWatch& of(Workbench& workbench) {
    return *static_cast<LibraryWatch*>(workbench.window().findChild<QObject*>("libraryWatch"));
  }

  void followLibraries() {
    workbench_.window().findChild<Palette*>()->refill();
    workbench_.document().checkAgain();
  }

  void showUpdates() {
    std::vector<OutdatedCopy> copies = outdatedCopies(workbench_.document().model());
    if (copies.empty()) {
      workbench_.statusBar().showMessage(tr("No library has a newer version of a type in this model"),
                                         libraryNoticeMilliseconds);
    } else {
      (new UpdateDialog(workbench_.document(), workbench_.dialogs(), std::move(copies), &workbench_.window()))->open();
    }
  }

private:
  void followModel() {
    const model::Model& model = workbench_.document().model();
    QStringList paths;
    for (const std::string& folder : libraryFolders(model)) {
      const QDir library(UserLibrary(folder).folder());
      paths << library.path();
      std::ranges::transform(library.entryInfoList({"*.devs.json"}, QDir::Files), std::back_inserter(paths),
                             &QFileInfo::filePath);
    }
    const QStringList watched = watcher_.files() + watcher_.directories();
    paths.removeIf([&](const QString& path) { return watched.contains(path); });
    if (!paths.isEmpty()) {
      watcher_.addPaths(paths);
    }
    const std::size_t count = outdatedCopies(model).size();
    button_->setText(count == 1 ? tr("1 library update") : tr("%1 library updates").arg(count));
    button_->setVisible(count > 0);
  }

  Workbench& workbench_;
  QToolButton* button_;
  QFileSystemWatcher watcher_;
  QTimer settle_;
};

void addLibraryFolder(Workbench& workbench) {
  const QString folder = workbench.dialogs().openFolder(Palette::tr("Add Library Folder"));
  if (folder.isEmpty()) {
    return;
  }
  QStringList folders = addedLibraries() << QDir::cleanPath(QFileInfo(folder).absoluteFilePath());
  folders.removeDuplicates();
  setAddedLibraries(folders);
  LibraryWatch::of(workbench).followLibraries();
  if (UserLibrary(folder.toStdString()).list().empty()) {
    workbench.statusBar().showMessage(
        Palette::tr("That library is empty. Model > Save Type to Library puts a type in it"),
        libraryNoticeMilliseconds);
  }
}

std::optional<std::string> askForLibrary(Workbench& workbench, const QString& title, const QString& type) {
  const std::vector<std::string> folders = libraryFolders(workbench.document().model());
  if (folders.size() == 1) {
    return folders.front();
  }
  QStringList answers;
  for (const std::string& folder : folders) {
    answers << libraryTitle(folder).replace('&', "&&");
  }
  const auto chosen = static_cast<std::size_t>(workbench.dialogs().ask(
      title, Palette::tr("Save “%1” to which library?").arg(type), answers << Palette::tr("Cancel")));
  return chosen < folders.size() ? std::optional(folders[chosen]) : std::nullopt;
}

/// Replacing a version that this model has never seen would lose somebody's work.
bool mayReplace(Workbench& workbench, const QString& title, const UserLibrary& library, const model::Type& type) {
  if (!library.contains(type.name)) {
    return true;
  }
  const std::vector<OutdatedCopy> outdated = outdatedCopies(workbench.document().model());
  const bool hasChanged = std::ranges::count(outdated, type.name, &OutdatedCopy::type) > 0;
  const QString question =
      hasChanged ? Palette::tr("“%1” has changed in its library since it was copied. Replace that version?")
                 : Palette::tr("Replace “%1” in the library?");
  return workbench.dialogs().ask(title, question.arg(QString::fromStdString(type.name)),
                                 {Palette::tr("Replace"), Palette::tr("Cancel")}) == 0;
}

void removeFromLibrary(Workbench& workbench, const std::string& reference) {
  const QString title = Palette::tr("Remove from Library");
  const QString question = Palette::tr("Remove “%1” from the library? Models that use it keep their own copies.");
  const auto [library, name] = UserLibrary::resolve(reference);
  try {
    if (workbench.dialogs().ask(title, question.arg(QString::fromStdString(name)),
                                {Palette::tr("Remove"), Palette::tr("Cancel")}) == 0) {
      library.remove(name);
    }
  } catch (const std::exception& error) {
    workbench.dialogs().showError(title, error.what());
  }
}

} // namespace

void saveToLibrary(Workbench& workbench, const std::string& type) {
  const QString title = Palette::tr("Save to Library");
  const std::optional<std::string> folder = askForLibrary(workbench, title, QString::fromStdString(type));
  try {
    if (folder && mayReplace(workbench, title, UserLibrary(*folder), *workbench.document().model().findType(type))) {
      workbench.document().edit(Palette::tr("Link Type to Library"),
                                [&](model::Model& model) { UserLibrary(*folder).save(model, type); });
      workbench.statusBar().showMessage(
          Palette::tr("%1 is in %2").arg(QString::fromStdString(type), libraryTitle(*folder)),
          libraryNoticeMilliseconds);
      LibraryWatch::of(workbench).followLibraries();
    }
  } catch (const std::exception& error) {
    workbench.dialogs().showError(title, error.what());
  }
}

void addSavedTypeCommands(Workbench& workbench, QMenu& menu, const std::string& reference) {
  menu.addAction(Palette::tr("&Remove from Library…"), [&] { removeFromLibrary(workbench, reference); });
  if (const QString folder = UserLibrary::resolve(reference).first.folder(); addedLibraries().contains(folder)) {
    menu.addAction(Palette::tr("Stop &Showing This Library"), [&workbench, folder] {
      QStringList folders = addedLibraries();
      folders.removeAll(folder);
      setAddedLibraries(folders);
      LibraryWatch::of(workbench).followLibraries();
    });
  }
}

void addLibraries(Workbench& workbench) {
  Focus& focus = workbench.focus();
  Document& document = workbench.document();
  auto* watch = new LibraryWatch(workbench);
  const auto typeAtHand = [&focus, &document] {
    const model::Component* component = focus.selectedComponent();
    return component != nullptr ? document.model().findType(component->type) : focus.level();
  };
  workbench.menu(Menu::Model).addSeparator();
  QAction* save = workbench.addAction(Menu::Model, "saveToLibrary", Palette::tr("Save Type to &Library"));
  QObject::connect(save, &QAction::triggered, save,
                   [&workbench, typeAtHand] { saveToLibrary(workbench, std::string(typeAtHand()->name)); });
  const auto enable = [save, typeAtHand] { save->setEnabled(typeAtHand() != nullptr); };
  QObject::connect(&focus, &Focus::selectionChanged, save, enable);
  QObject::connect(&focus, &Focus::levelChanged, save, enable);
  QObject::connect(&document, &Document::changed, save, enable);

  QAction* update = workbench.addAction(Menu::Model, "updateFromLibrary", Palette::tr("Update from Library…"));
  QObject::connect(update, &QAction::triggered, watch, &LibraryWatch::showUpdates);
  QAction* add = workbench.addAction(Menu::Model, "addLibraryFolder", Palette::tr("Add Library Folder…"));
  QObject::connect(add, &QAction::triggered, add, [&workbench] { addLibraryFolder(workbench); });
}

} // namespace devs::gui
