#include "experiment/outcome.h"

#include "model/json.h"

#include <algorithm>
#include <charconv>

namespace devs::experiment {

namespace {

constexpr char errorMark = '!';
constexpr char remarksMark = '?';

/// Takes a number and the space after it from the front of `text`.
template <class Number> bool takeNumber(std::string_view& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  if (error != std::errc() || !text.starts_with(' ')) {
    return false;
  }
  text.remove_prefix(1);
  return true;
}

} // namespace

std::string encode(const Outcome& outcome) {
  std::string text = std::to_string(outcome.point) + ' ' + std::to_string(outcome.replication) + ' ';
  for (const double value : outcome.values) {
    text += toText(value) + ' ';
  }
  if (outcome.failed()) {
    return text + errorMark + outcome.error;
  }
  if (!outcome.remarks.empty()) {
    text += remarksMark + toJson(Value::list({outcome.remarks.begin(), outcome.remarks.end()}));
  }
  return text;
}

std::optional<Outcome> decode(std::string_view text) {
  Outcome outcome;
  if (!takeNumber(text, outcome.point) || !takeNumber(text, outcome.replication)) {
    return std::nullopt;
  }
  while (!text.empty() && !text.starts_with(errorMark) && !text.starts_with(remarksMark)) {
    if (!takeNumber(text, outcome.values.emplace_back())) {
      return std::nullopt;
    }
  }
  if (text.starts_with(errorMark)) {
    outcome.error = text.substr(1);
    return outcome;
  }
  const Value remarks = model::readCell(text.empty() ? "[]" : text.substr(1));
  if (outcome.values.empty() || !remarks.isList() || !std::ranges::all_of(remarks.items(), &Value::isText)) {
    return std::nullopt;
  }
  std::ranges::transform(remarks.items(), std::back_inserter(outcome.remarks), &Value::text);
  return outcome;
}

} // namespace devs::experiment
