#pragma once

#include "discipline.h"
#include "job.h"

#include <map>

namespace devs::queueing {

/// Values that wait their turn, in the order of a discipline.
class Line {
public:
  struct Entry {
    Value value;
    Ticks since;
  };

  Line(const Parameters& parameters, std::string priorityAttribute)
      : discipline_(parameters, std::move(priorityAttribute)) {}

  /// While this holds, a block takes in a whole bag before it serves anyone, as the best may be last in the bag.
  [[nodiscard]] bool byPriority() const { return discipline_.byPriority(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Value& first() const { return entries_.begin()->second.value; }
  [[nodiscard]] Value list() const {
    return listOfJobs(entries_, [](const auto& entry) { return entry.second.value; });
  }

  void add(const Value& value, Ticks now) { entries_.emplace(discipline_.placeOf(value), Entry{value, now}); }
  Entry takeFirst() { return std::move(entries_.extract(entries_.begin()).mapped()); }

private:
  Discipline discipline_;
  std::map<Place, Entry> entries_;
};

} // namespace devs::queueing
