#pragma once

#include <devs/block.h>
#include <devs/simulator.h>

#include <random>

/// Random nested networks of one chaotic atomic, described with none of the kernel's own structures.
namespace devs::test {

/// Hashes all that it sees into its state, so that any difference in order or timing changes what it does next.
struct Chaos {
  using Inbox = std::vector<std::pair<PortIndex, std::int64_t>>;
  using Send = std::function<void(PortIndex, std::int64_t)>;

  std::int64_t hash = 0;
  std::int64_t bias = 0;
  /// Each transition burns one, and an atomic with none left is silent, so every step ends.
  std::int64_t fuel = 25;

  void stir(std::int64_t value) { hash = (hash * 7919 + value + bias + 1) % 1'000'003; }
  [[nodiscard]] Ticks ta() const { return fuel <= 0 || hash % 7 == 0 ? never : hash % 4; }
  void output(const Send& send) const {
    for (std::int64_t count = fuel > 0 ? hash % 3 : 0; count > 0; --count) {
      send((hash / 3 + count) % 2, hash + count);
    }
  }
  void internal(const Send& send) {
    stir(1);
    if (--fuel > 0 && hash % 2 == 0) {
      send(hash / 2 % 2, hash);
    }
  }
  void external(const Send& send, Ticks elapsed, const Inbox& inbox) {
    stir(elapsed);
    for (const auto& [port, value] : inbox) {
      stir(value * 2 + port);
    }
    if (--fuel > 0 && hash % 3 == 0) {
      send(hash / 3 % 2, hash);
    }
  }
  void confluent(const Send& send, Ticks elapsed, const Inbox& inbox) {
    stir(elapsed);
    if (hash % 2 == 0) {
      internal(send);
    }
    external(send, elapsed, inbox);
  }
};

/// Every component has two inputs and two outputs. An atomic's parameter `bias` is its input number 2.
struct Part {
  std::string path;
  int parent = 0;
  bool atomic = false;
  std::int64_t seed = 0;
  Confluence confluence = Confluence::InternalFirst;
  Clock clock = Clock::Transition;
};
inline constexpr PortIndex biasPort = 2;

struct Pin {
  int part;
  bool output;
  PortIndex port;

  auto operator<=>(const Pin&) const = default;
};

struct Stimulus {
  Ticks time;
  PortIndex port;
  std::int64_t value;
};

struct RandomNetwork {
  /// Depth first, from the root.
  std::vector<Part> parts{{.path = "/"}};
  std::vector<std::pair<Pin, Pin>> wires;
  std::vector<Stimulus> stimuli;

  explicit RandomNetwork(unsigned seed) : engine_(seed) {
    populate(0, 0);
    for (int count = pick(8); count > 0; --count) {
      stimuli.push_back({pick(10), static_cast<PortIndex>(pick(2)), pick(100)});
    }
  }

private:
  int pick(std::size_t choices) { return static_cast<int>(engine_() % choices); }

  void populate(int parent, int depth) {
    std::vector<int> members{parent};
    for (int count = 2 + pick(3); count > 0; --count) {
      const int id = static_cast<int>(parts.size());
      parts.push_back({.path = (parent == 0 ? "" : parts[parent].path) + "/c" + std::to_string(id),
                       .parent = parent,
                       .atomic = depth == 3 || pick(4) != 0,
                       .seed = pick(100'000),
                       .confluence = static_cast<Confluence>(pick(3)),
                       .clock = static_cast<Clock>(pick(2))});
      members.push_back(id);
      if (!parts[id].atomic) {
        populate(id, depth + 1);
      }
    }
    for (std::size_t count = 3 * members.size(); count > 0; --count) {
      const int from = members[pick(members.size())];
      const int to = members[pick(members.size())];
      const Pin start{from, from != parent, static_cast<PortIndex>(pick(2))};
      const Pin end{to, to == parent, static_cast<PortIndex>(pick(parts[to].atomic ? 3 : 2))};
      if (!leadsTo(end, start)) {
        wires.emplace_back(start, end);
      }
    }
  }

  [[nodiscard]] bool leadsTo(Pin from, Pin to) const {
    return from == to ||
           std::ranges::any_of(wires, [&](const auto& wire) { return wire.first == from && leadsTo(wire.second, to); });
  }

  std::mt19937 engine_;
};

} // namespace devs::test
