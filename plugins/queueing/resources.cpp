#include "blocks.h"
#include "line.h"

#include <devs/network.h>

namespace devs::queueing {

namespace {

ParameterSpec unitsParameter(std::string help) {
  return {.name = "units",
          .kind = ParameterKind::Integer,
          .defaultValue = 1,
          .help = std::move(help),
          .minimum = 1,
          .maximum = largestSize};
}

class Pool {
public:
  static void describe(Block<Pool>& block) {
    block.help =
        "Units of a resource that several parts of a model share, such as operators. Couple 'request' and "
        "'grant' with each Seize, and 'release' with each Release. No request overtakes one before it in line.";
    block.icon =
        iconOf(R"(<circle cx="9" cy="8" r="3.2"/>)"
               R"(<path d="M2.5 20a6.5 6.5 0 0 1 13 0M16 5a3.2 3.2 0 0 1 0 6M18 14.5a6.5 6.5 0 0 1 3.5 5.5"/>)");
    block.ports = {.inputs = {"request", "release"}, .outputs = {"grant"}};
    block.parameters = {unitsParameter("The units in the pool."), Discipline::parameter()};
    block.show("busy", &Pool::busy_);
    block.show("waiting", [](const Pool& pool) { return pool.requests_.size(); });
    block.show("units", &Pool::units_);
    block.measures = {
        {"utilisation", "busy:mean", "units:mean"}, {"mean line", "waiting:mean"}, {"longest line", "waiting:max"}};
  }

  explicit Pool(const Setup& setup)
      : requests_(setup.parameters, "priority"), units_(setup.parameters["units"].integer()) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (message.port == Returned) {
        takeBack(countOf(message.value, "a value on 'release'"));
      }
    }
    for (const Message& message : bag) {
      if (message.port == Request) {
        if (!requests_.byPriority()) {
          grant(context);
        }
        admit(message.value, context.now());
      }
    }
    grant(context);
  }

  [[nodiscard]] Value contents() const { return Value::record({{"requests", requests_.list()}}); }

private:
  enum Inlet : PortIndex { Request, Returned };

  static std::int64_t unitsOf(const Value& request) {
    const Value* units = request.find("units");
    if (units == nullptr) {
      throw std::runtime_error("a request is a record with 'units', as a Seize sends, not " + toJson(request));
    }
    return countOf(*units, "a request's 'units'");
  }

  void admit(const Value& request, Ticks now) {
    if (unitsOf(request) > units_) {
      throw std::runtime_error("the request " + toJson(request) + " can never be met, as the pool has " +
                               std::to_string(units_));
    }
    requests_.add(request, now);
  }

  void takeBack(std::int64_t units) {
    if (units > busy_) {
      throw std::runtime_error("more units were released than seized: " + std::to_string(units) + " came back with " +
                               std::to_string(busy_) + " in use");
    }
    busy_ -= units;
  }

  void grant(Context& context) {
    while (!requests_.empty() && busy_ + unitsOf(requests_.first()) <= units_) {
      busy_ += unitsOf(requests_.first());
      context.emit(0, requests_.takeFirst().value);
    }
  }

  Line requests_;
  std::int64_t units_;
  std::int64_t busy_ = 0;
};

class Seize {
public:
  static void describe(Block<Seize>& block) {
    block.help = "Holds each job until a Pool grants it units, then passes it on with its 'wait'. Couple 'request' to "
                 "one Pool, and that Pool's 'grant' back.";
    block.icon =
        iconOf(R"(<rect x="5" y="11" width="14" height="10" rx="2"/><path d="M8 11V7a4 4 0 0 1 8 0v4M12 15v2"/>)");
    block.ports = {.inputs = {"in", "grant"}, .outputs = {"out", "request"}};
    block.parameters = {unitsParameter("The units that each job needs."), Discipline::priorityParameter()};
    block.show("waiting", [](const Seize& seize) { return seize.waiting_.size(); });
    block.measures = {{"mean line", "waiting:mean"},
                      {"longest line", "waiting:max"},
                      {"mean wait", "out.wait:mean"},
                      {"median wait", "out.wait:p50"},
                      {"95th percentile of wait", "out.wait:p95"},
                      {"longest wait", "out.wait:max"}};
  }

  explicit Seize(const Setup& setup)
      : path_(setup.environment.network().path(setup.environment.component())), units_(setup.parameters["units"]),
        priorityAttribute_(setup.parameters["priority_attribute"].text()) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (message.port == In) {
        request(context, asJob(message.value, context));
      } else if (attributeOf(message.value, "from") == path_) {
        letGo(context, attributeOf(message.value, "ticket").integer());
      }
    }
  }

  [[nodiscard]] Value contents() const {
    return Value::record({{"line", listOfJobs(waiting_, [](const auto& entry) { return entry.second.value; })}});
  }

private:
  enum Inlet : PortIndex { In, Grant };
  enum Outlet : PortIndex { Out, Request };

  void request(Context& context, const Value& job) {
    waiting_.emplace(++tickets_, Line::Entry{job, context.now()});
    context.emit(Request, Value::record({{"from", path_},
                                         {"priority", priorityOf(job, priorityAttribute_)},
                                         {"ticket", tickets_},
                                         {"units", units_}}));
  }

  void letGo(Context& context, std::int64_t ticket) {
    const auto granted = waiting_.extract(ticket);
    if (granted.empty()) {
      throw std::runtime_error("a request was granted twice: couple a Seize to one Pool only");
    }
    context.emit(Out, withWait(granted.mapped().value, context.now() - granted.mapped().since, context));
  }

  /// A Pool's grants reach every Seize, and each picks out its own by this.
  Value path_;
  Value units_;
  std::string priorityAttribute_;
  std::map<std::int64_t, Line::Entry> waiting_;
  std::int64_t tickets_ = 0;
};

class Release {
public:
  static void describe(Block<Release>& block) {
    block.help = "Passes each job on at once, and gives its units back to the Pool that 'release' is coupled to.";
    block.icon =
        iconOf(R"(<rect x="3" y="11" width="14" height="10" rx="2"/><path d="M13 11V7a4 4 0 0 1 8 0v1M10 15v2"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out", "release"}};
    block.parameters = {unitsParameter("The units that each job gives back.")};
    block.answersAtOnce = true;
    block.show("count", &Release::count_);
  }

  explicit Release(const Setup& setup) : units_(setup.parameters["units"].integer()) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      ++count_;
      context.emit(Out, message.value);
      context.emit(Returned, units_);
    }
  }

private:
  enum Outlet : PortIndex { Out, Returned };

  std::int64_t units_;
  std::int64_t count_ = 0;
};

} // namespace

void addResources(Plugin& plugin) {
  plugin.add<Pool>("Pool");
  plugin.add<Seize>("Seize");
  plugin.add<Release>("Release");
}

} // namespace devs::queueing
