#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace devs::gui {

/// What can be told of a script from its text, without running it. The text may be unfinished.
struct ScriptOutline {
  /// The source of `init`, `ta`, `output` and the transitions, each with the comment lines just above it.
  std::map<std::string, std::string, std::less<>> functions{};
  /// All the other source.
  std::string rest{};
  /// The keys of the table that `init` spells out, and the fields that are used on the state.
  std::set<std::string> variables{};
  /// Every name that occurs, other than those of fields.
  std::set<std::string> words{};
};

ScriptOutline outlineScript(std::string_view source);

/// Whether the end of `source` lies within a comment or a string.
bool endsInCommentOrString(std::string_view source);

} // namespace devs::gui
