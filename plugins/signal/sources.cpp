#include "blocks.h"
#include "quantum.h"

#include <devs/distribution.h>

#include <numbers>

namespace devs::qss {

namespace {

class Source : public Sender {
protected:
  template <class T> static void describeSource(Block<T>& block, std::string_view icon, std::string help) {
    block.help = std::move(help);
    block.icon = pathIcon(icon);
    block.ports = {.outputs = {"out"}};
    block.group = "Signal sources";
    describeSender(block);
  }
  static Ticks ticksOf(const Setup& setup, std::string_view parameter) {
    return setup.environment.duration(setup.parameters[parameter].number());
  }

  explicit Source(const Setup& setup) : Sender(setup.environment) { wakeAt(start()); }
  void sendUntil(Context& context, const Polynomial& signal, Ticks instant) {
    send(context, signal);
    wakeAt(instant);
  }
};

class Constant : public Source {
public:
  static void describe(Block<Constant>& block) {
    describeSource(block, "M4 4v16h16M8 10h12", "Sends one number, at time 0.");
    block.parameters = {realParameter("value", 1, "The number.")};
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Constant(const Setup& setup) : Source(setup), level_(setup.parameters["value"].number()) {}
  void internal(Context& context) { sendUntil(context, {level_}, never); }

private:
  double level_;
};

class Step : public Source {
public:
  static void describe(Block<Step>& block) {
    describeSource(block, "M3 18h8V6h10", "Holds one level, and from a given time another.");
    block.parameters = {realParameter("time", 1, "When the level changes.", 0),
                        realParameter("before", 0, "The level until then."),
                        realParameter("after", 1, "The level from then on.")};
  }
  static void check(const Parameters& parameters) { requireFinite(parameters, {"time"}); }

  explicit Step(const Setup& setup)
      : Source(setup), time_(ticksOf(setup, "time")), before_(setup.parameters["before"].number()),
        after_(setup.parameters["after"].number()) {}
  void internal(Context& context) {
    const bool early = context.now() < time_;
    sendUntil(context, {early ? before_ : after_}, early ? time_ : never);
  }

private:
  Ticks time_;
  double before_;
  double after_;
};

class Pulse : public Source {
public:
  static void describe(Block<Pulse>& block) {
    describeSource(block, "M2 18h3V6h5v12h5V6h5v12h2", "A rectangular pulse, repeated every period.");
    block.parameters = {realParameter("start", 0, "When the first pulse begins.", 0),
                        realParameter("width", 0.5, "How long a pulse lasts.", 0),
                        realParameter("period", 1, "From one pulse's start to the next. Infinity gives one pulse.", 0),
                        realParameter("low", 0, "The level between pulses."),
                        realParameter("high", 1, "The level during a pulse.")};
  }
  static void check(const Parameters& parameters) {
    requireFinite(parameters, {"start", "period"});
    if (parameters["period"].number() == 0) {
      throw ParameterError("period", "must be above 0");
    }
    if (parameters["width"].number() > parameters["period"].number()) {
      throw ParameterError("width", "must not be more than the period, " + toText(parameters["period"]));
    }
  }

  explicit Pulse(const Setup& setup)
      : Source(setup), start_(ticksOf(setup, "start")), width_(ticksOf(setup, "width")),
        period_(positiveTicks(setup, "period")), low_(setup.parameters["low"].number()),
        high_(setup.parameters["high"].number()) {}
  void internal(Context& context) {
    const Ticks now = context.now();
    if (now < start_) {
      sendUntil(context, {low_}, start_);
      return;
    }
    const Ticks phase = (now - start_) % period_;
    const bool high = phase < width_;
    sendUntil(context, {high ? high_ : low_}, later(now - phase, high ? width_ : period_));
  }

private:
  Ticks start_;
  Ticks width_;
  Ticks period_;
  double low_;
  double high_;
};

class Ramp : public Source {
public:
  static void describe(Block<Ramp>& block) {
    describeSource(block, "M3 18h5l9-12h4",
                   "Holds a level, rises at a steady rate, then holds again. With its defaults it gives the time.");
    block.parameters = {realParameter("slope", 1, "The rise in one unit of time."),
                        realParameter("initial", 0, "The level before the rise."),
                        realParameter("start", 0, "When the rise begins.", 0),
                        realParameter("duration", infinity, "How long the rise lasts.", 0)};
  }
  static void check(const Parameters& parameters) { requireFinite(parameters, {"start", "duration"}); }

