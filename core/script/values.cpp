#include "script/values.h"

#include "script/deadline.h"
#include "script/length.h"
#include "script/read_only.h"
#include "script/sandbox.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace devs::script {

namespace {

constexpr std::size_t deepestValue = 200;
constexpr lua_Integer longestShown = 100;
/// Tables may be shared, so a few dozen of them can spell out a value of any size.
constexpr std::size_t largestValueMiB = 256;

class ValueReader {
public:
  /// Each level also accepts what the one before it does.
  enum class Accept : std::uint8_t { Values, AnyShape, Anything };

  ValueReader(lua_State* lua, Accept accept, Detail detail = Detail::Whole)
      : lua_(lua), accept_(accept), detail_(detail) {}

  Value readWhole(int index) {
    Value value = read(lua_absindex(lua_, index));
    if (tooLarge()) {
      return unfit(Accept::AnyShape, "a value of more than " + std::to_string(largestValueMiB) + " MiB");
    }
    return value;
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
  [[nodiscard]] bool tooLarge() const { return bytes_ > largestValueMiB << 20; }

  [[nodiscard]] Value unfit(Accept needed, const std::string& what) const {
    if (accept_ < needed) {
      throw std::invalid_argument(what);
    }
    return '<' + what + '>';
  }

  Value read(int index) {
    bytes_ += sizeof(Value);
    switch (lua_type(lua_, index)) {
    case LUA_TNIL:
      return {};
    case LUA_TBOOLEAN:
      return lua_toboolean(lua_, index) != 0;
    case LUA_TNUMBER:
      if (accept_ != Accept::Values && lua_tonumber(lua_, index) == settledDuration) {
        return "settled";
      }
      return lua_isinteger(lua_, index) != 0 ? Value(lua_tointeger(lua_, index)) : Value(lua_tonumber(lua_, index));
    case LUA_TSTRING:
      bytes_ += sizeof(std::string) + lua_rawlen(lua_, index);
      return tooLarge() ? Value(false) : Value(viewText(lua_, index));
    case LUA_TTABLE:
      return readTable(index);
    default:
      return unfit(Accept::Anything, lua_isfunction(lua_, index) ? "a function" : "a bag");
    }
  }

  Value readTable(int index) {
    constexpr std::size_t tableOverhead = 64;
    bytes_ += tableOverhead;
    const void* identity = lua_topointer(lua_, index);
    if (std::ranges::find(open_, identity) != open_.end()) {
      return unfit(Accept::AnyShape, "a table that contains itself");
    }
    if (open_.size() == deepestValue) {
      return unfit(Accept::AnyShape, "tables nested more than " + std::to_string(deepestValue) + " deep");
    }
    luaL_checkstack(lua_, 6, nullptr);
    lua_pushvalue(lua_, index);
    const int table = lua_gettop(lua_);
    if (lua_getmetatable(lua_, table) != 0) {
      lua_pop(lua_, 1);
      if (accept_ != Accept::Anything && !isReadOnly(lua_, table)) {
        throw std::invalid_argument("a table with a metatable");
      }
      seeThrough(lua_, table);
    }
    open_.push_back(identity);
    Value value;
    if (const lua_Integer length = detail_ == Detail::Whole ? 0 : lengthOf(lua_, table); length > longestShown) {
      value = readEnds(table, length);
    } else {
      value = isList(table) ? readList(table) : readRecord(table);
    }
    open_.pop_back();
    lua_settop(lua_, table - 1);
    return value;
  }

  /// Whether the keys are exactly 1 to n.
  bool isList(int table) {
    lua_Integer count = 0;
    lua_Integer greatest = 0;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
      const lua_Integer key = lua_isinteger(lua_, -2) != 0 ? lua_tointeger(lua_, -2) : 0;
      if (key < 1) {
        lua_pop(lua_, 2);
        return false;
      }
      greatest = std::max(greatest, key);
      ++count;
    }
    return count == greatest;
  }

  Value readList(int table) {
    const auto size = static_cast<lua_Integer>(lua_rawlen(lua_, table));
    std::vector<Value> items;
    items.reserve(size);
    for (lua_Integer at = 1; at <= size && !tooLarge(); ++at) {
      lua_rawgeti(lua_, table, at);
      items.push_back(read(table + 1));
      lua_pop(lua_, 1);
    }
    return Value::list(std::move(items));
  }

