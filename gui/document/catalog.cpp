#include "document/catalog.h"

#include "document/document.h"
#include "editing/names.h"
#include "editing/user_library.h"
#include "theme/theme.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace devs::gui {
namespace {

/// `type` and all the types that hold it, at any depth.
std::unordered_set<std::string_view> holdersOf(const model::Model& model, std::string_view type) {
  std::unordered_map<std::string_view, std::unordered_set<std::string_view>> parents;
  for (const model::Type& parent : model.types) {
    for (const model::Component& component : parent.components) {
      parents[component.type].insert(parent.name);
    }
  }
  std::unordered_set holders{type};
  for (std::vector pending{type}; !pending.empty();) {
    const std::string_view next = pending.back();
    pending.pop_back();
    for (const std::string_view parent : parents[next]) {
      if (holders.insert(parent).second) {
        pending.push_back(parent);
      }
    }
  }
  return holders;
}

CatalogEntry entryFor(const TypeInfo& info) {
  const QString name = QString::fromStdString(info.name);
  const QString library = name.section('.', 0, 0);
  return {info.name, name.section('.', 1), library.left(1).toUpper() + library.mid(1), helpText(info.help),
          blockIcon(info.icon, Role::Accent)};
}

CatalogEntry entryFor(const model::Type& type) {
  return {type.name, QString::fromStdString(type.name), QCoreApplication::translate("Catalog", "This model"),
          QString::fromStdString(type.description), icon(type.script ? "script" : "coupled", Role::Accent)};
}

CatalogEntry entryFor(const UserLibrary::Entry& saved) {
  return {'/' + saved.name, QString::fromStdString(saved.name), QCoreApplication::translate("Catalog", "My library"),
          QString::fromStdString(saved.description), icon(saved.isAtomic ? "script" : "coupled", Role::Accent)};
}

} // namespace

QString helpText(const std::string& help) {
  static const QRegularExpression code("`([^`]*)`");
  return QString::fromStdString(help).replace(code, "‘\\1’");
}

std::vector<CatalogEntry> catalog(const Document& document, const std::string& level) {
  std::vector<CatalogEntry> entries;
  const auto holders = holdersOf(document.model(), level);
  for (const model::Type& type : document.model().types) {
    if (!holders.contains(type.name)) {
      entries.push_back(entryFor(type));
    }
  }
  for (const UserLibrary::Entry& saved : UserLibrary().list()) {
    entries.push_back(entryFor(saved));
  }
  for (const AtomicTypePtr& type : document.library()->types()) {
    entries.push_back(entryFor(type->info()));
  }
  // The blocks that time the kernel are of least use to a modeller.
  std::ranges::stable_partition(entries,
                                [](const CatalogEntry& entry) { return !entry.type.starts_with("benchmark."); });
  return entries;
}

std::vector<CatalogEntry> searchCatalog(std::vector<CatalogEntry> entries, const QString& query) {
  const QString phrase = query.simplified();
  const QStringList words = phrase.split(' ', Qt::SkipEmptyParts);
  const auto holdsAll = [&](const QString& text) {
    return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
  };
  std::erase_if(entries, [&](const CatalogEntry& entry) {
    return !holdsAll(entry.group + '.' + entry.title + ' ' + entry.help);
  });
  std::ranges::stable_sort(entries, {}, [&](const CatalogEntry& entry) {
    if (entry.title.startsWith(phrase, Qt::CaseInsensitive)) {
      return entry.title.size() == phrase.size() ? 0 : 1;
    }
    return holdsAll(entry.title) ? 2 : 3;
  });
  return entries;
}

model::Component& addComponent(model::Model& model, const std::string& level, const std::string& type,
                               std::optional<model::Point> position) {
  const std::string local = type.starts_with('/') ? UserLibrary().copyInto(model, type.substr(1)) : type;
  if (holdersOf(model, level).contains(local)) {
    throw std::runtime_error("'" + local + "' cannot go inside '" + level + "': a type cannot contain itself");
  }
  model::Type* owner = model.findType(level);
  if (owner == nullptr || owner->script) {
    throw std::runtime_error("'" + level + "' is not a coupled type of this model");
  }
  return owner->components.emplace_back(
      model::Component{.name = freshComponentName(*owner, local), .type = local, .position = position});
}

} // namespace devs::gui
