#include "system_block.h"

#include <deque>

namespace devs::qss {
namespace {

class Equations : public SystemBlock {
public:
  static void describe(Block<Equations>& block) {
    block.help = "A model typed as in the book. Each unknown name is an input, and each variable an output.";
    block.icon = pathIcon("M3 10l6 8M9 10l-6 8M11 5l-1 3M15 12h6M15 16h6");
    block.parameters = {{.name = "equations",
                         .kind = ParameterKind::Text,
                         .defaultValue = "k = 1\nx' = -k * x\nx(0) = 1",
                         .help = "Lines such as x' = -k * x, x(0) = 1 or when x < 0: v = -v; emit hit, in any order. t "
                                 "is the time, and # starts a comment.",
                         .meaning = Meaning::Lines}};
    Quantum::describe(block, "How far an output may be from its variable.");
    describeSignalBlock(block);
    block.holdsOutputs = true;
    block.review = remarkOnStiffness;
    block.moreVariables = variablesOf;
    block.sendsEvents = [](const Parameters& parameters, std::string_view output) {
      return std::ranges::count(System(parameters["equations"].text()).variables, output, &System::Variable::name) == 0;
    };
    block.show("changes", &Equations::changes);
  }
  static std::vector<std::string> variablesOf(const Parameters& parameters) {
    const System system(parameters["equations"].text());
    std::vector<std::string> names;
    std::ranges::transform(system.variables, std::back_inserter(names), &System::Variable::name);
    return names;
  }
  static Ports ports(const Parameters& parameters) {
    requireFinite(parameters);
    Quantum::check(parameters);
    try {
      const System system(parameters["equations"].text());
      for (const ParameterSpec& spec : parameters.specs()) {
        if (std::ranges::count(system.ports.inputs, spec.name) > 0) {
          throw std::invalid_argument("cannot name an input '" + spec.name + "', which is a parameter");
        }
      }
      return system.ports;
    } catch (const std::invalid_argument& error) {
      throw ParameterError("equations", error.what());
    }
  }

  explicit Equations(const Setup& setup) : SystemBlock(setup.parameters["equations"].text(), setup) {}
};

/// Shows each atomic's own variables, which no description of the type can list.
class EquationsBehaviour final : public Behaviour {
public:
  void construct(void* state, const Setup& setup) override { new (state) Equations(setup); }
  void copy(void* state, const void* original) override { new (state) Equations(self(original)); }
  void destroy(void* state) noexcept override { self(state).~Equations(); }
  Ticks ta(const void* state, const Environment& environment) override { return self(state).ta(environment); }
  void output(const void* /*state*/, Output& /*output*/) override {}
  void internal(void* state, Context& context) override { self(state).internal(context); }
  void external(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    self(state).external(context, elapsed, bag);
  }
  void confluent(void* /*state*/, Context& /*context*/, Ticks /*elapsed*/, const Bag& /*bag*/) override {}
  void setParameter(void* /*state*/, const Environment& /*environment*/, PortIndex /*parameter*/,
                    const Value& /*value*/) override {}

  void readState(const void* state, const Resolution& resolution, std::vector<Variable>& into,
                 Detail /*detail*/) override {
    const std::vector<System::Variable>& variables = self(state).system().variables;
    for (std::size_t index = 0; index < variables.size(); ++index) {
      into.push_back({names_[static_cast<std::size_t>(variableIndex(variables[index].name))],
                      self(state).shown(index, resolution)});
    }
    if (std::ranges::count(variables, names_.front(), &System::Variable::name) == 0) {
      into.push_back({names_.front(), readVariable(state, resolution, 0)});
    }
  }
  Value contents(const void* state, const Resolution& /*resolution*/) override { return self(state).contents(); }
  int variableIndex(std::string_view name) override {
    const auto index = std::ranges::find(names_, name) - names_.begin();
    if (index == std::ssize(names_)) {
      names_.emplace_back(name);
    }
    return static_cast<int>(index);
  }
  Value readVariable(const void* state, const Resolution& resolution, int index) override {
    const std::vector<System::Variable>& variables = self(state).system().variables;
    const auto found =
        std::ranges::find(variables, names_.at(static_cast<std::size_t>(index)), &System::Variable::name);
    if (found != variables.end()) {
      return self(state).shown(static_cast<std::size_t>(found - variables.begin()), resolution);
    }
    return index == 0 ? Value(self(state).changes()) : Value();
  }

private:
  static Equations& self(void* state) { return *std::launder(static_cast<Equations*>(state)); }
  static const Equations& self(const void* state) { return *std::launder(static_cast<const Equations*>(state)); }

  /// Those that have been asked for.
  std::deque<std::string> names_{"changes"};
};

class EquationsType final : public AtomicType {
public:
  explicit EquationsType(const std::string& name) : plain_(makeType<Equations>(name)) {}

  [[nodiscard]] const TypeInfo& info() const override { return plain_->info(); }
  [[nodiscard]] Ports ports(const Parameters& parameters) const override { return plain_->ports(parameters); }
  [[nodiscard]] std::unique_ptr<Behaviour> behaviour(Workspace& /*workspace*/) const override {
    return std::make_unique<EquationsBehaviour>();
  }

private:
  AtomicTypePtr plain_;
};

} // namespace

void addEquations(Plugin& plugin) {
  plugin.types.push_back(std::make_shared<EquationsType>(plugin.library + ".Equations"));
}

} // namespace devs::qss
