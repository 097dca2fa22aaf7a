#pragma once

#include "script/limits.h"

#include <devs/atomic_type.h>

#include <optional>
#include <string>
#include <vector>

namespace devs::script {

struct Definition {
  std::string name{};
  std::string source{};
  Ports ports{};
  /// Names with their defaults. All are live.
  std::vector<Field> parameters{};
  /// If empty, `custom` where the script defines `confluent`, and otherwise `internal-first`.
  std::optional<Confluence> confluence{};
  Clock clock = Clock::Transition;
};

/// Compiles the script and runs its top level, or throws ScriptError.
AtomicTypePtr makeScriptType(Definition definition, const Limits& limits = {});

} // namespace devs::script
