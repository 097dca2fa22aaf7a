#pragma once

#include "session/setup.h"

namespace devs {

/// One type of a model, set up to run alone as a test asks.
struct Bench {
  /// A row of a test's `input` or `expect`.
  struct Message {
    Ticks time;
    std::string port;
    /// None if the row gives none.
    Value value;
  };

  /// It runs no Lua. What is wrong with the test shows when it is prepared.
  Bench(const model::Model& whole, const model::Test& asked);

  /// The test's input, for a network that was built from `model`. This and the next throw std::invalid_argument.
  [[nodiscard]] std::vector<Input> inputsFor(const Network& network) const;
  [[nodiscard]] std::vector<Message> expectedOf(const Network& network) const;
  /// With the strict checks and the input. Throws as `prepareRun` and `inputsFor` do.
  [[nodiscard]] PreparedRun prepare(const Library& library, const script::Limits& limits) const;
  /// The component whose outputs are the type's: an atomic, or else the root.
  [[nodiscard]] ComponentId senderIn(const Network& network) const;

  model::Test test;
  /// It holds only the types that the tested one needs, so that faults elsewhere do no harm.
  model::Model model;
  /// That of the type's first component in the whole model, if it has one, so that the window can show the run. The
  /// random streams do not depend on it.
  std::string path;
};

} // namespace devs
