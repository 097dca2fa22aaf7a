#include "scripting/markdown.h"

#include <algorithm>

namespace devs::gui {
namespace {

/// More backticks in a row than `text` has.
std::string fenceFor(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char character : text) {
    run = character == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string withBackslashes(std::string_view text, std::string_view before) {
  std::string escaped;
  for (const char character : text) {
    if (before.find(character) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += character;
  }
  return escaped;
}

} // namespace

std::string codeSpan(std::string text) {
  std::ranges::replace_if(text, [](char character) { return character == '\n' || character == '\r'; }, ' ');
  const std::string fence = fenceFor(text, 1);
  const std::string padding = fence.size() > 1 || text.empty() ? " " : "";
  return fence + padding + text + padding + fence;
}

std::string codeBlock(const std::string& source) {
  const std::string fence = fenceFor(source, 3);
  return fence + "lua\n" + source + '\n' + fence + "\n\n";
}

std::string plainParagraph(std::string_view text) {
  return text.empty() ? "" : withBackslashes(text, "\\`*_[]<>#|&~$=+-") + "\n\n";
}

std::string markdownTable(const MarkdownRow& header, const std::vector<MarkdownRow>& rows) {
  std::string text;
  const auto append = [&text](const MarkdownRow& row) {
    for (const std::string& cell : row) {
      text += "| " + withBackslashes(cell, "|") + ' ';
    }
    text += "|\n";
  };
  append(header);
  append(MarkdownRow(header.size(), "---"));
  std::ranges::for_each(rows, append);
  return text + '\n';
}

} // namespace devs::gui
