#include "blocks.h"

namespace devs::qss {

namespace {

/// A block that stores its inputs, and has one function `T::update(Context&)` to act on them, whether one has just
/// arrived or a crossing is due. When both happen at once, those that merely follow their input look only at the new
/// one, and those that latch or count see the old one reach its level first.
template <class T, std::size_t InputCount, class Base = Sender> class Watcher : public Base {
public:
  void internal(Context& context) { static_cast<T*>(this)->update(context); }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      inputs_[message.port].receive(context, message);
    }
    internal(context);
  }

private:
  friend T;
  Watcher() = default;
  [[nodiscard]] Polynomial input(const Context& context, PortIndex port = 0) const {
    return inputs_[port].now(context);
  }

  std::array<Curve, InputCount> inputs_{};
};

class Comparator : public Watcher<Comparator, 2> {
public:
  static void describe(Block<Comparator>& block) {
    block.help = "Sends high while its input is above the reference plus the threshold, and otherwise low. It "
                 "answers its first input, and after that sends only changes.";
    block.icon = pathIcon("M7 5l11 7-11 7");
    block.ports = {.inputs = {"in", "reference"}, .outputs = {"out"}};
    block.parameters = {realParameter("threshold", 0, "Added to the reference, which is 0 if not coupled."),
                        realParameter("low", 0, "The output while the input is not above."),
                        realParameter("high", 1, "The output while the input is above.")};
    describeSender(block);
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Comparator(const Setup& setup)
      : threshold_(setup.parameters["threshold"].number()), low_(setup.parameters["low"].number()),
        high_(setup.parameters["high"].number()) {}
  void confluent(Context& context, Ticks elapsed, const Bag& bag) { external(context, elapsed, bag); }
  void update(Context& context) {
    const Polynomial excess = gap(input(context), input(context, 1) + Polynomial{threshold_});
    sendChange(context, excess.sign() > 0 ? high_ : low_);
    wakeAt(crossingInstant(context, excess));
  }

private:
  double threshold_;
  double low_;
  double high_;
};

class Switch : public Watcher<Switch, 3> {
public:
  static void describe(Block<Switch>& block) {
    block.help = "Passes on the input 'above' while the control is above the threshold, and otherwise 'below'.";
    block.icon = pathIcon("M2 7h5M2 17h5M8 8l9 4h5M7 6v2M7 16v2");
    block.ports = {.inputs = {"above", "control", "below"}, .outputs = {"out"}};
    block.parameters = {realParameter("threshold", 0, "The level of the control at which it switches.")};
    block.answersAtOnce = true;
    describeSender(block);
    block.show("position", [](const Switch& self) { return self.above_ ? "above" : "below"; });
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Switch(const Setup& setup) : threshold_(setup.parameters["threshold"].number()), above_(threshold_ < 0) {}
  void confluent(Context& context, Ticks elapsed, const Bag& bag) { external(context, elapsed, bag); }
  void update(Context& context) {
    const Polynomial excess = gap(input(context, 1), {threshold_});
    above_ = excess.sign() > 0;
    send(context, input(context, above_ ? 0 : 2));
    wakeAt(crossingInstant(context, excess));
  }

private:
  double threshold_;
  bool above_;
};

class Hysteresis : public Watcher<Hysteresis, 1> {
public:
  static void describe(Block<Hysteresis>& block) {
    block.help = "A relay, as in a thermostat: it turns high when its input reaches the upper threshold, and low "
                 "when it reaches the lower one. It answers its first input, and after that sends only changes.";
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
      : lower_(setup.parameters["lower"].number()), upper_(setup.parameters["upper"].number()),
        low_(setup.parameters["low"].number()), high_(setup.parameters["high"].number()),
        startsHigh_(setup.parameters["starts_high"].boolean()), isHigh_(startsHigh_) {}
  void update(Context& context) {
    const Polynomial overUpper = gap(input(context), {upper_});
    const Polynomial overLower = gap(input(context), {lower_});
    // At time 0 a sum upstream may still lack some of its terms, and must not latch the relay.
    const bool wasHigh = context.now() == 0 ? startsHigh_ : isHigh_;
    isHigh_ = overUpper.c[0] >= 0 || (wasHigh && overLower.c[0] > 0);
    sendChange(context, isHigh_ ? high_ : low_);
    wakeAt(crossingInstant(context, isHigh_ ? overLower : overUpper));
  }

private:
  double lower_;
  double upper_;
  double low_;
  double high_;
  bool startsHigh_;
  bool isHigh_;
};

class Crossing : public Watcher<Crossing, 1, Timed> {
public:
  static void describe(Block<Crossing>& block) {
    block.help = "Sends the level, through 'rising' or 'falling', each time its input passes from one side of it to "
                 "the other. Time 0 only sets the side.";
    block.icon = pathIcon("M2 12h3M19 12h3M4 20L20 4M12 9a3 3 0 1 0 0 6a3 3 0 1 0 0-6");
    block.ports = {.inputs = {"in"}, .outputs = {"rising", "falling"}};
    block.parameters = {realParameter("level", 0, "The level to watch.")};
    block.show("rises", &Crossing::rises_);
    block.show("falls", &Crossing::falls_);
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Crossing(const Setup& setup) : level_(setup.parameters["level"].number()) {}
  void update(Context& context) {
    const Polynomial excess = gap(input(context), {level_});
    const int side = excess.sign();
    if (context.now() > 0 && side * side_ < 0) {
      context.emit(side > 0 ? 0 : 1, level_);
      ++(side > 0 ? rises_ : falls_);
    }
    if (side != 0 || context.now() == 0) {
      side_ = side;
    }
    wakeAt(crossingInstant(context, excess));
  }

private:
  double level_;
  /// 0 until the input has been off the level.
  int side_ = 0;
  std::uint64_t rises_ = 0;
  std::uint64_t falls_ = 0;
};

class Quantizer : public Watcher<Quantizer, 1> {
public:
  static void describe(Block<Quantizer>& block) {
    block.help = "Rounds its input to a multiple of a step. It answers its first input, and after that sends only "
                 "changes.";
    block.icon = pathIcon("M3 20h4.5v-5H12v-5h4.5V5H21");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {realParameter("step", 1, "The distance between two levels.", 0),
                        {.name = "rounding",
                         .kind = ParameterKind::Choice,
                         .defaultValue = "nearest",
                         .help = "Whether to take the nearest level, halves up, or the one at or below the input.",
                         .choices = {"nearest", "down"}}};
    describeSender(block);
  }
  static void check(const Parameters& parameters) {
    requireFinite(parameters);
    if (parameters["step"].number() == 0) {
      throw ParameterError("step", "must be above 0");
    }
  }

