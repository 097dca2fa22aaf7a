#pragma once

#include "claims.h"

#include <algorithm>

namespace devs::queueing {

/// The part that a Router or an Assign plays for blocked jobs: it passes their claims on, and knows them when they
/// come.
class Relay {
public:
  struct Booking {
    /// Of the claim that came.
    Ticket ticket;
    /// As it was when it finished.
    Value job;
    Claims claims;
    std::optional<PortIndex> output{};
    /// The block's random stream as it was before it drew for this job.
    std::optional<Random> random{};
  };

  explicit Relay(const Plan& plan) : plan_(&plan) {}

  /// Acts on a note. For a claim it returns a new booking, which the block must `ask` for.
  Booking* read(Context& context, const Value& message);
  /// Claims what `job` would need beyond an output. Outputs are asked in rising order.
  void ask(Context& context, Booking& booking, PortIndex output, const Value& job);
  /// Settles on one of the outputs that were asked. The claim is granted as soon as those beyond that output are.
  void choose(Context& context, Booking& booking, PortIndex output);

  /// Of the jobs that have no output yet but have places beyond one, the longest blocked that passes `test`.
  template <class Test> [[nodiscard]] std::optional<Ticket> firstChoice(Test test) const {
    const auto found = std::ranges::find_if(choices_, [&](const Ticket& ticket) { return test(bookings_.at(ticket)); });
    return found == choices_.end() ? std::nullopt : std::optional(*found);
  }
  Booking& booking(const Ticket& ticket) { return bookings_.at(ticket); }
  /// The jobs that will leave by an output, and have not come yet.
  [[nodiscard]] std::int64_t boundFor(PortIndex output) const;

  /// Ends the booking of a job that has come, if it has one.
  std::optional<Booking> recognise(const Message& arrival);

private:
  void grant(Context& context, const Ticket& ticket);
  void review(Context& context, const Booking& booking, PortIndex output);
  Booking close(const Ticket& ticket);

  const Plan* plan_;
  std::map<Ticket, Booking> bookings_;
  std::set<Ticket> choices_;
  std::map<PortIndex, std::int64_t> bound_;
  Expected expected_;
  std::int64_t bookingCount_ = 0;
};

} // namespace devs::queueing
