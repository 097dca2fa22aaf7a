#pragma once

#include "session/bench.h"

#include <stop_token>

namespace devs {

struct Verdict {
  [[nodiscard]] bool passed() const { return difference.empty(); }

  /// The first, or why the test could not be run to its end.
  std::string difference{};
  /// Where the run had got to by then. Empty if it never started.
  std::optional<Moment> moment{};
};

struct TestLimits {
  script::Limits scripts{};
  /// For a whole test.
  double seconds = 10;
};

/// Runs it on a thread of its own, which is abandoned if it gets stuck in Lua's library. Whatever goes wrong is in the
/// verdict.
Verdict runTest(const model::Model& model, const model::Test& test, std::shared_ptr<const Library> library,
                const TestLimits& limits, const std::stop_token& stop = {});
/// Whether such a thread is left. Static objects must not be destroyed under it.
bool anyTestAbandoned();

/// For marking: the model under the settings that the results of the tests in `reference` depend on.
model::Model withSettingsOf(model::Model model, const model::Model& reference);

} // namespace devs
