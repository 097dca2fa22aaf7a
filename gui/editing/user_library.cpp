#include "editing/user_library.h"

#include "base/replace_file.h"
#include "editing/names.h"
#include "editing/types.h"
#include "model/json.h"

#include <QDir>
#include <QStandardPaths>

namespace devs::gui {

namespace {

constexpr QLatin1StringView savedTypeSuffix(".devs.json");

/// The file is a model like any other, whose root holds one component of the saved type.
struct SavedType {
  explicit SavedType(const QString& path) {
    const std::string subject = "The library's file '" + path.toStdString() + "' ";
    QFile input(path);
    if (!input.open(QIODevice::ReadOnly)) {
      throw EditError(subject + "cannot be read: " + input.errorString().toStdString());
    }
    try {
      file = model::readModel(input.readAll().toStdString());
    } catch (const model::FormatError& error) {
      throw EditError(subject + "is damaged: " + error.what());
    }
    const model::Type* root = file.findType(file.root);
    if (root == nullptr || root->components.size() != 1 || file.findType(root->components.front().type) == nullptr) {
      throw EditError(subject + "holds no saved type.");
    }
    name = root->components.front().type;
  }

  model::Model file;
  std::string name;
};

} // namespace

UserLibrary::UserLibrary()
    : UserLibrary(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/devs-studio/library") {}

UserLibrary::UserLibrary(QString folder) : folder_(std::move(folder)) { QDir().mkpath(folder_); }

QString UserLibrary::fileOf(const std::string& name) const {
  if (!model::isName(name)) {
    throw EditError("'" + name + "' is no valid name for a type.");
  }
  return folder_ + '/' + QString::fromStdString(name) + savedTypeSuffix;
}

std::vector<UserLibrary::Entry> UserLibrary::list() const {
  std::vector<Entry> entries;
  for (const QString& file : QDir(folder_).entryList({'*' + savedTypeSuffix}, QDir::Files)) {
    try {
      const std::string name = file.chopped(savedTypeSuffix.size()).toStdString();
      const SavedType saved(fileOf(name));
      const model::Type& type = typeNamed(saved.file, saved.name);
      entries.push_back({name, type.description, type.script.has_value()});
    } catch (const EditError&) {
      continue;
    }
  }
  return entries;
}

bool UserLibrary::contains(const std::string& name) const { return model::isName(name) && QFile::exists(fileOf(name)); }

void UserLibrary::save(const model::Model& model, const std::string& type) const {
  model::Model saved;
  for (const model::Type* needed : typesWithin(model, {&typeNamed(model, type).name, 1})) {
    saved.types.push_back(*needed);
  }
  saved.root = FreshNames::forTypes(saved).take("Library");
  saved.types.push_back({.name = saved.root, .components = {{.name = freshComponentName({}, type), .type = type}}});

  try {
    replaceFile(fileOf(type), QByteArray::fromStdString(model::writeModel(saved)));
  } catch (const std::runtime_error& error) {
    throw EditError("'" + fileOf(type).toStdString() + "' cannot be written: " + error.what());
  }
}

void UserLibrary::remove(const std::string& name) const {
  if (QFile file(fileOf(name)); !file.remove()) {
    throw EditError("'" + file.fileName().toStdString() + "' cannot be removed: " + file.errorString().toStdString());
  }
}

std::string UserLibrary::copyInto(model::Model& model, const std::string& name) const {
  const SavedType saved(fileOf(name));
  return importTypes(model, typesWithin(saved.file, {&saved.name, 1})).at(saved.name);
}

} // namespace devs::gui
