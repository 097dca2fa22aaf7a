#include "library/library.h"

#include <devs/plugin.h>

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace devs {

namespace {

template <class Function> Function* entryPoint(void* handle, const char* name) {
  void* address = dlsym(handle, name);
  if (address == nullptr) {
    throw std::runtime_error("it is no DEVS Studio plugin: it does not use DEVS_PLUGIN");
  }
  return reinterpret_cast<Function*>(address);
}

/// The file is never unloaded, as networks and values may point into it until the program ends.
/// Binding is lazy, so that a plugin of another version gets as far as telling its version.
Plugin loadPlugin(const std::filesystem::path& file) {
  void* handle = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) {
    throw std::runtime_error(dlerror());
  }
  const int version = entryPoint<int()>(handle, "devsPluginInterfaceVersion")();
  if (version != pluginInterfaceVersion) {
    throw std::runtime_error("it was built for plugin interface version " + std::to_string(version) +
                             ", and this program has version " + std::to_string(pluginInterfaceVersion));
  }
  Plugin plugin;
  entryPoint<void(Plugin&)>(handle, "devsDescribePlugin")(plugin);
  return plugin;
}

} // namespace

Library Library::standard() {
  Library library;
  library.loadFolder(std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / DEVS_PLUGIN_DIR);
  if (const char* variable = std::getenv("DEVS_PLUGIN_PATH")) {
    std::istringstream folders(variable);
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (!folder.empty()) {
        library.loadFolder(folder);
      }
    }
  }
  return library;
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
    refusals_.push_back("cannot read the plugin folder '" + folder.string() + "': " + error.message());
  }
  std::ranges::sort(files);

  for (const auto& file : files) {
    const std::size_t before = types_.size();
    const auto refuse = [&](const std::string& reason) {
      types_.resize(before);
      refusals_.push_back("the plugin '" + file.string() + "' is refused: " + reason);
    };
    try {
      for (AtomicTypePtr& type : loadPlugin(file).types) {
        add(std::move(type));
      }
    } catch (const std::exception& failure) {
      refuse(failure.what());
    } catch (...) {
      refuse("it threw an exception while listing its types");
    }
  }
}

void Library::add(AtomicTypePtr type) {
  if (find(type->info().name)) {
    throw std::invalid_argument("the type '" + type->info().name + "' is already loaded");
  }
  types_.push_back(std::move(type));
}

AtomicTypePtr Library::find(std::string_view name) const {
  const auto found = std::ranges::find_if(types_, [&](const AtomicTypePtr& type) { return type->info().name == name; });
  return found == types_.end() ? nullptr : *found;
}

} // namespace devs
