#pragma once

#include "topology.h"

#include <vector>

namespace devs::detail {

/// The messages of one round. Each is stored once, however many receive it, and a bag is a chain of links to
/// them. A bag is put in order only when it is read, since many atomics just count their input.
class Mail {
public:
  struct Link {
    std::uint32_t message;
    PortIndex port;
    std::uint32_t next = 0;
  };

  /// In the order emitted. Input from outside has the root as its sender, which puts it first in a bag.
  std::vector<Emission> messages;
  /// Grows but never shrinks: delivery keeps its own count of those in use.
  std::vector<Link> links;
  /// Set where `messages` are put in bag order before they are delivered.
  bool isInOrder = false;

  [[nodiscard]] Message messageAt(std::uint32_t link) const {
    const Emission& message = messages[links[link].message];
    return {links[link].port, message.value, message.sender};
  }
  Bag bagOf(const Slot& slot) { return {*this, slot.chain, slot.bagSize}; }
  /// The messages of a chain in bag order, valid until the next call.
  const Message* gather(std::uint32_t chain, std::uint32_t size);

  /// Whether one message comes before another in a bag.
  [[nodiscard]] bool precedes(std::uint32_t one, std::uint32_t other) const {
    return isInOrder ? one < other : std::pair(messages[one].sender, one) < std::pair(messages[other].sender, other);
  }

private:
  std::vector<std::uint32_t> order_;
  std::vector<Message> gathered_;
};

/// A bag of one message, which is filled again and again.
class Parcel {
public:
  Parcel() = default;
  Parcel(const Parcel&) = delete;
  Parcel& operator=(const Parcel&) = delete;

  /// Only while it is empty. It leaves the emission with no value.
  void fillFrom(Emission& emission) {
    std::construct_at(&value_, std::move(emission.value));
    message_.sender = emission.sender;
  }
  /// Returns what it held.
  Value empty() { return std::move(value_); }
  [[nodiscard]] const Value& value() const { return value_; }
  const Bag& addressedTo(PortIndex port, bool givesAway) {
    message_.port = port;
    bag_.givesAway_ = givesAway;
    return bag_;
  }

private:
  Value value_;
  Message message_{0, value_};
  Bag bag_{{&message_, 1}};
};

} // namespace devs::detail
