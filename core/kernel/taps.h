#pragma once

#include "topology.h"

#include <devs/atomic_type.h>
#include <devs/observer.h>
#include <devs/sample_buffer.h>

#include <map>

namespace devs::detail {

/// The ports and variables that are sampled, filed under where their values arise.
class Taps {
public:
  struct Tap {
    SampleSink* sink;
    std::size_t key;
    std::vector<std::string> path;
    /// The sink's, or one that takes nothing.
    SampleBuffer* buffer = nullptr;

    [[gnu::always_inline]] void give(const Moment& moment, const Value& value) const {
      if (!buffer->take(moment.time, value)) {
        sink->onSample(key, moment, value);
      }
    }
  };

  /// The most that the taps of an output want to know.
  enum class Interest : std::uint8_t { None, Count, Values };

  explicit Taps(const Topology& topology) : topology_(topology) {}

  /// Unless the network can change, `start` is where a message starts.
  void addForMessages(Tap tap, Endpoint start);
  void addForVariable(Tap tap, Slot& slot, int index, Value present);
  /// For a prototype, or a member that may be yet to come. Each member must be welcomed, also one that exists.
  void addForMembers(Tap tap, ComponentId atomic, int index);
  void welcome(const Slot& member, Moment moment);
  void welcomeToLatest(const Slot& member, ComponentId asked, Moment moment);
  void dismiss(ComponentId member, Moment moment);
  void adopt(const SampleSink& owner, std::unique_ptr<SampleRelay> relay);
  void remove(const SampleSink& sink);
  void endRound(Moment moment) const {
    if (!relays_.empty()) [[unlikely]] {
      passRelaysOn(moment);
    }
  }

  [[nodiscard]] bool haveRelays() const { return !relays_.empty(); }
  [[nodiscard]] bool any() const { return count_ > 0; }
  /// `output` is numbered across the whole network.
  [[nodiscard]] Interest interestIn(std::uint32_t output) const {
    return output < interests_.size() ? interests_[output] : Interest::None;
  }
  [[nodiscard]] bool hears(std::uint32_t output) const { return interestIn(output) != Interest::None; }
  [[nodiscard]] bool watches(ComponentId atomic) const {
    return atomic < byAtomic_.size() ? !byAtomic_[atomic].empty() : !byMember_.empty() && byMember_.contains(atomic);
  }

  /// Only if there is `any` tap, in a network that cannot change.
  [[gnu::always_inline]] void sampleOutput(std::uint32_t output, const Moment& moment, const Value& message) const {
    sample(byOutput_[output], moment, message);
  }
  void samplePassage(Endpoint port, Moment moment, const Value& message) const;
  /// Only for an atomic that it `watches`.
  void sampleVariables(const Slot& slot, const Moment& moment);
  /// The same, if its slot `isTapped`.
  [[gnu::always_inline]] void sampleTapped(const Slot& slot, const Moment& moment) {
    sample(byAtomic_[slot.caller.id], slot, moment);
  }

private:
  struct MessageTap : Tap {
    /// If the path is one step.
    std::optional<FieldName> field{};
  };
  struct VariableTap : Tap {
    int index;
    Value last{};
    /// If the whole variable is wanted, and its behaviour has one.
    const VariableReader* reader = nullptr;
    VariableReader::Marker marker{};
    /// If the marker is the variable, this stands for `last`.
    std::int64_t lastCount = 0;
  };

  void enrol(Tap& tap);
  void noteInterestIn(std::size_t output);
  void passRelaysOn(Moment moment) const;
  [[nodiscard]] Value read(const VariableTap& tap, const Slot& slot) const;
  void startFor(VariableTap tap, const Slot& member, ComponentId asked, Moment moment);
  static void sample(const std::vector<MessageTap>& taps, const Moment& moment, const Value& message);
  void sample(std::vector<VariableTap>& taps, const Slot& slot, const Moment& moment) const;
  static void samplePart(const MessageTap& tap, Moment moment, const Value& message);
  static void giveCount(const VariableTap& tap, const Moment& moment);
  static void callWithCount(const VariableTap& tap, const Moment& moment);
  void refresh(VariableTap& tap, const Slot& slot, const Moment& moment) const;
  bool refreshAny(VariableTap& tap, const Slot& slot) const;

  const Topology& topology_;
  std::size_t count_ = 0;
  SampleBuffer closedBuffer_;
  std::vector<std::vector<MessageTap>> byOutput_;
  std::vector<Interest> interests_;
  std::map<Endpoint, std::vector<MessageTap>> byEntry_;
  std::vector<std::vector<VariableTap>> byAtomic_;
  /// By the prototype or the member that was asked for; and by the member that exists.
  std::unordered_map<ComponentId, std::vector<VariableTap>> forMembers_;
  std::unordered_map<ComponentId, std::vector<VariableTap>> byMember_;
  std::vector<std::pair<const SampleSink*, std::unique_ptr<SampleRelay>>> relays_;
};

[[gnu::always_inline]] inline void Taps::sample(const std::vector<MessageTap>& taps, const Moment& moment,
                                                const Value& message) {
  for (const MessageTap& tap : taps) {
    const Value* part = tap.field ? message.find(*tap.field) : (tap.path.empty() ? &message : nullptr);
    if (part != nullptr) [[likely]] {
      tap.give(moment, *part);
    } else {
      samplePart(tap, moment, message);
    }
  }
}

[[gnu::always_inline]] inline void Taps::giveCount(const VariableTap& tap, const Moment& moment) {
  if (!tap.buffer->take(moment.time, tap.lastCount)) [[unlikely]] {
    callWithCount(tap, moment);
  }
}

[[gnu::always_inline]] inline void Taps::refresh(VariableTap& tap, const Slot& slot, const Moment& moment) const {
  if (tap.reader != nullptr ? tap.reader->refresh(slot.state(), topology_.resolution, tap.last)
                            : refreshAny(tap, slot)) {
    tap.sink->onSample(tap.key, moment, tap.last);
  }
}

[[gnu::always_inline]] inline void Taps::sample(std::vector<VariableTap>& taps, const Slot& slot,
                                                const Moment& moment) const {
  for (VariableTap& tap : taps) {
    if (tap.marker.count != nullptr) [[likely]] {
      if (*tap.marker.count == tap.lastCount) {
        continue;
      }
      tap.lastCount = *tap.marker.count;
      if (tap.marker.isTheVariable) [[likely]] {
        giveCount(tap, moment);
        continue;
      }
    }
    refresh(tap, slot, moment);
  }
}

} // namespace devs::detail
