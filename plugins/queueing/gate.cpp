#include "blocks.h"
#include "job.h"
#include "line.h"
#include "plan.h"
#include "timetable.h"

#include <devs/network.h>

namespace devs::queueing {

namespace {

class Gate {
public:
  static void describe(Block<Gate>& block) {
    block.help =
        "Holds jobs while it is closed, and passes them on in order with their 'wait'. A value on 'open' opens it, "
        "or closes it if that is 0 or false. A number on 'pass' lets up to that many waiting jobs through, and "
        "any other message lets one.";
    block.icon = iconOf(R"(<path d="M5 21V9M2.5 21h5M5 12l16.5-7M11 9.5l1 2.3M16 7.3l1 2.3"/>)");
    block.ports = {.inputs = {"in", "open", "pass"}, .outputs = {"out"}};
    block.parameters = {{.name = "starts_open",
                         .kind = ParameterKind::Boolean,
                         .defaultValue = false,
                         .help = "Whether it is open until 'open' or 'hours' says otherwise."},
                        {.name = "hours",
                         .kind = ParameterKind::Table,
                         .defaultValue = Value::list({}),
                         .help = "From each row's time on, it is open for 1 and closed for 0.",
                         .choices = {"time", "open"},
                         .meaning = Meaning::Timetable,
                         .group = "Opening hours"},
                        Timetable::periodParameter("hours", "Opening hours")};
    block.holdsInput = [](std::string_view input) { return input == "open"; };
    block.decidesInStages = true;
    block.wire = wireBlocks;
    block.show("waiting", [](const Gate& gate) { return gate.line_.size(); });
    block.show("is_open", &Gate::isOpen_);
    block.additiveVariables = {"waiting"};
    block.measures = {{"mean line", "waiting:mean"},
                      {"longest line", "waiting:max"},
                      {"mean wait", "out.wait:mean"},
                      {"share of time open", "is_open:mean"},
                      {"still inside", "waiting:final"}};
  }

  static void check(const Parameters& parameters) { Timetable::check(parameters, "hours"); }

  explicit Gate(const Setup& setup)
      : plan_(&planOf(setup.environment)),
        hours_(std::make_shared<const Roster>(setup.parameters, "hours",
                                              setup.parameters["starts_open"].boolean() ? 1 : 0,
                                              setup.environment.network().calendar(), setup.environment.resolution())) {
    followHours(setup.environment.now());
  }

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    return passes_ > 0 || (isOpen_ && !line_.empty()) ? plan_->handOnStage : remaining(nextRow_, environment.now());
  }

  void internal(Context& context) {
    if (nextRow_ == context.now()) {
      followHours(context.now());
      return;
    }
    for (; !line_.empty() && (isOpen_ || passes_ >= 1); line_.pop_front()) {
      context.emit(0, withWait(line_.front().job, context.now() - line_.front().since, context));
      passes_ -= 1;
    }
    passes_ = 0;
    reportHeld(context, *plan_, line_.size());
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      if (message.port == In) {
        line_.push_back({.job = asJob(message.value, context), .since = context.now()});
      } else if (message.port == Open) {
        isOpen_ = levelOn(message, "open") != 0;
      } else {
        passes_ += levelOf(message.value) ? std::max(levelOn(message, "pass"), 0.0) : 1;
      }
    }
    reportHeld(context, *plan_, line_.size());
  }

  [[nodiscard]] std::size_t bytes() const {
    return bytesOfJobs(line_, [](const Visit& visit) { return visit.job; });
  }
  [[nodiscard]] Value contents() const {
    return Value::record({{"line", listOfJobs(line_, [](const Visit& visit) { return visit.job; })}});
  }

private:
  enum Inlet : PortIndex { In, Open, Pass };

  static double levelOn(const Message& message, const std::string& input) {
    const std::span<const Value> terms = signalCoefficients(message.value);
    if (!terms.empty() && std::ranges::any_of(terms.subspan(1), [](const Value& term) { return term != 0; })) {
      throw std::runtime_error("a signal on '" + input + "' changes between its messages. Put a Comparator before it");
    }
    return numberOf(message.value, "a value on '" + input + "'");
  }

  void followHours(Ticks now) {
    isOpen_ = hours_->at(now) != 0;
    nextRow_ = hours_->nextChange(now);
  }

  const Plan* plan_;
  std::shared_ptr<const Roster> hours_;
  Ticks nextRow_ = never;
  bool isOpen_ = false;
  /// How many may pass at this instant.
  double passes_ = 0;
  std::deque<Visit> line_;
};

} // namespace

void addGate(Plugin& plugin) { plugin.add<Gate>("Gate"); }

} // namespace devs::queueing
