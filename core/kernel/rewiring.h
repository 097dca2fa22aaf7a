#pragma once

#include "membership.h"

#include <set>

namespace devs::detail {

/// A call to couple or decouple, with its components looked up.
struct WiringOrder {
  struct End {
    /// One component, or the coupled one that holds an array.
    ComponentId component = rootComponent;
    const Array* array = nullptr;
    Side side = Side::Input;
    std::string port{};

    auto operator<=>(const End&) const = default;
  };

  /// Throws std::invalid_argument for what is not there, or cannot change in a run.
  static WiringOrder parse(const Network& network, ComponentId scope, std::string_view from, std::string_view to,
                           bool couples);

  End from{};
  End to{};
  bool couples = true;
};

/// The couplings of one run: those of the network, and how they have been changed.
class Rewiring {
public:
  Rewiring(const Network& network, const Topology& topology) : network_(network), topology_(topology) {}

  /// An end that is a population holds for its later members too. Throws std::invalid_argument.
  void apply(const WiringOrder& order, const Membership& membership);
  void welcome(ComponentId member, const Membership& membership);
  /// Drops all that was changed at a component that is gone.
  void forget(ComponentId component);
  [[nodiscard]] std::size_t changeCount() const { return changed_.size(); }
  /// Appends the ends of the couplings that start at `from`.
  void addTargets(Endpoint from, const Membership& membership, std::vector<Endpoint>& targets) const;

private:
  using Pair = std::pair<Endpoint, Endpoint>;
  /// An end that is no population comes first.
  using Ends = std::pair<WiringOrder::End, WiringOrder::End>;
  using OrderNumbers = std::map<Ends, std::uint64_t>;

  OrderNumbers::iterator withdraw(OrderNumbers::iterator order);
  /// Whatever pattern has coupled them.
  void cutFromArray(Endpoint from, const WiringOrder::End& array, const Membership& membership);
  /// With `only`, just where that member is at an end.
  void applyTo(const WiringOrder& order, const Membership& membership, std::optional<ComponentId> only);
  void set(Endpoint from, Endpoint to, bool coupled);
  /// Whether a coupling of the network that starts there lies within one member, not between members.
  [[nodiscard]] bool staysInMember(Endpoint from) const;

  const Network& network_;
  const Topology& topology_;
  /// Where the run differs from the network: true for a coupling that was added, false for one that was cut.
  std::map<Pair, bool> changed_;
  /// The same pairs, with their ends swapped.
  std::set<Pair> byTarget_;
  /// For each population, the orders that hold for its later members, by their numbers.
  std::map<const Array*, std::map<std::uint64_t, WiringOrder>> standing_;
  OrderNumbers standingByEnds_;
  std::uint64_t orderCount_ = 0;
};

} // namespace devs::detail
