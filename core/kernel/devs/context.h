#pragma once

#include <devs/bag.h>
#include <devs/parameter.h>
#include <devs/random.h>
#include <devs/time.h>
#include <devs/value.h>

#include <cstdint>
#include <string>
#include <vector>

namespace devs {

/// A component's position in its network. The root is 0.
using ComponentId = std::uint32_t;

class Network;

namespace detail {
class Engine;

/// The atomic whose function is running.
struct Caller {
  ComponentId id;
  std::uint32_t firstOutput;
  std::uint32_t outputCount;
};

struct Emission {
  /// Numbered across the whole network.
  std::uint32_t output;
  ComponentId sender;
  Value value;
};
} // namespace detail

/// What every function of an atomic may ask of the run.
class Environment {
public:
  [[nodiscard]] Ticks now() const { return moment_.time; }
  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  /// Whether the user asked for checks that are too slow to make in every run.
  [[nodiscard]] bool strict() const { return strict_; }
  [[nodiscard]] ComponentId component() const { return caller_->id; }
  /// Outlives the run and never changes, so any thread may ask it for `path(component())`.
  [[nodiscard]] const Network& network() const;
  /// Adds a line to the log, with the time and this atomic's path.
  void print(std::string_view line) const;

private:
  friend class detail::Engine;
  friend class Output;
  friend class Context;
  Environment() = default;

  const detail::Caller* caller_ = nullptr;
  detail::Engine* engine_ = nullptr;
  Moment moment_;
  Resolution resolution_;
  bool strict_ = false;
};

/// What `output` may do.
class Output : public Environment {
public:
  /// Sets an output, which leaves at the next delivery.
  void emit(PortIndex port, Value value = true) {
    if (port >= caller_->outputCount || value.isNone() || outbox_.size() == outbox_.capacity()) [[unlikely]] {
      refuseOrGrow(port, value.isNone());
    }
    outbox_.push_back({caller_->firstOutput + port, caller_->id, std::move(value)});
  }

private:
  friend class detail::Engine;
  friend class Context;
  Output() = default;
  void refuseOrGrow(PortIndex port, bool noValue);

  std::vector<detail::Emission> outbox_;
};

/// What a transition may do.
class Context : public Output {
public:
  Random& random();
  /// Ends the run after this step.
  void stop();

private:
  friend class detail::Engine;
  Context() = default;
};

/// What an atomic is made from, before time 0.
struct Setup {
  Parameters parameters;
  const Environment& environment;
  Random& random;
};

} // namespace devs
