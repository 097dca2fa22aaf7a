#include "dispatcher_link.h"
#include "line.h"
#include "requests.h"

namespace devs::queueing {

namespace {

/// A Pool that has only wires grants by itself. Any other leaves that to a Dispatcher.
class Pool {
public:
  static void describe(Block<Pool>& block) {
    block.help = "Units of a resource that several parts of a model share, such as nurses. A Station or a Seize names "
                 "it in its 'needs', with no wire. Its ports are for scripts, and for a Seize that has no 'needs'.";
    block.icon =
        iconOf(R"(<circle cx="9" cy="8" r="3.2"/>)"
               R"(<path d="M2.5 20a6.5 6.5 0 0 1 13 0M16 5a3.2 3.2 0 0 1 0 6M18 14.5a6.5 6.5 0 0 1 3.5 5.5"/>)");
    block.ports = {.inputs = {"request", "release"}, .outputs = {"grant"}};
    block.parameters = {unitsParameter("The units in the pool, until a roster says otherwise.")};
    std::ranges::move(CrewPlan::parameters(), std::back_inserter(block.parameters));
    block.parameters.push_back(Discipline::parameter());
    block.parameters.back().group = "Requests by wire";
    block.decidesInStages = true;
    block.wire = wireBlocks;
    block.review = findDeadlocks;
    block.show("busy", [](const Pool& pool) { return pool.status_.busy; });
    block.show("waiting",
               [](const Pool& pool) { return pool.link_ ? pool.status_.waiting : std::ssize(pool.requests_); });
    block.show("units", [](const Pool& pool) { return pool.status_.present; });
    block.show("broken", [](const Pool& pool) { return pool.status_.broken; });
    block.additiveVariables = {"busy", "units", "waiting", "broken"};
    block.measures = {{"utilisation", "busy:mean", "units:mean"},
                      {"mean line", "waiting:mean"},
                      {"longest line", "waiting:max"},
                      {"mean broken down", "broken:mean"}};
  }

  static void check(const Parameters& parameters) { CrewPlan::check(parameters); }

  explicit Pool(const Setup& setup)
      : plan_(&planOf(setup.environment)), requests_(Discipline(setup.parameters, "priority"), false),
        size_(setup.parameters["units"].integer()), status_{.present = size_} {
    if (plan_->role || CrewPlan::isWanted(setup.parameters)) {
      requireAsPlanned(setup, {"units"});
      link_.emplace(*plan_, setup.environment);
      const Roster& roster = plan_->role->staffing->crews[plan_->role->crew].roster;
      size_ = roster.largest();
      status_.present = roster.at(setup.environment.now());
    }
  }

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    if (link_) {
      return link_->ta(environment.now());
    }
    return mustDecide_ ? plan_->handOnStage : never;
  }

  void internal(Context& context) {
    if (!link_) {
      mustDecide_ = false;
      grant(context);
      requests_.promoteNewcomers();
      grant(context);
    } else if (!link_->open(context.now())) {
      link_->decide(context);
    }
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    requests_.open(context.now());
    if (link_) {
      link_->open(context.now());
    }
    for (const Message& message : bag) {
      if (message.port == Returned) {
        takeBack(context, countOf(message.value, "a value on 'release'"));
      } else if (message.port == Request) {
        admit(message.value);
      } else if (const std::optional<StaffNote> note = link_->read(message.value)) {
        obey(context, *note);
      }
    }
    const Discipline& discipline = requests_.discipline();
    if (link_) {
      offerNext(context);
    } else if (discipline.byPriority() || discipline.order().newestFirst) {
      mustDecide_ = !requests_.empty() && status_.busy < size_;
    } else {
      // Under fifo, nothing that comes later can change who is next.
      grant(context);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return requests_.bytes(); }
  [[nodiscard]] Value contents() const {
    return Value::record({{"requests", requests_.list()}, {"idle", link_ ? status_.idle : size_ - status_.busy}});
  }

private:
  enum Inlet : PortIndex { Request, Returned };

  static std::int64_t unitsOf(const Value& request) {
    const Value* units = request.find(field::units);
    if (units == nullptr) {
      throw std::runtime_error("a request is a record with 'units', as a Seize sends, not " + toJson(request));
    }
    return countOf(*units, "a request's 'units'");
  }

  void admit(const Value& request) {
    if (unitsOf(request) > size_) {
      throw std::runtime_error("the request " + toJson(request) + " can never be met, as the pool has " +
                               std::to_string(size_));
    }
    requests_.join({.job = request});
  }

  void takeBack(Context& context, std::int64_t units) {
    if (link_) {
      link_->send(context, {.kind = StaffNote::Kind::Returned, .index = link_->role().crew, .count = units});
      return;
    }
    if (units > status_.busy) {
      throw std::runtime_error("more units were released than seized: " + std::to_string(units) + " came back with " +
                               std::to_string(status_.busy) + " in use");
    }
    status_.busy -= units;
  }

  void grant(Context& context) {
    while (!requests_.empty() && status_.busy + unitsOf(requests_.jobAt(requests_.next())) <= size_) {
      const Visit request = requests_.take(requests_.next());
      status_.busy += unitsOf(request.job);
      context.emit(0, request.job);
    }
  }

  void obey(Context& context, const StaffNote& note) {
    if (note.kind == StaffNote::Kind::Start) {
      context.emit(0, requests_.take(note.offer.place).job);
    } else {
      status_ = CrewStatus::read(note.detail);
    }
  }

  void offerNext(Context& context) {
    std::optional<Offer> offer;
    if (!requests_.empty()) {
      const Visit next = requests_.visitAt(requests_.next());
      offer = {.priority = priorityOf(next.job, field::priority),
               .arrived = next.arrived,
               .place = next.place,
               .units = unitsOf(next.job)};
    }
    link_->offer(context, offer, requests_.size());
  }

  const Plan* plan_;
  Line requests_;
  /// The most units that it ever has.
  std::int64_t size_;
  CrewStatus status_;
  bool mustDecide_ = false;
  std::optional<DispatcherLink> link_;
};

} // namespace

void addPool(Plugin& plugin) { plugin.add<Pool>("Pool"); }

} // namespace devs::queueing
