#pragma once

#include <devs/atomic_type.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace devs {

/// Whether the user agrees to run the file at `path`, whose contents have this digest. Any thread may ask.
using Consent = std::function<bool(const std::string& path, const std::string& digest)>;

/// The native code that models can use. Once filled, any thread may read it.
class Library {
public:
  /// The plugins installed beside the kernel, and those in the folders of DEVS_PLUGIN_PATH.
  /// With `trustsAll`, models may run any native code that they name.
  static Library standard(bool trustsAll = false);

  /// For the files of native code that models name. By default none may run.
  void setConsent(Consent consent) { consent_ = std::move(consent); }
  /// A copy with which a model that names such a file is built with no question, and cannot load it.
  [[nodiscard]] Library forLookingOnly() const;
  [[nodiscard]] const Consent& consent() const { return consent_; }

  /// Loads every plugin in a folder. One that cannot be used is skipped and listed in `rejections`.
  void loadFolder(const std::filesystem::path& folder);
  /// Throws std::invalid_argument if a type of that name is there already.
  void add(AtomicTypePtr type);

  /// Null if there is no such "library.Type".
  [[nodiscard]] AtomicTypePtr find(std::string_view name) const;
  /// The plugin that a type was loaded from. Empty if there is none.
  [[nodiscard]] std::filesystem::path fileOf(std::string_view name) const;
  /// By library, each in the order that its plugin lists them.
  [[nodiscard]] const std::vector<AtomicTypePtr>& types() const { return types_; }
  [[nodiscard]] const std::vector<std::string>& rejections() const { return rejections_; }

private:
  std::vector<AtomicTypePtr> types_;
  std::map<std::string, std::filesystem::path, std::less<>> files_;
  std::vector<std::string> rejections_;
  Consent consent_ = [](const std::string& /*path*/, const std::string& /*digest*/) { return false; };
};

} // namespace devs
