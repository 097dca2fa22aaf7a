// Delivery in a network that can change, where each message finds its way along the couplings as they are.

#include "engine.h"

#include <numeric>

namespace devs::detail {

void Engine::putActiveInBagOrder() {
  std::ranges::sort(active_, {}, [&](SlotOffset offset) { return topology_.rank(arena_[offset].caller.id); });
}

/// What an atomic emitted after asking for a change stays in the outbox for the next round.
void Engine::takeMessagesBeforeChanges() {
  std::vector<Emission>& outbox = context_.outbox_;
  mail_.messages.clear();
  mail_.messages.swap(outbox);
  ComponentId done = rootComponent;
  for (const Changes::Request& request : changes_->requests) {
    if (std::exchange(done, request.caller) == request.caller) {
      continue;
    }
    for (auto message = mail_.messages.begin() + static_cast<std::ptrdiff_t>(request.emitted);
         message != mail_.messages.end() && message->sender == request.caller; ++message) {
      outbox.push_back({message->output, message->sender, std::exchange(message->value, {})});
    }
  }
  std::erase_if(mail_.messages, [](const Emission& message) { return message.value.isNone(); });
}

void Engine::routeMessages() {
  takeMessagesBeforeChanges();
  if (nextInputTime_ == now().time) {
    admitInputs();
  }
  sentOrder_.resize(mail_.messages.size());
  std::iota(sentOrder_.begin(), sentOrder_.end(), 0);
  std::ranges::sort(sentOrder_, {}, [&](std::uint32_t index) {
    return std::pair(topology_.rank(mail_.messages[index].sender), index);
  });
  ordered_.clear();
  ordered_.reserve(sentOrder_.size());
  sent_.clear();
  for (const std::uint32_t index : sentOrder_) {
    Emission& message = ordered_.emplace_back(std::move(mail_.messages[index]));
    const bool isInput = message.sender == rootComponent;
    sent_.push_back({isInput ? injected_[message.output].port : Endpoint{message.sender, Side::Output, message.output},
                     &message.value, index < waitingMessages_});
    message.sender = topology_.original(message.sender);
  }
  mail_.messages.swap(ordered_);

  received_.clear();
  changes_->passed.clear();
  for (std::uint32_t index = 0; index < sent_.size(); ++index) {
    followCouplings(index);
  }
  freeLeavers();
  fillBagsAsRouted();
}

void Engine::followCouplings(std::uint32_t message) {
  // Each port comes with the number of couplings that led to it.
  pendingPorts_.assign(1, {sent_[message].from, 0});
  const std::size_t longestWay = std::size_t{topology_.nodeCount} * (changes_->rewiring.changeCount() + 1);
  while (!pendingPorts_.empty()) {
    const auto [port, depth] = pendingPorts_.back();
    pendingPorts_.pop_back();
    if (port.side != Side::Output && !changes_->membership.exists(port.component)) {
      continue;
    }
    if (depth > longestWay) {
      throw errorAt("a cycle made of couplings alone passes through port '" + network_->portName(port) + "'",
                    {port.component});
    }
    if (changes_->passed.size() > 8 * std::size_t{options_.maxMessages} + topology_.nodeCount) {
      growLinks(changes_->passed.size());
    }
    changes_->passed.push_back({port, message});
    if (topology_.isDestination(port)) {
      received_.push_back({port, message});
      continue;
    }
    targets_.clear();
    changes_->rewiring.addTargets(port, changes_->membership, targets_);
    std::ranges::reverse(targets_);
    for (const Endpoint target : targets_) {
      pendingPorts_.emplace_back(target, depth + 1);
    }
  }
}

void Engine::fillBagsAsRouted() {
  if (now().round >= firstNotedRound_) {
    noteSenders();
  }
  if (received_.size() > mail_.links.size()) {
    growLinks(received_.size());
  }
  std::uint32_t linkCount = 0;
  for (const auto& [to, message] : received_) {
    if (to.side == Side::Parameter) {
      settings_.push_back({changes_->membership.slotOf(to.component), to.port, message});
    } else if (to.side == Side::Input) {
      addToBag(changes_->membership.slotOf(to.component), {message, to.port}, linkCount);
      ++linkCount;
    }
  }
  if (!settings_.empty()) {
    applySettings();
  }
}

} // namespace devs::detail