  explicit Ramp(const Setup& setup)
      : Source(setup), line_{setup.parameters["initial"].number(), setup.parameters["slope"].number()},
        start_(ticksOf(setup, "start")), end_(later(start_, ticksOf(setup, "duration"))) {}
  void internal(Context& context) {
    if (context.now() < start_) {
      sendUntil(context, line_.resized(1), start_);
    } else if (context.now() < end_) {
      sendUntil(context, line_.shifted(context.resolution().units(context.now() - start_)), end_);
    } else {
      sendUntil(context, {line_.at(context.resolution().units(end_ - start_))}, never);
    }
  }

private:
  Polynomial line_;
  Ticks start_;
  Ticks end_;
};

class Sine : public Source {
public:
  static void describe(Block<Sine>& block) {
    describeSource(block, "M3 12c3-10 6-10 9 0s6 10 9 0",
                   "offset + amplitude · sin(2π · frequency · t + phase), in pieces that stay within a quantum of it.");
    block.parameters = {realParameter("amplitude", 1, "Half the distance from trough to crest."),
                        realParameter("frequency", 1, "Cycles in one unit of time.", 0),
                        realParameter("phase", 0, "The angle at time 0, in radians."),
                        realParameter("offset", 0, "The mean level."),
                        {.name = "order",
                         .kind = ParameterKind::Integer,
                         .defaultValue = 3,
                         .help = "1 sends levels, 2 lines and 3 parabolas, as QSS of that order does.",
                         .minimum = 1,
                         .maximum = 3}};
    Quantum::describe(block, "How far the output may be from the true sine.");
  }
  static void check(const Parameters& parameters) {
    requireFinite(parameters);
    Quantum::check(parameters);
  }

  explicit Sine(const Setup& setup)
      : Source(setup), amplitude_(setup.parameters["amplitude"].number()),
        speed_(2 * std::numbers::pi * setup.parameters["frequency"].number()),
        phase_(setup.parameters["phase"].number()), offset_(setup.parameters["offset"].number()),
        order_(static_cast<std::size_t>(setup.parameters["order"].integer())) {
    // Taylor's remainder after n terms is at most amplitude · (speed · τ)^n / n!.
    const auto n = static_cast<double>(order_);
    quantum_ = Quantum(setup.parameters, 1e-4, 0).at(amplitude_);
    const bool isFlat = amplitude_ == 0 || speed_ == 0;
    piece_ = isFlat ? infinity : std::pow(quantum_ * std::tgamma(n + 1) / std::abs(amplitude_), 1 / n) / speed_;
  }
  void internal(Context& context) {
    if (piece_ < context.resolution().tick()) {
      rejectCoarseTick(context, piece_);
    }
    const double angle = speed_ * context.resolution().units(context.now()) + phase_;
    const double wave = amplitude_ * std::sin(angle);
    // At a crest, what rounding leaves of the slope would point past it.
    const double cosine = std::abs(std::cos(angle)) < roundingNoise * std::abs(angle) ? 0 : std::cos(angle);
    const Polynomial signal{offset_ + wave, amplitude_ * speed_ * cosine, -wave * speed_ * speed_ / 2};
    Ticks end = instantAfter(context, piece_);
    if (!plan().readers.empty() && end != never) {
      const double toCrest = std::numbers::pi / 2 - std::remainder(angle, std::numbers::pi);
      end = std::min(end, instantPastTurn(context, toCrest / speed_));
    }
    // The bound of a piece at a crest is reached, so it needs a little room.
    constexpr double room = 1.01;
    const double rounding = roundingNoise * std::abs(amplitude_) * (1 + std::abs(angle));
    send(context, signal.resized(order_),
         end == never ? Accuracy() : Accuracy{rounding, rounding + room * quantum_, end});
    wakeAt(end);
  }

private:
  double amplitude_;
  double speed_;
  double phase_;
  double offset_;
  std::size_t order_;
  double quantum_ = 0;
  double piece_ = 0;
};

class Table : public Source {
public:
  static void describe(Block<Table>& block) {
    describeSource(
        block, "M4 5h16v14H4zM4 10h16M4 14.5h16M11 5v14",
        "Plays a table of times and values. It holds the last value after the table and, if it has a period, "
        "on to the first row. Without one it starts at the first value. Two rows with one time make a jump.");
    block.parameters = {
        {.name = "points",
         .kind = ParameterKind::Table,
         .defaultValue = Value::list({Value::list({0, 0}), Value::list({1, 1})}),
         .help = "The rows, in order of time.",
         .choices = {"time", "value"}},
        {.name = "interpolation",
         .kind = ParameterKind::Choice,
         .defaultValue = "linear",
         .help = "Whether to join the rows with lines, or to hold each value until the next row.",
         .choices = {"linear", "hold"}},
        realParameter("period", infinity, "The table starts again after this long. Infinity plays it once.", 0)};
  }
  static void check(const Parameters& parameters) {
    const std::span<const Value> rows = parameters["points"].items();
    if (rows.empty()) {
      throw ParameterError("points", "needs at least one row");
    }
    double time = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string place = "in row " + std::to_string(row + 1) + ", " + toText(rows[row]);
      if (!std::isfinite(timeOf(rows[row])) || !std::isfinite(levelIn(rows[row]))) {
        throw ParameterError("points", "needs finite numbers " + place);
      }
      if (timeOf(rows[row]) < time) {
        throw ParameterError("points", "needs a time of " + toText(time) + " or more " + place);
      }
      time = timeOf(rows[row]);
    }
    if (const double period = parameters["period"].number(); period == 0 || period < time) {
      throw ParameterError("period", "must be above 0, and no less than the last row's time, " + toText(time));
    }
  }

