#include "blocks.h"
#include "quantum.h"
#include "state_space.h"

#include <deque>
#include <utility>

/// Blocks that hold a signal back.
namespace devs::qss {
namespace {

class TransportDelay {
public:
  static void describe(Block<TransportDelay>& block) {
    block.help = "A transport delay: it sends what came a fixed time before, exactly.";
    block.icon = pathIcon("M2 17h3V7h4M11 17h6V7h5M9 12h5M12 10l2 2-2 2");
    block.ports = {{"in"}, {"out"}};
    block.group = controlGroup;
    block.parameters = {realParameter("delay", 1, "How long.", std::numeric_limits<double>::min()),
                        realParameter("initial", 0, "The output until then.")};
    describeSignalBlock(block);
    block.holdsOutputs = true;
    block.show("pieces", [](const TransportDelay& self) { return self.line_.size(); });
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  /// An input is 0 until its first message.
  explicit TransportDelay(const Setup& setup)
      : delay_(positiveTicks(setup, "delay")), start_(setup.environment.now()),
        line_{{start_, setup.parameters["initial"].number()}, {later(start_, delay_), 0.0}} {}

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    return line_.empty() ? never : remaining(line_.front().first, environment.now());
  }
  void internal(Context& context) {
    for (; !line_.empty() && line_.front().first == context.now(); line_.pop_front()) {
      context.emit(0, std::move(line_.front().second));
    }
  }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      Curve().receive(context, message);
      if (!std::exchange(hasReceived_, true) && context.now() == start_) {
        line_.pop_back();
      }
      line_.emplace_back(later(context.now(), delay_), message.value);
    }
  }
  [[nodiscard]] std::size_t bytes() const { return line_.size() * 128; }

private:
  Ticks delay_;
  Ticks start_;
  bool hasReceived_ = false;
  std::deque<std::pair<Ticks, Value>> line_;
};

class VariableDelay : public Sender {
public:
  static void describe(Block<VariableDelay>& block) {
    block.help = "A transport delay whose length is an input.";
    block.icon = pathIcon("M2 17h3V7h4M11 17h6V7h5M8 12h7M13 10l2 2-2 2M10 10l-2 2 2 2");
    block.ports = {{"in", "delay"}, {"out"}};
    block.group = controlGroup;
    block.parameters = {{.name = "history",
                         .kind = ParameterKind::List,
                         .defaultValue = Value::list({0}),
                         .help = "The input before time 0, as up to four coefficients: [1, 2] is 1 + 2 t."},
                        realParameter("longest", infinity,
                                      "It forgets what is older than this, and fails the run if asked for that.", 0)};
    Quantum::describe(block, "How far the output may be from the delayed input.");
    describeSender(block);
  }
  static void check(const Parameters& parameters) {
    Quantum::check(parameters);
    const std::size_t count = numbersIn(parameters["history"], "history").size();
    if (count == 0 || count > mostTermsOnAWire) {
      throw ParameterError("history", "needs from one to four numbers");
    }
  }

  explicit VariableDelay(const Setup& setup)
      : Sender(setup.environment), longest_(setup.parameters["longest"].number()),
        quantum_(Quantum::ofBlock(setup.parameters)), inputs_(setup.environment, 2) {
    const std::vector<double> terms = numbersIn(setup.parameters["history"], "history");
    Polynomial history;
    history.size = terms.size();
    std::ranges::copy(terms, history.c.begin());
    line_ = {{{Piece(history), start()}}, {{Piece(0.0), start()}}};
    waitToSettle();
  }
  void internal(Context& context) { follow(context, true); }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    inputs_.receive(context, bag);
    const bool isNew = bag.last(0) != nullptr;
    if (isNew) {
      line_.resize(line_.size() - (line_.back().curve.since == context.now() ? 1 : 0));
      line_.push_back({inputs_[0], inputs_.accuracy(context, 0)});
    }
    if (!isWaiting()) {
      follow(context, bag.last(1) != nullptr);
    }
  }
  [[nodiscard]] std::size_t bytes() const { return line_.size() * sizeof(Stretch); }

