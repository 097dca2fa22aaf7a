#include "blocks.h"
#include "quantum.h"
#include "stiffness.h"

namespace devs::qss {

namespace {

/// Quantised state integration: the state x follows its input exactly, and the output q is sent again only when
/// x leaves a band around it. See Cellier and Kofman, Continuous System Simulation, chapters 11 and 12.
class Integrator : public Timed {
public:
  static constexpr bool inlinesAll = true;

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
                         .help = "QSS1 sends levels, QSS2 lines and QSS3 parabolas. LIQSS1 and LIQSS2 send levels "
                                 "and lines, and are for stiff systems.",
                         .choices = {"QSS1", "QSS2", "QSS3", "LIQSS1", "LIQSS2"}}};
    block.review = remarkOnStiffness;
    describeSignalBlock(block);
    block.holdsInput = [](std::string_view input) { return input == "in"; };
    block.holdsOutputs = true;
    Quantum::describe(block, "How far the output may be from the state.");
    for (const auto& [name, limit] : {std::pair("minimum", -infinity), std::pair("maximum", infinity)}) {
      block.parameters.push_back(
          realParameter(name, limit, "The state stops here, and leaves as soon as its input turns."));
      block.parameters.back().group = "Limits";
    }
    block.show("x", [](const Integrator& self, Value& last) { return self.x_.showIn(last); });
    block.show("changes", &Integrator::changes_);
  }
  static void check(const Parameters& parameters) {
    requireFinite(parameters, {"minimum", "maximum"});
    requireLimitsInOrder(parameters);
    Quantum::check(parameters);
    const double initial = parameters["initial"].number();
    if (initial < parameters["minimum"].number() || initial > parameters["maximum"].number()) {
      throw ParameterError("initial", "must be from the minimum to the maximum");
    }
  }

  explicit Integrator(const Setup& setup)
      : Timed(setup.environment), initial_(setup.parameters["initial"].number()),
        order_(static_cast<std::size_t>(setup.parameters["method"].text().back() - '0')),
        implicit_(setup.parameters["method"].text().starts_with("LI")), minimum_(setup.parameters["minimum"].number()),
        maximum_(setup.parameters["maximum"].number()), isLimited_(std::isfinite(minimum_) || std::isfinite(maximum_)),
        quantum_(order_ == 1 ? Quantum(setup.parameters, 1e-3, 1e-6) : Quantum(setup.parameters, 1e-4, 0)) {
    x_.set(setup.environment, Piece(initial_));
    wakeAt(start());
  }

  void internal(Context& context) {
    forTerms(terms_, [&]<std::size_t Terms> { wake<Terms>(context); });
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    const Value* reset = nullptr;
    if (bag.size() == 1 && bag.begin()->port == inPort) [[likely]] {
      u_.receive(context, *bag.begin());
    } else {
      reset = receiveAny(context, bag);
    }
    terms_ = std::max(terms_, u_.polynomial.size);
    forTerms(terms_, [&]<std::size_t Terms> { followInput<Terms>(context, reset); });
  }

  [[nodiscard]] Value contents() const { return stiffness_.contents(); }

