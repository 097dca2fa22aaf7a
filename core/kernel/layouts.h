#pragma once

#include <devs/value.h>

namespace devs::detail {

struct Layout {
  std::span<const FieldKey> keys{};
  std::size_t nameBytes = 0;
};

inline constexpr std::size_t mostKeysInALayout = 32;

/// `id` came from `layoutFor`, which made the entry. It never changes.
const Layout& layoutOf(LayoutId id);

/// Who wants a layout. A script can make up keys without end, which must leave room for those of blocks.
enum class Asker : std::uint8_t { Anyone, Block };
/// The layout of these fields, which are in order of name. It may be `noLayout`.
LayoutId layoutFor(std::span<const Field> fields, Asker asker);

} // namespace devs::detail
