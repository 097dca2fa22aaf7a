#include "model/json_reader.h"

#include "model/json_layout.h"
#include "model/keys.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace devs::model {

namespace {

/// Each `read` returns false if the JSON has the wrong form, and the key is then kept as it is for the check to
/// report. Only the file's skeleton, its records and lists of records, is refused outright.
struct Reader {
  using Kind = Json::Kind;

  static void require(Json json, Kind kind) {
    if (!json.is(kind)) {
      json.reject((json.key().empty() ? "this" : "'" + std::string(json.key()) + "'") + " must be " +
                  (kind == Kind::List ? "a list, in [ ]" : "a record, in { }"));
    }
  }

  static bool read(Json json, std::string& text) {
    text = json.text();
    return json.is(Kind::Text);
  }

  static bool read(Json json, bool& flag) {
    flag = json.text() == "true";
    return json.is(Kind::Boolean);
  }

  static bool read(Json json, double& real) {
    real = json.is(Kind::Number) ? json.value().number() : 0;
    return json.is(Kind::Number);
  }

  static bool read(Json json, std::int64_t& integer) {
    if (!json.is(Kind::Number)) {
      return false;
    }
    const Value value = json.value();
    const double real = value.number();
    const bool whole = value.kind() == Value::Kind::Integer || (real == std::trunc(real) && std::abs(real) < 0x1p63);
    integer = whole ? value.integer() : 0;
    return whole;
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  static bool read(Json json, Enum& choice) {
    const auto index = std::ranges::find(wordsOf<Enum>, json.text()) - wordsOf<Enum>.begin();
    choice = static_cast<Enum>(index);
    return index < std::ssize(wordsOf<Enum>);
  }

  static bool read(Json json, Value& value) {
    value = json.value();
    return !value.isNone();
  }

  static bool read(Json json, Point& point) {
    const Json first = json.begin();
    return json.is(Kind::List) && json.size() == 2 && read(first, point.x) && read(first.end(), point.y);
  }

  static bool read(Json json, End& end) {
    const std::string_view text = json.text();
    const std::size_t dot = text.rfind('.');
    const bool bare = dot == std::string_view::npos || dot == 0;
    end.component = text.substr(0, bare ? 0 : dot);
    end.port = text.substr(bare ? 0 : dot + 1);
    return json.is(Kind::Text);
  }

  template <class T> static bool read(Json json, std::optional<T>& option) { return read(json, option.emplace()); }

  template <class T> static bool read(Json json, std::vector<T>& items) {
    if constexpr (HasKeys<T>) {
      require(json, Kind::List);
    }
    items.reserve(json.size());
    for (const Json item : json) {
      if (!read(item, items.emplace_back())) {
        return false;
      }
    }
    return json.is(Kind::List);
  }

  static bool read(Json json, std::vector<Parameter>& parameters) {
    for (const Json member : json) {
      parameters.push_back({std::string(member.key()), member.value()});
    }
    return json.is(Kind::Record);
  }

  static bool read(Json json, std::vector<Type>& types) {
    require(json, Kind::Record);
    for (const Json member : json) {
      Type& type = types.emplace_back(Type{.name = std::string(member.key())});
      read(member, type);
      rejoinDottedPorts(type);
      splitMembers(type);
    }
    return true;
  }

  template <HasKeys T> static bool read(Json json, T& owner) {
    if constexpr (std::is_same_v<T, Series>) {
      if (json.is(Kind::Text)) {
        return read(json, owner.address);
      }
    }
    require(json, Kind::Record);
    for (const Json member : json) {
      const std::string_view name = member.key();
      bool understood = std::is_same_v<T, Model> && (name == "format" || name == "version");
      forEachKey<T>(
          [&](const auto& key) { understood = understood || (key.name == name && read(member, key, owner)); });
      if (!understood) {
        owner.unknown.push_back({std::string(name), layOut(member)});
      }
    }
    return true;
  }

  template <class Owner, class Member> static bool read(Json json, const Key<Owner, Member>& key, Owner& owner) {
    Member member{};
    bool understood = false;
    if constexpr (std::is_same_v<Member, std::optional<std::string>>) {
      const bool lines = key.saved == Saved::AsLines && json.is(Kind::List);
      understood = lines ? readLines(json, member.emplace()) : read(json, member);
    } else {
      understood = read(json, member);
    }
    if (understood) {
      owner.*key.member = std::move(member);
    }
    return understood;
  }

  static bool readLines(Json json, std::string& text) {
    for (const Json line : json) {
      if (!line.is(Kind::Text)) {
        return false;
      }
      text.append(line == json.begin() ? "" : "\n").append(line.text());
    }
    return true;
  }

  /// "lane[3]" is a member of the array "lane", unless a component has that very name.
  static void splitMembers(Type& type) {
    if (std::ranges::none_of(type.components, &Component::isArray)) {
      return;
    }
    std::unordered_map<std::string, bool> isArray;
    for (const Component& component : type.components) {
      isArray.emplace(component.name, component.isArray());
    }
    for (Coupling& coupling : type.couplings) {
      for (End* end : {&coupling.from, &coupling.to}) {
        IndexedName member = IndexedName::parse(end->component);
        if (const auto array = isArray.find(member.name);
            !isArray.contains(end->component) && array != isArray.end() && array->second) {
          *end = {std::move(member.name), end->port, std::move(member.indices)};
        }
      }
    }
  }

  /// Ends are split at their last dot. A port with a dot in its name is a fault, but its wires must stay on it.
  static void rejoinDottedPorts(Type& type) {
    const auto isDotted = [](const std::string& name) { return name.find('.') != std::string::npos; };
    const auto isUnsure = [&](const Coupling& wire) { return isDotted(wire.from.component + wire.to.component); };
    if (std::ranges::none_of(type.inputs, isDotted) && std::ranges::none_of(type.outputs, isDotted) &&
        std::ranges::none_of(type.couplings, isUnsure)) {
      return;
    }
    std::unordered_set<std::string> ports(type.inputs.begin(), type.inputs.end());
    ports.insert(type.outputs.begin(), type.outputs.end());
    std::unordered_set<std::string> components;
    for (const Component& component : type.components) {
      components.insert(component.name);
    }
    for (Coupling& coupling : type.couplings) {
      for (End* end : {&coupling.from, &coupling.to}) {
        if (end->component.empty() || components.contains(end->component)) {
          continue;
        }
        const std::string text = formatEnd(*end);
        const std::size_t dot = text.find('.');
        if (ports.contains(text)) {
          *end = {"", text};
        } else if (dot > 0 && components.contains(text.substr(0, dot))) {
          *end = {text.substr(0, dot), text.substr(dot + 1)};
        }
      }
    }
  }
};

} // namespace

Model readKeys(Json file) {
  Model model;
  Reader::read(file, model);
  return model;
}

} // namespace devs::model
