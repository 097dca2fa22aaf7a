#include "blocks.h"

#include <numbers>

namespace devs::qss {

namespace {

class Source : public Sender {
protected:
  template <class T> static void describeSource(Block<T>& block, std::string_view icon, std::string help) {
    block.help = std::move(help);
    block.icon = pathIcon(icon);
    block.ports = {.outputs = {"out"}};
    describeSender(block);
  }
  static Ticks ticksOf(const Setup& setup, std::string_view parameter) {
    return setup.environment.resolution().ticks(setup.parameters[parameter].number());
  }

  Source() { wakeAt(0); }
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

  explicit Constant(const Setup& setup) : level_(setup.parameters["value"].number()) {}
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
      : time_(ticksOf(setup, "time")), before_(setup.parameters["before"].number()),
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
      : start_(ticksOf(setup, "start")), width_(ticksOf(setup, "width")), period_(positiveTicks(setup, "period")),
        low_(setup.parameters["low"].number()), high_(setup.parameters["high"].number()) {}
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
      : line_{setup.parameters["initial"].number(), setup.parameters["slope"].number()},
        start_(ticksOf(setup, "start")), end_(later(start_, ticksOf(setup, "duration"))) {}
  void internal(Context& context) {
    if (context.now() < start_) {
      sendUntil(context, line_.resized(1), start_);
    } else if (context.now() < end_) {
      sendUntil(context, line_, end_);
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
      : amplitude_(setup.parameters["amplitude"].number()),
        speed_(2 * std::numbers::pi * setup.parameters["frequency"].number()),
        phase_(setup.parameters["phase"].number()), offset_(setup.parameters["offset"].number()),
        order_(static_cast<std::size_t>(setup.parameters["order"].integer())) {
    // Taylor's remainder after n terms is at most amplitude · (speed · τ)^n / n!.
    const auto n = static_cast<double>(order_);
    const double quantum = Quantum(setup.parameters).at(amplitude_);
    piece_ = std::pow(quantum * std::tgamma(n + 1) / std::abs(amplitude_), 1 / n) / speed_;
  }
  void internal(Context& context) {
    const double angle = speed_ * context.resolution().units(context.now()) + phase_;
    const double wave = amplitude_ * std::sin(angle);
    const Polynomial signal{offset_ + wave, amplitude_ * speed_ * std::cos(angle), -wave * speed_ * speed_ / 2};
    sendUntil(context, signal.resized(order_), instantAfter(context, piece_));
  }

private:
  double amplitude_;
  double speed_;
  double phase_;
  double offset_;
  std::size_t order_;
  double piece_ = 0;
};

class Table : public Source {
public:
  static void describe(Block<Table>& block) {
    describeSource(block, "M4 5h16v14H4zM4 10h16M4 14.5h16M11 5v14",
                   "Plays a table of times and values. It holds the first value before the table and the last after "
                   "it. Two rows with one time make a jump.");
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
      : points_(setup.parameters["points"]), period_(positiveTicks(setup, "period")),
        linear_(setup.parameters["interpolation"].text() == "linear") {}
  void internal(Context& context) {
    const auto instantOf = [&](const Value& row) { return context.resolution().ticks(timeOf(row)); };
    const std::span<const Value> rows = points_.items();
    const Ticks phase = context.now() % period_;
    const auto next = std::ranges::upper_bound(rows, phase, {}, instantOf);
    const Ticks end = next == rows.end() ? period_ : instantOf(*next);
    Polynomial signal{levelIn(next == rows.begin() ? *next : next[-1])};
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

} // namespace

void addSources(Plugin& plugin) {
  plugin.add<Constant>("Constant");
  plugin.add<Step>("Step");
  plugin.add<Pulse>("Pulse");
  plugin.add<Ramp>("Ramp");
  plugin.add<Sine>("Sine");
  plugin.add<Table>("Table");
}

} // namespace devs::qss
