#include "../archive.h"

#include <QCryptographicHash>
#include <QFile>

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <vector>
#include <zip.h>

namespace devs::fmi {
namespace {

class ZipArchive final : public Archive {
public:
  ZipArchive(const std::string& path, const std::string& digest);

  [[nodiscard]] bool has(const std::string& name) const override { return entries_.contains(name); }
  [[nodiscard]] std::string read(const std::string& name) const override;
  void unpackInto(const std::filesystem::path& folder) const override;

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

ZipArchive::ZipArchive(const std::string& path, const std::string& digest) {
  QFile file(QString::fromStdString(path));
  if (!file.open(QIODevice::ReadOnly)) {
    throw std::runtime_error("cannot be read: " + file.errorString().toStdString());
  }
  bytes_ = file.readAll();
  if (QCryptographicHash::hash(bytes_, QCryptographicHash::Sha256).toHex().toStdString() != digest) {
    throw std::runtime_error("has changed since the model was checked. Start again");
  }
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes_.constData(), bytes_.size(), 0, &error);
  zip_t* opened = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (opened == nullptr) {
    zip_source_free(source);
    throw std::runtime_error("is no FMU, or is damaged: " + reason);
  }
  zip_.reset(opened, zip_discard);
  listEntries();
}

void ZipArchive::listEntries() {
  constexpr zip_int64_t mostEntries = 100'000;
  constexpr std::uint64_t mostBytes = std::uint64_t{4} << 30;
  const zip_int64_t count = zip_get_num_entries(zip_.get(), 0);
  if (count > mostEntries) {
    throw std::runtime_error("holds more than " + std::to_string(mostEntries) + " files");
  }
  std::uint64_t total = 0;
  for (zip_int64_t index = 0; index < count; ++index) {
    zip_stat_t entry;
    if (zip_stat_index(zip_.get(), index, 0, &entry) != 0) {
      throw std::runtime_error(std::string("is damaged: ") + zip_strerror(zip_.get()));
    }
    std::string name = entry.name;
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path path(name);
    if (path.is_absolute() || std::ranges::count(path, "..") > 0) {
      throw std::runtime_error("holds the path '" + name + "', which leads out of the archive");
    }
    if (entry.size > mostBytes - total) {
      throw std::runtime_error("would unpack to more than 4 GiB");
    }
    total += entry.size;
    entries_[path.lexically_normal().string()] = {entry.index, entry.size};
  }
}

void ZipArchive::stream(const std::string& name, const std::function<void(std::string_view)>& take) const {
  const Entry& entry = entries_.at(name);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(zip_.get(), entry.index, 0), zip_fclose);
  const std::string damaged = "is damaged at '" + name + "': ";
  if (!file) {
    throw std::runtime_error(damaged + zip_strerror(zip_.get()));
  }
  std::vector<char> buffer(1 << 16);
  std::uint64_t total = 0;
  while (const zip_int64_t count = zip_fread(file.get(), buffer.data(), buffer.size())) {
    total += count;
    if (count < 0 || total > entry.size) {
      throw std::runtime_error(damaged + (count < 0 ? zip_file_strerror(file.get()) : "it is larger than it says"));
    }
    take({buffer.data(), static_cast<std::size_t>(count)});
  }
}

std::string ZipArchive::read(const std::string& name) const {
  constexpr std::uint64_t mostBytes = std::uint64_t{256} << 20;
  if (!has(name)) {
    throw std::runtime_error("is no FMU: it has no " + name);
  }
  if (entries_.at(name).size > mostBytes) {
    throw std::runtime_error("has a " + name + " of more than 256 MiB");
  }
  std::string text;
  stream(name, [&](std::string_view piece) { text += piece; });
  return text;
}

void ZipArchive::unpackInto(const std::filesystem::path& folder) const {
  for (const auto& entry : entries_) {
    const std::filesystem::path path = folder / entry.first;
    std::filesystem::create_directories(path.parent_path());
    if (path.has_filename() && !std::filesystem::is_directory(path)) {
      std::ofstream file(path, std::ios::binary);
      stream(entry.first, [&](std::string_view piece) { file << piece; });
      if (!file.flush()) {
        throw std::runtime_error("cannot be unpacked into " + folder.string());
      }
      // Some FMUs start a program from among their resources.
      std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    }
  }
}

} // namespace
} // namespace devs::fmi

devs::fmi::Archive* devsOpenZip(const std::string& path, const std::string& digest) {
  return new devs::fmi::ZipArchive(path, digest);
}
