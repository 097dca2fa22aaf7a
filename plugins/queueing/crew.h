#pragma once

#include "staff_notes.h"
#include "staffing.h"

#include <deque>
#include <set>

namespace devs::queueing {

/// Like units, which come and go by a roster and break down one by one.
class Crew {
public:
  /// A holding's number, or 0.
  using Holder = std::int64_t;

  Crew(const CrewPlan& plan, const Environment& environment);

  [[nodiscard]] std::int64_t idle() const { return std::ssize(idle_); }
  [[nodiscard]] Holder holderOf(std::size_t unit) const { return units_[unit].holder; }
  /// With nobody waiting.
  [[nodiscard]] CrewStatus status() const;
  [[nodiscard]] Ticks nextChange() const;

  /// Takes an idle unit, if it can one whose last job was of that kind. A unit that is `kept` is out of reach, and so
  /// breaks down only once it is given back.
  std::size_t take(Holder holder, const Value& kind, bool kept, Ticks now);
  void stopWork(std::size_t unit, bool finished, Ticks now);
  void giveBack(std::size_t unit, Ticks now);

  /// It takes effect in `followRoster`.
  void resize(std::int64_t count) { wanted_ = count; }
  void followRoster(const Environment& environment);
  /// How many should have left, and are still busy.
  [[nodiscard]] std::size_t overtime() const { return owedBreaks_.size() + notYetLeft_.size(); }
  /// Lets as many of those leave as are free.
  void sendHome(Ticks now);

  /// Breaks the units whose time has come, and returns them.
  std::vector<std::size_t> breakDown(Ticks now);
  Ticks drawRepairTime(std::size_t unit, const Environment& environment);
  void repair(std::size_t unit, const Environment& environment);

private:
  struct Unit {
    Random uptimes;
    Random repairs;
    Holder holder = 0;
    Value kind = false;
    /// Ticks of work or jobs until it breaks.
    std::int64_t left = never;
    /// Its entry in `breakdowns_`.
    Ticks breaksAt = never;
    bool away = true;
    bool broken = false;
    bool working = false;
    bool kept = false;
  };
  /// One place that the roster has taken away.
  struct Absence {
    Ticks since;
    /// How long after that somebody left.
    Ticks lateBy = 0;
  };

  /// Keeps the counts and `idle_` in step with a change to a unit.
  template <class Change> void change(std::size_t unit, Change apply);
  void addUnit(const Environment& environment);
  void drawUptime(std::size_t unit, const Environment& environment);
  void scheduleBreakdown(std::size_t unit, Ticks time);
  void addPlace(Ticks now);
  void removePlace(Ticks now);
  void bringOneIn();
  [[nodiscard]] std::optional<std::size_t> freeToLeave() const;

  const CrewPlan* plan_;
  std::vector<Unit> units_;
  std::set<std::size_t> idle_;
  /// The last is the next to come in.
  std::deque<std::size_t> away_;
  std::set<std::size_t> broken_;
  std::int64_t busy_ = 0;
  std::set<std::pair<Ticks, std::size_t>> breakdowns_;

  std::int64_t scheduled_ = 0;
  std::int64_t wanted_;
  Ticks nextRow_;
  /// The last to leave is the first to come back, so that a break nests within a shift.
  std::vector<Absence> absences_;
  /// The positions of those for which nobody has left yet.
  std::deque<std::size_t> notYetLeft_;
  /// The lengths of breaks that passed while all were busy.
  std::deque<Ticks> owedBreaks_;
  std::multiset<Ticks> lateReturns_;
};

} // namespace devs::queueing
