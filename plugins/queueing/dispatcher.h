#pragma once

#include "crew.h"
#include "plan.h"

namespace devs::queueing {

/// Decides who gets the units of a group's crews, and who loses them. Once an instant has settled it starts one job at
/// a time, and hears what is next in that line before it starts another.
class Dispatcher {
public:
  Dispatcher(const Plan& plan, const Environment& environment);

  /// Returns false unless this is the first transition of the instant.
  bool open(Ticks now) { return std::exchange(now_, now) != now; }
  [[nodiscard]] Ticks ta(Ticks now) const;
  /// For when the stage that `ta` gave has come.
  void decide(Context& context);
  void read(const StaffNote& note);

private:
  using Holder = Crew::Holder;
  struct UnitName {
    std::size_t crew;
    std::size_t unit;
  };
  /// What one job or repair has.
  struct Holding {
    enum class Phase : std::uint8_t { Working, Blocked, Kept };

    std::size_t client;
    Offer offer;
    Phase phase;
    Ticks end;
    std::vector<UnitName> units{};
  };
  struct Client {
    std::optional<Offer> offer;
    std::int64_t waiting = 0;
    bool down = false;
    /// A Router wants to know what its Pools can supply.
    bool isWatched = false;
    /// Of repairs, by when they broke down. Each offer's `units` is the broken unit.
    std::map<std::int64_t, Offer> repairs;
  };
  /// By priority, then by arrival, then by the clients' order in the file.
  using Turn = std::tuple<double, Ticks, std::size_t>;
  /// As a Turn, with the job's number and its holding.
  using Yielder = std::tuple<double, Ticks, std::size_t, std::int64_t, Holder>;
  /// For each of a client's needs, the crew that meets it.
  using Choice = std::vector<std::size_t>;
  /// Units by crew, beyond those that are idle. It may be negative.
  using Spare = std::map<std::size_t, std::int64_t>;

  static Turn turnOf(const Offer& offer, std::size_t client) { return {-offer.priority, offer.arrived, client}; }
  [[nodiscard]] Ticks nextChange() const;
  [[nodiscard]] std::int64_t unitsFor(std::size_t client, const Need& need) const;
  void setOffer(std::size_t client, const std::optional<Offer>& offer, std::int64_t waiting);
  void offerRepair(std::size_t client);

  void followChanges(Context& context);
  void endRepairs(const Environment& environment);
  void breakUnits(Context& context, std::size_t crew);
  void endShifts(Context& context, std::size_t crew);
  void interruptWhereDown(Context& context);

  /// Returns false if nothing could start.
  bool startOne(Context& context);
  bool choose(std::size_t client, const std::set<std::size_t>& awaited, Spare spare, Choice& choice) const;
  void noteAwaited(std::size_t client, std::set<std::size_t>& awaited) const;
  [[nodiscard]] bool mayPreempt(std::size_t client, const Holding& victim) const;
  [[nodiscard]] Yielder yielderOf(Holder holder, const Holding& holding) const;
  [[nodiscard]] std::set<Holder> leavingHolders() const;
  bool preempt(Context& context, std::size_t client, const std::set<std::size_t>& awaited);
  void start(Context& context, std::size_t client, const Choice& choice);

  void interrupt(Context& context, Holder holder, bool isPreemption);
  void stopWork(Holder holder, bool finished);
  void giveBack(UnitName name, bool finished);
  void close(Holder holder, bool finished);
  void release(Holder holder, std::size_t crew, std::int64_t most);
  void takeBack(std::size_t crew, std::int64_t units);
  void report(Context& context);
  void reportSupply(Context& context, std::size_t client) const;

  const Staffing* staffing_;
  Ticks stage_;
  Ticks now_ = -1;
  std::vector<Crew> crews_;
  std::vector<Client> clients_;
  std::set<Turn> turns_;
  std::map<Holder, Holding> holdings_;
  std::set<std::pair<Ticks, Holder>> repairEnds_;
  Holder lastHolder_ = 0;
  std::int64_t breakdowns_ = 0;
  /// The jobs at work that can be pre-empted, the first to yield first.
  std::set<Yielder, std::greater<>> yielders_;
  bool anyWatched_ = false;

  bool mustFollowChanges_ = true;
  bool mayStart_ = false;
  /// As the owners have heard it, and the crews for which that may be out of date.
  std::vector<std::optional<CrewStatus>> reported_;
  std::set<std::size_t> touched_;
};

} // namespace devs::queueing
