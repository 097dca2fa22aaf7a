#include "blocks.h"

namespace devs::qss {

namespace {

/// What a block makes of its inputs.
struct Decision {
  /// The level to send, or for a Crossing the side.
  double outcome = 0;
  LevelSide side{};
  /// When to decide again, unless an input comes first.
  Ticks until = never;
};

/// A block that acts on crossings. `T::decide` works out a Decision from the inputs and the last one. If its outcome
/// is new, the block waits until the instant has settled, decides again, and only then calls `T::announce`.
template <class T, class Base = Sender> class Watcher : public Base {
public:
  void internal(Context& context) { update(context, this->isWaiting()); }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    if (inputs_.receive(context, bag)) {
      update(context, false);
    }
  }

private:
  friend T;
  Watcher(const Setup& setup, std::size_t inputs) : Base(setup.environment), inputs_(setup.environment, inputs) {
    this->waitToSettle();
  }

  void update(Context& context, bool hasSettled) {
    T& self = static_cast<T&>(*this);
    const Decision decision = self.decide(context);
    if (hasSettled) {
      self.announce(context, decision.outcome);
    } else if (self.isNews(decision.outcome) || decision.side.sign != last_.side.sign) {
      this->waitToSettle();
      return;
    }
    last_ = decision;
    this->wakeAt(decision.until);
  }
  [[nodiscard]] bool isNews(double level) const { return !this->hasSent(level); }
  void announce(Context& context, double level) {
    if (isNews(level) && this->maySend(inputs_, level)) {
      this->send(context, Piece(level));
    }
  }

  [[nodiscard]] Polynomial input(const Context& context, PortIndex port = 0) const {
    return inputs_[port].now(context);
  }
  /// Where the first input is, if it was last known to be on `side` of `level`.
  [[nodiscard]] Verdict judge(const Context& context, double level, const LevelSide& side) const {
    return judgeSide(context, side, gap(input(context), {level}), inputs_.accuracy(context, 0));
  }

  Inputs inputs_;
  Decision last_;
};

class Comparator : public Watcher<Comparator> {
public:
  static void describe(Block<Comparator>& block) {
    block.group = switchingGroup;
    block.help = "Sends high while its input is above the reference plus the threshold, and otherwise low. It "
                 "sends only changes.";
    block.icon = pathIcon("M7 5l11 7-11 7");
    block.ports = {.inputs = {"in", "reference"}, .outputs = {"out"}};
    block.parameters = {realParameter("threshold", 0, "Added to the reference, which is 0 if not coupled."),
                        realParameter("low", 0, "The output while the input is not above."),
                        realParameter("high", 1, "The output while the input is above.")};
    describeSender(block);
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Comparator(const Setup& setup)
      : Watcher(setup, 2), threshold_(setup.parameters["threshold"].number()), low_(setup.parameters["low"].number()),
        high_(setup.parameters["high"].number()) {}
  [[nodiscard]] Decision decide(const Context& context) const {
    const Polynomial excess = gap(input(context), input(context, 1) + Polynomial{threshold_});
    const Accuracy accuracy = inputs_.accuracy(context, 0) + inputs_.accuracy(context, 1);
    const auto [side, until] = judgeSide(context, last_.side, excess, accuracy);
    return {side.sign > 0 ? high_ : low_, side, until};
  }

private:
  double threshold_;
  double low_;
  double high_;
};

class Switch : public Sender {
public:
  static void describe(Block<Switch>& block) {
    block.group = switchingGroup;
    block.help = "Passes on the input 'above' while the control is above the threshold, and otherwise 'below'.";
    block.icon = pathIcon("M2 7h5M2 17h5M8 8l9 4h5M7 6v2M7 16v2");
    block.ports = {.inputs = {"above", "control", "below"}, .outputs = {"out"}};
    block.parameters = {realParameter("threshold", 0, "The level of the control at which it switches.")};
    block.answersAtOnce = true;
    describeSender(block);
    block.show("position", [](const Switch& self) { return self.side_.sign > 0 ? "above" : "below"; });
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Switch(const Setup& setup)
      : Sender(setup.environment), threshold_(setup.parameters["threshold"].number()), inputs_(setup.environment, 3),
        side_{signOf(Polynomial{-threshold_})} {
    if (maySend(inputs_, 0)) {
      waitToSettle();
    }
  }
  void internal(Context& context) { answer(context); }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    if (inputs_.receive(context, bag) || ta(context) == 0) {
      answer(context);
    } else {
      keepValue(context);
    }
  }
  void confluent(Context& context, Ticks elapsed, const Bag& bag) { external(context, elapsed, bag); }

private:
  static constexpr PortIndex abovePort = 0;
  static constexpr PortIndex controlPort = 1;
  static constexpr PortIndex belowPort = 2;

