#pragma once

#include "deadline_queue.h"
#include "mail.h"
#include "topology.h"

#include <devs/simulator.h>

#include <map>
#include <new>

namespace devs::detail {

/// The slots and states of every atomic in one block, and the behaviours that they point to.
class Arena {
public:
  explicit Arena(const Topology& topology);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  Slot& operator[](SlotOffset offset) const { return *std::launder(reinterpret_cast<Slot*>(cells_.get() + offset)); }
  /// Makes an atomic's slot and has `fill` make its state. Atomics are placed in the order of their ids.
  void place(ComponentId atomic, const std::function<void(Slot&)>& fill);

private:
  static constexpr std::align_val_t cacheLine{64};
  struct Release {
    void operator()(Cell* cells) const { ::operator delete(cells, cacheLine); }
  };

  const Topology& topology_;
  Workspace workspace_;
  std::vector<std::unique_ptr<Behaviour>> behaviours_;
  std::unique_ptr<Cell, Release> cells_;
  ComponentId lastPlaced_ = rootComponent;
};

/// The inside of a Simulator. rounds.cpp has the hot loop, report.cpp all that is done for observers, and
/// zero_time_loop.cpp the diagnosis of a step that does not end.
class Engine {
public:
  Engine(NetworkPtr network, RunOptions options);
  Engine(const Engine& other);
  Engine& operator=(const Engine&) = delete;

  enum class Extent : std::uint8_t { Round, Step, Run };
  /// Runs rounds up to `limit`. For a run, false means paused; otherwise that there was no round.
  bool advance(Extent extent, Ticks limit, const std::atomic<bool>* pause);
  void inject(Input input);
  void observe(Observer& observer, std::optional<std::span<const ComponentId>> components);
  void forget(Observer& observer);

  [[nodiscard]] Moment now() const { return context_.moment_; }
  [[nodiscard]] bool inStep() const {
    return !imminent_.empty() || !context_.outbox_.empty() || nextInputTime_ == now().time;
  }
  [[nodiscard]] Ticks nextTime() const;
  [[nodiscard]] const Slot& slotOf(ComponentId atomic) const;
  [[nodiscard]] RunError errorAt(const std::string& cause, std::vector<ComponentId> culprits, int line = 0) const;

private:
  friend class devs::Simulator;
  friend class devs::Environment;
  friend class devs::Output;
  friend class devs::Context;

  /// A message on its way to a live parameter.
  struct Setting {
    SlotOffset slot;
    PortIndex parameter;
    std::uint32_t message;
  };
  struct Injected {
    Endpoint port;
    std::vector<Route> routes;
  };

  void prepareContext(Moment moment);
  void setStrict(bool strict) { context_.strict_ = options_.strict = strict; }
  /// Call while handling an exception: rethrows it as a RunError if an atomic threw it.
  [[noreturn]] void fail();
  void refillQueue();
  [[nodiscard]] std::vector<ComponentId> atomicsDueTooFar() const;
  void refuseFarDeadlines() const;

  bool beginRound(Ticks limit);
  bool beginStep(Ticks limit);
  void prefetchDeliveries();
  void fire();
  void admitInputs();
  void deliver();
  void growLinks(std::size_t needed);
  void deliverElsewhere(Route route, std::uint32_t message);
  void applySettings();
  void receive();
  Ticks confluent(Slot& slot, const Bag& bag);
  void schedule(SlotOffset offset, Slot& slot, Ticks advance);
  void scheduleFirst(SlotOffset offset);
  [[noreturn]] void refuseNegative(Ticks advance) const;
  [[nodiscard]] std::span<const Route> routesOf(const Emission& message) const {
    return message.sender == rootComponent ? injected_[message.output].routes : topology_.routes[message.output];
  }

  [[nodiscard]] bool isWatched() const;
  void describeRound();
  void report();

  void noteSenders();
  [[noreturn]] void refuseEndlessStep(const std::string& symptom, const std::string& setting) const;

  NetworkPtr network_;
  const Topology& topology_;
  RunOptions options_;
  Context context_;
  Arena arena_;
  std::vector<Random> streams_;
  /// The handle that observers are given. It changes when that is moved.
  const Simulator* owner_ = nullptr;

  DeadlineQueue queue_;
  bool outgrowsCache_ = topology_.components.size() > 8192;
  std::vector<const Slot*> upcoming_;
  /// Those due in the next round. They never enter the queue.
  std::vector<SlotOffset> imminent_;
  /// Those making a transition in this round: the imminent, then the others that have a bag.
  std::vector<SlotOffset> active_;
  Mail mail_;
  std::vector<Setting> settings_;
  std::multimap<Moment, Input> inputs_;
  Ticks nextInputTime_ = never;
  std::vector<Injected> injected_;
  /// By output: the last round of a long step that delivered from it.
  std::vector<Moment> lastSent_;
  /// Shorter steps, which are nearly all, pay nothing for that record.
  std::uint32_t firstNotedRound_ = 8;

  Counts counts_;
  bool stopped_ = false;
  bool failed_ = false;
  bool sawFarDeadline_ = false;
  bool sawOtherDelivery_ = false;

  struct Subscription {
    Observer* observer;
    std::optional<std::vector<ComponentId>> components;
  };
  void updateWatched();
  std::vector<Subscription> subscriptions_;
  bool watchesAll_ = false;
  std::vector<std::uint8_t> watched_;
  std::vector<std::uint32_t> sentOrder_;
  std::vector<Round::Sent> sent_;
  std::vector<Round::Received> received_;
  std::vector<Round::Transition> transitions_;
};

} // namespace devs::detail
