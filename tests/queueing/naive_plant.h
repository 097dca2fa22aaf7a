#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace devs::test {

/// A network of lines with whole times, as plain data.
struct Plant {
  static constexpr int unlimited = 1'000'000;
  enum class Build : std::uint8_t { Station, QueueAndDelay, PoolAndDelay };

  struct Way {
    /// -1 for a way out of the plant.
    int to = -1;
    int delay = 0;
    bool blocks = false;
  };
  struct Step {
    Build build = Build::Station;
    std::string discipline = "priority";
    std::string preemption = "none";
    int servers = 1;
    int capacity = unlimited;
    int patience = unlimited;
    std::map<int, int> roster;
    /// From each time on, whether it is down.
    std::map<int, bool> failures;
    /// Of two, a job takes the one that its `way` names, or the shorter.
    std::vector<Way> ways;
    bool takesShorterWay = false;
  };
  struct Job {
    int id;
    int time;
    int step;
    /// No two are equal.
    int priority;
    int way;
    std::vector<int> work;
  };

  std::vector<Step> steps;
  std::vector<Job> jobs;
};

/// A time, a step, the port that a job left by, its id, and its wait.
using Leaving = std::tuple<int, int, std::string, int, int>;

/// Runs a plant by the manual's rules, one unit of time after another, with no messages and no rounds.
class NaivePlant {
public:
  explicit NaivePlant(const Plant& plant) : plant_(plant), inside_(plant.steps.size()) {}

  /// Stops early at the first instant at which the order of equals matters, and returns the time that it reached.
  int run(int until) {
    for (now_ = 0; now_ < until; ++now_) {
      runInstant();
      if (ambiguous_) {
        std::erase_if(leavings, [&](const Leaving& leaving) { return std::get<0>(leaving) == now_; });
        break;
      }
    }
    return now_;
  }

  std::multiset<Leaving> leavings;

private:
  enum class Phase : std::uint8_t { Waiting, Served, Blocked };
  struct Stay {
    const Plant::Job* job;
    int arrived;
    int left;
    bool reserved;
    Phase phase = Phase::Waiting;
    int waited = 0;
    bool begun = false;
    int blockedSince = 0;
    /// A newcomer that has taken the place of the last in line.
    bool safe = false;
  };
  struct Trip {
    const Plant::Job* job;
    int from;
    int way;
    int due;
  };

  [[nodiscard]] const Plant::Step& step(int index) const { return plant_.steps[static_cast<std::size_t>(index)]; }
  [[nodiscard]] const Plant::Way& wayOf(int from, int way) const {
    return step(from).ways[static_cast<std::size_t>(way)];
  }
  std::vector<Stay>& inside(int index) { return inside_[static_cast<std::size_t>(index)]; }
  [[nodiscard]] int stepCount() const { return static_cast<int>(inside_.size()); }
  template <class T> [[nodiscard]] T current(const std::map<int, T>& changes, T initial) const {
    const auto next = changes.upper_bound(now_);
    return next == changes.begin() ? initial : std::prev(next)->second;
  }
  [[nodiscard]] int servers(int index) const { return current(step(index).roster, step(index).servers); }
  [[nodiscard]] bool isDown(int index) const { return current(step(index).failures, false); }
  [[nodiscard]] bool isNew(const Stay& stay) const { return stay.arrived == now_ && !stay.reserved && !stay.safe; }
  template <class Test> int count(int index, Test test) {
    return static_cast<int>(std::ranges::count_if(inside(index), test));
  }

  int vacancies(int index) {
    const int occupied = count(index, [](const Stay& stay) { return stay.phase != Phase::Waiting; });
    const auto promised = std::ranges::count_if(trips_, [&](const Trip& trip) {
      return wayOf(trip.from, trip.way).blocks && wayOf(trip.from, trip.way).to == index;
    });
    const int taken = count(index, [&](const Stay& stay) { return !isNew(stay); }) + static_cast<int>(promised);
    return step(index).capacity + std::max(servers(index), occupied) - taken;
  }
  int surplus(int index) {
    const int newcomers = count(index, [&](const Stay& stay) { return isNew(stay); });
    return std::clamp(newcomers - vacancies(index), 0, newcomers);
  }

  void sortLine(int index) {
    const auto turn = [&](const Stay& stay) {
      if (step(index).discipline == "priority") {
        return -stay.job->priority;
      }
      return step(index).discipline == "fifo" || stay.arrived == now_ ? stay.arrived : -stay.arrived;
    };
    std::ranges::stable_sort(inside(index), {}, turn);
  }

  /// The ids of the jobs that have a server if the instant ends now.
  std::set<int> served(int index) {
    sortLine(index);
    const bool open = servers(index) > 0 && !isDown(index);
    const bool afresh = open && step(index).preemption != "none";
    std::set<int> ids;
    int free = servers(index);
    for (const Stay& stay : inside(index)) {
      if (stay.phase == Phase::Blocked || (stay.phase == Phase::Served && !afresh)) {
        ids.insert(stay.job->id);
        --free;
      }
    }
    for (const Stay& stay : inside(index)) {
      if (open && free > 0 && ids.insert(stay.job->id).second) {
        --free;
      }
    }
    return ids;
  }

  void arrive(const Plant::Job& job, int index, bool reserved) {
    const bool hasEqual = count(index, [&](const Stay& stay) { return stay.arrived == now_; }) > 0;
    ambiguous_ = ambiguous_ || (hasEqual && step(index).discipline != "priority");
    inside(index).push_back({&job, now_, job.work[static_cast<std::size_t>(index)], reserved});
  }

