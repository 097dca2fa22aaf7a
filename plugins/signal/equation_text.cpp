#include "equation_text.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace devs::qss {
namespace {

constexpr std::string_view blanks = " \t\r";

std::string_view stripped(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool isWordLetter(char letter) { return Syntax::spellName(std::string{'a', letter}).size() == 2; }

std::size_t lengthOfWord(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, isWordLetter) - text.begin());
}

/// Takes a keyword from the front, unless it is a name that is being defined.
bool takeKeyword(std::string_view& text, std::string_view keyword) {
  const std::string_view rest = stripped(text.substr(std::min(keyword.size(), text.size())));
  if (text.substr(0, lengthOfWord(text)) != keyword || rest.starts_with('=') || rest.starts_with('\'') ||
      rest.starts_with("(0)")) {
    return false;
  }
  text = rest;
  return true;
}

std::vector<std::string_view> partsOf(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) {
    parts.push_back(stripped({part.begin(), part.end()}));
  }
  return parts;
}

/// A name with primes gets the backquotes that the language of expressions needs.
Syntax readExpression(std::string_view text) {
  std::string quoted;
  while (!text.empty()) {
    const std::size_t word = lengthOfWord(text);
    const std::size_t end = word > 0 ? std::min(text.find_first_not_of('\'', word), text.size()) : 1;
    quoted += word > 0 && end > word ? Syntax::spellName(text.substr(0, end)) : std::string(text.substr(0, end));
    text.remove_prefix(end);
  }
  return Syntax::parse(quoted);
}

/// Books and other programs spell some signs differently.
std::string withPlainSigns(std::string_view written) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> signs{{{"−", "-"},
                                                                                 {"–", "-"},
                                                                                 {"’", "'"},
                                                                                 {"′", "'"},
                                                                                 {"″", "''"},
                                                                                 {"×", "*"},
                                                                                 {"·", "*"},
                                                                                 {"**", "^"},
                                                                                 {"≤", "<="},
                                                                                 {"≥", ">="},
                                                                                 {"²", "^2"}}};
  std::string text;
  while (!written.empty()) {
    const auto* sign = std::ranges::find_if(signs, [&](const auto& known) { return written.starts_with(known.first); });
    text += sign != signs.end() ? sign->second : written.substr(0, 1);
    written.remove_prefix(sign != signs.end() ? sign->first.size() : 1);
  }
  return text;
}

/// "dx/dt" becomes "x'", and "d2x/dt2" becomes "x''".
std::string withPrimes(std::string_view written) {
  std::string text;
  while (!written.empty()) {
    const std::string_view word = written.substr(0, std::max<std::size_t>(lengthOfWord(written), 1));
    written.remove_prefix(word.size());
    const bool isSecond = word.starts_with("d2");
    const std::string_view over = isSecond ? "/dt2" : "/dt";
    if (word.size() > 1 && word.starts_with('d') && written.starts_with(over) &&
        lengthOfWord(written.substr(1)) + 1 == over.size()) {
      text.append(word.substr(isSecond ? 2 : 1)).append(isSecond ? 2 : 1, '\'');
      written.remove_prefix(over.size());
    } else {
      text += word;
    }
  }
  return text;
}

/// As "m * x'' + k * x = 0", which gives the highest derivative on its left.
std::optional<EquationText::Definition> readImplicit(std::string_view left, std::string_view right, int line) {
  if (left.find('\'') == std::string_view::npos || left.ends_with("(0)") || left.ends_with("(t)")) {
    return std::nullopt;
  }
  Syntax side = readExpression(left);
  if (side.kind == Syntax::Kind::Name) {
    return std::nullopt;
  }
  std::string highest;
  side.forEach([&](const Syntax& node) {
    if (std::ranges::count(node.name, '\'') > std::ranges::count(highest, '\'')) {
      highest = node.name;
    }
  });
  Syntax difference{.kind = Syntax::Kind::Call, .name = "-", .operands = {std::move(side), readExpression(right)}};
  return EquationText::Definition{highest, std::move(difference), line, true};
}