  explicit Table(const Setup& setup)
      : Source(setup), points_(setup.parameters["points"]), period_(positiveTicks(setup, "period")),
        linear_(setup.parameters["interpolation"].text() == "linear") {}
  void internal(Context& context) {
    const auto instantOf = [&](const Value& row) { return context.resolution().ticks(timeOf(row)); };
    const std::span<const Value> rows = points_.items();
    const Ticks phase = context.now() % period_;
    const auto next = std::ranges::upper_bound(rows, phase, {}, instantOf);
    const Ticks end = next == rows.end() ? period_ : instantOf(*next);
    const Value& beforeFirst = period_ == never ? rows.front() : rows.back();
    Polynomial signal{levelIn(next == rows.begin() ? beforeFirst : next[-1])};
    if (linear_ && next != rows.begin() && next != rows.end()) {
      signal = {signal.c[0], (levelIn(*next) - signal.c[0]) / (timeOf(*next) - timeOf(next[-1]))};
    }
    sendUntil(context, signal, later(context.now() - phase, end));
  }

private:
  static double timeOf(const Value& row) { return row.items()[0].number(); }
  static double levelIn(const Value& row) { return row.items()[1].number(); }

  Value points_;
  Ticks period_;
  bool linear_;
};

class Triangle : public Source {
public:
  static void describe(Block<Triangle>& block) {
    describeSource(block, "M2 18L7 6l5 12 5-12 5 12", "A triangle wave, which starts at its low level.");
    block.parameters = {
        realParameter("period", 1, "From one low point to the next.", std::numeric_limits<double>::min()),
        realParameter("low", 0, "The level as each period begins."), realParameter("high", 1, "The level at its peak."),
        realParameter("rising", 0.5, "The share of the period before the peak. 1 gives a sawtooth.", 0)};
    block.parameters.back().maximum = 1;
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Triangle(const Setup& setup)
      : Source(setup), period_(positiveTicks(setup, "period")),
        peak_(std::llround(setup.parameters["rising"].number() * static_cast<double>(period_))),
        low_(setup.parameters["low"].number()), high_(setup.parameters["high"].number()) {}
  void internal(Context& context) {
    const bool rises = (context.now() - start()) % period_ < peak_;
    const Ticks length = rises ? peak_ : period_ - peak_;
    const double slope = (rises ? high_ - low_ : low_ - high_) / context.resolution().units(length);
    sendUntil(context, {rises ? low_ : high_, slope}, later(context.now(), length));
  }

private:
  Ticks period_;
  Ticks peak_;
  double low_;
  double high_;
};

class Noise : public Source {
public:
  static void describe(Block<Noise>& block) {
    describeSource(block, "M2 13h3V8h3v9h3V5h3v10h3v-4h5",
                   "Holds a fresh normal draw for each period. The draws follow from the run's seed.");
    block.parameters = {realParameter("period", 0.1, "How long each draw is held.", std::numeric_limits<double>::min()),
                        realParameter("mean", 0, "Of the draws."),
                        realParameter("sd", 1, "Their standard deviation.", 0)};
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Noise(const Setup& setup)
      : Source(setup), period_(positiveTicks(setup, "period")),
        law_(Distribution::of("normal", std::array{setup.parameters["mean"], setup.parameters["sd"]})) {}
  void internal(Context& context) {
    sendUntil(context, {law_.draw(context.random()).number()}, later(context.now(), period_));
  }

private:
  Ticks period_;
  Distribution law_;
};

} // namespace

void addSources(Plugin& plugin) {
  plugin.add<Constant>("Constant");
  plugin.add<Step>("Step");
  plugin.add<Pulse>("Pulse");
  plugin.add<Ramp>("Ramp");
  plugin.add<Sine>("Sine");
  plugin.add<Triangle>("Triangle");
  plugin.add<Noise>("Noise");
  plugin.add<Table>("Table");
}

} // namespace devs::qss
