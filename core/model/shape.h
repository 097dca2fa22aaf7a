#pragma once

#include "model/definitions.h"
#include "model/members.h"
#include "model/pairs.h"

#include <memory>

namespace devs::model {

/// The ports of a component and, if it is coupled, its couplings by number. Components that differ only in
/// parameters which change no port share one shape, so their couplings are looked up and checked once.
struct Shape {
  /// One end of the couplings that a coupling of arrays stands for.
  struct Fan {
    [[nodiscard]] Endpoint at(std::uint32_t member) const {
      return each.empty() ? Endpoint{first.component + (steps ? member : 0), first.side, first.port} : each[member];
    }

    Endpoint first{};
    /// Whether each member has its own component there.
    bool steps = false;
    /// Only if their ports differ.
    std::vector<Endpoint> each{};
  };
  struct Bundle {
    Fan from;
    Fan to;
    Pairs pairs;
  };
  /// Component 0 is the coupled type itself, and its parts follow from 1.
  struct Link {
    /// Calls `visit` with both ends of each coupling.
    void forEach(const std::function<void(Endpoint, Endpoint)>& visit) const;

    Endpoint from;
    Endpoint to;
    /// For arrays. The ends above are then just examples.
    std::shared_ptr<const Bundle> bundle{};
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
  /// At most.
  double couplingCount = 0;
  /// Those that depend on the number of a population's member.
  std::vector<const Coupling*> startCouplings;
  /// Where messages pass by couplings alone, and where by those and blocks that answer at once.
  std::vector<Passage> wired;
  std::vector<Passage> instant;
};

/// What is inside one instance of a coupled type.
struct Contents {
  /// Null for an unknown type.
  std::span<const Shape* const> parts;
  std::span<const Span> spans;
  /// A coupling's offsets or edges, evaluated. Empty if that has failed.
  std::function<std::optional<Value>(const Coupling&)> rowsOf;
};

/// Fills the `links` of a coupled type.
void resolveCouplings(Shape& shape, const Contents& contents, Faults& faults);
/// Then reports cycles of couplings and of blocks that answer at once, and fills `wired` and `instant`.
void checkLoops(Shape& shape, const Contents& contents, Faults& faults);

} // namespace devs::model
