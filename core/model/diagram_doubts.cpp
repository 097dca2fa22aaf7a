#include "model/diagram_code.h"

#include <algorithm>
#include <map>
#include <set>

namespace devs::model {
namespace {

using ArrowsByPhase = std::multimap<std::string_view, const Arrow*>;

/// The phases that arrows lead to from `pending`, and those themselves.
std::set<std::string_view> reachedFrom(std::vector<std::string_view> pending, const ArrowsByPhase& arrows,
                                       bool keepingTimer) {
  std::set<std::string_view> reached(pending.begin(), pending.end());
  while (!pending.empty()) {
    const auto [first, last] = arrows.equal_range(pending.back());
    pending.pop_back();
    for (auto entry = first; entry != last; ++entry) {
      if ((!keepingTimer || entry->second->keepsTimer) && reached.insert(entry->second->to).second) {
        pending.push_back(entry->second->to);
      }
    }
  }
  return reached;
}

} // namespace

std::vector<DiagramCode::Mistake> doubtsAbout(const StateDiagram& diagram) {
  if (diagram.phases.empty()) {
    return {};
  }
  ArrowsByPhase arrows;
  std::set<std::string_view> withTimeOuts;
  for (const Arrow& arrow : diagram.arrows) {
    arrows.emplace(arrow.from, &arrow);
    if (arrow.isTimeOut()) {
      withTimeOuts.insert(arrow.from);
    }
  }
  std::vector<DiagramCode::Mistake> doubts;
  std::vector<std::string_view> withHolds;
  const std::set<std::string_view> reached = reachedFrom({diagram.phases.front().name}, arrows, false);
  for (const Phase& phase : diagram.phases) {
    if (!phase.hold.isNone()) {
      withHolds.push_back(phase.name);
    }
    if (!reached.contains(phase.name)) {
      doubts.push_back({ownerFor(phase), "no arrows lead to it from the first phase"});
    } else if (!phase.hold.isNone() && !withTimeOuts.contains(phase.name)) {
      doubts.push_back({ownerFor(phase), "it has a hold time, but no time-out leaves it"});
    }
  }
  const std::set<std::string_view> timed = reachedFrom(withHolds, arrows, true);
  std::set<std::tuple<std::string_view, std::string_view, bool>> unguarded;
  for (const Arrow& arrow : diagram.arrows) {
    const bool isHidden = unguarded.contains({arrow.from, arrow.input, arrow.takesBag});
    if (arrow.isTimeOut() && !timed.contains(arrow.from)) {
      doubts.push_back({ownerFor(diagram, arrow), "it is a time-out, but its phase holds for ever"});
    } else if (isHidden) {
      doubts.push_back({ownerFor(diagram, arrow), "an earlier arrow with no guard is always taken in its place"});
    }
    if (arrow.guard.empty()) {
      unguarded.emplace(arrow.from, arrow.input, arrow.takesBag);
    }
  }
  return doubts;
}

} // namespace devs::model
