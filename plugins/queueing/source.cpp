#include "blocks.h"
#include "job.h"
#include "rate_table.h"

#include <cmath>

namespace devs::queueing {

namespace {

class Source {
public:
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
         .minimum = 0},
        {.name = "limit",
         .kind = ParameterKind::Integer,
         .defaultValue = unlimited,
         .help = "The most jobs to make.",
         .minimum = 0},
        {.name = "attributes",
         .kind = ParameterKind::Record,
         .defaultValue = Value::record({}),
         .help = "Fields to give each job. Each is a constant, or a distribution that is drawn for every job."},
        {.name = "rates",
         .kind = ParameterKind::Table,
         .defaultValue = Value::list({}),
         .help = "If it has rows, it replaces 'interval': jobs come at random, at each row's rate from its time on.",
         .choices = {"time", "rate"}},
        {.name = "period",
         .kind = ParameterKind::Real,
         .defaultValue = unlimited,
         .help = "The time after which 'rates' starts over, such as 24 for a daily pattern.",
         .minimum = 0}};
    block.show("count", &Source::count_);
    block.measures = {{"jobs made", "out:count"}};
  }

  static void check(const Parameters& parameters) {
    if (parameters["first"].find("attribute") != nullptr) {
      throw ParameterError("first", "cannot be an attribute, as there is no job yet");
    }
    const Attributes attributes(parameters, "attributes");
    ratesOf(parameters);
  }

  explicit Source(const Setup& setup)
      : interval_(setup.parameters, "interval"), attributes_(setup.parameters, "attributes"),
        rates_(ratesOf(setup.parameters)), limit_(setup.parameters["limit"].number()) {
    const Resolution& resolution = setup.environment.resolution();
    due_ = limit_ == 0 ? never : Duration(setup.parameters, "first")({}, setup.random, resolution);
    if (rates_ && due_ < tooFar) {
      expected_ = rates_->expectedBy(resolution.units(due_));
      scheduleByRate(setup.random, resolution);
    }
  }

  [[nodiscard]] Ticks ta(const Environment& environment) const { return remaining(due_, environment.now()); }

  void internal(Context& context) {
    Value job = Value::record({{"created", context.resolution().units(context.now())}, {"id", ++count_}});
    if (std::vector<Field> fields = attributes_(job, context.random()); !fields.empty()) {
      job = withFields(job, std::move(fields));
    }
    if (static_cast<double>(count_) >= limit_) {
      due_ = never;
    } else if (rates_) {
      scheduleByRate(context.random(), context.resolution());
    } else {
      due_ = later(due_, interval_(job, context));
    }
    context.emit(0, std::move(job));
  }

  void external(Context& /*context*/, Ticks /*elapsed*/, const Bag& /*bag*/) { due_ = never; }

private:
  static std::shared_ptr<const RateTable> ratesOf(const Parameters& parameters) {
    return parameters["rates"].items().empty() ? nullptr : std::make_shared<const RateTable>(parameters);
  }

  /// Measured in expected arrivals, the gaps of any Poisson process are exponential with mean 1.
  void scheduleByRate(Random& random, const Resolution& resolution) {
    expected_ -= std::log1p(-random.unit());
    due_ = std::max(due_, resolution.ticks(rates_->timeOf(expected_)));
  }

  Duration interval_;
  Attributes attributes_;
  std::shared_ptr<const RateTable> rates_;
  double limit_;
  double expected_ = 0;
  Ticks due_ = never;
  std::int64_t count_ = 0;
};

} // namespace

void addSource(Plugin& plugin) { plugin.add<Source>("Source"); }

} // namespace devs::queueing