  Value readEnds(int table, lua_Integer length) {
    constexpr lua_Integer each = 5;
    std::vector<Value> items;
    for (lua_Integer shown = 1; shown <= 2 * each; ++shown) {
      lua_rawgeti(lua_, table, shown <= each ? shown : length - 2 * each + shown);
      const Value item = read(table + 1);
      items.push_back(item.isNone() ? "<nil>" : item);
      lua_pop(lua_, 1);
    }
    items.insert(items.begin() + each, "<" + std::to_string(length - 2 * each) + " more>");
    return Value::list(std::move(items));
  }

  Value readRecord(int table) {
    constexpr std::size_t usualCount = 6;
    std::vector<Field> fields;
    fields.reserve(usualCount);
    for (lua_pushnil(lua_); !tooLarge() && lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
      const int key = table + 1;
      const bool integerKey = lua_isinteger(lua_, key) != 0;
      const int keyType = lua_type(lua_, key);
      if (!integerKey && keyType != LUA_TSTRING && (accept_ == Accept::Values || keyType >= LUA_TTABLE)) {
        return unfit(Accept::AnyShape, "a table with a key that is neither a text nor an integer");
      }
      std::string name = keyType == LUA_TSTRING ? std::string(viewText(lua_, key)) : toText(read(key));
      bytes_ += sizeof(Field) + name.size();
      fields.push_back({std::move(name), read(key + 1), integerKey});
    }
    const std::size_t count = fields.size();
    std::ranges::sort(fields, {}, &Field::name);
    Value record = Value::record(std::move(fields));
    if (record.values().size() != count) {
      return unfit(Accept::AnyShape, "a table with a number and a text for keys that read the same");
    }
    return record;
  }

  lua_State* lua_;
  Accept accept_;
  Detail detail_;
  std::size_t bytes_ = 0;
  /// The tables that are being read, outermost first.
  std::vector<const void*> open_;
};

void pushFieldKey(lua_State* lua, const FieldKey& field) {
  if (field.integerKey) {
    lua_Integer key = 0;
    std::from_chars(field.name.data(), field.name.data() + field.name.size(), key);
    lua_pushinteger(lua, key);
  } else {
    pushText(lua, field.name);
  }
}

} // namespace

void pushValue(lua_State* lua, const Value& value) {
  switch (value.kind()) {
  case Value::Kind::None:
    lua_pushnil(lua);
    break;
  case Value::Kind::Boolean:
    lua_pushboolean(lua, value.boolean() ? 1 : 0);
    break;
  case Value::Kind::Integer:
    lua_pushinteger(lua, value.integer());
    break;
  case Value::Kind::Real:
    lua_pushnumber(lua, value.number());
    break;
  case Value::Kind::Text:
    pushText(lua, value.text());
    break;
  case Value::Kind::List: {
    luaL_checkstack(lua, 3, nullptr);
    lua_createtable(lua, static_cast<int>(value.items().size()), 0);
    lua_Integer at = 0;
    for (const Value& item : value.items()) {
      pushValue(lua, item);
      lua_rawseti(lua, -2, ++at);
    }
    break;
  }
  case Value::Kind::Record: {
    luaL_checkstack(lua, 4, nullptr);
    const std::span<const FieldKey> keys = value.keys();
    lua_createtable(lua, 0, static_cast<int>(keys.size()));
    for (std::size_t index = 0; index < keys.size(); ++index) {
      pushFieldKey(lua, keys[index]);
      pushValue(lua, value.values()[index]);
      lua_rawset(lua, -3);
    }
    break;
  }
  }
}

Value takeValue(lua_State* lua, int index, std::size_t* bytes) {
  ValueReader reader(lua, ValueReader::Accept::Values);
  Value value = reader.readWhole(index);
  if (bytes != nullptr) {
    *bytes += reader.bytes();
  }
  return value;
}

Value takeVariable(lua_State* lua, int index, Detail detail) {
  return ValueReader(lua, ValueReader::Accept::AnyShape, detail).readWhole(index);
}

Value showValue(lua_State* lua, int index) { return ValueReader(lua, ValueReader::Accept::Anything).readWhole(index); }

} // namespace devs::script
