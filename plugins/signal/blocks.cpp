#include "blocks.h"

namespace devs::qss {

std::string pathIcon(std::string_view path) {
  return R"(<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="1.8" stroke-linecap="round" )"
         R"(stroke-linejoin="round"><path d=")" +
         std::string(path) + R"("/></svg>)";
}

std::vector<std::string> numberedInputs(std::size_t count) {
  std::vector<std::string> names;
  for (std::size_t number = 1; number <= count; ++number) {
    names.push_back("in" + std::to_string(number));
  }
  return names;
}

ParameterSpec realParameter(std::string name, double defaultValue, std::string help, double minimum) {
  return {.name = std::move(name),
          .kind = ParameterKind::Real,
          .defaultValue = defaultValue,
          .help = std::move(help),
          .minimum = minimum};
}

void requireFinite(const Parameters& parameters, std::initializer_list<std::string_view> except) {
  for (const ParameterSpec& spec : parameters.specs()) {
    if (spec.kind == ParameterKind::Real && !std::isfinite(parameters[spec.name].number()) &&
        std::ranges::find(except, spec.name) == except.end()) {
      throw ParameterError(spec.name, "must be finite, not " + toText(parameters[spec.name]));
    }
  }
}

Ticks positiveTicks(const Setup& setup, const std::string& parameter) {
  const Resolution& resolution = setup.environment.resolution();
  const Ticks ticks = resolution.ticks(setup.parameters[parameter].number());
  if (ticks == 0) {
    throw ParameterError(parameter, "must be at least one tick, which is " + resolution.format(1));
  }
  return ticks;
}

void Quantum::describe(TypeInfo& block, std::string help) {
  block.parameters.push_back(realParameter("quantum", 1e-4, std::move(help), 0));
  block.parameters.push_back(realParameter(
      "relative_quantum", 0, "The quantum grows to this fraction of the value's size, where that is more.", 0));
  block.parameters.back().maximum = 1;
}

void Quantum::check(const Parameters& parameters) {
  if (parameters["quantum"].number() <= 0) {
    throw ParameterError("quantum", "must be above 0");
  }
}

void Sender::send(Context& context, const Polynomial& signal) {
  if (!signal.isFinite()) {
    throw std::overflow_error("its output is no longer finite");
  }
  sent_.set(context, signal);
  hasSent_ = true;
  context.emit(0, toValue(signal));
}

void Sender::sendChange(Context& context, double level) {
  if (!hasSent_ || sent_.polynomial() != Polynomial{level}) {
    send(context, {level});
  }
}

} // namespace devs::qss

DEVS_PLUGIN(signal, plugin) {
  devs::qss::addIntegrator(plugin);
  devs::qss::addSources(plugin);
  devs::qss::addArithmetic(plugin);
  devs::qss::addSwitching(plugin);
}
