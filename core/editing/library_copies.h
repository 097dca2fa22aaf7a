#pragma once

#include "editing/user_library.h"
#include "model/check.h"

/// A model holds its own copy of each type from a library. These keep the two in step.
namespace devs {

/// A copy whose library now has another version.
struct OutdatedCopy {
  /// In the model.
  std::string type;
  SavedType saved;
  /// The copy has been edited too, and an update would undo that.
  bool wasEdited;
};

/// Reads the libraries. One that is not there, as on another machine, is passed over.
std::vector<OutdatedCopy> outdatedCopies(const model::Model& model);
/// A warning for each.
std::vector<model::Fault> outdatedCopyWarnings(const model::Model& model);

/// Makes a type of the model what the library has, under the name that it has in the model. Wires and parameters that
/// no longer fit stay, for the check to point at.
Notices updateCopy(model::Model& model, const std::string& type, const SavedType& saved);

/// A file names a library's folder from its own, so that both can be moved or checked out together. In memory the
/// folders are absolute.
void makeLibrariesAbsolute(model::Model& model, const QString& modelPath);
void makeLibrariesRelative(model::Model& model, const QString& modelPath);

} // namespace devs
