#pragma once

#include "blocks.h"
#include "claims.h"
#include "line.h"

#include <list>

namespace devs::queueing {

/// A Station's finished jobs. Each passes the gate that numbers on `next_room` work, and then claims its places.
class Exit {
public:
  struct Blocked {
    Visit visit;
    Claims claims;
  };

  explicit Exit(const Plan& plan) : plan_(&plan), gated_(plan.gated) {}

  /// Whether a finished job may simply go.
  [[nodiscard]] bool isOpen() const { return !gated_ && plan_->onward.empty(); }
  void hold(Context& context, Visit visit);

  void setGate(const Message& message);
  [[nodiscard]] bool canPassGate() const { return !atGate_.empty() && gate_ >= 1; }
  /// Lets as many through as the gate's number. It may change before the next are let through.
  void passGate(Context& context);
  void grant(const Ticket& ticket);
  [[nodiscard]] bool anyCleared() const { return !cleared_.empty(); }
  /// The jobs that have all their places.
  std::list<Blocked> takeCleared() { return std::exchange(cleared_, {}); }

  [[nodiscard]] std::size_t size() const { return atGate_.size() + claiming_.size(); }
  [[nodiscard]] Value list() const;

private:
  void claim(Context& context, Blocked blocked);

  const Plan* plan_;
  bool gated_;
  double gate_ = unlimited;
  std::list<Blocked> atGate_;
  /// By serial.
  std::map<std::int64_t, Blocked> claiming_;
  std::list<Blocked> cleared_;
  std::int64_t serials_ = 0;
};

} // namespace devs::queueing
