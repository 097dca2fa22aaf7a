#pragma once

#include "model/model.h"

#include <QIcon>
#include <QString>

#include <optional>
#include <string>
#include <vector>

namespace devs::gui {

class Document;

/// A drag from the palette. Its data is a `CatalogEntry::type` in UTF-8.
inline constexpr auto typeMimeType = "application/x-devs-studio-type";

/// Something that can be placed on the canvas.
struct CatalogEntry {
  /// A plugin's "library.Type", a type of the model, or a `UserLibrary::reference`.
  std::string type;
  QString title;
  /// "Queueing", "This model", "My library".
  QString group;
  QString help;
  QIcon icon;
};

/// A plugin's help for plain labels: the backquotes around names become quotation marks.
QString helpText(const std::string& help);

/// The folders that the user has added as libraries.
QStringList addedLibraries();
void setAddedLibraries(const QStringList& folders);
/// The user's own, which is an empty text, those that they have added, and those that the model has copies from.
std::vector<std::string> libraryFolders(const model::Model& model);
QString libraryTitle(const std::string& folder);

/// All that can go inside the coupled type `level`: types that contain it are left out.
std::vector<CatalogEntry> catalog(const Document& document, const std::string& level);
/// With no query, all but the blocks that time the kernel. Otherwise the entries that hold every word of `query`, best
/// first: a title that starts with it, then titles, then help.
std::vector<CatalogEntry> searchCatalog(std::vector<CatalogEntry> entries, const QString& query);
QIcon iconOf(const model::Type& type);

} // namespace devs::gui
