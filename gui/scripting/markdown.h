#pragma once

#include <string>
#include <vector>

/// Pieces of Markdown, in which a user's text stays text.
namespace devs::gui {

using MarkdownRow = std::vector<std::string>;

std::string codeSpan(std::string text);
std::string codeBlock(const std::string& source);
std::string plainParagraph(std::string_view text);
std::string markdownTable(const MarkdownRow& header, const std::vector<MarkdownRow>& rows);

} // namespace devs::gui
