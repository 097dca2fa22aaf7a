#pragma once

#include "model/json_tree.h"

#include <string>
#include <vector>

namespace devs::model {

/// Lays out one JSON list or record: on one line if that is short, and otherwise an entry to a line.
class JsonBlock {
public:
  enum class Lines : std::uint8_t { IfLong, Always };

  explicit JsonBlock(Json::Kind kind, Lines lines = Lines::IfLong)
      : isRecord_(kind == Json::Kind::Record), broken_(lines == Lines::Always) {}

  void add(std::string json);
  void add(std::string_view key, std::string_view json);
  [[nodiscard]] std::string text() const;

private:
  bool isRecord_;
  bool broken_;
  std::size_t length_ = 0;
  std::vector<std::string> entries_;
};

/// The same JSON in the file's layout, with its keys in order and its numbers as they were spelt.
std::string layOut(Json json);

} // namespace devs::model
