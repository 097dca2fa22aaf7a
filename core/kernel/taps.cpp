#include "taps.h"

namespace devs::detail {

void Taps::enrol(Tap& tap) {
  SampleBuffer* const buffer = tap.sink->bufferFor(tap.key);
  tap.buffer = buffer != nullptr ? buffer : &closedBuffer_;
  byOutput_.resize(topology_.canChange ? 0 : topology_.outputCount);
  interests_.resize(byOutput_.size());
  ++count_;
}

void Taps::noteInterestIn(std::size_t output) {
  interests_[output] = Interest::None;
  for (const MessageTap& tap : byOutput_[output]) {
    const bool onlyCounts = tap.path.empty() && tap.sink->onlyCounts(tap.key);
    interests_[output] = std::max(interests_[output], onlyCounts ? Interest::Count : Interest::Values);
  }
}

void Taps::addForMessages(Tap tap, Endpoint start) {
  enrol(tap);
  MessageTap added{std::move(tap)};
  if (added.path.size() == 1) {
    added.field.emplace(added.path.front());
  }
  const ComponentRecord& component = topology_.record(start.component);
  if (start.side == Side::Output && component.isAtomic() && !topology_.canChange) {
    byOutput_.at(component.firstOutput + start.port).push_back(std::move(added));
    noteInterestIn(component.firstOutput + start.port);
  } else {
    byEntry_[start].push_back(std::move(added));
  }
}

void Taps::addForVariable(Tap tap, Slot& slot, int index, Value present) {
  enrol(tap);
  VariableTap added{std::move(tap), index, std::move(present)};
  added.reader = added.path.empty() ? slot.behaviour->readerOf(index) : nullptr;
  if (added.reader != nullptr) {
    added.marker = added.reader->markerIn(slot.state());
    added.lastCount = added.marker.count != nullptr ? *added.marker.count : 0;
  }
  byAtomic_.resize(topology_.components.size());
  byAtomic_.at(slot.caller.id).push_back(std::move(added));
  slot.isTapped = true;
}

void Taps::addForMembers(Tap tap, ComponentId atomic, int index) {
  enrol(tap);
  byAtomic_.resize(topology_.components.size());
  forMembers_[atomic].push_back({std::move(tap), index});
}

void Taps::startFor(VariableTap tap, const Slot& member, ComponentId asked, Moment moment) {
  tap.key = asked == member.caller.id ? tap.key : member.caller.id;
  tap.buffer = &closedBuffer_;
  tap.last = read(tap, member);
  tap.sink->onSample(tap.key, moment, tap.last);
  byMember_[member.caller.id].push_back(std::move(tap));
}

void Taps::welcome(const Slot& member, Moment moment) {
  for (const ComponentId asked : {member.caller.id, topology_.original(member.caller.id)}) {
    if (const auto found = forMembers_.find(asked); found != forMembers_.end()) {
      for (const VariableTap& tap : found->second) {
        startFor(tap, member, asked, moment);
      }
    }
  }
}

void Taps::welcomeToLatest(const Slot& member, ComponentId asked, Moment moment) {
  startFor(forMembers_.at(asked).back(), member, asked, moment);
}

void Taps::dismiss(ComponentId member, Moment moment) {
  if (const auto gone = byMember_.extract(member)) {
    for (const VariableTap& tap : gone.mapped()) {
      tap.sink->onSample(tap.key, moment, {});
    }
  }
}

void Taps::adopt(const SampleSink& owner, std::unique_ptr<SampleRelay> relay) {
  relays_.emplace_back(&owner, std::move(relay));
}

[[gnu::noinline]] void Taps::passRelaysOn(Moment moment) const {
  for (const auto& [owner, relay] : relays_) {
    relay->passOn(moment);
  }
}

void Taps::remove(const SampleSink& sink) {
  const auto isOwned = [&](const auto& entry) { return entry.first == &sink; };
  std::vector<const SampleSink*> sinks{&sink};
  for (const auto& entry : relays_) {
    if (isOwned(entry)) {
      sinks.push_back(entry.second.get());
    }
  }
  const auto isRemoved = [&](const Tap& tap) { return std::ranges::count(sinks, tap.sink) > 0; };
  const auto removeFrom = [&](auto& taps) { count_ -= std::erase_if(taps, isRemoved); };
  for (std::size_t output = 0; output < byOutput_.size(); ++output) {
    removeFrom(byOutput_[output]);
    noteInterestIn(output);
  }
  std::ranges::for_each(byAtomic_, removeFrom);
  for (auto& [entry, taps] : byEntry_) {
    removeFrom(taps);
  }
  for (auto& [asked, taps] : forMembers_) {
    removeFrom(taps);
  }
  for (auto& [member, taps] : byMember_) {
    std::erase_if(taps, isRemoved);
  }
  std::erase_if(relays_, isOwned);
}

[[gnu::noinline]] void Taps::samplePart(const MessageTap& tap, Moment moment, const Value& message) {
  tap.sink->onSample(tap.key, moment, partOf(message, tap.path));
}

void Taps::samplePassage(Endpoint port, Moment moment, const Value& message) const {
  if (const auto found = byEntry_.find(port); found != byEntry_.end()) {
    sample(found->second, moment, message);
  }
  if (topology_.isInMember(port.component)) {
    samplePassage({topology_.original(port.component), port.side, port.port}, moment, message);
  }
}

[[gnu::noinline]] Value Taps::read(const VariableTap& tap, const Slot& slot) const {
  return tap.path.empty() ? slot.behaviour->readVariable(slot.state(), topology_.resolution, tap.index)
                          : slot.behaviour->readPart(slot.state(), topology_.resolution, tap.index, tap.path);
}

[[gnu::noinline]] bool Taps::refreshAny(VariableTap& tap, const Slot& slot) const {
  return tap.last.update(read(tap, slot));
}

[[gnu::noinline]] void Taps::callWithCount(const VariableTap& tap, const Moment& moment) {
  tap.sink->onSample(tap.key, moment, tap.lastCount);
}

void Taps::sampleVariables(const Slot& slot, const Moment& moment) {
  sample(slot.isTapped ? byAtomic_[slot.caller.id] : byMember_.at(slot.caller.id), slot, moment);
}

} // namespace devs::detail
