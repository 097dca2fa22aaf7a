#pragma once

#include "arena.h"
#include "changes.h"
#include "deadline_queue.h"
#include "mail.h"
#include "rounding.h"
#include "taps.h"
#include "topology.h"

#include <devs/simulator.h>

#include <map>
#include <new>
#include <queue>

namespace devs::detail {

class MemoryLimitPassed : public std::bad_alloc {};

/// The inside of a Simulator. rounds.cpp has the general loop and short_cuts.cpp the quicker ones, report.cpp what is
/// done for observers and taps, zero_time_loop.cpp the diagnosis of a step that does not end, memory_watch.cpp the
/// limit on memory, and changes.cpp and changing_routes.cpp what a network needs if it can change.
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
    return !imminent_.empty() || outputWaits() || !settling_.empty() || nextInputTime_ == now().time;
  }
  [[nodiscard]] Ticks nextTime() const;
  /// Null if it does not exist now.
  [[nodiscard]] const Slot* findSlot(ComponentId atomic) const;
  [[nodiscard]] RunError errorAt(const std::string& cause, std::vector<ComponentId> culprits, int line = 0) const;

private:
  friend class devs::Simulator;
  friend class devs::Environment;
  friend class devs::Output;
  friend class devs::Context;
  friend class devs::Structure;

  static constexpr std::size_t mostHandedOver = 8;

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
  void markUnheardOutputs(ComponentId atomic);
  void markIfItFinishesAsItFires(ComponentId atomic);
  [[nodiscard]] bool outputWaits() const { return !context_.outbox_.empty() || context_.skipped_ > 0; }
  void setStrict(bool strict) {
    options_.strict = strict;
    context_.strict_ = strict;
  }
  /// Call while handling an exception: rethrows it as a RunError if an atomic threw it.
  [[noreturn]] void fail();
  void refillQueue();
  void enqueueIfLater(const Slot& slot);
  /// For an atomic that has just been given its first deadline.
  void scanOrStartQueue(Slot& slot);
  [[nodiscard]] std::vector<ComponentId> atomicsDueTooFar() const;
  void validateFarDeadlines() const;
  [[nodiscard]] bool isTimeToJudgeRounding() const;

  /// What the atomics say that they have allocated.
  struct Holdings {
    std::size_t total = 0;
    std::size_t most = 0;
    ComponentId holder = rootComponent;
  };
  [[nodiscard]] Holdings holdings() const;
  [[nodiscard]] std::size_t bytesOfMail() const;
  /// Throws MemoryLimitPassed.
  void watchMemory();
  [[noreturn]] void rejectForMemory(bool passedLimit);

  bool beginRound(Ticks limit);
  bool beginStep(Ticks limit);
  /// The earliest deadline among `scanned_`, and the first and last to have it.
  struct Scan {
    Ticks earliest = never;
    Slot* first = nullptr;
    Slot* last = nullptr;
  };
  [[nodiscard]] Scan scanDeadlines() const;
  static Ticks reachable(Ticks deadline) { return deadline == tooFar ? never : deadline; }
  void takeDue(Ticks time, const Scan& scan);
  void runRound();
  void passEmptyRound();
  void judgeRounding() const;
  void prefetchDeliveries();
  void fire();
  void admitInputs();
  void deliver();
  void addToBag(SlotOffset offset, Mail::Link link, std::uint32_t position);
  void growLinks(std::size_t needed);
  void deliverElsewhere(Route route, std::uint32_t message);
  void applySettings();
  void receive();
  /// `finished` has made its transition of this round already, and is only to be sampled.
  void deliverInBags(const Slot* finished = nullptr);
  /// `work` is roughly how many transitions it had.
  void closeRound(std::int64_t work);
  void finishInternal(Slot& slot, Ticks advance);
  void runExternal(Slot& slot, const Bag& bag);
  Ticks confluent(Slot& slot, const Bag& bag);
  void schedule(Slot& slot, Ticks advance);
  void scheduleAtEdge(Slot& slot, Ticks advance);
  void scheduleFirst(SlotOffset offset);
  void waitToSettle(Slot& slot, Ticks advance);
  void wakeSettled();
  void forgetOldWaits();
  [[nodiscard]] std::span<const Route> routesOf(const Emission& message) const {
    return message.sender == rootComponent ? injected_[message.output].routes : topology_.routes[message.output];
  }

  [[nodiscard]] bool hasOneCause() const;
  /// Whether only messages may be left of this step, and nothing else calls for the general loop.
  [[nodiscard]] bool isCalm() const;
  void runOneCause();
  void runLoneSteps(Ticks limit, const std::atomic<bool>& pause);
  void fireAndFinish(Slot& slot);
  void passMessagesOn(const Slot* finished);
  /// These two do nothing, and return false, if the round needs bags.
  bool handOverOne(const Slot* finished);
  bool handOverSeveral(const Slot* finished);
  bool haveReceiversApart(std::span<const Emission> messages);
  void finishInBags(const Slot* finished);
  void passOn(const Route* first, bool isStillNeeded);
  void closeHandOver(std::int64_t work);
  void closeWithCare();
  void sampleIfTapped(const Slot* slot);
  void sampleReceivers(const Route* first);
  void endSampling();

  void runChangingRound();
  void putActiveInBagOrder();
  void takeMessagesBeforeChanges();
  void routeMessages();
  void followCouplings(std::uint32_t message);
  void fillBagsAsRouted();
  void request(decltype(Changes::Request::change) change);
  void requestWiring(std::string_view from, std::string_view to, bool couples);
  void startStructure();
  /// What `work` throws fails the run in `culprit`.
  void blaming(ComponentId culprit, const std::function<void()>& work);
  void applyChanges();
  void addMember(ComponentId member, std::span<const Field> given);
  void seat(ComponentId atomic, std::span<const Field> given, Membership::Seat& seat);
  void forEachPart(ComponentId member, const std::function<void(ComponentId)>& visit) const;
  void removeMember(ComponentId member);
  void freeLeavers();

  [[nodiscard]] bool isWatched() const;
  void orderMessages();
  void sampleRound();
  void sampleMessages();
  void sampleMessage(const Emission& message);
  void sampleVariables(const Slot& slot);
  void describeRound();
  void describeTransitions();
  void report();
  void reportBetween(const Slot& slot);

  void noteSenders();
  /// Senders and receivers of the messages from `since` on.
  [[nodiscard]] std::vector<std::pair<ComponentId, ComponentId>> deliveriesSince(Moment since) const;
  [[noreturn]] void rejectEndlessStep(const std::string& symptom, const std::string& setting) const;

  NetworkPtr network_;
  const Topology& topology_;
  RunOptions options_;
  Context context_;
  Arena arena_;
  std::vector<Random> streams_;
  /// The handle that observers are given. It changes when that is moved.
  const Simulator* owner_ = nullptr;

  /// While few atomics have ever had a deadline, looking at all of theirs is quicker than keeping a queue.
  bool scans_ = !topology_.canChange;
  /// Those atomics, in order. Empty once there is a queue.
  std::vector<Slot*> scanned_;
  DeadlineQueue queue_;
  std::size_t mostQueued_ = 4 * topology_.components.size() + 4096;
  bool outgrowsCache_ = topology_.components.size() > 8192 && !topology_.canChange;
  std::vector<const Slot*> upcoming_;
  /// Those due in the next round. They never enter the queue.
  std::vector<SlotOffset> imminent_;
  /// Those that wait for the instant to settle, by stage. Between rounds the first is current; others may not be.
  using Wait = std::pair<Ticks, SlotOffset>;
  std::priority_queue<Wait, std::vector<Wait>, std::greater<>> settling_;
  Rounding rounding_;
  /// Those making a transition in this round: the imminent, then the others that have a bag.
  std::vector<SlotOffset> active_;
  Mail mail_;
  Parcel parcel_;
  std::uint32_t lastMark_ = 0;
  std::vector<Setting> settings_;
  std::multimap<Moment, Input> inputs_;
  Ticks nextInputTime_ = never;
  std::vector<Injected> injected_;
  /// By output: the last round of a long step that delivered from it.
  std::vector<Moment> lastSent_;
  /// Shorter steps, which are nearly all, pay nothing for that record.
  std::uint32_t firstNotedRound_ = 8;

  /// In transitions.
  std::int64_t workUntilLook_ = 0;
  std::int64_t workBetweenLooks_ = 0;
  std::size_t memoryAtLastLook_ = 0;

  Counts counts_;
  /// So that the short cuts have one thing to test, it is set by all that can end `isCalm`: `scheduleAtEdge`,
  /// `Context::stop`, a distorted duration, and entering `advance`.
  bool needsCare_ = true;
  bool stopped_ = false;
  bool failed_ = false;
  bool sawFarDeadline_ = false;
  bool sawOtherDelivery_ = false;

  struct Subscription {
    Observer* observer;
    std::optional<std::vector<ComponentId>> components;
  };
  void updateWatched();
  Taps taps_{topology_};
  /// Those whose parameters were set in this round.
  std::vector<SlotOffset> reconfigured_;
  std::vector<Subscription> subscriptions_;
  bool watchesAll_ = false;
  std::vector<std::uint8_t> watched_;
  /// How many of an observed round's messages were set in the round before.
  std::size_t waitingMessages_ = 0;
  std::vector<std::uint32_t> sentOrder_;
  std::vector<Round::Sent> sent_;
  std::vector<Round::Received> received_;
  std::vector<Round::Transition> transitions_;

  /// Null unless the network can change.
  std::unique_ptr<Changes> changes_;
  /// Stands for an atomic that has no slot yet, or is not running.
  Caller blamed_{};
  std::vector<Emission> ordered_;
  std::vector<std::pair<Endpoint, std::size_t>> pendingPorts_;
  std::vector<Endpoint> targets_;
};

[[gnu::always_inline]] inline void Engine::addToBag(SlotOffset offset, Mail::Link link, std::uint32_t position) {
  Slot& receiver = arena_[offset];
  if (receiver.bagSize++ == 0 && !receiver.imminent) {
    active_.push_back(offset);
  }
  link.next = std::exchange(receiver.chain, position);
  mail_.links[position] = link;
}

[[gnu::always_inline]] inline Engine::Scan Engine::scanDeadlines() const {
  if (scanned_.empty()) {
    return {};
  }
  Scan scan{scanned_.front()->deadline, scanned_.front(), scanned_.front()};
  for (Slot* const slot : std::span(scanned_).subspan(1)) {
    scan.first = slot->deadline < scan.earliest ? slot : scan.first;
    scan.last = slot->deadline <= scan.earliest ? slot : scan.last;
    scan.earliest = std::min(scan.earliest, slot->deadline);
  }
  return scan;
}

} // namespace devs::detail
