#pragma once

#include "rewiring.h"

#include <devs/observer.h>

#include <variant>

namespace devs::detail {

/// What a run has beside its network, if that can change.
struct Changes {
  struct Addition {
    ComponentId member;
    std::vector<Field> parameters;
  };
  struct Removal {
    ComponentId member;
  };
  struct Request {
    ComponentId caller;
    /// What the caller emits from here on in the outbox follows the new couplings.
    std::size_t emitted;
    std::variant<Addition, Removal, WiringOrder> change;
  };

  Changes(const Network& network, const Topology& topology) : membership(topology), rewiring(network, topology) {}

  Membership membership;
  Rewiring rewiring;
  /// Of this round.
  std::vector<Request> requests;
  /// The members that the last round removed.
  std::vector<ComponentId> leaving;
  /// For observers: see `Round`.
  std::vector<Round::Received> passed;
  std::vector<ComponentId> added;
  std::vector<ComponentId> removed;
  bool showsLeavers = false;
  /// By the originals of a sender and a receiver: the last round of a long step with a message between them.
  std::map<std::pair<ComponentId, ComponentId>, Moment> lastDelivered;
};

} // namespace devs::detail
