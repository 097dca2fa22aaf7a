#include "library/library.h"

#include <devs/memory.h>
#include <devs/plugin.h>

#include <QDir>
#include <QLibrary>

#include <algorithm>
#include <dlfcn.h>

namespace devs {

namespace {

template <class Function> Function* entryPoint(QLibrary& file, const char* name) {
  const QFunctionPointer address = file.resolve(name);
  if (address == nullptr) {
    throw std::runtime_error("it is no DEVS Studio plugin: it does not use DEVS_PLUGIN");
  }
  return reinterpret_cast<Function*>(address);
}

/// The file is never unloaded, as networks and values may point into it until the program ends.
/// Binding is lazy, so that a plugin of another version gets as far as telling its version.
Plugin loadPlugin(const std::filesystem::path& path) {
  QLibrary file(QFileInfo(path).absoluteFilePath());
  if (!file.load()) {
    throw std::runtime_error(file.errorString().toStdString());
  }
  const int version = entryPoint<int()>(file, "devsPluginInterfaceVersion")();
  if (version != pluginInterfaceVersion) {
    throw std::runtime_error("it was built for plugin interface version " + std::to_string(version) +
                             ", and this program has version " + std::to_string(pluginInterfaceVersion));
  }
  Plugin plugin;
  entryPoint<void(Plugin&)>(file, "devsDescribePlugin")(plugin);
  return plugin;
}

/// The program itself may be anywhere, as Python is.
std::filesystem::path kernelFolder() {
  Dl_info kernel{};
  dladdr(reinterpret_cast<const void*>(&memoryAvailable), &kernel);
  return std::filesystem::weakly_canonical(kernel.dli_fname).parent_path();
}

} // namespace

Library Library::standard(bool trustsAll) {
  Library library;
  library.setConsent([trustsAll](const std::string& /*path*/, const std::string& /*digest*/) { return trustsAll; });
  library.loadFolder(kernelFolder().parent_path() / DEVS_PLUGIN_DIR);
  for (const QString& folder :
       qEnvironmentVariable("DEVS_PLUGIN_PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts)) {
    library.loadFolder(QDir(folder).filesystemPath());
  }
  return library;
}

Library Library::forLookingOnly() const {
  Library copy = *this;
  copy.setConsent({});
  return copy;
}

void Library::loadFolder(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".so") {
      files.push_back(entry.path());
    }
  }
  if (error) {
    rejections_.push_back("cannot read the plugin folder '" + folder.string() + "': " + error.message());
  }
  std::ranges::sort(files);

  for (const auto& file : files) {
    const std::size_t before = types_.size();
    const auto reject = [&](const std::string& reason) {
      types_.resize(before);
      rejections_.push_back("the plugin '" + file.string() + "' is refused: " + reason);
    };
    try {
      for (AtomicTypePtr& type : loadPlugin(file).types) {
        add(std::move(type));
      }
    } catch (const std::exception& failure) {
      reject(failure.what());
    } catch (...) {
      reject("it threw an exception while listing its types");
    }
    for (const AtomicTypePtr& type : std::span(types_).subspan(before)) {
      files_[type->info().name] = file;
    }
  }
}

void Library::add(AtomicTypePtr type) {
  if (find(type->info().name)) {
    throw std::invalid_argument("the type '" + type->info().name + "' is already loaded");
  }
  types_.push_back(std::move(type));
}

std::filesystem::path Library::fileOf(std::string_view name) const {
  const auto found = files_.find(name);
  return found == files_.end() ? std::filesystem::path() : found->second;
}

AtomicTypePtr Library::find(std::string_view name) const {
  const auto found = std::ranges::find_if(types_, [&](const AtomicTypePtr& type) { return type->info().name == name; });
  return found == types_.end() ? nullptr : *found;
}

} // namespace devs