private:
  /// One polynomial of the input. The first holds for all the time before the second.
  struct Stretch {
    Curve curve;
    Accuracy accuracy{};
  };

  /// The time from a stretch's start to the instant whose input is now due.
  [[nodiscard]] Polynomial timeInto(const Context& context, const Stretch& stretch) const {
    return gap({context.resolution().units(context.now() - stretch.curve.since), 1}, inputs_[1].now(context));
  }
  void forgetOldStretches(const Context& context) {
    const double delay = inputs_[1].now(context).c[0];
    const double doubt = inputs_.accuracy(context, 1).bound + context.resolution().tick();
    if (delay < -doubt || delay > longest_ + doubt) {
      throw std::domain_error("its delay is " + toText(delay) + ", and must be from 0 to " + toText(longest_));
    }
    while (line_.size() > 2 && context.resolution().units(context.now() - line_[1].curve.since) > longest_ + doubt) {
      line_.pop_front();
    }
  }
  void sendDelayed(Context& context, const Stretch& stretch) {
    const Polynomial input = stretch.curve.polynomial;
    const Polynomial time = timeInto(context, stretch);
    Polynomial output{input.c[input.size - 1]};
    for (std::size_t k = input.size - 1; k > 0; --k) {
      output = output * time + Polynomial{input.c[k - 1]};
    }
    quantum_.follow(output.c[0]);
    const double quantum = quantum_.at(output.c[0]);
    const Polynomial sent = output.resized(std::min(output.size, mostTermsOnAWire));
    const Polynomial rest = output - sent;
    expiry_ = std::min(crossingInstant(context, rest - Polynomial{quantum}),
                       crossingInstant(context, rest + Polynomial{quantum}));
    const double bound = stretch.accuracy.bound + (isConstant(rest) ? 0 : quantum) +
                         std::abs(input.derivative().at(time.c[0])) * inputs_.accuracy(context, 1).bound;
    send(context, trimmed(sent), {bound, bound, expiry_});
  }
  void follow(Context& context, bool mustSend) {
    forgetOldStretches(context);
    const auto next = std::partition_point(line_.begin() + 1, line_.end(), [&](const Stretch& stretch) {
      return signOf(timeInto(context, stretch)) >= 0;
    });
    const Stretch& current = *std::prev(next);
    if (mustSend || current.curve.since != sentSince_ || current.curve.since == context.now()) {
      sendDelayed(context, current);
      sentSince_ = current.curve.since;
    } else {
      keepValue(context);
    }
    const Ticks passesEnd = next == line_.end() ? never : crossingInstant(context, timeInto(context, *next));
    wakeAt(std::min({expiry_, passesEnd, crossingInstant(context, timeInto(context, current))}));
  }

  double longest_;
  Quantum quantum_;
  Inputs inputs_;
  std::deque<Stretch> line_;
  Ticks sentSince_ = 0;
  Ticks expiry_ = never;
};

class RateLimiter : public Sender {
public:
  static void describe(Block<RateLimiter>& block) {
    block.help = "Follows its input, but rises and falls no faster than its rates.";
    block.icon = pathIcon("M3 18h4l9-12h5M7 15v-2M7 10V8M7 6h2M12 6h1");
    block.ports = {{"in"}, {"out"}};
    block.group = controlGroup;
    block.parameters = {realParameter("rise", 1, "The most that it rises in a unit of time.", 0),
                        realParameter("fall", 1, "The most that it falls in a unit of time.", 0),
                        realParameter("initial", 0, "The output at time 0.")};
    describeSender(block);
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit RateLimiter(const Setup& setup)
      : Sender(setup.environment), rise_(setup.parameters["rise"].number()), fall_(setup.parameters["fall"].number()),
        inputs_(setup.environment, 1), output_{Piece(setup.parameters["initial"].number()), start()} {
    wakeAt(start());
  }
  void internal(Context& context) { follow(context); }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    inputs_.receive(context, bag);
    follow(context);
  }

private:
  void follow(Context& context) {
    const Polynomial input = inputs_[0].now(context);
    const Polynomial slope = input.derivative();
    const double level = output_.now(context).c[0];
    // It wakes at a tick, and so may have passed the input by a tick's worth.
    const double reach = (std::abs(output_.now(context).c[1]) + std::abs(slope.c[0])) * context.resolution().tick() +
                         roundingNoise * std::abs(level);
    const bool isLevel = std::abs(input.c[0] - level) <= reach;
    const bool rises = isLevel ? signOf(gap(slope, {rise_})) > 0 : input.c[0] > level;
    const bool falls = isLevel ? signOf(gap(slope, {-fall_})) < 0 : input.c[0] < level;
    Polynomial output = input;
    if (rises || falls) {
      output = {isLevel ? input.c[0] : level, rises ? rise_ : -fall_};
      wakeAt(crossingInstant(context, input - output));
    } else {
      wakeAt(std::min(crossingInstant(context, slope - Polynomial{rise_}),
                      crossingInstant(context, slope + Polynomial{fall_})));
    }
    if (!hasSent() || Piece(output) != output_.now(context)) {
      output_ = {Piece(output), context.now()};
      send(context, output, inputs_.accuracy(context, 0));
    } else {
      keepValue(context);
    }
  }

  double rise_;
  double fall_;
  Inputs inputs_;
  Curve output_;
};

} // namespace

void addLags(Plugin& plugin) {
  plugin.add<RateLimiter>("RateLimiter");
  plugin.add<TransportDelay>("Delay");
  plugin.add<VariableDelay>("VariableDelay");
}

} // namespace devs::qss
