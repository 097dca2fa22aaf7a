#include "scripting/script_outline.h"

#include "editing/lua_text.h"

#include <vector>

namespace devs::gui {

namespace {

constexpr auto nowhere = std::string_view::npos;

bool isLuaNameCharacter(char character) {
  return character == '_' || (character >= '0' && character <= '9') || (character >= 'a' && character <= 'z') ||
         (character >= 'A' && character <= 'Z');
}

/// If a comment or a string begins at `at`, where it ends, or `nowhere` if it does not. Otherwise `at`.
std::size_t skipCommentOrString(std::string_view source, std::size_t at) {
  const bool isComment = source.substr(at).starts_with("--");
  const std::size_t bracket = isComment ? at + 2 : at;
  if (source.substr(bracket).starts_with('[')) {
    const std::size_t second = source.find_first_not_of('=', bracket + 1);
    if (second != nowhere && source[second] == '[') {
      const std::string closer = ']' + std::string(second - bracket - 1, '=') + ']';
      const std::size_t found = source.find(closer, second);
      return found == nowhere ? nowhere : found + closer.size();
    }
  }
  if (isComment) {
    return source.find('\n', at);
  }
  if (source[at] != '"' && source[at] != '\'') {
    return at;
  }
  for (std::size_t end = at + 1; end < source.size(); end += source[end] == '\\' ? 2 : 1) {
    if (source[end] == source[at] || source[end] == '\n') {
      return end + 1;
    }
  }
  return nowhere;
}

/// Names, numbers and single signs, as views into the source.
struct LuaTokens {
  explicit LuaTokens(std::string_view source) {
    for (std::size_t at = 0; at < source.size();) {
      std::size_t end = skipCommentOrString(source, at);
      endsOpen = end == nowhere;
      if (end == at) {
        const bool isWord = isLuaNameCharacter(source[at]);
        for (++end; end < source.size() && (isWord ? isLuaNameCharacter(source[end]) : isPair(source, at, end));) {
          ++end;
        }
        if (source[at] > ' ') {
          list.push_back(source.substr(at, end - at));
        }
      }
      at = end;
    }
  }

  /// ".." and "==" must not pass for a field's dot or an assignment.
  static bool isPair(std::string_view source, std::size_t first, std::size_t next) {
    return source[first] == source[next] && (source[first] == '.' || source[first] == '=');
  }
  /// Empty beyond either end.
  std::string_view operator[](std::size_t index) const { return index < list.size() ? list[index] : ""; }

  std::vector<std::string_view> list;
  bool endsOpen = false;
};

/// The last token of the block that begins at `first`; `first` itself if that opens none.
std::size_t endOfBlock(const LuaTokens& tokens, std::size_t first) {
  int depth = 0;
  for (std::size_t at = first; at < tokens.list.size(); ++at) {
    const std::string_view token = tokens[at];
    depth += token == "function" || token == "if" || token == "do" || token == "repeat" ? 1 : 0;
    depth -= token == "end" || token == "until" ? 1 : 0;
    if (depth <= 0) {
      return at;
    }
  }
  return tokens.list.size() - 1;
}

void addFieldsOf(std::string_view table, const LuaTokens& tokens, std::size_t first, std::size_t last,
                 std::set<std::string>& fields) {
  for (std::size_t at = first; at < last; ++at) {
    if (tokens[at] == table && tokens[at - 1] != "." && tokens[at + 1] == "." && isLuaName(tokens[at + 2])) {
      fields.emplace(tokens[at + 2]);
    }
  }
}

/// The keys in `return { … }`, or in `name = { … }` where the function ends with `return name`.
void addInitialKeys(const LuaTokens& tokens, std::size_t first, std::size_t last, std::set<std::string>& keys) {
  const std::string_view returned = tokens[last - 2] == "return" ? tokens[last - 1] : "return";
  addFieldsOf(returned, tokens, first, last, keys);
  int depth = 0;
  bool isState = false;
  for (std::size_t at = first; at < last; ++at) {
    if (tokens[at] == "{" && depth++ == 0) {
      isState = tokens[at - 1] == "return" || (tokens[at - 1] == "=" && tokens[at - 2] == returned);
    } else if (tokens[at] == "}") {
      --depth;
    } else if (isState && depth == 1 && tokens[at + 1] == "=" && isLuaName(tokens[at])) {
      keys.emplace(tokens[at]);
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
  const LuaTokens tokens(source);
  ScriptOutline outline;
  std::size_t taken = 0;
  for (std::size_t first = 0, last = 0; first < tokens.list.size(); first = last + 1) {
    last = endOfBlock(tokens, first);
    const std::string_view name = tokens[first + 1];
    if (tokens[first] != "function" || tokens[first - 1] == "local" || !known.contains(name)) {
      continue;
    }
    const std::size_t begin = includeCommentsAbove(source, tokens[first].data() - source.data(), taken);
    appendParagraph(outline.rest, source.substr(taken, begin - taken));
    taken = tokens[last].data() + tokens[last].size() - source.data();
    outline.functions[std::string(name)] = source.substr(begin, taken - begin);
    if (name == "init") {
      addInitialKeys(tokens, first, last, outline.variables);
    } else {
      addFieldsOf(tokens[first + 3], tokens, first, last, outline.variables);
    }
  }
  appendParagraph(outline.rest, source.substr(taken));
  addFieldsOf("s", tokens, 0, tokens.list.size(), outline.variables);
  for (std::size_t at = 0; at < tokens.list.size(); ++at) {
    if (isLuaName(tokens[at]) && tokens[at - 1] != "." && tokens[at - 1] != ":") {
      outline.words.emplace(tokens[at]);
    }
  }
  return outline;
}

bool endsInCommentOrString(std::string_view source) { return LuaTokens(source).endsOpen; }

} // namespace devs::gui