/// "x" or "x''".
std::string readDefinedName(std::string_view written) {
  std::string name(written);
  const std::string_view word = std::string_view(name).substr(0, name.find_last_not_of('\'') + 1);
  if (word.empty() || Syntax::spellName(word) != word) {
    throw std::invalid_argument("needs a lone name, x' or x(0) before '=', and not '" + std::string(written) + "'");
  }
  return name;
}

EquationText::Definition readDefinition(std::string_view text, int line, bool* isInitial = nullptr) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw std::invalid_argument("needs '=', as in x' = -x");
  }
  const std::string primed = withPrimes(stripped(text.substr(0, equals)));
  std::string_view left = primed;
  const std::string_view right = stripped(text.substr(equals + 1));
  if (auto implicit = isInitial != nullptr ? readImplicit(left, right, line) : std::nullopt) {
    return std::move(*implicit);
  }
  if (isInitial != nullptr && left.ends_with("(0)")) {
    *isInitial = true;
    left = stripped(left.substr(0, left.size() - 3));
  }
  return {readDefinedName(left), readExpression(right), line};
}

EquationText::When readWhen(std::string_view text, int line) {
  const std::size_t end = std::min(text.find(':'), text.find(" then "));
  if (end == std::string_view::npos) {
    throw std::invalid_argument("needs ':' and an action, as in when h < 0: v = -v");
  }
  EquationText::When when{readExpression(text.substr(0, end)), line};
  for (std::string_view action : partsOf(text.substr(end + (text[end] == ':' ? 1 : 6)), ';')) {
    if (takeKeyword(action, "emit")) {
      const bool hasValue = action.find('=') != std::string_view::npos;
      when.emissions.push_back(hasValue ? readDefinition(action, line)
                                        : EquationText::Definition{readDefinedName(action), {.value = 1}, line});
    } else if (!action.empty()) {
      when.resets.push_back(readDefinition(action, line));
    }
  }
  if (when.resets.empty() && when.emissions.empty()) {
    throw std::invalid_argument("needs its actions on the same line, as in when h < 0: v = -v");
  }
  return when;
}

void readLine(std::string_view text, int line, EquationText& into) {
  while (!text.empty()) {
    if (takeKeyword(text, "when")) {
      into.whens.push_back(readWhen(text, line));
      return;
    }
    const std::size_t end = std::min(text.find(';'), text.size());
    std::string_view statement = stripped(text.substr(0, end));
    text = stripped(text.substr(std::min(end + 1, text.size())));
    if (takeKeyword(statement, "output")) {
      for (const std::string_view name : partsOf(statement, ',')) {
        into.outputs.push_back({readDefinedName(name), {}, line});
      }
    } else if (bool isInitial = false; !statement.empty()) {
      takeKeyword(statement, "parameter");
      EquationText::Definition definition = readDefinition(statement, line, &isInitial);
      (isInitial ? into.initials : into.definitions).push_back(std::move(definition));
    }
  }
}

} // namespace

void rejectLine(int line, const std::string& reason) {
  throw LineError("has a fault: line " + std::to_string(line) + ' ' + reason);
}

EquationText::EquationText(std::string_view text) {
  constexpr std::size_t mostDefinitions = 2000;
  for (int line = 0; const std::string_view written : partsOf(text, '\n')) {
    ++line;
    try {
      readLine(withPlainSigns(stripped(written.substr(0, written.find('#')))), line, *this);
    } catch (const std::invalid_argument& error) {
      rejectLine(line, error.what());
    }
    if (definitions.size() + initials.size() + whens.size() > mostDefinitions) {
      rejectLine(line, "passes the limit of " + std::to_string(mostDefinitions) +
                           " equations. For many like states, use an array");
    }
  }
}

} // namespace devs::qss
