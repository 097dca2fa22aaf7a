#pragma once

#include "model/definitions.h"

#include <memory>

namespace devs::model {

/// The ports of a component and, if it is coupled, its couplings by number. Components that differ only in
/// parameters which change no port share one shape, so their couplings are looked up and checked once.
struct Shape {
  /// Component 0 is the coupled type itself, and its components follow from 1.
  struct Link {
    Endpoint from;
    Endpoint to;
  };
  /// An input and an output.
  using Passage = std::pair<PortIndex, PortIndex>;

  Shape(const Definition& type, Ports typePorts);

  const Definition* definition;
  std::shared_ptr<const Ports> ports;
  NameIndex inputs;
  NameIndex outputs;
  /// The ports are only those of the defaults, as the parameters are at fault.
  bool guessed = false;
  std::vector<Link> links;
  /// Where messages pass by couplings alone, and where by those and blocks that answer at once.
  std::vector<Passage> wired;
  std::vector<Passage> instant;
};

/// Fills the `links` of a coupled type from the shapes of its components, which are null for unknown types.
void resolveCouplings(Shape& shape, std::span<const Shape* const> parts, Faults& faults);
/// Then reports cycles of couplings and of blocks that answer at once, and fills `wired` and `instant`.
void checkLoops(Shape& shape, std::span<const Shape* const> parts, Faults& faults);

} // namespace devs::model