  explicit Quantizer(const Setup& setup)
      : step_(setup.parameters["step"].number()), lead_(setup.parameters["rounding"].text() == "nearest" ? 0.5 : 0) {}
  void confluent(Context& context, Ticks elapsed, const Bag& bag) { external(context, elapsed, bag); }
  void update(Context& context) {
    const Polynomial signal = input(context);
    const auto overEdge = [&](double level) { return gap(signal, {(level - lead_) * step_}); };
    // On an edge, the direction of travel decides.
    double level = std::round(signal.c[0] / step_ + lead_);
    if (overEdge(level).sign() < 0) {
      --level;
    }
    sendChange(context, level * step_);
    wakeAt(std::min(crossingInstant(context, overEdge(level)), crossingInstant(context, overEdge(level + 1))));
  }

private:
  double step_;
  /// How many steps below a level its range begins.
  double lead_;
};

class SampleHold : public Sender {
public:
  static void describe(Block<SampleHold>& block) {
    block.help = "Sends the present value of its input at any message on 'trigger', and every period. A periodic "
                 "sample does not see changes made at its own instant, except at time 0.";
    block.icon = pathIcon("M3 17h6V7h6v6h6M3 21v-1M9 21v-1M15 21v-1M21 21v-1");
    block.ports = {.inputs = {"in", "trigger"}, .outputs = {"out"}};
    block.parameters = {
        realParameter("period", infinity, "The time between samples. Infinity leaves only the trigger.", 0),
        realParameter("start", 0, "When the first periodic sample is taken.", 0)};
    describeSender(block);
  }
  static void check(const Parameters& parameters) {
    if (parameters["period"].number() == 0) {
      throw ParameterError("period", "must be above 0");
    }
  }

  explicit SampleHold(const Setup& setup) : period_(positiveTicks(setup, "period")) {
    const Ticks start = setup.environment.resolution().ticks(setup.parameters["start"].number());
    samplesTimeZero_ = period_ != never && start == 0;
    if (period_ != never) {
      wakeAt(samplesTimeZero_ ? period_ : start);
    }
  }
  void internal(Context& context) {
    send(context, input_.now(context).resized(1));
    wakeAt(later(context.now(), period_));
  }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    input_.receive(context, bag, 0);
    if (bag.count(1) > 0) {
      send(context, input_.now(context).resized(1));
    } else if (samplesTimeZero_ && context.now() == 0) {
      // Nothing came before time 0, so this sample follows the input until it has settled.
      sendChange(context, input_.polynomial.c[0]);
    }
  }

private:
  Ticks period_;
  bool samplesTimeZero_ = false;
  Curve input_;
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
