#include "editing/user_library.h"

#include "editing/names.h"
#include "editing/streams.h"
#include "editing/types.h"
#include "files/files.h"
#include "model/json.h"
#include "model/layout.h"
#include "model/modules.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace devs {

namespace {

constexpr QLatin1StringView savedTypeSuffix(".devs.json");

model::Model readLibraryFile(const QString& path) {
  const std::string subject = "The library's file '" + path.toStdString() + "' ";
  model::Model file;
  try {
    if (files::isStream(path)) {
      throw files::FileError("It is not an ordinary file");
    }
    file = model::readModel(files::readFile(path, model::maxFileBytes));
  } catch (const files::FileError& error) {
    throw EditError(subject + "cannot be read: " + error.what());
  } catch (const model::FormatError& error) {
    throw EditError(subject + "is damaged: " + error.what());
  }
  const model::Type* root = file.findType(file.root);
  if (root == nullptr || root->components.size() != 1 || file.findType(root->components.front().type) == nullptr) {
    throw EditError(subject + "holds no saved type.");
  }
  return file;
}

} // namespace

std::string digestOf(const model::Model& model, const std::string& type) {
  // Types are numbered as they are first met.
  std::vector<const model::Type*> met{&typeNamed(model, type)};
  std::unordered_map<const model::Type*, std::size_t> numbers{{met.front(), 0}};
  model::Model essence;
  for (std::size_t next = 0; next < met.size(); ++next) {
    model::Type bare = model::withoutLayout(*met[next]);
    bare.name = std::to_string(next);
    for (model::Component& component : bare.components) {
      if (const model::Type* part = model.findType(component.type)) {
        const auto [entry, isNew] = numbers.try_emplace(part, met.size());
        component.type = std::to_string(entry->second);
        if (isNew) {
          met.push_back(part);
        }
      }
    }
    for (const std::string& name : model::modulesNamedBy(bare)) {
      if (const model::Type* module = model.findType(name); module != nullptr && module->isModule()) {
        const auto [entry, isNew] = numbers.try_emplace(module, met.size());
        model::renameModuleIn(bare, name, "module " + std::to_string(entry->second));
        met.insert(met.end(), isNew ? 1 : 0, module);
      }
    }
    essence.types.push_back(std::move(bare));
  }
  // Digests are stored, so they must not follow the format's version.
  constexpr int digestedVersion = 2;
  constexpr qsizetype digits = 16;
  const QByteArray text = QByteArray::fromStdString(model::writeModel(essence, digestedVersion));
  return QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex().left(digits).toStdString();
}

UserLibrary::UserLibrary(const std::string& folder) : given_(folder), folder_(QString::fromStdString(folder)) {
  if (folder.empty()) {
    folder_ = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/devs-studio/library";
    QDir().mkpath(folder_);
  }
}

std::pair<UserLibrary, std::string> UserLibrary::resolve(const std::string& reference) {
  const std::size_t slash = reference.rfind('/');
  return {UserLibrary(reference.substr(0, slash)), reference.substr(slash + 1)};
}

SavedType UserLibrary::read(const std::string& name) const {
  SavedType saved{
      .file = readLibraryFile(fileOf(name)), .name = {}, .origin = {.folder = given_, .owner = owner(), .type = name}};
  saved.name = typeNamed(saved.file, saved.file.root).components.front().type;
  saved.origin.digest = digestOf(saved.file, saved.name);
  return saved;
}

std::string UserLibrary::owner() const {
  if (!given_.empty()) {
    return {};
  }
  QSettings file(folder_ + "/.owner", QSettings::IniFormat);
  if (!file.contains("code")) {
    file.setValue("code", QString::fromStdString(freshStream()));
  }
  return file.value("code").toString().toStdString();
}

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
      const SavedType saved = read(name);
      const model::Type& type = typeNamed(saved.file, saved.name);
      entries.push_back({name, type.description, type.isAtomic()});
    } catch (const EditError&) {
      continue;
    }
  }
  return entries;
}

bool UserLibrary::contains(const std::string& name) const { return model::isName(name) && QFile::exists(fileOf(name)); }

void UserLibrary::save(model::Model& model, const std::string& type) const {
  model::Model saved;
  for (const model::Type* needed : typesWithin(model, {&typeNamed(model, type).name, 1})) {
    saved.types.push_back(*needed);
    saved.types.back().origin.reset();
  }
  saved.root = FreshNames::forTypes(saved).take("Library");
  saved.types.push_back({.name = saved.root, .components = {{.name = freshComponentName({}, type), .type = type}}});

  try {
    files::replaceFile(fileOf(type), QByteArray::fromStdString(model::writeModel(saved)));
  } catch (const std::runtime_error& error) {
    throw EditError("'" + fileOf(type).toStdString() + "' cannot be written: " + error.what());
  }
  typeNamed(model, type).origin = {.folder = given_, .owner = owner(), .type = type, .digest = digestOf(model, type)};
}

void UserLibrary::remove(const std::string& name) const {
  if (QFile file(fileOf(name)); !file.remove()) {
    throw EditError("'" + file.fileName().toStdString() + "' cannot be removed: " + file.errorString().toStdString());
  }
}

std::string UserLibrary::copyInto(model::Model& model, const std::string& name) const {
  const SavedType saved = read(name);
  std::string local = importTypes(model, typesWithin(saved.file, {&saved.name, 1})).at(saved.name);
  typeNamed(model, local).origin = saved.origin;
  return local;
}

} // namespace devs
