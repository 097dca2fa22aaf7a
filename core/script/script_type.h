#pragma once

#include "script/limits.h"

#include <devs/atomic_type.h>

#include <optional>
#include <string>
#include <vector>

namespace devs::script {

struct Module {
  std::string name;
  std::string source;
};

struct Definition {
  /// Whether the script or one of its modules does.
  [[nodiscard]] bool usesStructure() const;

  std::string name{};
  std::string source{};
  Ports ports{};
  /// Names with their defaults. All are live.
  std::vector<Field> parameters{};
  /// If empty, `custom` where the script defines `confluent`, and otherwise `internal-first`.
  std::optional<Confluence> confluence{};
  Clock clock = Clock::Transition;
  /// What `require` gives, each after those that it needs.
  std::vector<Module> modules{};
  /// As the user wrote it, and as an expression over `s` and `p`. The strict checks verify it.
  std::string invariantText{};
  std::string invariant{};
  /// Only `internal` may emit.
  bool isStrictMealy = false;
  /// For the code of a state diagram, which calls `arrowReporter` with the number of each arrow that it takes.
  std::size_t arrowCount = 0;
  /// What messages say in place of each line's number. It may be empty.
  std::vector<std::string> lineNames{};
};

inline constexpr const char* arrowReporter = "__took";

/// For faults that are found from a script's text if they can be, and otherwise as it runs.
inline constexpr const char* countdownRejection =
    "on the internal clock, ta counts from the last internal transition, so a time less now() falls due too early. "
    "Return at(time) instead";
inline constexpr const char* returnedOutputRejection =
    "output returns a value, which would be dropped. Send it with emit(port, value)";
inline constexpr const char* returnedStateRejection =
    " returns a new state, which would be dropped. Change s in place, as in s.n = s.n + 1";

inline constexpr const char* mealyRejection = " emits, but under the strict Mealy discipline only internal may";

/// What Lua finds wrong with the syntax of a chunk, with no place. Empty if nothing.
std::string syntaxErrorIn(std::string_view source);

/// Compiles the script and runs its top level, or throws ScriptError.
AtomicTypePtr makeScriptType(Definition definition, const Limits& limits = {});

} // namespace devs::script
