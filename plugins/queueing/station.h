#pragma once

#include "blocks.h"
#include "discipline.h"
#include "job.h"
#include "load_estimate.h"

#include <list>
#include <map>
#include <set>

namespace devs::queueing {

/// A line and its servers. Each transition does all that is due at this instant before it admits anyone.
class Station {
public:
  static void describe(Block<Station>& block);
  explicit Station(const Setup& setup);

  [[nodiscard]] Ticks ta(const Environment& environment) const;
  void internal(Context& context) { settle(context); }
  void external(Context& context, Ticks elapsed, const Bag& bag);
  [[nodiscard]] Value contents() const;

private:
  enum Inlet : PortIndex { In, Fail, Repair, SetServers, NextRoom };
  enum Outlet : PortIndex { Out, Dropped, Reneged, Load, Room };
  enum class Preemption : std::uint8_t { None, Resume, Restart };

  /// A job's stay in the Station.
  struct Visit {
    Value job;
    Place place;
    Ticks work;
    /// `never` once it has had some service.
    Ticks givesUpAt;
    /// When it last joined the line or took a server.
    Ticks since;
    Ticks waited = 0;
  };
  /// By the working time at which each ends.
  using Services = std::multimap<Ticks, Visit>;

  [[nodiscard]] std::size_t occupied() const { return services_.size() + finished_.size(); }
  [[nodiscard]] std::size_t load() const { return line_.size() + occupied(); }
  [[nodiscard]] double room() const;
  /// A clock that stands still while the Station is down, so that a failure need not move any service.
  [[nodiscard]] Ticks workingTime(Ticks now) const { return downSince_.value_or(now) - downtime_; }

  void control(const Message& message, Ticks now);
  void admit(Context& context, const Value& value);
  void settle(Context& context);
  void depart(Context& context);
  bool startNext(Ticks now);
  /// Gives the first in line the server of a job that must yield to it, if there is one.
  bool displace(Ticks now);
  void startFirst(Ticks now);
  void enqueue(Visit visit, Ticks now);
  Visit dequeue(Place place, Ticks now);
  void report(Context& context);

  Duration service_;
  Duration patience_;
  Discipline discipline_;
  Preemption preemption_ = Preemption::None;
  double capacity_;
  std::size_t servers_;

  std::map<Place, Visit> line_;
  std::set<std::pair<Ticks, Place>> impatient_;
  Services services_;
  /// Served, and holding their servers until the next Station has room.
  std::list<Visit> finished_;
  /// The next Station's room, negated so that it rises with each admission.
  LoadEstimate nextExcess_{-unlimited};
  std::optional<Ticks> downSince_;
  Ticks downtime_ = 0;
  std::optional<std::size_t> reportedLoad_;
  double reportedRoom_ = unlimited;

  std::int64_t arrivals_ = 0;
  std::int64_t departures_ = 0;
  std::int64_t drops_ = 0;
  std::int64_t reneges_ = 0;
  std::int64_t preemptions_ = 0;
};

} // namespace devs::queueing
