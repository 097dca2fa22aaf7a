#pragma once

#include "kernel/random_network.h"

#include <algorithm>
#include <map>

namespace devs::test {

/// What each model did in each round, by kind of event, in order.
using Transcript = std::map<std::tuple<Ticks, std::uint32_t, std::string, std::string>, std::vector<std::string>>;

/// The semantics of docs/semantics.md, phase by phase, visiting every atomic and following every wire each time.
class NaiveSimulator {
public:
  explicit NaiveSimulator(const RandomNetwork& network) : network_(network) {
    for (int id = 0; id < std::ssize(network.parts); ++id) {
      if (network.parts[id].atomic) {
        Atomic& atomic = atomics_[id];
        atomic.chaos.hash = network.parts[id].seed;
        atomic.deadline = atomic.chaos.ta();
        note(id, "state", "hash", atomic.chaos.hash);
      }
    }
  }

  Transcript run() {
    for (Ticks done = -1; (now_ = nextTime(done)) != never; done = now_) {
      round_ = 0;
      do {
        ++round_;
        runRound();
      } while (std::ranges::any_of(
          atomics_, [&](const auto& entry) { return entry.second.deadline == now_ || !entry.second.outbox.empty(); }));
    }
    return transcript_;
  }

private:
  struct Atomic {
    Chaos chaos;
    Ticks last = 0;
    Ticks deadline = never;
    Chaos::Inbox inbox;
    Chaos::Inbox outbox;

    Chaos::Send sender() {
      return [this](PortIndex port, std::int64_t value) { outbox.emplace_back(port, value); };
    }
  };

  [[nodiscard]] Ticks nextTime(Ticks done) const {
    Ticks time = never;
    for (const auto& [id, atomic] : atomics_) {
      time = std::min(time, atomic.deadline);
    }
    for (const Stimulus& stimulus : network_.stimuli) {
      time = stimulus.time > done ? std::min(time, stimulus.time) : time;
    }
    return time;
  }

  void runRound() {
    const auto before = atomics_;
    for (auto& [id, atomic] : atomics_) {
      if (atomic.deadline == now_) {
        atomic.chaos.output(atomic.sender());
        if (network_.parts[id].confluence == Confluence::InternalFirst) {
          atomic.chaos.internal(atomic.sender());
        }
      }
    }
    for (const Stimulus& stimulus : network_.stimuli) {
      if (stimulus.time == now_ && round_ == 1) {
        note(0, "input", "in" + std::to_string(stimulus.port), stimulus.value);
        follow({0, false, stimulus.port}, stimulus.value);
      }
    }
    for (auto& [id, atomic] : atomics_) {
      for (const auto& [port, value] : std::exchange(atomic.outbox, {})) {
        note(id, "output", "out" + std::to_string(port), value);
        follow({id, true, port}, value);
      }
    }
    for (auto& [id, atomic] : atomics_) {
      receive(id, atomic);
      if (atomic.chaos.hash != before.at(id).chaos.hash) {
        note(id, "state", "hash", atomic.chaos.hash);
      }
    }
  }

  void follow(Pin pin, std::int64_t value) {
    if (pin.part == 0 && pin.output) {
      note(0, "output", "out" + std::to_string(pin.port), value);
    } else if (network_.parts[pin.part].atomic && pin.port == biasPort) {
      note(pin.part, "input", "bias", value);
      atomics_[pin.part].chaos.bias = value;
    } else if (network_.parts[pin.part].atomic && !pin.output) {
      note(pin.part, "input", "in" + std::to_string(pin.port), value);
      atomics_[pin.part].inbox.emplace_back(pin.port, value);
    }
    for (auto wire = network_.wires.begin(); wire != network_.wires.end(); ++wire) {
      if (wire->first == pin && std::ranges::find(network_.wires, *wire) == wire) {
        follow(wire->second, value);
      }
    }
  }

  void receive(int id, Atomic& atomic) {
    const Part& part = network_.parts[id];
    const bool imminent = atomic.deadline == now_;
    const Chaos::Inbox inbox = std::exchange(atomic.inbox, {});
    const Ticks elapsed = now_ - atomic.last;
    if (!imminent && inbox.empty()) {
      return;
    }
    if (!imminent) {
      atomic.chaos.external(atomic.sender(), elapsed, inbox);
    } else if (part.confluence == Confluence::InternalFirst) {
      if (!inbox.empty()) {
        atomic.chaos.external(atomic.sender(), 0, inbox);
      }
    } else if (inbox.empty()) {
      atomic.chaos.internal(atomic.sender());
    } else if (part.confluence == Confluence::ExternalFirst) {
      atomic.chaos.external(atomic.sender(), elapsed, inbox);
      atomic.chaos.internal(atomic.sender());
    } else {
      atomic.chaos.confluent(atomic.sender(), elapsed, inbox);
    }
    const char* event = inbox.empty() ? "internal" : "confluent";
    transcript_[{now_, round_, part.path, imminent ? event : "external"}].emplace_back("=");
    if (imminent || part.clock == Clock::Transition) {
      atomic.last = now_;
    }
    atomic.deadline = atomic.chaos.ta() == never ? never : std::max(now_, atomic.last + atomic.chaos.ta());
  }

  void note(int id, const char* event, const std::string& name, std::int64_t value) {
    transcript_[{now_, round_, network_.parts[id].path, event}].push_back(name + "=" + std::to_string(value));
  }

  const RandomNetwork& network_;
  std::map<int, Atomic> atomics_;
  Ticks now_ = 0;
  std::uint32_t round_ = 0;
  Transcript transcript_;
};

} // namespace devs::test
