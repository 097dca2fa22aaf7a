#include "model/json_tree.h"

#include "model/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace devs::model {

namespace {

/// Moves a pointer that the SAX handler can see, since the parser tells it no positions.
struct SharedCursor {
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char& operator*() const { return **position; }
  SharedCursor& operator++() {
    ++*position;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *position == *other.position; }

  const char** position;
};

/// The parser's message without its code and its position, and without the input that it quotes, which may be huge.
std::string_view syntaxReason(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  message.remove_prefix(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3);
  return message.substr(0, message.find("; last read")).substr(0, 200);
}

/// Names the habits from other languages that JSON does not allow. `offset` is where the parser gave up.
std::string_view syntaxAdvice(std::string_view source, std::size_t offset) {
  const std::string_view rest = source.substr(std::min(offset, source.size()));
  const std::string_view before = source.substr(0, offset);
  const std::size_t previous = before.find_last_not_of(" \t\r\n");
  if (rest.empty() && previous == std::string_view::npos) {
    return "the file is empty";
  }
  if (rest.starts_with('/') || rest.starts_with('#')) {
    return "comments are not allowed";
  }
  if (rest.starts_with("Infinity") || rest.starts_with("inf") || rest.starts_with("NaN")) {
    return "numbers must be finite; a parameter is made infinite with \"=inf\"";
  }
  if (rest.starts_with('\'') || rest.starts_with("“")) {
    return "texts and keys go in straight double quotes";
  }
  if (rest.starts_with("```")) {
    return "remove the Markdown fence around the model";
  }
  if ((rest.starts_with('}') || rest.starts_with(']')) && previous != std::string_view::npos &&
      before[previous] == ',') {
    return "no comma may follow the last entry";
  }
  return {};
}

} // namespace

class JsonTree::Parser final : public nlohmann::json_sax<nlohmann::json> {
public:
  explicit Parser(JsonTree& tree) : tree_(tree), cursor_(tree.source_.data()) {}

  void parse() {
    const char* end = cursor_ + tree_.source_.size();
    nlohmann::json::sax_parse(SharedCursor{&cursor_}, SharedCursor{&end}, this);
  }