  void leave(int index, Stay stay, const std::string& port) {
    std::erase_if(inside(index), [&](const Stay& other) { return other.job == stay.job; });
    leavings.emplace(now_, index, port, stay.job->id, port == "dropped" ? 0 : stay.waited);
  }

  void travel(const Plant::Job& job, int from, int way) {
    const Plant::Way& taken = wayOf(from, way);
    if (taken.to >= 0 && taken.delay == 0) {
      arrive(job, taken.to, taken.blocks);
    } else if (taken.to >= 0) {
      trips_.push_back({&job, from, way, now_ + taken.delay});
    }
  }

  bool moveLongestBlocked() {
    std::vector<std::tuple<int, int, int, Stay>> movable;
    for (int index = 0; index < stepCount(); ++index) {
      for (const Stay& stay : inside(index)) {
        const int way = step(index).ways.size() == 1 ? 0 : stay.job->way;
        if (stay.phase == Phase::Blocked && (!wayOf(index, way).blocks || vacancies(wayOf(index, way).to) > 0)) {
          movable.emplace_back(stay.blockedSince, index, way, stay);
        }
      }
    }
    if (movable.empty()) {
      return false;
    }
    const auto turn = [](const auto& entry) { return std::pair(std::get<0>(entry), std::get<1>(entry)); };
    const auto [since, index, way, stay] = *std::ranges::min_element(movable, {}, turn);
    const Plant::Way& taken = wayOf(index, way);
    const auto isRival = [&, first = std::pair(since, index)](const auto& entry) {
      return turn(entry) == first && wayOf(first.second, std::get<2>(entry)).to == taken.to;
    };
    ambiguous_ = ambiguous_ || (taken.blocks && std::ranges::count_if(movable, isRival) > vacancies(taken.to));
    leave(index, stay, "out");
    if (step(index).takesShorterWay) {
      undecided_.emplace(index, stay.job);
    } else {
      travel(*stay.job, index, way);
    }
    return true;
  }

  bool renege() {
    bool any = false;
    for (int index = 0; index < stepCount(); ++index) {
      const std::set<int> ids = served(index);
      for (const Stay& stay : std::vector(inside(index))) {
        if (!stay.begun && !ids.contains(stay.job->id) && stay.waited >= step(index).patience) {
          leave(index, stay, "reneged");
          any = true;
        }
      }
    }
    return any;
  }

  bool takeShorterWay() {
    if (undecided_.empty()) {
      return false;
    }
    const auto [index, job] = *undecided_.begin();
    ambiguous_ = ambiguous_ || undecided_.count(index) > 1;
    undecided_.erase(undecided_.begin());
    std::vector<int> lengths;
    for (int way = 0; way < 2; ++way) {
      const int to = wayOf(index, way).to;
      const auto isOnTheWay = [&, from = index](const Trip& trip) { return trip.from == from && trip.way == way; };
      lengths.push_back(static_cast<int>(inside(to).size()) - surplus(to) +
                        static_cast<int>(std::ranges::count_if(trips_, isOnTheWay)));
    }
    travel(*job, index, lengths[1] < lengths[0] ? 1 : 0);
    return true;
  }

  void drop(int index) {
    while (surplus(index) > 0) {
      const std::set<int> ids = served(index);
      std::vector<Stay>& stays = inside(index);
      const auto newcomer = std::find_if(stays.rbegin(), stays.rend(), [&](const Stay& stay) { return isNew(stay); });
      const auto last = std::find_if(stays.rbegin(), stays.rend(),
                                     [&](const Stay& stay) { return !stay.reserved && !ids.contains(stay.job->id); });
      const bool takesPlace = ids.contains(newcomer->job->id) && last != stays.rend();
      std::ranges::find_if(stays, [&](const Stay& stay) { return isNew(stay); })->safe = takesPlace;
      leave(index, takesPlace ? *last : *newcomer, "dropped");
    }
  }

  void work(int index) {
    const std::set<int> ids = served(index);
    for (Stay& stay : inside(index)) {
      if (!ids.contains(stay.job->id)) {
        if (step(index).preemption == "restart") {
          stay.left = stay.job->work[static_cast<std::size_t>(index)];
        }
        stay.phase = Phase::Waiting;
        ++stay.waited;
      } else if (stay.phase != Phase::Blocked) {
        stay.begun = true;
        stay.left -= isDown(index) ? 0 : 1;
        stay.phase = stay.left == 0 ? Phase::Blocked : Phase::Served;
        stay.blockedSince = now_ + 1;
      }
    }
  }

  void runInstant() {
    for (const Plant::Job& job : plant_.jobs) {
      if (job.time == now_) {
        arrive(job, job.step, false);
      }
    }
    for (const Trip& trip : trips_) {
      if (trip.due == now_) {
        arrive(*trip.job, wayOf(trip.from, trip.way).to, wayOf(trip.from, trip.way).blocks);
      }
    }
    std::erase_if(trips_, [&](const Trip& trip) { return trip.due == now_; });
    while (moveLongestBlocked() || renege() || takeShorterWay()) {
    }
    for (int index = 0; index < stepCount(); ++index) {
      drop(index);
      work(index);
    }
  }

  const Plant& plant_;
  int now_ = 0;
  bool ambiguous_ = false;
  std::vector<std::vector<Stay>> inside_;
  std::vector<Trip> trips_;
  std::multimap<int, const Plant::Job*> undecided_;
};

} // namespace devs::test
