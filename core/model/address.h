#pragma once

#include <devs/array.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace devs::model {

/// Names a part of a model: "/shop/till", "/shop/till.out.wait", "state:/door.open" or, with no path, "days.mean".
/// "/cell.alive" is of every member of an array, and "sum(/cell.alive)" makes one series of those. Any name may stand
/// in double quotes, with a backslash before a quote or a backslash in it.
struct Address {
  using Step = IndexedName;

  /// Empty if the text is malformed.
  static std::optional<Address> parse(std::string_view text);
  /// As release 1 read it, to which quotes were part of a name.
  static std::optional<Address> parseWithoutQuotes(std::string_view text);
  /// Throws std::invalid_argument if the text is malformed.
  static Address require(std::string_view text);
  /// Of the component whose path, as `Network::path` gives it, is `path`, and of `name` in it.
  static Address of(std::string_view path, std::string name = {});

  /// With quotes only where `parse` needs them.
  [[nodiscard]] std::string format() const;
  /// For the left of an equals sign. A root parameter has no path there.
  [[nodiscard]] std::string formatForSetting() const;
  /// The name and the fields alone.
  [[nodiscard]] std::string formatQuantity() const;
  /// As `Network::find` takes it.
  [[nodiscard]] std::string path() const;
  bool operator==(const Address&) const = default;

  /// "state", "input" or "output" where the name alone is ambiguous; otherwise empty.
  std::string source{};
  bool hasPath = true;
  std::vector<Step> steps{};
  /// A variable, a port or a parameter. Empty for the component itself.
  std::string name{};
  std::vector<std::string> fields{};
  /// "sum", "mean", "min" or "max"; otherwise empty.
  std::string aggregate{};
};

/// The names along a path as `Network::path` gives it.
std::vector<std::string> namesAlong(std::string_view path);
/// The name that follows `level` in a path. Empty unless the path leads through that level.
std::optional<std::string> nameWithin(std::string_view level, std::string_view path);

/// An address, and what follows its separator if it has one.
struct AddressAndRest {
  std::string_view address;
  std::optional<std::string_view> rest{};
};
/// "/door.period=2".
AddressAndRest splitSetting(std::string_view text);
/// "/station.waiting:mean".
AddressAndRest splitResponse(std::string_view text);
/// The one spelling of what a setting sets: "/.servers" is "servers".
std::string overrideName(std::string_view address);

} // namespace devs::model
