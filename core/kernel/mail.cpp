#include "mail.h"

#include <algorithm>

namespace devs {

const Message* detail::Mail::gather(std::uint32_t chain, std::uint32_t size) {
  gathered_.clear();
  if (size == 2) {
    // The commonest bag that is not one message needs no list to sort.
    const Message older = messageAt(links[chain].next);
    const Message newer = messageAt(chain);
    const bool swaps = !isInOrder && newer.sender < older.sender;
    gathered_.push_back(swaps ? newer : older);
    gathered_.push_back(swaps ? older : newer);
    return gathered_.data();
  }
  order_.resize(size);
  for (; size > 0; chain = links[chain].next) {
    order_[--size] = chain;
  }
  // Links were made message by message, so within one sender their own order is the right one.
  const auto rank = [&](std::uint32_t link) { return std::pair(messages[links[link].message].sender, link); };
  if (!isInOrder && !std::ranges::is_sorted(order_, {}, rank)) {
    std::ranges::sort(order_, {}, rank);
  }
  for (const std::uint32_t link : order_) {
    gathered_.push_back(messageAt(link));
  }
  return gathered_.data();
}

const Message* Bag::gather() const { return messages_ = size_ == 0 ? nullptr : mail_->gather(chain_, size_); }

std::size_t Bag::count(PortIndex port) const {
  return static_cast<std::size_t>(std::ranges::count(*this, port, &Message::port));
}

} // namespace devs
