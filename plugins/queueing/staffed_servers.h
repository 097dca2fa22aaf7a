#pragma once

#include "dispatcher_link.h"
#include "line.h"
#include "whole_seconds.h"

namespace devs::queueing {

/// In place of `Servers`, for a Station that needs Pools or has a roster, breakdowns or set-ups. A Dispatcher says when
/// each service starts and whether it is interrupted, and the Station keeps its time.
class StaffedServers {
public:
  explicit StaffedServers(const Setup& setup);

  void open(Ticks now);
  [[nodiscard]] Ticks hostTa(Ticks now) const { return link_.ta(now); }
  void decideAsHost(Context& context) { link_.decide(context); }
  void setCount(std::size_t count);
  void addFailures(int count);
  void obey(const Environment& environment, const Value& message, Line& line);
  /// Tells the Dispatcher what has happened, and which job is next.
  void report(Context& context, const Line& line, std::optional<Place> next);

  [[nodiscard]] std::optional<Place> firstDue() const;
  /// The servers that are free, or that a job in that place could pre-empt.
  [[nodiscard]] double openTo(Place place, Discipline::Order order) const;
  /// The job that a newcomer would pre-empt, or null if there is no need or no way.
  [[nodiscard]] const Visit* firstToYield(Discipline::Order order) const;
  Visit finish(Place place);
  void vacate(Place place);
  Visit finishAndVacate(Place place);

  [[nodiscard]] Ticks timeToFinish(Ticks now) const;
  [[nodiscard]] bool areUnlimited() const { return unlimited_; }
  [[nodiscard]] bool preempt() const { return preempts_; }
  [[nodiscard]] bool down() const { return down_; }
  /// Of all the servers, the share that is out of order.
  [[nodiscard]] double shareDown() const;
  [[nodiscard]] std::int64_t broken() const { return status_.broken; }
  [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(status_.scheduled); }
  /// Those that a new job could be given.
  [[nodiscard]] double usable() const;
  /// For how many jobs its Pools too have units at work, and how many could be in service now.
  [[nodiscard]] std::pair<double, double> supply() const;
  [[nodiscard]] std::size_t present() const { return std::max(static_cast<std::size_t>(status_.present), occupied()); }
  [[nodiscard]] std::size_t occupied() const { return services_.size() + finished_.size(); }
  [[nodiscard]] std::size_t busy() const { return services_.size(); }
  [[nodiscard]] std::int64_t preemptions() const { return preemptions_; }
  [[nodiscard]] Value list() const;

private:
  struct Service {
    Visit visit;
    std::int64_t holding;
    std::int64_t server;
    Ticks setUpBy;
  };

  void start(const Environment& environment, const StaffNote& note, Line& line);
  Ticks setUp(const Environment& environment, std::int64_t server, const Value& job);
  void interrupt(const StaffNote& note, Line& line);
  Service takeService(Place place);

  WholeSeconds seconds_;
  DispatcherLink link_;
  bool unlimited_;
  bool preempts_;
  bool restarts_;
  /// Set if priorities matter to the Dispatcher.
  std::optional<FieldName> priorityAttribute_;
  /// Set if there are set-ups.
  std::optional<FieldName> kindAttribute_;
  Duration setup_;
  Random setupRandom_;
  /// What each server is set up for.
  std::map<std::int64_t, Value> kinds_;

  CrewStatus status_;
  CrewStatus supply_{.usable = INT64_MAX, .idle = INT64_MAX};
  /// The keys of `services_`, by their holdings.
  PooledMap<std::int64_t, Ticks> ends_;
  /// By when each ends.
  PooledMultimap<Ticks, Service> services_;
  /// The holdings of the jobs that are blocked.
  std::map<Place, std::int64_t> finished_;
  std::vector<StaffNote> news_;
  std::int64_t preemptions_ = 0;

  Ticks now_ = 0;
  bool down_ = false;
  bool downBefore_ = false;
  int failuresNow_ = 0;
};

} // namespace devs::queueing
