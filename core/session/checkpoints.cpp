#include "session/checkpoints.h"

#include <devs/memory.h>

#include <cmath>
#include <ctime>

namespace devs {
namespace {

double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

} // namespace

Checkpoint::Checkpoint(const Simulator& simulator, std::size_t inputs, std::size_t heldBytes)
    : seconds_(threadSeconds()), bytes_(memoryAllocated()), moment_(simulator.now()),
      transitions_(simulator.counts().transitions()), inputs_(inputs), simulator_(simulator) {
  // Other threads allocate and free meanwhile, so the count can even have fallen.
  constexpr std::size_t least = std::size_t{128} << 10;
  const std::size_t allocated = std::max(memoryAllocated(), bytes_) - bytes_;
  bytes_ = std::max({allocated, heldBytes, least});
  seconds_ = threadSeconds() - seconds_;
}

Simulator Checkpoint::copy() const {
  const std::scoped_lock lock(mutex_);
  return simulator_;
}

void Checkpoints::add(const std::shared_ptr<const Checkpoint>& checkpoint) {
  checkpoints_[checkpoint->moment()] = checkpoint;
  // Without a few, even of a model that is over the budget, every step back would replay from the start.
  constexpr std::size_t fewest = 3;
  while (bytes() > budget_ && checkpoints_.size() > fewest) {
    dropLeastUseful(checkpoint->transitions());
  }
}

std::shared_ptr<const Checkpoint> Checkpoints::latest(Moment moment) const {
  const auto after = checkpoints_.upper_bound(moment);
  return after == checkpoints_.begin() ? nullptr : std::prev(after)->second;
}

void Checkpoints::dropBeyond(Moment moment, std::size_t inputs) {
  std::erase_if(checkpoints_,
                [&](const auto& entry) { return entry.first > moment || entry.second->inputs() > inputs; });
}

std::size_t Checkpoints::bytes() const {
  std::size_t total = 0;
  for (const auto& [moment, checkpoint] : checkpoints_) {
    total += checkpoint->bytes();
  }
  return total;
}

/// The loss is the gap that dropping leaves, discounted by the root of the distance: a plain ratio would leave
/// the start of a long run so sparse that the time slider could not reach it quickly.
void Checkpoints::dropLeastUseful(std::uint64_t focus) {
  auto cheapest = checkpoints_.begin();
  double leastLoss = std::numeric_limits<double>::infinity();
  std::uint64_t before = 0;
  for (auto entry = checkpoints_.begin(); std::next(entry) != checkpoints_.end(); ++entry) {
    const std::uint64_t at = entry->second->transitions();
    const auto gap = static_cast<double>(std::next(entry)->second->transitions() - before);
    const double loss = gap / std::sqrt(1 + std::abs(static_cast<double>(at) - static_cast<double>(focus)));
    if (loss < leastLoss) {
      leastLoss = loss;
      cheapest = entry;
    }
    before = at;
  }
  checkpoints_.erase(cheapest);
}

} // namespace devs
