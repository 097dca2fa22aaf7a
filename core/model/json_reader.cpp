#include "model/json.h"
#include "model/json_layout.h"
#include "model/keys.h"

#include <QString>
#include <QStringDecoder>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace devs::model {

namespace {

/// Each `read` returns false if the JSON has the wrong form, and the key is then kept as it is for the check to
/// report. Only the file's skeleton, its records and lists of records, is refused outright.
struct Reader {
  using Kind = Json::Kind;

  static void require(Json json, Kind kind) {
    if (!json.is(kind)) {
      json.refuse((json.key().empty() ? "this" : "'" + std::string(json.key()) + "'") + " must be " +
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
        const std::string text = spell(*end);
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

void requireKnownFormat(Json file) {
  std::optional<Json> version;
  bool isOurs = false;
  for (const Json member : file) {
    isOurs = isOurs || (member.key() == "format" && member.text() == formatName);
    version = member.key() == "version" ? member : version;
  }
  if (!isOurs) {
    file.refuse(R"(this is no DEVS Studio model: it lacks "format": "devs-studio")");
  }
  const std::string known = std::to_string(formatVersion);
  if (!version) {
    file.refuse("the key 'version' is missing; this program reads version " + known);
  }
  if (!version->is(Json::Kind::Number)) {
    version->refuse("'version' must be a number, with no quotes; this program reads version " + known);
  }
  if (version->value().number() != formatVersion) {
    version->refuse("the file has version " + layOut(*version) + ", and this program reads version " + known);
  }
}

bool holdsNull(Json json) {
  for (const Json child : json) {
    if (holdsNull(child)) {
      return true;
    }
  }
  return json.is(Json::Kind::Null);
}

} // namespace

Model readModel(std::string_view json) {
  const QByteArrayView bytes(json);
  std::string decoded;
  if (const auto marked = QStringConverter::encodingForData(bytes); marked && json.size() <= maxFileBytes) {
    QStringDecoder decoder(*marked);
    decoded = QString(decoder(bytes)).toStdString();
    json = decoder.hasError() ? json : decoded;
  }
  const JsonTree tree(json);
  requireKnownFormat(tree.root());
  Model model;
  Reader::read(tree.root(), model);
  return model;
}

Value readCell(std::string_view cell) {
  const QByteArrayView trimmed = QByteArrayView(cell).trimmed();
  const std::string_view text(trimmed.data(), static_cast<std::size_t>(trimmed.size()));
  for (const bool truth : {true, false}) {
    if (trimmed.compare(truth ? "true" : "false", Qt::CaseInsensitive) == 0) {
      return truth;
    }
  }
  const bool hasPlus = text.starts_with('+') && !text.starts_with("+-");
  if (const Value number = readNumber(text.substr(hasPlus ? 1 : 0)); number.isNumber()) {
    // "Nan" and "Infinity" are more likely words: only the trace's own spellings are numbers.
    return std::isfinite(number.number()) || text.substr(hasPlus ? 1 : 0) == toText(number) ? number : Value(cell);
  }
  if (!text.starts_with('[') && !text.starts_with('{')) {
    return cell;
  }
  try {
    const JsonTree tree(text);
    return holdsNull(tree.root()) ? Value(cell) : tree.root().value();
  } catch (const FormatError&) {
    return cell;
  }
}

std::optional<Value> readJsonValue(std::string_view text) {
  const Value wrapped = readCell("[" + std::string(text) + "]");
  return wrapped.isList() && wrapped.items().size() == 1 ? std::optional(wrapped.items().front()) : std::nullopt;
}

} // namespace devs::model
