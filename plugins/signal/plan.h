#pragma once

#include <devs/context.h>

#include <vector>

namespace devs {
class Wiring;
}

namespace devs::qss {

/// What a block sends at time 0 if no input has come by then.
enum class Opening : std::uint8_t {
  /// As when its output is only used as a trigger or a reset, where a message would invent an event.
  Nothing,
  /// It is used so, and as a level too.
  UnlessZero,
  Value,
};

/// What a block knows of the network around it.
struct Plan {
  struct Origin {
    ComponentId sender;
    PortIndex input;
    PortIndex output = 0;
  };

  /// After that of every block whose decision can reach it within an instant.
  Ticks stage = settledStage(1);
  Opening opening = Opening::Value;
  /// The links to the blocks that need to know how accurate an output is, each with that output.
  std::vector<std::pair<PortIndex, PortIndex>> readers;
  /// The blocks that tell it that of their outputs, and the inputs at which those arrive.
  std::vector<Origin> origins;
  /// The blocks whose every message is followed by another that came a longer way, so that only that one needs an
  /// answer.
  std::vector<Origin> forerunners;
};

/// Lives as long as the network.
const Plan& planOf(const Environment& environment);

/// Refuses a formula's input that has no wire, and makes the plans.
void planSignals(Wiring& wiring);

/// Whether the expression of a Function with these parameters has a jump or the edge of a domain.
bool hasSensitiveFormula(const Parameters& parameters);

} // namespace devs::qss
