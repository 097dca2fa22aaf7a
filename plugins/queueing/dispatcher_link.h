#pragma once

#include "dispatcher.h"

#include <devs/network.h>

namespace devs::queueing {

/// A block's way to its group's Dispatcher, and that Dispatcher itself if the block is its host.
class DispatcherLink {
public:
  DispatcherLink(const Plan& plan, const Environment& environment) : role_(&*plan.role) {
    if (role_->host == environment.network().original(environment.component())) {
      hosted_.emplace(plan, environment);
    }
  }

  [[nodiscard]] const StaffRole& role() const { return *role_; }
  /// The host passes its transitions on to these three: see Dispatcher.
  bool open(Ticks now) { return hosted_ && hosted_->open(now); }
  [[nodiscard]] Ticks ta(Ticks now) const { return hosted_ ? hosted_->ta(now) : never; }
  void decide(Context& context) { hosted_->decide(context); }

  void send(Context& context, const StaffNote& note) const { note.send(context, role_->link); }
  /// Tells of the block's line, if that has changed.
  void offer(Context& context, const std::optional<Offer>& next, std::size_t waiting) {
    if (offered_ != next || waiting_ != waiting) {
      offered_ = next;
      waiting_ = waiting;
      send(context, {.kind = next ? StaffNote::Kind::Offered : StaffNote::Kind::NothingOffered,
                     .index = role_->client,
                     .count = static_cast<std::int64_t>(waiting),
                     .offer = next.value_or(Offer())});
    }
  }
  /// Returns the note if it is for the block itself.
  std::optional<StaffNote> read(const Value& message) {
    StaffNote note = StaffNote::read(message);
    if (note.isForDispatcher()) {
      hosted_->read(note);
      return std::nullopt;
    }
    if (note.kind == StaffNote::Kind::Start) {
      offered_.reset();
      --waiting_;
    }
    return note;
  }

private:
  const StaffRole* role_;
  std::optional<Dispatcher> hosted_;
  /// As the Dispatcher knows them.
  std::optional<Offer> offered_;
  std::size_t waiting_ = 0;
};

} // namespace devs::queueing
