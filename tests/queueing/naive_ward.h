#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <vector>

namespace devs::test {

/// Steps that share staff, as plain data.
struct Ward {
  struct Staff {
    /// It has a row at time 0.
    std::map<double, int> roster;
    bool interrupts = false;
  };
  struct Need {
    std::vector<std::size_t> anyOf;
    int units = 1;
  };
  struct Step {
    std::vector<Need> needs;
    /// Staff that only this step has. A job that lacks them holds nobody back.
    bool firstNeedIsOwn = false;
    bool byPriority = false;
    bool yields = false;
    /// The job has them until its last step is over.
    bool keeps = false;
  };
  struct Patient {
    double time;
    int priority;
    /// Steps, with the work at each.
    std::vector<std::pair<std::size_t, double>> route;
  };

  std::vector<Staff> staff;
  std::vector<Step> steps;
  /// In order of time.
  std::vector<Patient> patients;
};

/// Runs a ward by the manual's rules. At each instant it looks at everyone afresh.
class NaiveWard {
public:
  explicit NaiveWard(const Ward& ward) : ward_(ward) {}

  /// When each patient, by number, left each step of its route. `ambiguousAt` is then the first instant at which the
  /// order of equals mattered.
  std::map<std::pair<std::size_t, std::size_t>, double> run(double until) {
    for (now_ = 0; now_ <= until; now_ = nextInstant()) {
      for (; arrived_ < ward_.patients.size() && ward_.patients[arrived_].time == now_; ++arrived_) {
        cases_.push_back({.patient = arrived_});
        enter(cases_.back());
      }
      finish();
      endShifts();
      while (startOne()) {
        finish();
      }
    }
    return left_;
  }

  double ambiguousAt = INFINITY;
  int interruptions = 0;

private:
  using Units = std::map<std::size_t, int>;
  struct Case {
    std::size_t patient;
    std::size_t leg = 0;
    double since = 0;
    double work = 0;
    double end = INFINITY;
    Units inUse{};
    Units kept{};
  };

  [[nodiscard]] const Ward::Patient& patientOf(const Case& one) const { return ward_.patients[one.patient]; }
  [[nodiscard]] std::size_t placeOf(const Case& one) const { return patientOf(one).route[one.leg].first; }
  [[nodiscard]] const Ward::Step& stepOf(const Case& one) const { return ward_.steps[placeOf(one)]; }
  [[nodiscard]] std::tuple<int, double, std::size_t> turnOf(const Case& one) const {
    return {-patientOf(one).priority, one.since, placeOf(one)};
  }
  [[nodiscard]] int spare(std::size_t staff) const {
    int units = std::prev(ward_.staff[staff].roster.upper_bound(now_))->second;
    for (const Case& one : cases_) {
      units -=
          (one.inUse.contains(staff) ? one.inUse.at(staff) : 0) + (one.kept.contains(staff) ? one.kept.at(staff) : 0);
    }
    return units;
  }
  [[nodiscard]] double nextInstant() const {
    double next = arrived_ < ward_.patients.size() ? ward_.patients[arrived_].time : INFINITY;
    for (const Case& one : cases_) {
      next = std::min(next, one.end);
    }
    for (const Ward::Staff& staff : ward_.staff) {
      const auto row = staff.roster.upper_bound(now_);
      next = row == staff.roster.end() ? next : std::min(next, row->first);
    }
    return next;
  }

  void enter(Case& one) {
    const auto isEqual = [&](const Case& other) {
      return &other != &one && other.leg < patientOf(other).route.size() && placeOf(other) == placeOf(one) &&
             other.since == now_ && (!stepOf(one).byPriority || turnOf(other) == turnOf(one));
    };
    one.since = now_;
    one.work = patientOf(one).route[one.leg].second;
    ambiguousAt = std::ranges::any_of(cases_, isEqual) ? std::min(ambiguousAt, now_) : ambiguousAt;
  }

  void finish() {
    for (Case& one : cases_) {
      if (one.end == now_) {
        left_[{one.patient, one.leg}] = now_;
        one.end = INFINITY;
        one.inUse.clear();
        ++one.leg;
        if (one.leg < patientOf(one).route.size()) {
          enter(one);
        }
      }
    }
    std::erase_if(cases_, [&](const Case& one) { return one.leg == patientOf(one).route.size(); });
    std::ranges::stable_sort(cases_, {}, [&](const Case& one) { return turnOf(one); });
  }

  void interrupt(Case& one) {
    one.work = one.end - now_;
    one.end = INFINITY;
    one.inUse.clear();
    ++interruptions;
  }

  void endShifts() {
    for (std::size_t staff = 0; staff < ward_.staff.size(); ++staff) {
      for (auto one = cases_.rbegin(); one != cases_.rend() && ward_.staff[staff].interrupts; ++one) {
        if (spare(staff) < 0 && one->inUse.contains(staff)) {
          interrupt(*one);
        }
      }
    }
  }

  [[nodiscard]] bool isNextInLine(const Case& one) const {
    return std::ranges::none_of(cases_, [&](const Case& other) {
      const bool isAhead = stepOf(one).byPriority ? &other < &one : other.since < one.since;
      return other.end == INFINITY && placeOf(other) == placeOf(one) && isAhead;
    });
  }

  /// Takes the one unit that a job lacks from the least urgent that yields it.
  void preemptFor(const Case& one, std::size_t staff) {
    const auto victim = std::find_if(cases_.rbegin(), cases_.rend(), [&](const Case& other) {
      return stepOf(other).yields && other.inUse.contains(staff) && patientOf(other).priority < patientOf(one).priority;
    });
    if (victim != cases_.rend()) {
      interrupt(*victim);
    }
  }

  bool startOne() {
    std::set<std::size_t> awaited;
    for (Case& one : cases_) {
      const Ward::Step& step = stepOf(one);
      if (one.end != INFINITY || !isNextInLine(one) || (step.firstNeedIsOwn && spare(step.needs[0].anyOf[0]) <= 0)) {
        continue;
      }
      if (const std::size_t only = step.needs[0].anyOf[0]; spare(only) == 0 && !awaited.contains(only)) {
        preemptFor(one, only);
      }
      Units taken;
      std::set<std::size_t> lacking;
      for (const Ward::Need& need : step.needs) {
        const auto found = std::ranges::find_if(
            need.anyOf, [&](std::size_t staff) { return !awaited.contains(staff) && spare(staff) >= need.units; });
        if (found != need.anyOf.end()) {
          taken[*found] = need.units;
        } else {
          lacking.insert(need.anyOf.begin(), need.anyOf.end());
        }
      }
      if (lacking.empty()) {
        (step.keeps ? one.kept : one.inUse) = taken;
        one.end = now_ + one.work;
        return true;
      }
      awaited.merge(lacking);
    }
    return false;
  }

  const Ward& ward_;
  double now_ = 0;
  std::size_t arrived_ = 0;
  /// By their turns.
  std::vector<Case> cases_;
  std::map<std::pair<std::size_t, std::size_t>, double> left_;
};

} // namespace devs::test
