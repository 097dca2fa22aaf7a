#pragma once

#include <devs/value.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace devs::model {

class JsonTree;

/// A view of one value of a JsonTree. Iterating over it gives its items or members, in file order.
class Json {
public:
  enum class Kind : std::uint8_t { Null, Boolean, Number, Text, List, Record };

  Json(const JsonTree& tree, std::uint32_t index) : tree_(&tree), index_(index) {}

  [[nodiscard]] bool is(Kind kind) const;
  /// Its name in the enclosing record.
  [[nodiscard]] std::string_view key() const;
  /// The contents of a text, or the spelling of any other scalar.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::size_t size() const;
  /// A null becomes no value.
  [[nodiscard]] Value value() const;
  /// Throws a FormatError that gives this value's line and column.
  [[noreturn]] void reject(const std::string& reason) const;

  [[nodiscard]] Json begin() const { return {*tree_, index_ + 1}; }
  [[nodiscard]] Json end() const;
  Json operator*() const { return *this; }
  Json& operator++() { return *this = end(); }
  bool operator==(const Json&) const = default;

private:
  const JsonTree* tree_;
  std::uint32_t index_;
};

/// Parsed JSON that keeps the order of keys, the spelling of numbers and the place of every value.
class JsonTree {
public:
  static constexpr std::size_t maxDepth = 200;
  static constexpr std::size_t maxValues = 50'000'000;

  /// Throws FormatError for bad syntax, a duplicated key or a limit passed. `source` must outlive the tree.
  explicit JsonTree(std::string_view source);

  [[nodiscard]] Json root() const { return {*this, 0}; }

private:
  friend class Json;
  class Parser;

  /// Values lie in file order, each followed by its descendants. Its key and then its text are in `texts_`.
  struct Node {
    std::uint32_t offset;
    std::uint32_t end;
    std::uint32_t keyStart;
    std::uint32_t textStart;
    std::uint32_t textEnd;
    Json::Kind kind;
  };

  [[noreturn]] void reject(std::size_t offset, const std::string& reason) const;

  std::string_view source_;
  std::deque<Node> nodes_;
  std::string texts_;
};

/// An integer if `text` is one that fits, else a real; no value if it is no number.
Value readNumber(std::string_view text);
/// A JSON text, with its quotes.
std::string quoteJson(std::string_view text);

} // namespace devs::model
