#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <QString>

namespace devs::gui {

/// The types that the user keeps for all models: a folder with a model file for each. It caches nothing, so a view
/// of it only has to watch `folder()`. What changes anything throws EditError if it cannot.
class UserLibrary {
public:
  struct Entry {
    std::string name;
    std::string description;
    bool isAtomic;
  };

  /// In the user's data folder.
  UserLibrary();
  /// Creates the folder if need be.
  explicit UserLibrary(QString folder);

  [[nodiscard]] const QString& folder() const { return folder_; }
  /// By name. Files that hold no saved type are left out.
  [[nodiscard]] std::vector<Entry> list() const;
  [[nodiscard]] bool contains(const std::string& name) const;

  /// Saves a type with all that it contains, in place of any of that name.
  void save(const model::Model& model, const std::string& type) const;
  void remove(const std::string& name) const;
  /// Copies a saved type into the model, unless it is there already, and returns the name that it has there.
  std::string copyInto(model::Model& model, const std::string& name) const;

private:
  [[nodiscard]] QString fileOf(const std::string& name) const;

  QString folder_;
};

} // namespace devs::gui
