#pragma once

#include <devs/value.h>

#include <cstdint>
#include <span>

namespace devs {

/// A port's position among its component's inputs, outputs or parameters.
using PortIndex = std::uint32_t;

/// A component's position in its network. The root is 0.
using ComponentId = std::uint32_t;

struct Message {
  PortIndex port;
  const Value& value;
  /// The atomic that emitted it, as `Network::original` gives it, or the root for input from outside.
  ComponentId sender = 0;
};

namespace detail {
class Mail;
class Parcel;
} // namespace detail

/// The input of one atomic in one round. A view: copy the values to keep them past the transition.
class Bag {
public:
  explicit Bag(std::span<const Message> messages)
      : messages_(messages.data()), size_(static_cast<std::uint32_t>(messages.size())) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Input from outside first, then by sender, each sender's in the order emitted.
  [[nodiscard]] const Message* begin() const { return messages_ != nullptr ? messages_ : gather(); }
  [[nodiscard]] const Message* end() const { return begin() + size_; }

  [[nodiscard]] std::size_t count(PortIndex port) const;
  /// Null when nothing came on that port.
  [[nodiscard]] const Value* last(PortIndex port) const {
    const Value* found = nullptr;
    for (const Message& message : *this) {
      found = message.port == port ? &message.value : found;
    }
    return found;
  }
  /// The value of one of its messages, to keep. As with std::move, do not read the message afterwards: where nothing
  /// else needs the value it is gone, though under a trace or in the debugger it is still there.
  [[nodiscard]] Value take(const Message& message) const {
    return givesAway_ ? Value(std::move(const_cast<Value&>(message.value))) : message.value;
  }

private:
  friend class detail::Mail;
  friend class detail::Parcel;
  Bag(detail::Mail& mail, std::uint32_t chain, std::uint32_t size) : mail_(&mail), chain_(chain), size_(size) {}
  const Message* gather() const;

  mutable const Message* messages_ = nullptr;
  detail::Mail* mail_ = nullptr;
  std::uint32_t chain_ = 0;
  std::uint32_t size_;
  bool givesAway_ = false;
};

} // namespace devs
