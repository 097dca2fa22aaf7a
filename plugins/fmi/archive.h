#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace devs::fmi {

/// The ZIP file that an FMU is. All that is thrown is std::runtime_error, with a reason that can follow "which".
class Archive {
public:
  virtual ~Archive() = default;

  /// Refuses contents that lack this digest, paths that lead out of the archive, and a huge unpacked size.
  static std::unique_ptr<const Archive> open(const std::string& path, const std::string& digest);

  [[nodiscard]] virtual bool has(const std::string& name) const = 0;
  [[nodiscard]] virtual std::string read(const std::string& name) const = 0;
  /// Links become plain files.
  virtual void unpackInto(const std::filesystem::path& folder) const = 0;
};

} // namespace devs::fmi

/// Does as `Archive::open`. It is in a module of its own, as loading libzip would slow every start of the program.
extern "C" [[gnu::visibility("default")]] devs::fmi::Archive* devsOpenZip(const std::string& path,
                                                                          const std::string& digest);
