#pragma once

#include <devs/network.h>

#include <set>

namespace devs::queueing {

enum class Kind : std::uint8_t {
  Source,
  Station,
  Queue,
  Processor,
  Delay,
  Assign,
  Router,
  Pool,
  Seize,
  Release,
  Batch,
  Unbatch,
  Split,
  Join,
  Gate,
  Stock,
  Sink,
  Transducer,
  /// A block that sends only levels.
  Signal,
  /// A script, or a block of another library.
  Script,
  /// The root, or another coupled component.
  Coupled,
};

/// The way that jobs take through a network.
class Flow {
public:
  explicit Flow(const Network& network);

  [[nodiscard]] const Network& network() const { return *network_; }
  [[nodiscard]] Kind kind(ComponentId component) const { return kinds_[component]; }
  [[nodiscard]] std::vector<ComponentId> all(Kind kind) const;
  [[nodiscard]] Value parameter(ComponentId atomic, std::string_view name) const;
  [[nodiscard]] bool routesBy(ComponentId component, std::string_view rule) const;
  [[nodiscard]] bool routesByLoad(ComponentId component) const;

  [[nodiscard]] Endpoint input(ComponentId atomic, std::string_view name) const;
  [[nodiscard]] Endpoint output(ComponentId atomic, std::string_view name) const;
  /// Whether what comes to this end of a coupling is taken as a job. Any input of a script may be.
  [[nodiscard]] bool takesJobs(Endpoint receiver) const;
  /// The blocks that take the jobs of an output, once for each route.
  [[nodiscard]] std::vector<ComponentId> takersOf(Endpoint output) const;
  /// The outputs whose jobs a block takes.
  [[nodiscard]] std::vector<Endpoint> suppliersOf(ComponentId atomic) const;
  /// The outputs by which a job goes on. There are none for a block with servers, where a way ends.
  [[nodiscard]] std::vector<Endpoint> exitsOf(ComponentId atomic) const;

  /// The ways from some outputs to some blocks.
  struct Ways {
    std::set<ComponentId> between;
    /// Those of the blocks that are reached.
    std::set<ComponentId> ends;
  };
  [[nodiscard]] Ways ways(const std::vector<Endpoint>& outputs, const std::set<ComponentId>& goals) const;

  /// The outputs of this library's blocks, and the root's inputs, from which a number on `input` is worked out.
  /// Blocks in between are added to `through`.
  std::set<Endpoint> originsOf(Endpoint input, std::set<ComponentId>& through) const;

private:
  const Network* network_;
  std::vector<Kind> kinds_;
};

} // namespace devs::queueing
