#pragma once

#include "claims.h"

namespace devs::queueing {

/// The places that a Station keeps for jobs that are blocked before it.
class Reservations {
public:
  explicit Reservations(const Plan& plan) : plan_(&plan) {}

  /// Takes any note but a grant.
  void read(const Note& note);
  /// Reserves a place for the longest blocked.
  void grantFirst(Context& context);
  /// Whether a job that has come has a place, which is then no longer reserved.
  bool consume(const Message& arrival);

  [[nodiscard]] bool anyWaiting() const { return !waiting_.empty(); }
  [[nodiscard]] std::size_t count() const { return count_; }
  /// The path of the Station of each job that waits for a place.
  [[nodiscard]] Value listWaiting(const Network& network) const;

private:
  const Plan* plan_;
  std::set<Ticket> waiting_;
  Expected expected_;
  std::size_t count_ = 0;
};

} // namespace devs::queueing
