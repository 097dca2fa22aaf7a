#include "dispatcher_link.h"
#include "line.h"
#include "requests.h"

namespace devs::queueing {

namespace {

std::vector<Value> holdingsOf(const Value& job) {
  const Value* holding = job.find(field::holding);
  if (holding == nullptr) {
    return {};
  }
  if (!holding->isList()) {
    throw std::runtime_error("the attribute 'holding' lists the Pools that a job keeps, and cannot be " +
                             toJson(*holding));
  }
  return {holding->items().begin(), holding->items().end()};
}

class Seize {
public:
  static void describe(Block<Seize>& block) {
    block.help =
        "Holds each job until it gets the Pools that it 'needs', and passes it on with its 'wait'. The job "
        "keeps them, and lists them in 'holding', until a Release. With no 'needs', it asks one Pool by wires.";
    block.icon =
        iconOf(R"(<rect x="5" y="11" width="14" height="10" rx="2"/><path d="M8 11V7a4 4 0 0 1 8 0v4M12 15v2"/>)");
    block.ports = {.inputs = {"in", "grant"}, .outputs = {"out", "request"}};
    block.parameters = {
        needsParameter(
            "needs", "The Pools that each job takes, all together, with the units of each. 'a or b' takes either.", {}),
        Discipline::priorityParameter(), unitsParameter("The units that each job asks for on 'request'.")};
    block.parameters.back().group = "Requests by wire";
    block.decidesInStages = true;
    block.wire = wireBlocks;
    block.show("waiting", [](const Seize& seize) { return seize.waiting_.size(); });
    block.additiveVariables = {"waiting"};
    block.measures = {{"mean line", "waiting:mean"},
                      {"longest line", "waiting:max"},
                      {"mean wait", "out.wait:mean"},
                      {"median wait", "out.wait:p50"},
                      {"95th percentile of wait", "out.wait:p95"},
                      {"longest wait", "out.wait:max"},
                      {"still inside", "waiting:final"}};
  }

  static void check(const Parameters& parameters) { checkNeeds(parameters, "needs"); }

  explicit Seize(const Setup& setup)
      : plan_(&planOf(setup.environment)), path_(setup.environment.network().path(setup.environment.component())),
        units_(setup.parameters["units"]), priorityAttribute_(setup.parameters["priority_attribute"].text()) {
    requireAsPlanned(setup, {"needs"});
    if (plan_->role) {
      link_.emplace(*plan_, setup.environment);
    }
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (message.port == In) {
        request(context, asJob(message.value, context));
      } else if (message.port == Link) {
        take(context, *link_->read(message.value));
      } else if (attributeOf(message.value, field::from) == path_) {
        letGo(context, {.arrival = attributeOf(message.value, field::ticket).integer()});
      }
    }
    if (link_) {
      offerNext(context);
    }
    reportHeld(context, *plan_, waiting_.size());
  }

  [[nodiscard]] std::size_t bytes() const {
    return bytesOfJobs(waiting_, [](const auto& entry) { return entry.second.job; });
  }
  [[nodiscard]] Value contents() const {
    return Value::record({{"line", listOfJobs(waiting_, [](const auto& entry) { return entry.second.job; })}});
  }

private:
  enum Inlet : PortIndex { In, Grant, Link };
  enum Outlet : PortIndex { Out, Request };

  void request(Context& context, const Value& job) {
    const double priority = priorityOf(job, priorityAttribute_);
    ++tickets_;
    waiting_.emplace(Place{.rank = link_ ? -priority : 0, .arrival = tickets_},
                     Visit{.job = job, .since = context.now()});
    if (!link_) {
      context.emit(
          Request,
          noFields.with(
              {{field::from, path_}, {field::priority, priority}, {field::ticket, tickets_}, {field::units, units_}}));
    }
  }

  void offerNext(Context& context) {
    std::optional<Offer> offer;
    if (!waiting_.empty()) {
      const auto& [place, visit] = *waiting_.begin();
      offer = {.priority = -place.rank, .arrived = visit.since, .place = place};
    }
    link_->offer(context, offer, waiting_.size());
  }

