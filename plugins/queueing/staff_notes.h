#pragma once

#include "discipline.h"

#include <devs/context.h>

namespace devs::queueing {

/// The job that is next in a client's line. All its jobs need the same, so the others cannot start before it.
struct Offer {
  double priority = 0;
  Ticks arrived = 0;
  Place place{};
  /// The service that it still needs.
  Ticks work = 0;
  /// For a request that came by a wire, the units that it asks for.
  std::int64_t units = 0;
  /// What a server must be set up for, or false.
  Value kind = false;

  friend bool operator==(const Offer&, const Offer&) = default;
};

struct CrewStatus {
  /// As the roster has it.
  std::int64_t scheduled = 0;
  /// At work, overtime included.
  std::int64_t present = 0;
  std::int64_t busy = 0;
  std::int64_t broken = 0;
  /// Those that are present and not broken.
  std::int64_t usable = 0;
  std::int64_t size = 0;
  std::int64_t idle = 0;
  /// The jobs and repairs in the lines that need it.
  std::int64_t waiting = 0;

  [[nodiscard]] Value toValue() const;
  static CrewStatus read(const Value& value);
  friend bool operator==(const CrewStatus&, const CrewStatus&) = default;
};

/// A message on a link to or from a Dispatcher.
struct StaffNote {
  /// They are numbered after the kinds of `Note`, which shares the links' input.
  enum class Kind : std::uint8_t {
    /// From a client: `count` jobs wait, and `offer` is the next of them.
    Offered = 16,
    /// From a client: `count` jobs wait, and none can start.
    NothingOffered,
    /// From a Station: the work of `holding` is done, and its job is blocked.
    Finished,
    /// From a Station: the job of `holding` has left.
    Vacated,
    /// From a Release: `holding` gives back its units of a crew.
    Released,
    /// From a Pool: `count` units of its crew came back by a wire.
    Returned,
    /// From a Station: its crew is to have `count` servers.
    Resized,
    /// From a Station: it is down if `count` is 1.
    Failed,
    /// From a Station: it wants notes of its supply.
    Watched,
    /// To a client: the job of `offer` now has `holding`, with the server `count`. `detail` lists a crew for each need.
    Start,
    /// To a Station: `holding` was taken away. `count` is 1 for a pre-emption.
    Interrupt,
    /// To a crew's owner: `detail` is its CrewStatus.
    Status,
    /// To a Station: `detail` is a CrewStatus, of how many jobs its needs could be met for.
    Supply,
  };

  Kind kind;
  /// Of the client or the crew.
  std::size_t index = 0;
  std::int64_t holding = 0;
  std::int64_t count = 0;
  Offer offer{};
  Value detail = false;

  static bool is(const Value& message);
  static StaffNote read(const Value& message);
  void send(Context& context, PortIndex link) const;
  [[nodiscard]] bool isForDispatcher() const { return kind < Kind::Start; }
};

} // namespace devs::queueing
