#include "archive.h"

#include <QLibrary>

#include <dlfcn.h>

namespace devs::fmi {

std::unique_ptr<const Archive> Archive::open(const std::string& path, const std::string& digest) {
  Dl_info plugin{};
  dladdr(reinterpret_cast<const void*>(&Archive::open), &plugin);
  QLibrary module(QString::fromStdString(std::filesystem::path(plugin.dli_fname).parent_path() / "../zip.so"));
  const auto openZip = reinterpret_cast<decltype(&devsOpenZip)>(module.resolve("devsOpenZip"));
  if (openZip == nullptr) {
    throw std::runtime_error("cannot be unpacked: " + module.errorString().toStdString());
  }
  return std::unique_ptr<const Archive>(openZip(path, digest));
}

} // namespace devs::fmi
