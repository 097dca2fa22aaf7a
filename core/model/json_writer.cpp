#include "model/json.h"
#include "model/json_layout.h"
#include "model/keys.h"
#include "model/literals.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_set>

namespace devs::model {

namespace {

struct Writer {
  using Kind = Json::Kind;
  using Lines = JsonBlock::Lines;

  static std::string write(const std::string& text) { return quoteJson(text); }
  static std::string write(bool flag) { return flag ? "true" : "false"; }
  static std::string write(std::int64_t integer) { return std::to_string(integer); }
  /// Adding zero turns -0 into 0.
  static std::string write(double real) { return std::isfinite(real) ? formatReal(real + 0.0) : "null"; }
  static std::string write(const Point& point) { return '[' + write(point.x) + ", " + write(point.y) + ']'; }
  static std::string write(const End& end) { return quoteJson(formatEnd(end)); }
  template <class T> static std::string write(const std::optional<T>& option) { return write(*option); }

  template <class Enum>
    requires std::is_enum_v<Enum>
  static std::string write(Enum choice) {
    return quoteJson(wordsOf<Enum>.at(static_cast<std::size_t>(choice)));
  }

  static std::string write(const Value& value) {
    JsonBlock block(value.isRecord() ? Kind::Record : Kind::List);
    switch (value.kind()) {
    case Value::Kind::None:
      return "null";
    case Value::Kind::Real:
      return formatAsReal(value.number());
    case Value::Kind::Text:
      return quoteJson(value.text());
    case Value::Kind::List:
      for (const Value& item : value.items()) {
        block.add(write(item));
      }
      return block.text();
    case Value::Kind::Record:
      for (const Field& field : value.fields()) {
        block.add(field.name, write(field.value));
      }
      return block.text();
    default:
      return toText(value);
    }
  }

  /// JSON has no infinity, so a value that holds one is saved as an expression.
  static std::string write(const Parameter& parameter) {
    return fitsJson(parameter.value) ? write(parameter.value) : quoteJson('=' + formatLua(parameter.value));
  }

  template <class T> static std::string write(const std::vector<T>& items) {
    if constexpr (std::is_same_v<T, Type> || std::is_same_v<T, Parameter>) {
      return writeByName(items);
    } else {
      JsonBlock block(Kind::List, HasKeys<T> && !std::is_same_v<T, Series> ? Lines::Always : Lines::IfLong);
      for (const T& item : items) {
        block.add(write(item));
      }
      return block.text();
    }
  }

  /// The second of two entries with one name is saved under another, or the file could not be opened again.
  template <class T> static std::string writeByName(const std::vector<T>& items) {
    JsonBlock block(Kind::Record, HasKeys<T> ? Lines::Always : Lines::IfLong);
    std::unordered_set<std::string> taken;
    for (const T& item : items) {
      std::string name = item.name;
      while (!taken.insert(name).second) {
        name += '_';
      }
      block.add(name, write(item));
    }
    return block.text();
  }

  static std::string writeLines(std::string_view text) {
    JsonBlock block(Kind::List, Lines::Always);
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
      const std::size_t end = std::min(text.find('\n', start), text.size());
      block.add(quoteJson(text.substr(start, end - start)));
      start = end + 1;
    }
    return block.text();
  }

  template <HasKeys T> static std::string write(const T& owner) {
    if constexpr (std::is_same_v<T, Series>) {
      if (owner == Series{.address = owner.address}) {
        return write(owner.address);
      }
    }
    JsonBlock block(Kind::Record, std::is_same_v<T, Type> ? Lines::Always : Lines::IfLong);
    addKeys(block, owner);
    return block.text();
  }

  template <HasKeys T> static void addKeys(JsonBlock& block, const T& owner) {
    forEachKey<T>([&](const auto& key) { addKey(block, key, owner); });
    for (const UnknownKey& kept : owner.unknown) {
      bool known = false;
      forEachKey<T>([&](const auto& key) { known = known || key.name == kept.name; });
      if (!known) {
        block.add(kept.name, kept.json);
      }
    }
  }

  /// A value of the wrong form is saved as it was read, until the user sets a right one.
  template <class Owner, class Member>
  static void addKey(JsonBlock& block, const Key<Owner, Member>& key, const Owner& owner) {
    bool always = key.saved == Saved::Always;
    if constexpr (std::is_same_v<Member, std::vector<Component>>) {
      always = owner.isCoupled();
    } else if constexpr (std::is_same_v<Member, std::vector<Breakpoint>>) {
      Model shared{.breakpoints = owner.breakpoints};
      if (std::erase_if(shared.breakpoints, std::mem_fn(&Breakpoint::isPersonal)) > 0) {
        addKey(block, key, shared);
        return;
      }
    } else if constexpr (std::is_same_v<Member, std::optional<std::string>>) {
      if (key.saved == Saved::AsLines && key.isSet(owner)) {
        block.add(key.name, writeLines(*(owner.*key.member)));
        return;
      }
    } else if constexpr (std::is_same_v<Member, std::optional<double>>) {
      if (!std::isfinite((owner.*key.member).value_or(0))) {
        return;
      }
    }
    const auto misread = std::ranges::find(owner.unknown, key.name, &UnknownKey::name);
    if (key.isSet(owner) || (always && misread == owner.unknown.end())) {
      block.add(key.name, write(owner.*key.member));
    } else if (misread != owner.unknown.end()) {
      block.add(key.name, misread->json);
    }
  }
};

} // namespace

std::string writeModel(const Model& model, int version) {
  JsonBlock file(Json::Kind::Record, JsonBlock::Lines::Always);
  file.add("format", quoteJson(formatName));
  file.add("version", std::to_string(version));
  Writer::addKeys(file, model);
  return file.text() + '\n';
}

} // namespace devs::model
