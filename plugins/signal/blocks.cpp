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
    const Value& value = parameters[spec.name];
    if (spec.kind == ParameterKind::Real && value.isNumber() && !std::isfinite(value.number()) &&
        std::ranges::find(except, spec.name) == except.end()) {
      throw ParameterError(spec.name, "must be finite, not " + toText(value));
    }
  }
}

void requireLimitsInOrder(const Parameters& parameters) {
  const double minimum = parameters["minimum"].number();
  const double maximum = parameters["maximum"].number();
  if (minimum > maximum || minimum == infinity || maximum == -infinity) {
    throw ParameterError("minimum", "must be finite or -inf, and no more than the maximum, " + toText(maximum));
  }
}

Ticks positiveTicks(const Setup& setup, const std::string& parameter) {
  const Resolution& resolution = setup.environment.resolution();
  const Ticks ticks = setup.environment.duration(setup.parameters[parameter].number());
  if (ticks == 0) {
    throw ParameterError(parameter, "must be at least one tick, which is " + resolution.format(1));
  }
  return ticks;
}

void Sender::throwNotFinite() { throw std::overflow_error("its output is no longer finite"); }

bool Sender::maySend(const Inputs& inputs, double result) const {
  return inputs.hasReceived() || plan().opening == Opening::Value ||
         (plan().opening == Opening::UnlessZero && result != 0);
}

} // namespace devs::qss

DEVS_PLUGIN(signal, plugin) {
  devs::qss::addIntegrator(plugin);
  devs::qss::addEquations(plugin);
  devs::qss::addArithmetic(plugin);
  devs::qss::addSources(plugin);
  devs::qss::addControl(plugin);
  devs::qss::addLags(plugin);
  devs::qss::addSwitching(plugin);
  devs::qss::addSampled(plugin);
}
