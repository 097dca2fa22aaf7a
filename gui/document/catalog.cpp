#include "document/catalog.h"

#include "document/document.h"
#include "editing/add.h"
#include "editing/user_library.h"
#include "theme/theme.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QRegularExpression>
#include <QSettings>

#include <algorithm>
#include <unordered_set>

namespace devs::gui {
namespace {

CatalogEntry entryFor(const TypeInfo& info) {
  const QString name = QString::fromStdString(info.name);
  const QString library = name.section('.', 0, 0);
  return {info.name,
          info.fileSuffix.empty() ? name.section('.', 1) : QString::fromStdString(info.fileSuffix).mid(1).toUpper(),
          info.group.empty() ? library.left(1).toUpper() + library.mid(1) : QString::fromStdString(info.group),
          helpText(info.help), blockIcon(info.icon, Role::Accent)};
}

CatalogEntry entryFor(const model::Type& type) {
  return {type.name, QString::fromStdString(type.name), QCoreApplication::translate("Catalog", "This model"),
          QString::fromStdString(type.description), iconOf(type)};
}

CatalogEntry entryFor(const UserLibrary::Entry& saved, const std::string& folder) {
  return {UserLibrary(folder).reference(saved.name), QString::fromStdString(saved.name), libraryTitle(folder),
          QString::fromStdString(saved.description), icon(saved.isAtomic ? "script" : "coupled", Role::Accent)};
}

constexpr auto librariesKey = "libraries/folders";

} // namespace

QIcon iconOf(const model::Type& type) {
  constexpr std::array names{"coupled", "script", "state-diagram", "script"};
  return icon(names.at(static_cast<std::size_t>(type.kind())), Role::Accent);
}

QString helpText(const std::string& help) {
  static const QRegularExpression code("`([^`]*)`");
  return QString::fromStdString(help).replace(code, "‘\\1’");
}

QStringList addedLibraries() { return QSettings().value(librariesKey).toStringList(); }

void setAddedLibraries(const QStringList& folders) { QSettings().setValue(librariesKey, folders); }

std::vector<std::string> libraryFolders(const model::Model& model) {
  QStringList folders = addedLibraries();
  for (const model::Type& type : model.types) {
    if (type.origin) {
      folders << QString::fromStdString(type.origin->folder);
    }
  }
  folders.removeDuplicates();
  folders.removeIf([](const QString& folder) { return !QFileInfo(folder).isDir(); });
  std::vector<std::string> all(1);
  std::ranges::transform(folders, std::back_inserter(all), &QString::toStdString);
  return all;
}

QString libraryTitle(const std::string& folder) {
  return folder.empty() ? QCoreApplication::translate("Catalog", "My library")
                        : QCoreApplication::translate("Catalog", "Library: %1")
                              .arg(QFileInfo(QString::fromStdString(folder)).fileName());
}

std::vector<CatalogEntry> catalog(const Document& document, const std::string& level) {
  std::vector<CatalogEntry> entries;
  const auto holders = holdersOf(document.model(), level);
  for (const model::Type& type : document.model().types) {
    if (!holders.contains(type.name) && !type.isModule()) {
      entries.push_back(entryFor(type));
    }
  }
  for (const std::string& folder : libraryFolders(document.model())) {
    for (const UserLibrary::Entry& saved : UserLibrary(folder).list()) {
      entries.push_back(entryFor(saved, folder));
    }
  }
  std::vector<AtomicTypePtr> blocks = document.library()->types();
  // Those that need a file are of no use to a beginner.
  std::ranges::stable_partition(blocks, [](const AtomicTypePtr& type) { return type->info().fileSuffix.empty(); });
  for (const AtomicTypePtr& type : blocks) {
    entries.push_back(entryFor(type->info()));
  }
  return entries;
}

std::vector<CatalogEntry> searchCatalog(std::vector<CatalogEntry> entries, const QString& query) {
  const QString phrase = query.simplified();
  const QStringList words = phrase.split(' ', Qt::SkipEmptyParts);
  const auto holdsAll = [&](const QString& text) {
    return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
  };
  std::erase_if(entries, [&](const CatalogEntry& entry) {
    if (entry.type.starts_with("benchmark.")) {
      constexpr qsizetype fewestLetters = 4;
      return phrase.size() < fewestLetters || !holdsAll(entry.group + '.' + entry.title);
    }
    return !holdsAll(entry.group + '.' + entry.title + ' ' + entry.help + ' ' + QString::fromStdString(entry.type));
  });
  std::ranges::stable_sort(entries, {}, [&](const CatalogEntry& entry) {
    if (entry.title.startsWith(phrase, Qt::CaseInsensitive)) {
      return entry.title.size() == phrase.size() ? 0 : 1;
    }
    return holdsAll(entry.title) ? 2 : 3;
  });
  return entries;
}

} // namespace devs::gui
