#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace devs {

/// The name of one of a record's fields.
struct FieldKey {
  std::string name;
  /// The name spells an integer key of a script's table, and becomes one again in the receiver.
  bool integerKey = false;

  friend bool operator==(const FieldKey&, const FieldKey&) = default;
};

namespace detail {

/// Records with the same keys share one list of them, a layout, which has a number.
using LayoutId = std::uint16_t;
/// For a value that is no record, or a record with too many or too rare keys to share them.
inline constexpr LayoutId noLayout = 0;
/// For the list of reals that `signalValue` puts in the same block as its record. It has no keys.
inline constexpr LayoutId termsLayout = 1;
/// That of {"signal": …}. The next ones have the same key, and are for such a block with 1, 2 and so on terms.
inline constexpr LayoutId signalLayout = 2;
inline constexpr std::size_t mostTermsInOneBlock = 8;
inline constexpr std::size_t mostLayouts = 4096;

/// What has been found out about one name, for each layout. It lasts as long as the program.
struct NameInLayouts {
  static constexpr std::uint8_t unknown = 0;
  static constexpr std::uint8_t absent = 1;
  /// Is added to a position.
  static constexpr std::uint8_t first = 2;

  std::string text;
  std::array<std::atomic<std::uint8_t>, mostLayouts> positions{};
  /// The layout with this name added.
  std::array<std::atomic<LayoutId>, mostLayouts> widened{};
};

} // namespace detail

/// A name that finds its field with no search. Making one is slow, so make it once, as a block is set up.
class FieldName {
public:
  explicit FieldName(std::string_view text);
  [[nodiscard]] const std::string& text() const { return known_->text; }

private:
  friend class Value;
  detail::NameInLayouts* known_;
};

} // namespace devs