  void take(Context& context, const StaffNote& start) {
    const Staffing& staffing = *plan_->role->staffing;
    std::map<std::size_t, std::int64_t> unitsByCrew;
    for (std::size_t need = 0; need < start.detail.items().size(); ++need) {
      unitsByCrew[static_cast<std::size_t>(start.detail.items()[need].integer())] +=
          staffing.clients[plan_->role->client].needs[need].units;
    }
    Value& job = waiting_.at(start.offer.place).job;
    std::vector<Value> holdings = holdingsOf(job);
    for (const auto& [crew, units] : unitsByCrew) {
      holdings.push_back(noFields.with({{field::pool, context.network().path(staffing.crews[crew].owner)},
                                        {field::ticket, start.holding},
                                        {field::units, units}}));
    }
    job = job.with({{field::holding, Value::list(std::move(holdings))}});
    letGo(context, start.offer.place);
  }

  void letGo(Context& context, Place place) {
    const auto granted = waiting_.extract(place);
    if (granted.empty()) {
      throw std::runtime_error("a request was granted twice: couple a Seize to one Pool only");
    }
    context.emit(Out, withWait(granted.mapped().job, context.now() - granted.mapped().since, context));
  }

  const Plan* plan_;
  /// A Pool's grants reach every Seize, and each picks out its own by this.
  Value path_;
  Value units_;
  FieldName priorityAttribute_;
  PooledMap<Place, Visit> waiting_;
  std::int64_t tickets_ = 0;
  std::optional<DispatcherLink> link_;
};

class Release {
public:
  static void describe(Block<Release>& block) {
    block.help =
        "Passes each job on at once, and gives back the Pools that a Seize took for it. If 'release' is coupled "
        "to a Pool, it gives units back to that instead.";
    block.icon =
        iconOf(R"(<rect x="3" y="11" width="14" height="10" rx="2"/><path d="M13 11V7a4 4 0 0 1 8 0v1M10 15v2"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out", "release"}};
    block.parameters = {{.name = "pools",
                         .kind = ParameterKind::List,
                         .defaultValue = Value::list({}),
                         .help = "The Pools to give back. With none, all that the job holds.",
                         .meaning = Meaning::Resources},
                        unitsParameter("The units that each job gives back on 'release'.")};
    block.parameters.back().group = "Requests by wire";
    block.answersAtOnce = true;
    block.wire = wireBlocks;
    block.show("count", &Release::count_);
  }

  explicit Release(const Setup& setup)
      : plan_(&planOf(setup.environment)), units_(setup.parameters["units"].integer()) {
    requireAsPlanned(setup, {"pools"});
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      ++count_;
      if (plan_->givesBack.empty()) {
        context.emit(Out, message.value);
        context.emit(Returned, units_);
      } else {
        context.emit(Out, giveBack(context, message.value));
      }
    }
  }

private:
  enum Outlet : PortIndex { Out, Returned };

  /// Returns the job without those Pools. A batch gives back those of its members too.
  Value giveBack(Context& context, Value job) const {
    if (const Value* batched = job.find("jobs"); batched != nullptr && batched->isList()) {
      std::vector<Value> members;
      std::ranges::transform(batched->items(), std::back_inserter(members),
                             [&](const Value& member) { return giveBack(context, member); });
      job = job.with("jobs", Value::list(std::move(members)));
    }
    std::vector<Value> kept;
    for (const Value& holding : holdingsOf(job)) {
      const auto pool = plan_->givesBack.find(attributeOf(holding, field::pool).text());
      if (pool == plan_->givesBack.end()) {
        kept.push_back(holding);
        continue;
      }
      const StaffNote note{.kind = StaffNote::Kind::Released,
                           .index = pool->second.crew,
                           .holding = attributeOf(holding, field::ticket).integer()};
      note.send(context, pool->second.link);
    }
    const bool heldAny = job.find(field::holding) != nullptr;
    return heldAny ? job.with({{field::holding, Value::list(std::move(kept))}}) : job;
  }

  const Plan* plan_;
  std::int64_t units_;
  std::int64_t count_ = 0;
};

} // namespace

void addSeizeAndRelease(Plugin& plugin) {
  plugin.add<Seize>("Seize");
  plugin.add<Release>("Release");
}

} // namespace devs::queueing
