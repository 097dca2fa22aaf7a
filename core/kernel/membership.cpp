#include "membership.h"

namespace devs::detail {

ComponentId Membership::issue(ComponentId prototype) {
  constexpr std::size_t mostParts = 10'000'000;
  Roll& roll = rollOf(prototype);
  const std::size_t parts = topology_.populations[topology_.partOf(prototype).population].parts.size();
  if (roll.issued == topology_.mostMembers()) {
    throw std::length_error("a population of this model can have " + std::to_string(roll.issued) + " members in all");
  }
  if (partCount_ + parts > mostParts) {
    throw std::length_error("the populations have grown to " + std::to_string(mostParts) +
                            " components, which is the limit");
  }
  partCount_ += parts;
  ++roll.issued;
  return topology_.inMember(prototype, roll.issued);
}

bool Membership::wasIssued(ComponentId member) const {
  return topology_.isInMember(member) && topology_.memberNumber(member) <= rollOf(member).issued;
}

Membership::Member& Membership::join(ComponentId member) {
  std::map<std::uint32_t, Member>& members = rollOf(member).members;
  Member& joined = members.try_emplace(members.end(), topology_.memberNumber(member))->second;
  joined.seats.resize(topology_.populations[topology_.partOf(member).population].parts.size());
  return joined;
}

void Membership::erase(ComponentId member) {
  partCount_ -= rollOf(member).members.extract(topology_.memberNumber(member)).mapped().seats.size();
}

const Membership::Member* Membership::find(ComponentId part) const {
  const std::map<std::uint32_t, Member>& members = rollOf(part).members;
  const auto found = members.find(topology_.memberNumber(part));
  return found == members.end() ? nullptr : &found->second;
}

bool Membership::exists(ComponentId component) const {
  if (!topology_.isInMember(component)) {
    return !topology_.components[component].isPrototype();
  }
  const Member* member = find(component);
  return member != nullptr && !member->isLeaving;
}

SlotOffset Membership::slotOf(ComponentId atomic) const {
  return topology_.isInMember(atomic) ? find(atomic)->seats[topology_.partOf(atomic).position].slot
                                      : topology_.components[atomic].slot;
}

} // namespace devs::detail
