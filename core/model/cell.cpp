#include "model/json.h"
#include "model/json_tree.h"

#include <QByteArrayView>

#include <cmath>

namespace devs::model {

namespace {

bool holdsNull(Json json) {
  for (const Json child : json) {
    if (holdsNull(child)) {
      return true;
    }
  }
  return json.is(Json::Kind::Null);
}

} // namespace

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
