#include "model/address.h"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace devs::model {

namespace {

constexpr std::string_view afterStep = "/.";
constexpr std::string_view afterName = ".";

/// The length of the quoted name that starts `text`, if one of `delimiters` or the end follows it. Otherwise 0.
std::size_t quotedLength(std::string_view text, std::string_view delimiters) {
  if (!text.starts_with('"')) {
    return 0;
  }
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') {
    at += text[at] == '\\' ? 2 : 1;
  }
  const std::size_t end = at + 1;
  const bool endsThere =
      end == text.size() || (end < text.size() && delimiters.find(text[end]) != std::string_view::npos);
  return endsThere ? end : 0;
}

std::string quotedIfNeeded(const std::string& name, std::string_view delimiters) {
  if (!name.starts_with('"') && name.find_first_of(delimiters) == std::string::npos) {
    return name;
  }
  std::ostringstream text;
  text << std::quoted(name);
  return text.str();
}

class AddressParser {
public:
  AddressParser(std::string_view text, bool readsQuotes) : rest_(text), readsQuotes_(readsQuotes) {}

  std::optional<Address> parse() {
    const std::string aggregate = takeAggregate();
    Address address{.source = takeSource(), .aggregate = aggregate};
    address.hasPath = rest_.starts_with('/');
    while (take('/') && !rest_.empty() && !rest_.starts_with('.')) {
      address.steps.push_back(IndexedName::parse(takeName(afterStep)));
    }
    if (!address.hasPath || take('.')) {
      address.name = takeName(afterName);
    }
    while (take('.')) {
      address.fields.push_back(takeName(afterName));
    }
    return sawEmptyName_ ? std::nullopt : std::optional(std::move(address));
  }

private:
  bool take(char mark) {
    if (!rest_.starts_with(mark)) {
      return false;
    }
    rest_.remove_prefix(1);
    return true;
  }

  std::string takeAggregate() {
    for (const std::string aggregate : {"sum", "mean", "min", "max"}) {
      if (rest_.starts_with(aggregate + '(') && rest_.ends_with(')') && rest_.find('/') != std::string_view::npos) {
        rest_ = rest_.substr(aggregate.size() + 1, rest_.size() - aggregate.size() - 2);
        return aggregate;
      }
    }
    return {};
  }

  std::string takeSource() {
    for (const std::string source : {"state", "input", "output"}) {
      if (rest_.starts_with(source + ":/")) {
        rest_.remove_prefix(source.size() + 1);
        return source;
      }
    }
    return {};
  }

  std::string takeName(std::string_view delimiters) {
    const std::size_t quoted = readsQuotes_ ? quotedLength(rest_, delimiters) : 0;
    std::string name(rest_.substr(0, quoted > 0 ? quoted : rest_.find_first_of(delimiters)));
    rest_.remove_prefix(name.size());
    if (quoted > 0) {
      std::istringstream(name) >> std::quoted(name);
    }
    sawEmptyName_ = sawEmptyName_ || name.empty();
    return name;
  }

  std::string_view rest_;
  bool readsQuotes_;
  bool sawEmptyName_ = false;
};

/// `reserved` are further characters that a name must have quotes for.
std::string formatAddress(const Address& address, const std::string& reserved) {
  std::string text = address.source.empty() ? "" : address.source + ':';
  if (address.hasPath && address.steps.empty()) {
    text += '/';
  }
  for (const Address::Step& step : address.steps) {
    text += '/' + quotedIfNeeded(step.format(), reserved + std::string(afterStep));
  }
  if (!address.name.empty()) {
    text += address.hasPath ? "." : "";
    text += quotedIfNeeded(address.name, reserved + std::string(afterName));
  }
  for (const std::string& field : address.fields) {
    text += '.' + quotedIfNeeded(field, reserved + std::string(afterName));
  }
  return address.aggregate.empty() ? text : address.aggregate + '(' + text + ')';
}

/// The positions of `separator` outside quoted names.
std::vector<std::size_t> separatorsIn(std::string_view text, char separator) {
  const std::string delimiters = std::string(afterStep) + separator + " )";
  std::vector<std::size_t> positions;
  std::size_t at = 0;
  while (at < text.size()) {
    if (text[at] == separator) {
      positions.push_back(at);
    }
    const bool startsName = at == 0 || afterStep.find(text[at - 1]) != std::string_view::npos;
    const std::size_t quoted = startsName ? quotedLength(text.substr(at), delimiters) : 0;
    at += std::max<std::size_t>(quoted, 1);
  }
  return positions;
}

AddressAndRest splitAt(std::string_view text, std::size_t separator) {
  return {text.substr(0, separator), text.substr(separator + 1)};
}

} // namespace

std::optional<Address> Address::parse(std::string_view text) { return AddressParser(text, true).parse(); }

std::optional<Address> Address::parseWithoutQuotes(std::string_view text) { return AddressParser(text, false).parse(); }

Address Address::require(std::string_view text) {
  std::optional<Address> address = parse(text);
  if (!address) {
    throw std::invalid_argument("'" + std::string(text) + "' is not a path and a name, such as /station.waiting");
  }
  return std::move(*address);
}

Address Address::of(std::string_view path, std::string name) {
  Address address{.name = std::move(name)};
  std::ranges::transform(namesAlong(path), std::back_inserter(address.steps), &IndexedName::parse);
  return address;
}

std::string Address::format() const { return formatAddress(*this, ""); }

std::string Address::formatForSetting() const {
  Address shortest = *this;
  shortest.hasPath = !steps.empty() || name.empty();
  return formatAddress(shortest, "=");
}

std::string Address::formatQuantity() const {
  return Address{.hasPath = false, .name = name, .fields = fields}.format();
}

std::string Address::path() const {
  std::string text;
  for (const Step& step : steps) {
    text += '/' + step.format();
  }
  return text.empty() ? "/" : text;
}

std::vector<std::string> namesAlong(std::string_view path) {
  std::vector<std::string> names;
  while (path.size() > 1) {
    names.emplace_back(path.substr(1, path.find('/', 1) - 1));
    path.remove_prefix(names.back().size() + 1);
  }
  return names;
}

std::optional<std::string> nameWithin(std::string_view level, std::string_view path) {
  const std::vector<std::string> above = namesAlong(level);
  const std::vector<std::string> names = namesAlong(path);
  if (level.empty() || names.size() <= above.size() || !std::equal(above.begin(), above.end(), names.begin())) {
    return std::nullopt;
  }
  return names[above.size()];
}

AddressAndRest splitSetting(std::string_view text) {
  const std::vector<std::size_t> signs = separatorsIn(text, '=');
  return signs.empty() ? AddressAndRest{text} : splitAt(text, signs.front());
}

AddressAndRest splitResponse(std::string_view text) {
  const std::vector<std::size_t> colons = separatorsIn(text, ':');
  const bool hasStatistic = !colons.empty() && !text.substr(colons.back()).starts_with(":/");
  return hasStatistic ? splitAt(text, colons.back()) : AddressAndRest{text};
}

std::string overrideName(std::string_view address) {
  const std::optional<Address> parsed = Address::parse(address);
  return parsed ? parsed->formatForSetting() : std::string(address);
}

} // namespace devs::model