private:
  static constexpr PortIndex inPort = 0;
  static constexpr PortIndex resetPort = 1;
  /// Slopes settle in as many passes as the order; the rest allows for paths of unequal length. The limit ends a
  /// loop through switching blocks that never settles, and the band then bounds the error as at any other time.
  static constexpr int mostCorrections = 16;

  // The input and the output have at most `Terms` terms, and the state has one more.
  static constexpr std::size_t anyTerms = mostTermsOnAWire;

  template <std::size_t Terms> void wake(Context& context) {
    integrateFrom<Terms>(context, x_.now<Terms + 1>(context).c[0]);
    if (context.now() == start() || (isLimited_ && meetsLimit(context))) {
      restart(context);
    } else {
      const int correctionsLeft = isWaiting() ? corrections_ - 1 : mostCorrections;
      reviewStep<Terms>(context);
      step<Terms>(context);
      corrections_ = correctionsLeft;
    }
    schedule(context, gap<Terms>(context));
  }

  /// Returns the message on `reset`, if there is one.
  [[gnu::noinline]] const Value* receiveAny(const Context& context, const Bag& bag) {
    u_.receive(context, bag, inPort);
    return bag.last(resetPort);
  }

  template <std::size_t Terms> void followInput(Context& context, const Value* reset) {
    if (reset != nullptr) [[unlikely]] {
      integrateFrom<Terms>(context, resetValue(context, *reset));
      restart(context);
    } else {
      integrateFrom<Terms>(context, x_.now<Terms + 1>(context).c[0]);
      if (isLimited_ && context.now() != q_.since && isStopped_ && !q_.polynomial.isConstant()) {
        restart(context);
      }
      if (context.now() == q_.since) {
        takeFeedback<Terms>(context);
      }
    }
    PieceOf<Terms + 1> error = gap<Terms>(context);
    const bool outruns = Terms > 1 && order_ > 1 && overshootsInATick(context, error);
    if (outruns && !implicit_ && context.now() != q_.since) [[unlikely]] {
      // The input has jumped, and the next tick is too late to follow it.
      stepAtOnce(context);
      error = gap<Terms>(context);
    }
    schedule(context, error);
    if (outruns && implicit_ && corrections_ > 0) [[unlikely]] {
      // An implicit step cannot be corrected as an explicit one is, so it must not follow what holds for no time.
      wakeAt(settledStage(lastStage));
    }
  }

  [[gnu::noinline]] void stepAtOnce(Context& context) { step<anyTerms>(context); }

  [[nodiscard, gnu::noinline]] double resetValue(const Context& context, const Value& message) const {
    if (!message.isNumber() && signalCoefficients(message).empty()) {
      return initial_;
    }
    Curve value;
    value.receive(context, {resetPort, message});
    return value.polynomial.c[0];
  }

  template <std::size_t Terms> void integrateFrom(const Context& context, double state) {
    const PieceOf<Terms + 1> x = u_.now<Terms>(context).integral(state);
    x_.set(context, x);
    if (!x.isFinite()) {
      throwUnstable();
    }
    if (isLimited_) [[unlikely]] {
      applyLimits(context);
    }
  }

  [[gnu::noinline]] void applyLimits(const Context& context) {
    Piece x = x_.polynomial();
    x.c[0] = std::clamp(x.c[0], minimum_, maximum_);
    const int push = signOf(u_.now(context));
    isStopped_ = (x.c[0] == minimum_ && push <= 0) || (x.c[0] == maximum_ && push >= 0);
    x_.set(context, isStopped_ ? Piece(x.c[0]).resized(x.size) : x);
  }

  /// Whether it has come to a limit, or is leaving one. Where the output gets there first, the state joins it.
  [[gnu::noinline]] bool meetsLimit(const Context& context) {
    const Piece q = q_.now(context);
    const double state = x_.polynomial().c[0];
    for (const double limit : {minimum_, maximum_}) {
      const double outwards = limit == minimum_ ? -1 : 1;
      if (outwards * (q.c[0] - limit) >= 0 && outwards * x_.polynomial().c[1] >= 0 &&
          std::abs(state - limit) <= above_ - below_) {
        integrateFrom<anyTerms>(context, limit);
      }
    }
    return x_.polynomial().c[0] == minimum_ || x_.polynomial().c[0] == maximum_;
  }

  [[nodiscard, gnu::noinline]] Ticks nextAtLimit(const Context& context) const {
    if (isStopped_) {
      return crossingInstant(context, u_.now(context));
    }
    Ticks next = never;
    for (const double limit : {minimum_, maximum_}) {
      for (const Piece& curve : {x_.polynomial(), q_.now(context)}) {
        next = std::isfinite(limit) ? std::min(next, crossingInstant(context, curve - Piece(limit))) : next;
      }
    }
    return next;
  }

  [[noreturn, gnu::noinline]] static void throwUnstable() {
    throw std::overflow_error("its state is no longer finite: the system is unstable");
  }

  /// From the output to the state.
  template <std::size_t Terms> [[nodiscard]] PieceOf<Terms + 1> gap(const Context& context) const {
    return PieceOf<Terms + 1>(x_.polynomial()) - q_.now<Terms>(context);
  }

  /// Whether such a gap is further outside the band than waiting for a tick may take it.
  [[nodiscard]] bool overshoots(double error) const {
    const double overshoot = std::max(error - above_, below_ - error);
    return overshoot > 0 && overshoot > quantum_.limit(x_.polynomial().c[0]);
  }
  [[nodiscard]] bool overshootsInATick(const Context& context, const auto& error) const {
    return overshoots(error.at(context.resolution().tick()));
  }

  [[noreturn, gnu::noinline]] void rejectOvershoot(const Context& context) const {
    const double limit = quantum_.limit(x_.polynomial().c[0]);
    const Piece lastTick = gap<anyTerms>(context).shifted(-context.resolution().tick());
    const Piece growth = lastTick - lastTick.resized(1);
    rejectCoarseTick(context, timeBetween(growth, -limit, limit));
  }

  /// Looks at how the output that is about to be replaced has fared.
  template <std::size_t Terms> void reviewStep(const Context& context) {
    const Piece& x = x_.polynomial();
    const double error = gap<Terms>(context).c[0];
    if (overshoots(error)) {
      rejectOvershoot(context);
    }
    // A state that a relay pins to zero has no size but its own chatter, which would go on at every tick.
    constexpr double chatterRatio = 4;
    constexpr Ticks briefStep = 1000;
    const double chatter = chatterRatio * std::abs(error);
    const bool isPinned = x.c[1] * slopeAtLastStep_ < 0 && chatter > std::abs(x.c[0]);
    chatters_ = chatters_ || (isPinned && context.now() - q_.since < briefStep);
    if (isPinned && chatters_) {
      quantum_.widenTo(chatter);
    }
    slopeAtLastStep_ = x.c[1] == 0 ? slopeAtLastStep_ : x.c[1];
  }

  /// The state may now lie from `below` to `above` quanta away from `q`.
  template <std::size_t Terms>
  void publish(Context& context, const PieceOf<Terms>& q, double below = -1, double above = 1) {
    const double quantum = quantum_.at(x_.polynomial().c[0]);
    below_ = below * quantum;
    above_ = above * quantum;
    const double move = q.c[0] - q_.polynomial.c[0];
    const bool turnsBack = move * lastMove_ < 0;
    lastMove_ = move;
    q_.polynomial = q;
    q_.since = context.now();
    if (plan().readers.empty()) [[likely]] {
      emitSignal(context, plan(), q, {});
    } else {
      publishToReaders(context, quantum, turnsBack);
    }
  }

  [[gnu::noinline]] void publishToReaders(Context& context, double quantum, bool turnsBack) {
    // Where the true state rests, this one circles within a quantum of it. QSS1 shows that by turning back.
    const bool mayCircle = hasStepped_ && (order_ > 1 || implicit_ || turnsBack);
    const bool isExact = !hasStepped_ && order_ > 1 && trimmed(x_.polynomial()).size <= order_;
    const double offset = std::abs(q_.polynomial.c[0] - x_.polynomial().c[0]);
    sendOutput(context, mayCircle ? quantum + offset / 2 : 0, isExact ? 0 : bound());
  }

  /// A quantum from the output to the state, another from there to the truth, and room for an early step.
  [[nodiscard]] double bound() const { return 1.25 * (above_ - below_); }

  [[gnu::noinline]] void sendOutput(Context& context, double error, double bound) {
    constexpr double promisedShare = 0.9;
    if (!plan().readers.empty() && order_ > 1) {
      const double lifetime = timeBetween(gap<anyTerms>(context), below_, above_);
      promised_ = later(context.now(), context.resolution().ticks(promisedShare * lifetime));
    }
    emitSignal(context, plan(), q_.now(context), {error, bound, order_ > 1 ? promised_ : never});
  }

  /// At time 0 or a reset, the input that goes with the new state is still to come.
  [[gnu::noinline]] void restart(Context& context) {
    quantum_.restartAt(x_.polynomial().c[0]);
    chatters_ = false;
    hasStepped_ = false;
    publish(context, x_.polynomial().resized(order_));
    corrections_ = mostCorrections;
    jump_ = 0;
    lastMove_ = 0;
  }

  template <std::size_t Terms> void step(Context& context) {
    const double state = x_.polynomial().c[0];
    // What is left after a pass through zero may be all error, so it is no measure for the quantum.
    if (state * q_.polynomial.c[0] < 0) {
      holdQuantum(context);
    }
    quantum_.follow(state);
    hasStepped_ = true;
    if (!implicit_) {
      if (StiffnessWatch::looksAt(changes_)) [[unlikely]] {
        watchForStiffness(context);
      }
      stepExplicitly<Terms>(context);
    } else if (order_ == 1) {
      stepImplicitly(context);
    } else {
      stepImplicitlyOnLines(context);
    }
    corrections_ = mostCorrections;
    ++changes_;
  }

  [[gnu::noinline]] void holdQuantum(const Context& context) {
    const double inTwoTicks =
        std::max(std::abs(q_.now(context).c[1]), std::abs(slopeAtLastStep_)) * context.resolution().units(2);
    quantum_.holdAt(std::max((above_ - below_) / 2, inTwoTicks));
  }

  /// One step notes its jump, so that the next knows how strongly the input answered that.
  [[gnu::noinline]] void watchForStiffness(const Context& context) {
    if (changes_ % 2 == 0) {
      jump_ = x_.polynomial().c[0] - q_.now(context).c[0];
      slopeBeforeJump_ = x_.polynomial().c[1];
      feedback_ = 0;
    } else {
      jump_ = 0;
      stiffness_.add(context, -feedback_ * context.resolution().units(context.now() - q_.since));
    }
  }

  template <std::size_t Terms> void stepExplicitly(Context& context) {
    PieceOf<Terms> q = PieceOf<Terms>(x_.polynomial()).resized(order_);
    if (order_ == 1) {
      // The step waited for a whole tick, so x has overshot a little. Levels stay whole quanta apart.
      const double last = q_.polynomial.c[0];
      q.c[0] = last + above_ * std::round((q.c[0] - last) / above_);
    }
    publish(context, q);
  }

  /// LIQSS1 (Migoni and Kofman, 2009) sends the level that x is heading for, or the one between at which it stops.
  [[gnu::noinline]] void stepImplicitly(Context& context) {
    const double x = x_.polynomial().c[0];
    const double slope = x_.polynomial().c[1];
    const double last = q_.polynomial.c[0];
    const double quantum = quantum_.at(x);
    const double slopeAtX = slope + feedback_ * (x - last);
    if (feedback_ < 0 && std::abs(slopeAtX) <= -feedback_ * quantum) {
      publish(context, Piece(withinLimits(x - slopeAtX / feedback_)), -2, 2);
    } else if (slopeAtX > 0) {
      publish(context, Piece(withinLimits(x + quantum)), -2, 0);
    } else {
      publish(context, Piece(withinLimits(x - quantum)), 0, 2);
    }
    jump_ = q_.polynomial.c[0] - last;
    slopeBeforeJump_ = slope;
  }

  /// LIQSS2 (Migoni, Bortolotto, Kofman and Cellier, 2013) takes the input to be a·q plus a line, so x - q is a
  /// parabola. Where the feedback is strong, that is made to touch 0 after as long as the last step took. Otherwise it
  /// starts and ends a quantum off, and its mean is 0.
  [[gnu::noinline]] void stepImplicitlyOnLines(Context& context) {
    const Piece x = x_.polynomial();
    const Piece last = q_.now(context);
    const double quantum = quantum_.at(x.c[0]);
    const double a = std::min(feedback_, 0.0);
    const double slopeAtX = x.c[1] + a * (x.c[0] - last.c[0]);
    const double bendAtX = 2 * x.c[2] + a * (slopeAtX - last.c[1]);
    lastLength_ = std::max(context.resolution().units(context.now() - q_.since), lastLength_ / 2);
    const double rate = 1 / std::max(lastLength_, context.resolution().tick());
    double offset = bendAtX / (a * a - 2 * a * rate + 2 * rate * rate);
    double closing = 2 * offset * rate;
    if (-a < rate || std::abs(offset) > 2 * quantum) {
      offset = a < 0 ? bendAtX / (a * a) : 0;
      closing = 0;
      if (std::abs(bendAtX) > a * a * quantum) {
        offset = std::copysign(quantum, bendAtX);
        closing = offset * (6 * a + std::sqrt(48 * std::abs(bendAtX) / quantum - 12 * a * a)) / 4;
      }
    }
    Piece q = x.resized(2);
    q.c[0] = withinLimits(x.c[0] - offset);
    q.c[1] = slopeAtX - a * offset + closing;
    constexpr double band = 1.2;
    constexpr double margin = 1.02;
    publish(context, q, std::min(-band, margin * offset / quantum), std::max(band, margin * offset / quantum));
    jump_ = q.c[0] - last.c[0];
    slopeBeforeJump_ = x.c[1];
  }

  [[nodiscard]] double withinLimits(double value) const { return std::clamp(value, minimum_, maximum_); }

  /// Input at the instant of an output is the system's answer to it.
  template <std::size_t Terms> void takeFeedback(Context& context) {
    constexpr double smallestTellingJump = 1e-6;
    if (std::abs(jump_) > smallestTellingJump * (above_ - below_)) {
      feedback_ = (x_.polynomial().c[1] - slopeBeforeJump_) / jump_;
    }
    const bool isNeeded = !hasStepped_ || (order_ > 1 && !implicit_ && overshootsInATick(context, gap<Terms>(context)));
    if (isNeeded) [[unlikely]] {
      correctOutput(context);
    }
  }

  [[gnu::noinline]] void correctOutput(Context& context) {
    if (corrections_ > 0 && x_.polynomial().resized(order_) != q_.polynomial) {
      --corrections_;
      publish(context, x_.polynomial().resized(order_));
    }
  }

  void schedule(Context& context, const auto& error) {
    Ticks due = instantAfter(context, timeBetween(error, below_, above_));
    if (isLimited_) [[unlikely]] {
      due = std::min(due, nextAtLimit(context));
    }
    wakeAt(due);
    if (due < promised_) {
      // Those who watch the output for crossings count on it for longer than it will now last.
      sendOutput(context, bound(), bound());
    }
  }

  double initial_;
  std::size_t order_;
  /// The most that its input or its output has had.
  std::size_t terms_ = order_;
  bool implicit_;
  double minimum_;
  double maximum_;
  bool isLimited_;
  bool isStopped_ = false;
  Quantum quantum_;

  Curve u_;
  ShownCurve x_;
  Curve q_;
  /// The band that x - q stays in.
  double below_ = 0;
  double above_ = 0;
  int corrections_ = 0;
  std::uint64_t changes_ = 0;
  /// Since time 0 or the last reset.
  bool hasStepped_ = false;
  bool chatters_ = false;
  double slopeAtLastStep_ = 0;
  double lastMove_ = 0;
  /// The horizon that was sent with the output.
  Ticks promised_ = 0;

  StiffnessWatch stiffness_;
  /// An estimate of ∂u/∂q, and the last change of q, from which the next estimate is made.
  double feedback_ = 0;
  double jump_ = 0;
  double slopeBeforeJump_ = 0;
  /// Of the last step, but falling by no more than half from one to the next.
  double lastLength_ = 0;
};

} // namespace

void addIntegrator(Plugin& plugin) { plugin.add<Integrator>("Integrator"); }

} // namespace devs::qss
