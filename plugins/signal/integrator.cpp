#include "blocks.h"

namespace devs::qss {

namespace {

/// Quantised state integration: the state x follows its input exactly, and the output q is sent again only when
/// x leaves a band around it. See Cellier and Kofman, Continuous System Simulation, chapters 11 and 12.
class Integrator : public Timed {
public:
  static void describe(Block<Integrator>& block) {
    block.help = "Integrates its input by a quantised state method. It sends a new output whenever the last one "
                 "is a quantum away from the state. A number or a signal at reset becomes the state; any other "
                 "message there restores the initial value.";
    block.icon = pathIcon("M17 5c-1-2.5-4-2.5-4.5 1l-1 12c-.5 3.5-3.5 3.5-4.5 1");
    block.ports = {.inputs = {"in", "reset"}, .outputs = {"out"}};
    block.parameters = {realParameter("initial", 0, "The state at time 0."),
                        {.name = "method",
                         .kind = ParameterKind::Choice,
                         .defaultValue = "QSS3",
                         .help = "QSS1 sends levels, QSS2 lines and QSS3 parabolas. LIQSS1 sends levels, and is "
                                 "for stiff systems.",
                         .choices = {"QSS1", "QSS2", "QSS3", "LIQSS1"}}};
    block.holdsOutputs = true;
    Quantum::describe(block, "How far the output may be from the state.");
    block.show("x", [](const Integrator& self) { return self.x_.shown(); });
    block.show("changes", &Integrator::changes_);
  }
  static void check(const Parameters& parameters) {
    requireFinite(parameters);
    Quantum::check(parameters);
  }

  explicit Integrator(const Setup& setup)
      : quantum_(setup.parameters), initial_(setup.parameters["initial"].number()),
        order_(static_cast<std::size_t>(setup.parameters["method"].text().back() - '0')),
        implicit_(setup.parameters["method"].text() == "LIQSS1") {
    x_.set(setup.environment, {initial_});
    wakeAt(0);
  }

  void internal(Context& context) {
    integrateFrom(context, x_.now(context).c[0]);
    if (context.now() == 0) {
      restart(context);
    } else if (implicit_) {
      stepImplicitly(context);
    } else {
      stepExplicitly(context);
    }
    schedule(context);
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    u_.receive(context, bag, inPort);
    if (const Value* reset = bag.last(resetPort)) {
      integrateFrom(context, resetValue(context, *reset));
      restart(context);
    } else {
      integrateFrom(context, x_.now(context).c[0]);
      if (context.now() == q_.since) {
        takeFeedback(context);
      }
    }
    schedule(context);
  }

private:
  static constexpr PortIndex inPort = 0;
  static constexpr PortIndex resetPort = 1;
  /// Slopes settle in as many passes as the order; the rest allows for paths of unequal length. The limit ends a
  /// loop through switching blocks that never settles, and the band then bounds the error as at any other time.
  static constexpr int mostCorrections = 16;

  [[nodiscard]] double resetValue(const Context& context, const Value& message) const {
    if (!message.isNumber() && signalCoefficients(message).empty()) {
      return initial_;
    }
    Curve value;
    value.receive(context, {resetPort, message});
    return value.polynomial.c[0];
  }

  void integrateFrom(const Context& context, double state) {
    x_.set(context, u_.now(context).integral(state));
    if (!x_.polynomial().isFinite()) {
      throw std::overflow_error("its state is no longer finite: the system is unstable");
    }
  }

  /// The state may now lie from `below` to `above` quanta away from `q`.
  void publish(Context& context, const Polynomial& q, double below = -1, double above = 1) {
    const double quantum = quantum_.at(x_.polynomial().c[0]);
    below_ = below * quantum;
    above_ = above * quantum;
    q_ = {q, context.now()};
    context.emit(0, toValue(q));
  }

  /// At time 0 or a reset, the input that goes with the new state is still to come.
  void restart(Context& context) {
    publish(context, x_.polynomial().resized(order_));
    corrections_ = mostCorrections;
    jump_ = 0;
  }

  void stepExplicitly(Context& context) {
    Polynomial q = x_.polynomial().resized(order_);
    if (order_ == 1) {
      // The step waited for a whole tick, so x has overshot a little. Levels stay whole quanta apart.
      const double last = q_.polynomial.c[0];
      q.c[0] = last + above_ * std::round((q.c[0] - last) / above_);
    }
    publish(context, q);
    corrections_ = 0;
    ++changes_;
  }

  /// LIQSS1 (Migoni and Kofman, 2009) sends the level that x is heading for, or the one between at which it stops.
  void stepImplicitly(Context& context) {
    const double x = x_.polynomial().c[0];
    const double slope = x_.polynomial().c[1];
    const double last = q_.polynomial.c[0];
    const double quantum = quantum_.at(x);
    const double slopeAtX = slope + feedback_ * (x - last);
    if (feedback_ < 0 && std::abs(slopeAtX) <= -feedback_ * quantum) {
      publish(context, {x - slopeAtX / feedback_}, -2, 2);
    } else if (slopeAtX > 0) {
      publish(context, {x + quantum}, -2, 0);
    } else {
      publish(context, {x - quantum}, 0, 2);
    }
    jump_ = q_.polynomial.c[0] - last;
    slopeBeforeJump_ = slope;
    corrections_ = 0;
    ++changes_;
  }

  /// Input at the instant of an output is the system's answer to it.
  void takeFeedback(Context& context) {
    constexpr double smallestTellingJump = 1e-6;
    if (std::abs(jump_) > smallestTellingJump * (above_ - below_)) {
      feedback_ = (x_.polynomial().c[1] - slopeBeforeJump_) / jump_;
    }
    if (const Polynomial q = x_.polynomial().resized(order_); corrections_ > 0 && q != q_.polynomial) {
      --corrections_;
      publish(context, q);
    }
  }

  void schedule(const Context& context) {
    const Polynomial error = x_.polynomial() - q_.now(context);
    const bool inBand = error.c[0] > below_ && error.c[0] < above_;
    const double untilOutside =
        inBand ? std::min((error - Polynomial{below_}).firstCrossing(), (error - Polynomial{above_}).firstCrossing())
               : 0;
    wakeAt(instantAfter(context, untilOutside));
  }

  Quantum quantum_;
  double initial_;
  std::size_t order_;
  bool implicit_;

  Curve u_;
  ShownCurve x_;
  Curve q_;
  /// The band that x - q stays in.
  double below_ = 0;
  double above_ = 0;
  int corrections_ = 0;
  std::uint64_t changes_ = 0;

  /// For LIQSS1: an estimate of ∂u/∂q, and the last change of q, from which the next estimate is made.
  double feedback_ = 0;
  double jump_ = 0;
  double slopeBeforeJump_ = 0;
};

} // namespace

void addIntegrator(Plugin& plugin) { plugin.add<Integrator>("Integrator"); }

} // namespace devs::qss
