#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <QString>

namespace devs {

/// A library's file: a model like any other, whose root holds one component of the saved type.
struct SavedType {
  model::Model file;
  /// In `file`.
  std::string name;
  model::Origin origin;
};

/// The same for two types that differ only in layout, and in their names and those of the types within them.
std::string digestOf(const model::Model& model, const std::string& type);

/// Types that are kept for many models: any folder, with a model file for each. It caches nothing, so a view
/// of it only has to watch `folder()`. What changes anything throws EditError if it cannot.
class UserLibrary {
public:
  struct Entry {
    std::string name;
    std::string description;
    bool isAtomic;
  };

  /// With no folder, the user's own, which is made if need be.
  explicit UserLibrary(const std::string& folder = {});

  [[nodiscard]] const QString& folder() const { return folder_; }
  /// By name. Files that hold no saved type are left out.
  [[nodiscard]] std::vector<Entry> list() const;
  [[nodiscard]] bool contains(const std::string& name) const;

  /// Saves a type with all that it contains, in place of any of that name, and notes that as the type's origin.
  void save(model::Model& model, const std::string& type) const;
  void remove(const std::string& name) const;
  [[nodiscard]] SavedType read(const std::string& name) const;
  /// Copies a saved type into the model, unless it is there already, and returns the name that it has there.
  std::string copyInto(model::Model& model, const std::string& name) const;

  /// A saved type as `addComponent` takes it: the folder, if any, a slash and the name.
  [[nodiscard]] std::string reference(const std::string& name) const { return given_ + '/' + name; }
  /// The reverse, for a text that starts with a slash.
  static std::pair<UserLibrary, std::string> resolve(const std::string& reference);

private:
  [[nodiscard]] std::string owner() const;
  [[nodiscard]] QString fileOf(const std::string& name) const;

  std::string given_;
  QString folder_;
};

} // namespace devs
