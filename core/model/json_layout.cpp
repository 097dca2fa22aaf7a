#include "model/json_layout.h"

namespace devs::model {

namespace {

constexpr std::size_t longestLine = 112;

void appendIndented(std::string& into, std::string_view text) {
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    into.append(text.substr(0, end + 1)).append("  ");
    text.remove_prefix(end + 1);
  }
  into += text;
}

} // namespace

void JsonBlock::add(std::string json) {
  length_ += json.size() + 2;
  broken_ = broken_ || length_ > longestLine || json.find('\n') != std::string::npos;
  entries_.push_back(std::move(json));
}

void JsonBlock::add(std::string_view key, std::string_view json) {
  std::string entry = quoteJson(key);
  entry.append(": ").append(json);
  add(std::move(entry));
}

std::string JsonBlock::text() const {
  if (entries_.empty()) {
    return isRecord_ ? "{}" : "[]";
  }
  const std::string_view padding = isRecord_ ? " " : "";
  std::string text(1, isRecord_ ? '{' : '[');
  text.reserve(length_ + 4);
  std::string_view separator = broken_ ? "\n  " : padding;
  for (const std::string& entry : entries_) {
    text += separator;
    appendIndented(text, entry);
    separator = broken_ ? ",\n  " : ", ";
  }
  text += broken_ ? "\n" : padding;
  text += isRecord_ ? '}' : ']';
  return text;
}

std::string layOut(Json json) {
  if (json.is(Json::Kind::Text)) {
    return quoteJson(json.text());
  }
  const bool isRecord = json.is(Json::Kind::Record);
  if (!isRecord && !json.is(Json::Kind::List)) {
    return std::string(json.text());
  }
  JsonBlock block(isRecord ? Json::Kind::Record : Json::Kind::List);
  for (const Json child : json) {
    if (isRecord) {
      block.add(child.key(), layOut(child));
    } else {
      block.add(layOut(child));
    }
  }
  return block.text();
}

} // namespace devs::model