  /// It can take back what it sends, so it does not wait for the instant to settle.
  void answer(Context& context) {
    if (std::exchange(instant_, context.now()) != context.now()) {
      sideBefore_ = side_;
    }
    const Polynomial excess = gap(inputs_[controlPort].now(context), {threshold_});
    const auto [side, until] = judgeSide(context, sideBefore_, excess, inputs_.accuracy(context, controlPort));
    side_ = side;
    const PortIndex chosen = side.sign > 0 ? abovePort : belowPort;
    Accuracy accuracy = inputs_.accuracy(context, chosen);
    accuracy.horizon = std::min(accuracy.horizon, until);
    send(context, inputs_[chosen].now(context), accuracy);
    wakeAt(until);
  }

  double threshold_;
  Inputs inputs_;
  LevelSide side_;
  /// As the last instant with an answer began.
  LevelSide sideBefore_ = side_;
  Ticks instant_ = 0;
};

class Hysteresis : public Watcher<Hysteresis> {
public:
  static void describe(Block<Hysteresis>& block) {
    block.group = switchingGroup;
    block.help = "A relay, as in a thermostat: it turns high when its input reaches the upper threshold, and low "
                 "when it reaches the lower one. It sends only changes.";
    block.icon = pathIcon("M3 18h12V6M21 6H9v12");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {realParameter("lower", -1, "At or below this, it turns low."),
                        realParameter("upper", 1, "At or above this, it turns high."),
                        realParameter("low", 0, "The output while it is low."),
                        realParameter("high", 1, "The output while it is high."),
                        {.name = "starts_high",
                         .kind = ParameterKind::Boolean,
                         .defaultValue = false,
                         .help = "Whether it is high at first, if the input starts between the thresholds."}};
    describeSender(block);
  }
  static void check(const Parameters& parameters) {
    requireFinite(parameters);
    if (parameters["upper"].number() <= parameters["lower"].number()) {
      throw ParameterError("upper", "must be above the lower threshold, " + toText(parameters["lower"]));
    }
  }

