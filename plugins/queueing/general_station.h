#pragma once

#include "blocks.h"
#include "exit.h"
#include "job.h"
#include "reservations.h"
#include "servers.h"
#include "simple_station.h"
#include "staffed_servers.h"

namespace devs::queueing {

class Station;

/// A line and its servers. It admits at once, and plain `Servers` serve at once, which it can take back. It waits for
/// the instant to settle before it reserves a place, lets a job renege or drops one.
template <class ServerKind> class StationWith : public StationPorts {
public:
  static constexpr bool staffed = std::is_same_v<ServerKind, StaffedServers>;

  explicit StationWith(const Setup& setup);
  StationWith(SimpleStation&& simple, const Environment& environment)
    requires(!staffed);

  [[nodiscard]] Ticks ta(const Environment& environment) const;
  void internal(Context& context);
  void external(Context& context, const Bag& bag);
  [[nodiscard]] std::size_t bytes() const { return line_.bytes(); }
  [[nodiscard]] Value contents() const;

private:
  friend class Station;

  [[nodiscard]] std::size_t inside() const { return line_.size() + servers_.occupied(); }
  /// The places that are left if this instant's newcomers are not counted. Fewer servers can make it negative.
  [[nodiscard]] double vacancies() const;
  /// The newcomers that have no place, as things stand.
  [[nodiscard]] std::size_t surplus() const;
  [[nodiscard]] std::size_t load() const { return inside() - surplus(); }
  [[nodiscard]] double room() const;
  [[nodiscard]] bool hasPlace(Place place) const;
  [[nodiscard]] bool canReserve() const { return reservations_.anyWaiting() && vacancies() >= 1; }
  [[nodiscard]] std::optional<Place> firstFinished() const;

  /// The job that a Dispatcher may start.
  [[nodiscard]] std::optional<Place> nextToStart() const;
  /// Whether enough others can be dropped for a newcomer with no place to take a server.
  [[nodiscard]] bool canDisplace() const;
  /// For the most impatient job. If a Dispatcher may yet start it, it gives up only once that has decided.
  [[nodiscard]] Ticks giveUpStage() const;
  [[nodiscard]] Ticks ownTa(const Environment& environment) const;

  /// These two do nothing where a Dispatcher starts the services.
  void serve();
  void undo();
  void decide(Context& context);
  /// At the first transition of an instant, ends the services that are due. Returns false at any other.
  bool open(Context& context);
  [[gnu::noinline]] void control(const Environment& environment, const Message& message);
  void readLink(const Environment& environment, const Value& message);
  void admit(Context& context, const Message& message);
  void finish(Context& context, Place place);
  /// And fills the servers that are free.
  void sendCleared(Context& context);
  [[gnu::noinline]] void departCleared(Context& context);
  [[gnu::noinline]] void settlePlaces(Context& context);
  [[gnu::noinline]] void renege(Context& context);
  [[gnu::noinline]] void drop(Context& context);
  std::optional<Visit> takeLoser();
  void report(Context& context);
  [[gnu::noinline]] void tellRouters(Context& context);

  const Network* network_;
  const Plan* plan_;
  Duration service_;
  WholeSeconds seconds_;
  Duration patience_;
  double capacity_;
  Line line_;
  ServerKind servers_;
  Reservations reservations_;
  Exit exit_;
  /// The last value on `set_servers` if it is no count. It fails the run unless it is a glitch of this instant.
  Value badCount_;
  std::optional<std::size_t> reportedLoad_;
  double reportedRoom_ = unlimited;
  Value toldRouters_;

  std::int64_t departures_ = 0;
  std::int64_t drops_ = 0;
  std::int64_t reneges_ = 0;
};

} // namespace devs::queueing
