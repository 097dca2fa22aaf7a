#pragma once

#include "plan.h"

#include <optional>

// How a blocked job gets a place. Its Station claims one over a link, and each Router or Assign on the way passes the
// claim on. The Station at the end reserves a place, and its grant comes back the same way. The job then goes along
// the wires, and before it leaves each of those blocks an announcement tells the next what it looks like.

namespace devs::queueing {

/// Names a claim between two blocks. The longest blocked is the least, then the first Station in the file.
struct Ticket {
  Ticks since = 0;
  /// The Station where the job is blocked, and its number there.
  ComponentId origin = 0;
  std::int64_t serial = 0;
  /// The block that asks, its number for the job, and which of its claims for that job this is.
  ComponentId asker = 0;
  std::int64_t booking = 0;
  std::int64_t leg = 0;

  friend auto operator<=>(const Ticket&, const Ticket&) = default;
};

/// A message on a link.
struct Note {
  enum class Kind : std::uint8_t { Claim, Grant, Cancel, Announcement };

  Kind kind;
  Ticket ticket;
  /// In a claim or an announcement.
  Value job{};

  static Note read(const Value& message);
  void send(Context& context, PortIndex link) const;
};

/// The claims that one block makes for one job.
class Claims {
public:
  /// `ticket` has all but the leg.
  explicit Claims(const Ticket& ticket) : ticket_(ticket) {}

  /// Asks every block that the job would need if it left by `output`.
  void make(Context& context, const Plan& plan, PortIndex output, const Value& job);
  /// Returns the output that the claim was made for.
  PortIndex grant(const Ticket& ticket);
  /// Gives back all claims, or all but those for one output.
  void cancel(Context& context, std::optional<PortIndex> kept = {});
  /// Comes just before the job is sent.
  void announce(Context& context, const Value& job) const;

  [[nodiscard]] bool areGranted(PortIndex output) const;
  [[nodiscard]] const Ticket& ticket() const { return ticket_; }

private:
  struct Leg {
    PortIndex output;
    PortIndex link;
    bool granted = false;
    bool cancelled = false;
  };
  [[nodiscard]] Ticket ticketOf(std::size_t leg) const;

  Ticket ticket_;
  /// In order of output.
  std::vector<Leg> legs_;
};

/// The jobs that are on their way to a block with a ticket.
class Expected {
public:
  void add(const Note& announcement);
  /// The ticket of the job that has come, if it has one.
  std::optional<Ticket> take(const Plan& plan, const Message& arrival);

private:
  /// By `created` and `id`.
  std::multimap<std::pair<double, double>, Note> announced_;
};

} // namespace devs::queueing
