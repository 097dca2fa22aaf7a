#pragma once

#include "topology.h"

#include <map>

namespace devs::detail {

/// The members that the populations of one run have.
class Membership {
public:
  /// What an atomic of a member has of its own.
  struct Seat {
    SlotOffset slot = 0;
    Random random{};
    /// Its state may point into these, and so may copies of that.
    std::shared_ptr<const std::vector<Value>> parameters{};
  };
  struct Member {
    /// One for each part of the prototype.
    std::vector<Seat> seats{};
    /// It was removed, and stays only until what it emitted is delivered.
    bool isLeaving = false;
  };

  explicit Membership(const Topology& topology) : topology_(topology), rolls_(topology.populations.size()) {}

  /// The id of the next member, which does not exist until it joins.
  ComponentId issue(ComponentId prototype);
  [[nodiscard]] bool wasIssued(ComponentId member) const;
  Member& join(ComponentId member);
  void erase(ComponentId member);

  /// The member that this is a part of, even if it is leaving. Null if there is none.
  [[nodiscard]] const Member* find(ComponentId part) const;
  [[nodiscard]] Member* find(ComponentId part) { return const_cast<Member*>(std::as_const(*this).find(part)); }
  [[nodiscard]] bool exists(ComponentId component) const;
  /// Of an atomic that exists, or is leaving.
  [[nodiscard]] SlotOffset slotOf(ComponentId atomic) const;
  /// Calls `visit` with what each member that exists has for a part of its prototype.
  void forEachLike(ComponentId original, const auto& visit) const {
    for (const auto& [number, member] : rollOf(original).members) {
      if (!member.isLeaving) {
        visit(topology_.inMember(original, number));
      }
    }
  }

private:
  struct Roll {
    std::uint32_t issued = 0;
    std::map<std::uint32_t, Member> members{};
  };
  [[nodiscard]] const Roll& rollOf(ComponentId part) const { return rolls_[topology_.partOf(part).population]; }
  Roll& rollOf(ComponentId part) { return rolls_[topology_.partOf(part).population]; }

  const Topology& topology_;
  std::vector<Roll> rolls_;
  std::size_t partCount_ = 0;
};

} // namespace devs::detail
