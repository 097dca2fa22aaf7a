#pragma once

#include <devs/atomic_type.h>

#include <filesystem>
#include <string>
#include <vector>

namespace devs {

/// The native atomic types that models can name. Once filled, any thread may read it.
class Library {
public:
  /// The plugins installed with the program, and those in the folders of DEVS_PLUGIN_PATH.
  static Library standard();

  /// Loads every plugin in a folder. One that cannot be used is skipped and listed in `refusals`.
  void loadFolder(const std::filesystem::path& folder);
  /// Throws std::invalid_argument if a type of that name is there already.
  void add(AtomicTypePtr type);

  /// Null if there is no such "library.Type".
  [[nodiscard]] AtomicTypePtr find(std::string_view name) const;
  /// By library, each in the order that its plugin lists them.
  [[nodiscard]] const std::vector<AtomicTypePtr>& types() const { return types_; }
  [[nodiscard]] const std::vector<std::string>& refusals() const { return refusals_; }

private:
  std::vector<AtomicTypePtr> types_;
  std::vector<std::string> refusals_;
};

} // namespace devs
