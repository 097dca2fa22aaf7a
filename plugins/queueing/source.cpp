#include "blocks.h"
#include "job.h"
#include "rate_table.h"
#include "whole_seconds.h"

#include <devs/network.h>

#include <cmath>

namespace devs::queueing {

namespace {

const Stamp birthStamp(field::created, field::id);

class Source {
public:
  static constexpr bool inlinesAll = true;

  static void describe(Block<Source>& block) {
    block.help = "Makes jobs: records with an 'id' that counts from 1, the time 'created', and any attributes. "
                 "A message on 'stop' ends it for good.";
    block.icon = iconOf(R"(<circle cx="8" cy="12" r="5.5"/><path d="M8 9.5v5M5.5 12h5M13.5 12H22M19 9l3 3-3 3"/>)");
    block.ports = {.inputs = {"stop"}, .outputs = {"out"}};
    block.parameters = {
        {.name = "interval",
         .kind = ParameterKind::Duration,
         .defaultValue = 1,
         .help = "The time from one job to the next. An attribute is read from the job just made.",
         .minimum = 0},
        {.name = "first",
         .kind = ParameterKind::Duration,
         .defaultValue = 0,
         .help = "The time of the first job or, with 'rates', the time before which none comes.",
         .minimum = 0,
         .meaning = Meaning::Instant},
        {.name = "limit",
         .kind = ParameterKind::Integer,
         .defaultValue = unlimited,
         .help = "The most jobs to make.",
         .minimum = 0},
        {.name = "attributes",
         .kind = ParameterKind::Record,
         .defaultValue = Value::record({}),
         .help = "Fields to give each job. Each is a constant, or a distribution or an expression for every job.",
         .meaning = Meaning::Attributes},
        {.name = "rates",
         .kind = ParameterKind::Table,
         .defaultValue = Value::list({}),
         .help = "If it has rows, it replaces 'interval': jobs come at random, at each row's rate from its time on.",
         .choices = {"time", "rate"},
         .meaning = Meaning::Timetable,
         .group = "Changing rates"},
        Timetable::periodParameter("rates", "Changing rates"),
        {.name = "table",
         .kind = ParameterKind::Record,
         .defaultValue = Value::record({}),
         .help = "If set, it replaces 'interval' and 'first': each row is a job that comes at the time in one column, "
                 "with the other columns as its attributes.",
         .meaning = Meaning::TimedRows,
         .group = "Replay a table"}};
    block.wire = wireBlocks;
    block.show("count", &Source::count_);
    block.measures = {{"jobs made", "out:count"}};
  }

  static void check(const Parameters& parameters) {
    requireNoJob(parameters, "first");
    const Attributes attributes(parameters, "attributes");
    Timetable::check(parameters, "rates");
    if (!parameters["table"].values().empty() && !parameters["rates"].items().empty()) {
      throw ParameterError("table", "cannot go with 'rates', as each says when jobs come. Clear one of them");
    }
  }

  explicit Source(const Setup& setup)
      : seconds_(setup.environment), interval_(setup.parameters, "interval"),
        attributes_(setup.parameters, "attributes"),
        derived_(setup.parameters["table"].find("times") != nullptr ? std::vector<Attributes>()
                                                                    : attributes_.takeDerived()),
        rates_(ratesOf(setup)), limit_(setup.parameters["limit"].number()) {
    if (!setup.parameters["table"].values().empty()) {
      readTable(setup);
      return;
    }
    const Resolution& resolution = setup.environment.resolution();
    due_ = limit_ == 0 ? never : Duration(setup.parameters, "first")({}, setup.random, setup.environment);
    due_ = later(setup.environment.now(), due_);
    if (rates_ && due_ < tooFar) {
      expected_ = rates_->expectedBy(resolution.units(due_));
      scheduleByRate(setup.random, resolution);
    }
  }

  [[nodiscard]] Ticks ta(const Environment& environment) const { return remaining(due_, environment.now()); }

  void internal(Context& context) {
    if (!times_.isNone()) [[unlikely]] {
      replay(context);
      return;
    }
    Value job = nextJob(context);
    if (!attributes_.empty()) {
      addAttributes(context, job);
    }
    if (static_cast<double>(count_) >= limit_) {
      due_ = never;
    } else if (rates_) {
      scheduleByRate(context.random(), context.resolution());
    } else {
      due_ = seconds_.after(due_, interval_(job, context));
    }
    applyStop(context.now());
    context.emit(0, std::move(job));
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& /*bag*/) {
    stopped_ = true;
    applyStop(context.now());
  }

private:
  /// The jobs that are due at the instant of the stop are all made, whichever round it comes in.
  void applyStop(Ticks now) {
    if (stopped_ && due_ > now) {
      due_ = never;
    }
  }

  Value nextJob(const Environment& environment) {
    ++count_;
    const Value created = Value::marked(environment.resolution().units(environment.now()), environment.component());
    return birthStamp.onto(noFields, {created, count_});
  }

  [[gnu::noinline]] void addAttributes(Context& context, Value& job) const {
    job = job.with(attributes_(job, context.random(), context));
    for (const Attributes& stage : derived_) {
      job = job.with(stage(job, context.random(), context));
    }
  }

  static std::shared_ptr<const RateTable> ratesOf(const Setup& setup) {
    const Timetable rates(setup.parameters, "rates", setup.environment.network().calendar());
    return rates.rows.empty() ? nullptr : std::make_shared<const RateTable>(rates);
  }

  /// A Source that joins a population leaves out the rows before that.
  void readTable(const Setup& setup) {
    const Value& table = setup.parameters["table"];
    times_ = attributeOf(table, FieldName("times"));
    for (Field& column : attributeOf(table, FieldName("columns")).fields()) {
      columns_.push_back({FieldName(column.name), std::move(column.value)});
    }
    for (scheduleRow(setup.environment); due_ < setup.environment.now(); scheduleRow(setup.environment)) {
      ++row_;
    }
  }

  void scheduleRow(const Environment& environment) {
    const bool isOver = row_ == times_.items().size() || static_cast<double>(count_) >= limit_;
    due_ = isOver ? never : environment.resolution().ticks(times_.items()[row_].number());
  }

  [[gnu::noinline]] void replay(Context& context) {
    while (due_ == context.now()) {
      FieldChanges cells;
      for (const auto& [name, column] : columns_) {
        if (const Value& cell = column.items()[row_]; !cell.isList()) {
          cells.push_back({name, cell});
        }
      }
      const Value job = nextJob(context).with(cells);
      context.emit(0, job.with(attributes_(job, context.random(), context)));
      ++row_;
      scheduleRow(context);
    }
    applyStop(context.now());
  }

  /// Measured in expected arrivals, the gaps of any Poisson process are exponential with mean 1.
  [[gnu::noinline]] void scheduleByRate(Random& random, const Resolution& resolution) {
    expected_ -= std::log1p(-random.unit());
    due_ = std::max(due_, resolution.ticks(rates_->timeOf(expected_)));
  }

  WholeSeconds seconds_;
  Duration interval_;
  Attributes attributes_;
  std::vector<Attributes> derived_;
  std::shared_ptr<const RateTable> rates_;
  Value times_;
  std::vector<FieldChange> columns_;
  std::size_t row_ = 0;
  double limit_;
  double expected_ = 0;
  Ticks due_ = never;
  std::int64_t count_ = 0;
  bool stopped_ = false;
};

} // namespace

void addSource(Plugin& plugin) { plugin.add<Source>("Source"); }

} // namespace devs::queueing