  bool null() override { return add(Json::Kind::Null, "null"); }
  bool boolean(bool value) override { return add(Json::Kind::Boolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(Json::Kind::Number, std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(Json::Kind::Number, std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& spelling) override {
    std::string text = spelling;
    std::ranges::replace(text, ',', '.'); // The parser respells the point as the locale does.
    return add(Json::Kind::Number, text);
  }
  bool string(string_t& text) override { return add(Json::Kind::Text, text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_array(std::size_t /*size*/) override { return open(Json::Kind::List); }
  bool end_array() override { return close(); }
  bool start_object(std::size_t /*size*/) override { return open(Json::Kind::Record); }
  bool end_object() override {
    const Json record(tree_, open_.back());
    close();
    rejectDuplicates(record);
    return true;
  }
  bool key(string_t& name) override {
    keyOffset_ = offset() - static_cast<std::uint32_t>(name.size()) - 2;
    tree_.texts_ += name;
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view advice = syntaxAdvice(tree_.source_, position - 1);
    tree_.reject(position - 1,
                 "this is not valid JSON: " + std::string(advice.empty() ? syntaxReason(error.what()) : advice));
  }

private:
  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(cursor_ - tree_.source_.data()); }

  bool add(Json::Kind kind, std::string_view text) {
    const auto count = static_cast<std::uint32_t>(tree_.nodes_.size());
    if (count == maxValues) {
      tree_.reject(offset(), "the file holds more than " + std::to_string(maxValues) + " values, which is the limit");
    }
    const auto textStart = static_cast<std::uint32_t>(tree_.texts_.size());
    tree_.texts_ += text;
    tree_.nodes_.push_back({.offset = keyOffset_ != 0 ? keyOffset_ : offset() - 1,
                            .end = count + 1,
                            .keyStart = count == 0 ? 0 : tree_.nodes_.back().textEnd,
                            .textStart = textStart,
                            .textEnd = static_cast<std::uint32_t>(tree_.texts_.size()),
                            .kind = kind});
    keyOffset_ = 0;
    return true;
  }

  bool open(Json::Kind kind) {
    if (open_.size() == maxDepth) {
      tree_.reject(offset() - 1,
                   "lists and records are nested more than " + std::to_string(maxDepth) + " deep, which is the limit");
    }
    open_.push_back(static_cast<std::uint32_t>(tree_.nodes_.size()));
    return add(kind, {});
  }

  bool close() {
    tree_.nodes_[open_.back()].end = static_cast<std::uint32_t>(tree_.nodes_.size());
    open_.pop_back();
    return true;
  }

  void rejectDuplicates(Json record) {
    keys_.clear();
    for (const Json member : record) {
      keys_.push_back(member.key());
    }
    std::ranges::sort(keys_);
    const auto twice = std::ranges::adjacent_find(keys_);
    if (twice == keys_.end()) {
      return;
    }
    bool seen = false;
    for (const Json member : record) {
      if (member.key() == *twice && std::exchange(seen, true)) {
        member.reject("the key '" + std::string(*twice) + "' is given twice");
      }
    }
  }

  JsonTree& tree_;
  const char* cursor_;
  std::uint32_t keyOffset_ = 0;
  std::vector<std::uint32_t> open_;
  std::vector<std::string_view> keys_;
};

JsonTree::JsonTree(std::string_view source) : source_(source) {
  if (source.size() > maxFileBytes) {
    throw FormatError("the file is larger than " + std::to_string(maxFileBytes >> 20) + " MiB, which is the limit");
  }
  // The parser would take it for the end.
  const std::size_t nul = source.find('\0');
  if (nul != std::string_view::npos &&
      source.find_first_not_of(std::string_view("\0 \t\r\n", 5), nul) != std::string_view::npos) {
    reject(nul, "text follows a NUL byte, so the file is damaged, or is UTF-16 with no byte-order mark");
  }
  Parser(*this).parse();
}

void JsonTree::reject(std::size_t offset, const std::string& reason) const {
  const std::string_view before = source_.substr(0, offset);
  const auto startsCharacter = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  const auto column = std::ranges::count_if(before.substr(before.rfind('\n') + 1), startsCharacter) + 1;
  throw FormatError("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
                    std::to_string(column) + ": " + reason);
}

bool Json::is(Kind kind) const { return tree_->nodes_[index_].kind == kind; }

std::string_view Json::key() const {
  const auto& node = tree_->nodes_[index_];
  return {tree_->texts_.data() + node.keyStart, node.textStart - node.keyStart};
}

std::string_view Json::text() const {
  const auto& node = tree_->nodes_[index_];
  return {tree_->texts_.data() + node.textStart, node.textEnd - node.textStart};
}

Json Json::end() const { return {*tree_, tree_->nodes_[index_].end}; }

std::size_t Json::size() const {
  std::size_t count = 0;
  for (Json child = begin(); child != end(); ++child) {
    ++count;
  }
  return count;
}

Value Json::value() const {
  switch (tree_->nodes_[index_].kind) {
  case Kind::Null:
    break;
  case Kind::Boolean:
    return text() == "true";
  case Kind::Number: {
    const Value number = readNumber(text());
    return number.isNone() ? Value(0.0) : number; // Only one too small for a double gets this far.
  }
  case Kind::Text:
    return text();
  case Kind::List: {
    std::vector<Value> items;
    for (const Json item : *this) {
      items.push_back(item.value());
    }
    return Value::list(std::move(items));
  }
  case Kind::Record: {
    std::vector<Field> fields;
    for (const Json member : *this) {
      fields.push_back({std::string(member.key()), member.value()});
    }
    return Value::record(std::move(fields));
  }
  }
  return {};
}

void Json::reject(const std::string& reason) const { tree_->reject(tree_->nodes_[index_].offset, reason); }

Value readNumber(std::string_view text) {
  const auto readsAs = [&](auto& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
  };
  if (std::int64_t integer = 0; readsAs(integer)) {
    return integer;
  }
  if (double real = 0; readsAs(real)) {
    return real;
  }
  return {};
}

std::string quoteJson(std::string_view text) {
  const auto isPlain = [](unsigned char byte) { return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\'; };
  if (std::ranges::all_of(text, isPlain)) {
    return '"' + std::string(text) + '"';
  }
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace devs::model
