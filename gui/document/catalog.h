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
  /// A plugin's "library.Type", a type of the model, or "/Name" for a type of the user's library.
  std::string type;
  QString title;
  /// "Queueing", "This model", "My library".
  QString group;
  QString help;
  QIcon icon;
};

/// A plugin's help for plain labels: the backquotes around names become quotation marks.
QString helpText(const std::string& help);

/// All that can go inside the coupled type `level`: types that contain it are left out.
std::vector<CatalogEntry> catalog(const Document& document, const std::string& level);
/// The entries that hold every word of `query`, best first: a title that starts with it, then titles, then help.
std::vector<CatalogEntry> searchCatalog(std::vector<CatalogEntry> entries, const QString& query);

/// For use within an edit: appends a component with a fresh name to `level`, first copying its type in if that is
/// from the user's library. Throws std::runtime_error, with a message for the user, if it cannot.
model::Component& addComponent(model::Model& model, const std::string& level, const std::string& type,
                               std::optional<model::Point> position);

} // namespace devs::gui
