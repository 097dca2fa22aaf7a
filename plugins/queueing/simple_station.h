#pragma once

#include "job.h"
#include "line.h"
#include "plan.h"
#include "servers.h"
#include "station_ports.h"

namespace devs::queueing {

/// The textbook's queue: first come, first served, with room and patience for all. Most Stations need no more, and
/// this one has nothing to take back or to wait for. A Station that is sent anything but a job stops being one.
class SimpleStation : public StationPorts {
public:
  static bool fits(const Setup& setup);
  explicit SimpleStation(const Setup& setup);

  [[nodiscard]] Ticks ta(const Environment& environment) const;
  void internal(Context& context);
  /// The bag has only jobs.
  void external(Context& context, const Bag& bag);
  void admit(Context& context, Value job);
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Value contents() const;

  [[nodiscard]] std::size_t waiting() const { return static_cast<std::size_t>(arrivals_ - starts_); }
  [[nodiscard]] std::size_t busy() const { return static_cast<std::size_t>(starts_ - departures_); }
  [[nodiscard]] std::size_t load() const { return static_cast<std::size_t>(arrivals_ - departures_); }
  [[nodiscard]] std::size_t servers() const { return servers_; }
  [[nodiscard]] std::int64_t arrivals() const { return arrivals_; }
  [[nodiscard]] std::int64_t departures() const { return departures_; }

private:
  template <class ServerKind> friend class StationWith;

  struct Waiting {
    Value job;
    Ticks arrived;
    Ticks work;
  };
  struct Service {
    Value job;
    Ticks end;
    /// Counts from 1.
    std::int64_t arrival;
    Ticks arrived;
    Ticks started;
    Ticks work;
  };
  struct EndsAfter {
    bool operator()(const Service& one, const Service& other) const {
      return one.end != other.end ? one.end > other.end : one.arrival > other.arrival;
    }
  };

  /// At the first transition of an instant, ends the services that are due. Returns false at any other.
  bool open(Context& context);
  [[nodiscard]] bool isAnyDue() const { return !services_.empty() && services_.front().end <= now_; }
  void finishFirst(Context& context);
  void finishBrief(Context& context);
  void moveFirstToBack();
  void placeNewest();
  void serve();
  void start(Waiting&& visit);
  void report(Context& context);
  [[nodiscard]] std::vector<Service> servicesInOrder() const;

  /// These two give what a general Station has in the same state.
  Line takeLine();
  [[nodiscard]] Servers asServers() const;

  Duration service_;
  WholeSeconds seconds_;
  std::size_t servers_;
  std::deque<Waiting> line_;
  /// A heap, with the first to end at its front.
  std::vector<Service> services_;
  Ticks now_ = -1;
  bool hasReported_ = false;
  std::int64_t arrivals_ = 0;
  std::int64_t starts_ = 0;
  std::int64_t departures_ = 0;
};

} // namespace devs::queueing
