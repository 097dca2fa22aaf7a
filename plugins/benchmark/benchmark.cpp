#include <devs/plugin.h>

namespace {

using namespace devs;

struct Stone {
  static void describe(Block<Stone>& block) {
    block.help = "The atomic of the DEVStone benchmark: it counts its input, and answers each bag with one 0.";
    block.icon = R"(<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="1.8"
      stroke-linejoin="round"><path d="M4 15l3-8 7-3 6 6-1 8-9 2zM7 7l5 5 8-2M12 12l-2 8"/></svg>)";
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.answersAtOnce = true;
    block.showTime("sigma", &Stone::sigma);
    block.show("received", &Stone::received);
  }

  [[nodiscard]] Ticks ta() const { return sigma; }
  void output(Output& out) const { out.emit(0, 0); }
  void internal(Context& /*context*/) { sigma = never; }
  void external(Context& /*context*/, Ticks /*elapsed*/, const Bag& bag) {
    received += bag.size();
    sigma = 0;
  }

  Ticks sigma = never;
  std::uint64_t received = 0;
};

class Phold {
public:
  static void describe(Block<Phold>& block) {
    block.help = "The atomic of the phold benchmark: it holds each token for 1 to 1,000,000 units of time, then "
                 "passes it on through one of four outputs. It starts with one token.";
    block.icon = R"(<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="1.8"
      stroke-linecap="round"><circle cx="8" cy="12" r="4"/><path d="M12 10l8-6M13 11l8-2M13 13l8 2M12 14l8 6"/></svg>)";
    block.ports = {.inputs = {"in"}, .outputs = {"out0", "out1", "out2", "out3"}};
    block.parameters = {{.name = "seed",
                         .kind = ParameterKind::Integer,
                         .defaultValue = 1,
                         .help = "The first state of its own generator, which picks delays and outputs.",
                         .minimum = 0,
                         .maximum = stateMask}};
    block.show("x", &Phold::x_);
    block.show("tokens", &Phold::tokens_);
    block.show("port", &Phold::port_);
    block.showTime("sigma", &Phold::sigma_);
  }

  explicit Phold(const Setup& setup)
      : unit_(setup.environment.resolution().ticks(1)),
        x_(static_cast<std::uint32_t>(setup.parameters["seed"].integer())) {
    serve();
  }

  [[nodiscard]] Ticks ta() const { return sigma_; }
  void output(Output& out) const { out.emit(port_, 1); }
  void internal(Context& /*context*/) {
    if (--tokens_ > 0) {
      serve();
    } else {
      sigma_ = never;
    }
  }
  void external(Context& /*context*/, Ticks elapsed, const Bag& bag) {
    if (tokens_ == 0) {
      serve();
    } else {
      sigma_ = remaining(sigma_, elapsed);
    }
    tokens_ += static_cast<std::uint32_t>(bag.size());
  }

private:
  static constexpr std::uint32_t stateMask = 0x7fffffff;

  /// A generator that every simulator can repeat, so that transition counts can be compared between them.
  std::uint32_t draw() {
    x_ = (x_ * 1103515245U + 12345U) & stateMask;
    return x_ >> 8;
  }
  void serve() {
    if (__builtin_mul_overflow(unit_, 1 + draw() % 1'000'000, &sigma_)) {
      sigma_ = tooFar;
    }
    port_ = draw() % 4;
  }

  Ticks unit_;
  Ticks sigma_ = 0;
  std::uint32_t x_;
  std::uint32_t tokens_ = 1;
  PortIndex port_ = 0;
};

class Life {
public:
  static void describe(Block<Life>& block) {
    block.help = "A cell of Conway's Life. It tells its neighbours of each change, as 1 or -1, a unit of time after "
                 "what caused it.";
    block.icon = R"(<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="1.8">
      <path d="M4 4h16v16H4zM4 12h16M12 4v16"/></svg>)";
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {
        {.name = "alive", .kind = ParameterKind::Boolean, .defaultValue = false, .help = "Whether it is at time 0."}};
    block.show("alive", &Life::alive_);
  }

  explicit Life(const Setup& setup)
      : generation_(setup.environment.resolution().ticks(1)), isSeed_(setup.parameters["alive"].boolean()) {}

  [[nodiscard]] Ticks ta() const {
    const bool livesOn = neighbours_ == 3 || (alive_ && neighbours_ == 2);
    if (isSeed_) {
      return 0;
    }
    return livesOn != alive_ ? generation_ : never;
  }
  void internal(Context& context) {
    isSeed_ = false;
    alive_ = !alive_;
    context.emit(0, alive_ ? 1 : -1);
  }
  void external(Context& /*context*/, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      neighbours_ += static_cast<int>(message.value.integer());
    }
  }

private:
  Ticks generation_;
  int neighbours_ = 0;
  bool isSeed_;
  bool alive_ = false;
};

} // namespace

DEVS_PLUGIN(benchmark, plugin) {
  plugin.add<Stone>("Stone");
  plugin.add<Phold>("Phold");
  plugin.add<Life>("Life");
}
