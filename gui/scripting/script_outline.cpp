#include "scripting/script_outline.h"

#include "script/tokens.h"

#include <vector>

namespace devs::gui {

namespace {

constexpr auto nowhere = std::string_view::npos;

using script::Tokens;

/// The last token of the block that begins at `first`; `first` itself if that opens none.
std::size_t endOfBlock(const Tokens& tokens, std::size_t first) {
  int depth = 0;
  for (std::size_t at = first; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at].text;
    depth += token == "function" || token == "if" || token == "do" || token == "repeat" ? 1 : 0;
    depth -= token == "end" || token == "until" ? 1 : 0;
    if (depth <= 0) {
      return at;
    }
  }
  return tokens.size() - 1;
}

void addFieldsOf(std::string_view table, const Tokens& tokens, std::size_t first, std::size_t last,
                 std::set<std::string>& fields) {
  for (std::size_t at = first; at < last; ++at) {
    if (tokens[at].is(table) && !tokens[at - 1].is(".") && tokens[at + 1].is(".") && tokens[at + 2].isName()) {
      fields.emplace(tokens[at + 2].text);
    }
  }
}

/// The keys in `return { … }`, or in `name = { … }` where the function ends with `return name`.
void addInitialKeys(const Tokens& tokens, std::size_t first, std::size_t last, std::set<std::string>& keys) {
  const std::string_view returned = tokens[last - 2].is("return") ? tokens[last - 1].text : "return";
  addFieldsOf(returned, tokens, first, last, keys);
  int depth = 0;
  bool isState = false;
  for (std::size_t at = first; at < last; ++at) {
    if (tokens[at].is("{") && depth++ == 0) {
      isState = tokens[at - 1].is("return") || (tokens[at - 1].is("=") && tokens[at - 2].is(returned));
    } else if (tokens[at].is("}")) {
      --depth;
    } else if (isState && depth == 1 && tokens[at + 1].is("=") && tokens[at].isName()) {
      keys.emplace(tokens[at].text);
    }
  }
}

/// Moves `at` back over the whole comment lines that come just before it, but not past `limit`.
std::size_t includeCommentsAbove(std::string_view source, std::size_t at, std::size_t limit) {
  while (at > limit + 1 && source[at - 1] == '\n') {
    const std::size_t line = source.rfind('\n', at - 2) + 1;
    if (line < limit || !source.substr(line).starts_with("--") ||
        source.substr(line, at - line).find("]]") != nowhere) {
      break;
    }
    at = line;
  }
  return at;
}

void appendParagraph(std::string& text, std::string_view source) {
  const std::size_t first = source.find_first_not_of(" \t\r\n;");
  if (first != nowhere) {
    text.append(text.empty() ? "" : "\n\n")
        .append(source.substr(first, source.find_last_not_of(" \t\r\n") + 1 - first));
  }
}

} // namespace

ScriptOutline outlineScript(std::string_view source) {
  static const std::set<std::string_view> known{"init", "ta", "output", "internal", "external", "confluent"};
  const Tokens tokens(source);
  ScriptOutline outline;
  std::size_t taken = 0;
  for (std::size_t first = 0, last = 0; first < tokens.size(); first = last + 1) {
    last = endOfBlock(tokens, first);
    const std::string_view name = tokens[first + 1].text;
    if (!tokens[first].is("function") || tokens[first - 1].is("local") || !known.contains(name)) {
      continue;
    }
    const std::size_t begin = includeCommentsAbove(source, tokens[first].text.data() - source.data(), taken);
    appendParagraph(outline.rest, source.substr(taken, begin - taken));
    taken = tokens[last].text.data() + tokens[last].text.size() - source.data();
    outline.functions[std::string(name)] = source.substr(begin, taken - begin);
    if (name == "init") {
      addInitialKeys(tokens, first, last, outline.variables);
    } else {
      addFieldsOf(tokens[first + 3].text, tokens, first, last, outline.variables);
    }
  }
  appendParagraph(outline.rest, source.substr(taken));
  addFieldsOf("s", tokens, 0, tokens.size(), outline.variables);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].isName() && !tokens.isField(at)) {
      outline.words.emplace(tokens[at].text);
    }
  }
  return outline;
}

bool endsInCommentOrString(std::string_view source) { return Tokens(source).endsOpen(); }

} // namespace devs::gui
