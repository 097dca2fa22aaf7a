#pragma once

#include "script/script_type.h"

namespace devs::script {

/// The bytes that the kernel keeps for one scripted atomic. Its tables live in the interpreter.
std::size_t scriptStateSize();

/// Runs the script in an interpreter of its own, whose memory counts with the other scripts' in `workspace`.
std::unique_ptr<Behaviour> makeScriptBehaviour(const Definition& definition, const Limits& limits,
                                               Workspace& workspace);

} // namespace devs::script
