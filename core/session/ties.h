#pragma once

#include "session/replay.h"

#include <map>
#include <set>

namespace devs {

/// What there is to say about a transition at which a time-out and an input meet.
struct Tie {
  /// A confluent transition's functions in order, as in "internal, then external with e = 0". Otherwise empty.
  std::string order{};
  /// The state between those two.
  std::vector<Field> between{};
  /// For a script's time-out in round 1, and an input that was not its answer: the later round in which that came.
  std::optional<std::uint32_t> lateRound{};
};

/// The order, with the state between, on one line.
std::string describeOrder(const Tie& tie);
/// What a late input means for this atomic, and the remedy.
std::string describeLateInput(const Network& network, ComponentId atomic, std::uint32_t lateRound);

/// Finds the ties of each round. It must see every round from the start of an instant.
class TieWatch final : public Observer {
public:
  /// An instant of more rounds is not looked at.
  static constexpr std::uint32_t mostRounds = 1000;

  void onBetween(const Simulator& simulator, ComponentId atomic) override;
  void onRound(const Simulator& simulator, const Round& round) override;
  /// In the latest round. Null if there is none.
  [[nodiscard]] const Tie* tieOf(ComponentId atomic) const;

private:
  void followTimeOuts(const Simulator& simulator, const Round& round);

  std::map<ComponentId, std::vector<Field>> between_;
  std::map<ComponentId, Tie> ties_;
  /// The scripts whose time ran out in round 1 of this instant.
  std::set<ComponentId> timedOut_;
  /// For each atomic, the scripts whose time-outs of this instant it may have heard of, itself among them.
  std::map<ComponentId, std::vector<ComponentId>> heardOf_;
};

/// The tie of one transition. For a time-out it looks at the rest of that instant.
Tie tieAt(Replay& replay, ComponentId atomic, Moment moment, TransitionKind kind);

} // namespace devs
