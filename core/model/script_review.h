#pragma once

#include "model/model.h"

namespace devs::model {

struct ScriptMistake {
  int line;
  std::string reason;
};

/// What the text of a scripted type shows to be wrong, though Lua would run it without a word: a function that is never
/// called, a result that is dropped, or a parameter or a port that does not exist. The script must compile.
std::vector<ScriptMistake> reviewScript(const Type& type);

} // namespace devs::model
