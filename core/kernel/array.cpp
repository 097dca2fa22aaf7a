#include <devs/array.h>

#include <algorithm>
#include <charconv>

namespace devs {

std::uint64_t ArrayShape::count() const {
  std::uint64_t product = 1;
  for (const std::uint32_t size : sizes) {
    product = std::min<std::uint64_t>(product, UINT32_MAX) * size;
  }
  return product;
}

Indices ArrayShape::indicesOf(std::uint32_t number) const {
  Indices indices(sizes.size());
  std::uint32_t rest = number - 1;
  for (std::size_t dimension = sizes.size() - 1; dimension > 0; --dimension) {
    indices[dimension] = rest % sizes[dimension] + 1;
    rest /= sizes[dimension];
  }
  indices[0] = rest + 1;
  return indices;
}

std::optional<std::uint32_t> ArrayShape::numberOf(std::span<const std::uint32_t> indices) const {
  if (indices.size() != sizes.size()) {
    return std::nullopt;
  }
  std::uint32_t before = 0;
  for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension) {
    if (indices[dimension] < 1 || indices[dimension] > sizes[dimension]) {
      return std::nullopt;
    }
    before = before * sizes[dimension] + indices[dimension] - 1;
  }
  return before + 1;
}

std::string ArrayShape::format() const {
  std::string text;
  for (const std::uint32_t size : sizes) {
    text.append(text.empty() ? "" : " × ").append(std::to_string(size));
  }
  return text;
}

IndexedName IndexedName::parse(std::string_view text) {
  Indices indices;
  while (text.ends_with(']')) {
    const std::size_t open = text.rfind('[');
    if (open == std::string_view::npos || open == 0) {
      break;
    }
    const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
    std::uint32_t index = anyIndex;
    std::from_chars(inside.data(), inside.data() + inside.size(), index);
    if (inside != (index == anyIndex ? "*" : std::to_string(index))) {
      break;
    }
    indices.insert(indices.begin(), index);
    text = text.substr(0, open);
  }
  return {std::string(text), std::move(indices)};
}

std::string IndexedName::format() const {
  std::string text = name;
  for (const std::uint32_t index : indices) {
    text.append("[").append(index == anyIndex ? "*" : std::to_string(index)).append("]");
  }
  return text;
}

bool IndexedName::selects(std::span<const std::uint32_t> member) const {
  const auto fits = [](std::uint32_t wanted, std::uint32_t index) { return wanted == anyIndex || wanted == index; };
  return indices.size() <= member.size() && std::equal(indices.begin(), indices.end(), member.begin(), fits);
}

} // namespace devs
