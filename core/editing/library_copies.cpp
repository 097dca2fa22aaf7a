#include "editing/library_copies.h"

#include "editing/identities.h"
#include "editing/references.h"
#include "editing/types.h"

#include <QDir>

#include <set>

namespace devs {
namespace {

void changeFolders(model::Model& model, const auto& change) {
  for (model::Type& type : model.types) {
    if (type.origin && !type.origin->folder.empty()) {
      const QString changed = QDir::cleanPath(change(QString::fromStdString(type.origin->folder)));
      type.origin->folder = changed.isEmpty() ? "." : changed.toStdString();
    }
  }
}

std::set<std::string> namesWithin(const model::Model& model, const std::string& type) {
  std::set<std::string> names;
  for (const model::Type* part : typesWithin(model, {&type, 1})) {
    names.insert(part->name);
  }
  return names;
}

/// Also those that only the removed ones used.
void removeIfUnused(model::Model& model, const std::set<std::string>& candidates) {
  const auto isUnused = [&](const model::Type& type) {
    return candidates.contains(type.name) && !isNeeded(model, type.name);
  };
  for (auto found = std::ranges::find_if(model.types, isUnused); found != model.types.end();
       found = std::ranges::find_if(model.types, isUnused)) {
    model.types.erase(found);
  }
}

} // namespace

std::vector<OutdatedCopy> outdatedCopies(const model::Model& model) {
  std::vector<OutdatedCopy> outdated;
  for (const model::Type& type : model.types) {
    if (!type.origin) {
      continue;
    }
    try {
      SavedType saved = UserLibrary(type.origin->folder).read(type.origin->type);
      const std::string own = digestOf(model, type.name);
      if (saved.origin.owner == type.origin->owner && saved.origin.digest != type.origin->digest &&
          saved.origin.digest != own) {
        outdated.push_back({type.name, std::move(saved), own != type.origin->digest});
      }
    } catch (const EditError&) {
      continue;
    }
  }
  return outdated;
}

std::vector<model::Fault> outdatedCopyWarnings(const model::Model& model) {
  std::vector<model::Fault> warnings;
  for (const OutdatedCopy& copy : outdatedCopies(model)) {
    const std::string folder = UserLibrary(copy.saved.origin.folder).folder().toStdString();
    warnings.push_back({.severity = model::Fault::Severity::Warning,
                        .place = "types." + copy.type,
                        .message = "'" + copy.saved.origin.type + "' has changed in the library '" + folder +
                                   "' since it was copied. Model > Update from Library shows how",
                        .type = copy.type});
  }
  return warnings;
}

Notices updateCopy(model::Model& model, const std::string& type, const SavedType& saved) {
  Notices renamed;
  Notices notices = removingLostReferences(model, [&] {
    const model::Model before = model;
    std::set<std::string> oldParts = namesWithin(model, type);
    oldParts.erase(type);
    // Emptied first, so that the parts which only it used make way for their successors.
    typeNamed(model, type) = {.name = type};
    removeIfUnused(model, oldParts);

    std::vector<const model::Type*> parts = typesWithin(saved.file, {&saved.name, 1});
    model::Type fresh = typeNamed(saved.file, saved.name);
    std::erase(parts, saved.file.findType(saved.name));
    const auto names = importTypes(model, parts);
    followImportedNames(fresh, names);
    for (const model::Type* part : parts) {
      if (const std::string& local = names.at(part->name); before.findType(local) == nullptr && local != part->name) {
        std::string& notice = renamed.emplace_back("'" + part->name);
        notice.append("' is used outside '").append(type).append("' too, and stays as it was. ");
        notice.append("The library's version is '").append(local).append("'.");
      }
    }
    fresh.name = type;
    fresh.origin = saved.origin;
    typeNamed(model, type) = std::move(fresh);
    adoptIdentities(before, model);
  });
  std::ranges::move(renamed, std::back_inserter(notices));
  return notices;
}

void makeLibrariesAbsolute(model::Model& model, const QString& modelPath) {
  changeFolders(model, [base = QFileInfo(modelPath).absoluteDir()](const QString& folder) {
    return base.absoluteFilePath(folder);
  });
}

void makeLibrariesRelative(model::Model& model, const QString& modelPath) {
  changeFolders(model, [base = QFileInfo(modelPath).absoluteDir()](const QString& folder) {
    return base.relativeFilePath(folder);
  });
}

} // namespace devs
