#include "engine.h"

namespace devs {

const Network& Environment::network() const { return *engine_->network_; }

void Environment::print(std::string_view line) const {
  if (const Log& log = engine_->options_.log) {
    log(moment_, network().path(component()), line);
  }
}

void Output::refuseOrGrow(PortIndex port, bool noValue) {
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
  outbox_.reserve(std::min(2 * outbox_.size() + 16, 2 * limit + 1));
}

Random& Context::random() { return engine_->streams_[component()]; }

void Context::stop() { engine_->stopped_ = true; }

} // namespace devs
