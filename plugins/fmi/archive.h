#pragma once

#include <QByteArray>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

struct zip;

namespace devs::fmi {

/// The ZIP file that an FMU is. All that is thrown is std::runtime_error, with a reason that can follow "which".
class Archive {
public:
  /// Refuses contents that lack this digest, paths that lead out of the archive, and a huge unpacked size.
  Archive(const std::string& path, const std::string& digest);

  [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(name); }
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Links become plain files.
  void unpackInto(const std::filesystem::path& folder) const;

private:
  struct Entry {
    std::uint64_t index;
    std::uint64_t size;
  };
  void listEntries();
  void stream(const std::string& name, const std::function<void(std::string_view)>& take) const;

  QByteArray bytes_;
  std::shared_ptr<zip> zip_;
  std::map<std::string, Entry> entries_;
};

} // namespace devs::fmi