  explicit Hysteresis(const Setup& setup)
      : Watcher(setup, 1), lower_(setup.parameters["lower"].number()), upper_(setup.parameters["upper"].number()),
        low_(setup.parameters["low"].number()), high_(setup.parameters["high"].number()),
        startsHigh_(setup.parameters["starts_high"].boolean()) {}
  [[nodiscard]] Decision decide(const Context& context) const {
    const bool wasHigh = context.now() == start() ? startsHigh_ : last_.side.sign > 0;
    const LevelSide side{wasHigh ? 1 : -1, last_.side.margin};
    const Polynomial overGoal = gap(input(context), {wasHigh ? lower_ : upper_});
    Decision decision{wasHigh ? high_ : low_, side, crossingInstant(context, overGoal)};
    if (overGoal.c[0] * side.sign > 0) {
      return decision;
    }
    // In a band narrower than the input's error, it must also be sure that the input has left the other threshold.
    const Verdict verdict = judge(context, wasHigh ? upper_ : lower_, side);
    if (verdict.side.sign == side.sign) {
      decision.until = std::min(decision.until, verdict.until);
      return decision;
    }
    return {wasHigh ? low_ : high_, {-side.sign, verdict.side.margin}, verdict.until};
  }

private:
  double lower_;
  double upper_;
  double low_;
  double high_;
  bool startsHigh_;
};

class Crossing : public Watcher<Crossing, Timed> {
public:
  static void describe(Block<Crossing>& block) {
    block.group = switchingGroup;
    block.help = "Sends the level, through 'rising' or 'falling', each time its input passes from one side of it to "
                 "the other. Time 0 only sets the side.";
    block.icon = pathIcon("M2 12h3M19 12h3M4 20L20 4M12 9a3 3 0 1 0 0 6a3 3 0 1 0 0-6");
    block.ports = {.inputs = {"in"}, .outputs = {"rising", "falling"}};
    block.parameters = {realParameter("level", 0, "The level to watch.")};
    describeSignalBlock(block);
    block.show("rises", &Crossing::rises_);
    block.show("falls", &Crossing::falls_);
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Crossing(const Setup& setup) : Watcher(setup, 1), level_(setup.parameters["level"].number()) {}
  /// The outcome is the last side that the input was on, and 0 until it has been off the level.
  [[nodiscard]] Decision decide(const Context& context) const {
    const auto [side, until] = judge(context, level_, last_.side);
    const bool staysOnLevel = side.sign == 0 && context.now() > start();
    return staysOnLevel ? Decision{last_.outcome, last_.side, until} : Decision{1.0 * side.sign, side, until};
  }
  [[nodiscard]] bool isNews(double side) const { return side != last_.outcome; }
  void announce(Context& context, double side) {
    if (context.now() > start() && side * last_.outcome < 0) {
      context.emit(side > 0 ? 0 : 1, level_);
      ++(side > 0 ? rises_ : falls_);
    }
  }

private:
  double level_;
  std::uint64_t rises_ = 0;
  std::uint64_t falls_ = 0;
};

class Quantizer : public Watcher<Quantizer> {
public:
  static void describe(Block<Quantizer>& block) {
    block.group = switchingGroup;
    block.help = "Rounds its input to a multiple of a step. It sends only changes.";
    block.icon = pathIcon("M3 20h4.5v-5H12v-5h4.5V5H21");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {realParameter("step", 1, "The distance between two levels.", 0),
                        {.name = "rounding",
                         .kind = ParameterKind::Choice,
                         .defaultValue = "nearest",
                         .help = "Whether to take the nearest level, halves up, the one at or below the input, or the "
                                 "one that the input last reached.",
                         .choices = {"nearest", "down", "reached"}}};
    describeSender(block);
  }
  static void check(const Parameters& parameters) {
    requireFinite(parameters);
    if (parameters["step"].number() == 0) {
      throw ParameterError("step", "must be above 0");
    }
  }

  explicit Quantizer(const Setup& setup)
      : Watcher(setup, 1), step_(setup.parameters["step"].number()),
        lead_(setup.parameters["rounding"].text() == "nearest" ? 0.5 : 0),
        lags_(setup.parameters["rounding"].text() == "reached") {}
  /// The side is the way that it last moved.
  [[nodiscard]] Decision decide(const Context& context) const {
    const Polynomial signal = input(context);
    if (lags_) {
      return lastReached(context, signal);
    }
    const auto edgeBelow = [&](double level) { return (level - lead_) * step_; };
    const auto overEdge = [&](double level) { return gap(signal, {edgeBelow(level)}); };
    // On an edge, the direction of travel decides.
    double level = std::round(signal.c[0] / step_ + lead_);
    if (signOf(overEdge(level)) < 0) {
      --level;
    }
    const Ticks leaves =
        std::min(crossingInstant(context, overEdge(level)), crossingInstant(context, overEdge(level + 1)));
    const double lastLevel = std::round(last_.outcome / step_);
    if (level == lastLevel) {
      return {level * step_, last_.side, leaves};
    }
    const int way = level > lastLevel ? 1 : -1;
    const LevelSide side{-way, way == last_.side.sign ? 0 : last_.side.margin};
    const Verdict verdict = judge(context, edgeBelow(way > 0 ? lastLevel + 1 : lastLevel), side);
    if (verdict.side.sign == side.sign) {
      return {last_.outcome, last_.side, verdict.until};
    }
    return {level * step_, {way, verdict.side.margin}, leaves};
  }

private:
  [[nodiscard]] Decision lastReached(const Context& context, const Polynomial& signal) const {
    const auto over = [&](double level) { return gap(signal, {level * step_}); };
    const double nearest = std::round(signal.c[0] / step_);
    const double below = over(nearest).c[0] < 0 ? nearest - 1 : nearest;
    const double above = over(nearest).c[0] > 0 ? nearest + 1 : nearest;
    const double level = std::clamp(std::round(last_.outcome / step_), below, above);
    return {level * step_, last_.side,
            std::min(crossingInstant(context, over(level - 1)), crossingInstant(context, over(level + 1)))};
  }

