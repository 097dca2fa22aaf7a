#pragma once

#include "line.h"
#include "whole_seconds.h"

#include <devs/context.h>

namespace devs::queueing {

/// A Station's servers. They take jobs from the line at once, and `undo` takes back what they did at this instant if
/// later news of it calls for that.
class Servers {
public:
  explicit Servers(const Setup& setup);
  Servers(std::size_t count, WholeSeconds seconds) : count_(count), seconds_(seconds) {}
  /// Goes on with a service that others began.
  void takeOver(Ticks end, Visit&& visit) { services_.emplace(end, std::move(visit)); }

  void open(Ticks now);
  /// Call these two between `undo` and `serve`.
  void setCount(std::size_t count);
  /// 1 for a failure and -1 for a repair. At one instant they cancel each other.
  void addFailures(int count);

  /// Begins every service that can begin, by pre-emption too.
  void serve(Line& line);
  /// Puts the jobs begun at this instant back in line, and lets those that they interrupted go on.
  void undo(Line& line);
  /// Whether `undo` has a pre-emption to take back.
  [[nodiscard]] bool interruptedNow() const { return !interruptions_.empty(); }
  /// Makes the pre-emptions so far final.
  void commit();

  /// The first job with no work left that `mayFinish`.
  template <class Test> [[nodiscard]] std::optional<Place> firstDue(Test mayFinish) const {
    for (auto service = services_.begin(); service != services_.end() && service->first <= workingTime(); ++service) {
      if (mayFinish(service->second.place)) {
        return service->second.place;
      }
    }
    return {};
  }
  /// Ends a service. The server is free for another job only after `vacate`.
  Visit finish(Place place);
  void vacate(Place place);
  Visit finishAndVacate(Place place);

  [[nodiscard]] Ticks timeToFinish(Ticks now) const;
  [[nodiscard]] bool down() const { return downSince_.has_value(); }
  [[nodiscard]] std::size_t count() const { return count_; }
  /// Those that a new job could be given.
  [[nodiscard]] double usable() const { return down() ? 0 : static_cast<double>(count_); }
  /// As `StaffedServers::supply`.
  [[nodiscard]] std::pair<double, double> supply() const { return {usable(), usable()}; }
  /// Those on duty, and those that are leaving but still have a job.
  [[nodiscard]] std::size_t present() const { return std::max(count_ + leaving_.size(), occupied()); }
  [[nodiscard]] std::size_t occupied() const { return services_.size() + finished_.size(); }
  [[nodiscard]] std::size_t busy() const { return down() ? 0 : services_.size(); }
  [[nodiscard]] std::int64_t preemptions() const { return preemptions_; }
  [[nodiscard]] Value list() const;

private:
  enum class Preemption : std::uint8_t { None, Resume, Restart };
  /// By the working time at which each ends.
  using Services = PooledMultimap<Ticks, Visit>;

  /// A clock that stands still while the Station is down, so that a failure need not move any service.
  [[nodiscard]] Ticks workingTime() const { return downSince_.value_or(now_) - downtime_; }
  void start(Visit&& visit);
  Visit takeService(Place place);
  void forgetLeaving(Place place);
  [[nodiscard]] bool mayDisplace(const Line& line) const;
  /// Gives the first in line the server of a job that must yield to it, if there is one.
  bool displace(Line& line);
  [[nodiscard]] std::vector<Place> whoIsLeaving() const;

  Preemption preemption_ = Preemption::None;
  std::size_t count_;
  WholeSeconds seconds_;
  Services services_;
  /// The jobs that are served but keep their servers, longest blocked first.
  std::vector<Place> finished_;
  /// Of more servers than `count_`, the first to be free leave. A pre-emption changes who that would be, so it first
  /// lists their jobs here.
  std::vector<Place> leaving_;
  std::optional<Ticks> downSince_;
  Ticks downtime_ = 0;
  std::int64_t preemptions_ = 0;

  Ticks now_ = 0;
  /// The services that were interrupted at this instant, as they were.
  std::vector<std::pair<Ticks, Visit>> interruptions_;
  std::vector<Place> leavingBefore_;
  std::size_t countBefore_ = 0;
  bool downBefore_ = false;
  int failuresNow_ = 0;
};

} // namespace devs::queueing
