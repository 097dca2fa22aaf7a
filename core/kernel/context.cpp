#include "engine.h"

namespace devs {

const Network& Environment::network() const { return *engine_->network_; }

Ticks Environment::durationWithCare(double units, Ticks plain) const {
  const Ticks ticks = plain >= 0 ? plain : resolution_.ticks(units);
  const bool counts = engine_->options_.limitsRounding && units > 0 && ticks < tooFar;
  if (counts || (ticks >= longDuration && ticks < tooFar)) {
    detail::Rounding& rounding = engine_->rounding_;
    const double error = ticks < longDuration ? resolution_.units(ticks) - units : 0;
    rounding.add(engine_->topology_.original(component()), units, error);
    engine_->context_.plainSums_ = rounding.anyDistorted() ? std::span<detail::DurationSums>() : rounding.sums();
    engine_->needsCare_ |= rounding.anyDistorted();
  }
  return ticks;
}

Random Environment::randomFor(std::uint64_t stream) const {
  return Random(engine_->options_.seed, engine_->options_.replication, stream);
}

void Environment::print(std::string_view line) const {
  if (const Log& log = engine_->options_.log) {
    log(moment_, network().path(component()), line);
  }
}

void Output::validateAndGrow(PortIndex port, bool noValue) {
  if (port >= caller_->outputCount) {
    throw std::out_of_range("emit: there is no output number " + std::to_string(port));
  }
  if (noValue) {
    throw std::invalid_argument("emit: a message needs a value");
  }
  // An atomic that emits without end must be stopped here, as no delivery would ever count its messages.
  // The slack leaves a loop that doubles its messages to the delivery, which can name the cycle.
  const std::size_t limit = engine_->options_.maxMessages;
  if (outbox_.size() > 2 * limit) {
    throw std::length_error("more than " + std::to_string(limit) +
                            " messages were emitted in one round, as in a zero-time loop. If that is meant, raise "
                            "max_messages in the model's simulation settings");
  }
  // The messages of one round can fill the memory, so it is watched as they grow by a part at a time.
  constexpr std::size_t many = 1 << 16;
  if (outbox_.size() > many) {
    engine_->watchMemory();
    outbox_.reserve(std::min(outbox_.size() + outbox_.size() / 4, 2 * limit + 1));
    return;
  }
  outbox_.reserve(std::min(2 * outbox_.size() + 16, 2 * limit + 1));
}

void Context::stop() {
  engine_->stopped_ = true;
  engine_->needsCare_ = true;
}

} // namespace devs