  double step_;
  /// How many steps below a level its range begins.
  double lead_;
  bool lags_;
};

class SampleHold : public Sender {
public:
  static void describe(Block<SampleHold>& block) {
    block.group = switchingGroup;
    block.help = "Sends the value that its input settles on at each instant with a message on 'trigger'. Every "
                 "period it sends the value as that instant begins, or at time 0 as it settles.";
    block.icon = pathIcon("M3 17h6V7h6v6h6M3 21v-1M9 21v-1M15 21v-1M21 21v-1");
    block.ports = {.inputs = {"in", "trigger"}, .outputs = {"out"}};
    block.parameters = {
        realParameter("period", infinity, "The time between samples. Infinity leaves only the trigger.", 0),
        realParameter("start", 0, "When the first periodic sample is taken.", 0)};
    describeSender(block);
    block.holdsInput = [](std::string_view input) { return input == "in"; };
  }
  static void check(const Parameters& parameters) {
    if (parameters["period"].number() == 0) {
      throw ParameterError("period", "must be above 0");
    }
  }

  explicit SampleHold(const Setup& setup)
      : Sender(setup.environment), period_(positiveTicks(setup, "period")), inputs_(setup.environment, 1) {
    const Ticks first = later(start(), setup.environment.resolution().ticks(setup.parameters["start"].number()));
    samplesTimeZero_ = period_ != never && first == start();
    if (samplesTimeZero_) {
      nextSample_ = later(first, period_);
      waitToSettle();
    } else if (period_ != never) {
      nextSample_ = first;
      wakeAt(first);
    }
  }
  void internal(Context& context) {
    const double level = inputs_[0].now(context).c[0];
    const bool isPeriodic = !isWaiting();
    if (isPeriodic || isTriggered_ || !hasSent(level)) {
      send(context, Piece(level), {.bound = inputs_.accuracy(context, 0).bound});
    }
    if (isPeriodic) {
      nextSample_ = later(context.now(), period_);
    }
    isTriggered_ = false;
    wakeAt(nextSample_);
  }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    inputs_.receive(context, bag);
    isTriggered_ = isTriggered_ || bag.count(triggerPort) > 0;
    // Nothing came before time 0, so that sample follows the input for as long as it changes.
    if (isTriggered_ || (samplesTimeZero_ && context.now() == start())) {
      waitToSettle();
    }
  }

private:
  static constexpr PortIndex triggerPort = 1;

  Ticks period_;
  Inputs inputs_;
  Ticks nextSample_ = never;
  bool samplesTimeZero_ = false;
  bool isTriggered_ = false;
};

} // namespace

void addSwitching(Plugin& plugin) {
  plugin.add<Comparator>("Comparator");
  plugin.add<Switch>("Switch");
  plugin.add<Hysteresis>("Hysteresis");
  plugin.add<Crossing>("Crossing");
  plugin.add<Quantizer>("Quantizer");
  plugin.add<SampleHold>("SampleHold");
}

} // namespace devs::qss
