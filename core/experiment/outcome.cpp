#include "experiment/outcome.h"

#include <devs/value.h>

#include <charconv>

namespace devs::experiment {

namespace {

constexpr char errorMark = '!';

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
  std::string text = std::to_string(outcome.scenario) + ' ' + std::to_string(outcome.replication) + ' ';
  for (const double value : outcome.values) {
    text += toText(value) + ' ';
  }
  return outcome.failed() ? text + errorMark + outcome.error : text;
}

std::optional<Outcome> decode(std::string_view text) {
  Outcome outcome;
  if (!takeNumber(text, outcome.scenario) || !takeNumber(text, outcome.replication)) {
    return std::nullopt;
  }
  if (text.starts_with(errorMark)) {
    outcome.error = text.substr(1);
    return outcome;
  }
  do {
    if (!takeNumber(text, outcome.values.emplace_back())) {
      return std::nullopt;
    }
  } while (!text.empty());
  return outcome;
}

} // namespace devs::experiment
