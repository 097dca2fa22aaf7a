#include "experiment/overridden_settings.h"

#include "model/address.h"
#include "model/literals.h"

#include <algorithm>

namespace devs::experiment {

namespace {

using Settings = std::vector<model::Parameter>;

/// Only a component's parameter or a field can stand in another value's way.
bool canOverride(const std::string& name) {
  const std::optional<model::Address> address = model::Address::parse(name);
  return address && (!address->steps.empty() || !address->fields.empty());
}

/// Expressions can pass a value anywhere, so its effect is found by building the model with and without it.
class Reach {
public:
  Reach(const model::Model& model, const Library& library, const Design& design)
      : model_(model), library_(library), design_(design) {}

  /// Throws if `one` and `other`, which differ in `name`, give the same atomics only because of `rivals`.
  void check(const std::string& name, const Settings& one, const Settings& other,
             const std::vector<std::string>& rivals) const {
    const auto hasEffect = [&](std::span<const std::string> leftOut) {
      const auto first = digest(name, one, leftOut, 0);
      const auto second = digest(name, other, leftOut, 0);
      return first && second && first != second;
    };
    if (rivals.empty() || !givesTheSame(name, one, other, 0) ||
        !givesTheSame(name, one, other, design_.pointCount() - 1) || !hasEffect(rivals)) {
      return;
    }
    const auto alone = std::ranges::find_if(rivals, [&](const std::string& rival) { return hasEffect({&rival, 1}); });
    std::string names;
    for (const std::string& rival : alone != rivals.end() ? std::vector{*alone} : rivals) {
      names += (names.empty() ? "" : " and ") + describe(rival);
    }
    throw OverriddenSetting(describe(name) + " would have no effect, as it is overridden by " + names +
                            ". Leave one of them out");
  }

private:
  [[nodiscard]] std::string describe(const std::string& name) const {
    const bool isSwept = std::ranges::count(design_.sweeps, name, &Sweep::name) > 0;
    return (isSwept ? "the sweep of '" : "the setting of '") + name + "'";
  }

  [[nodiscard]] bool givesTheSame(const std::string& name, const Settings& one, const Settings& other,
                                  std::size_t scenario) const {
    const auto first = digest(name, one, {}, scenario);
    return first && first == digest(name, other, {}, scenario);
  }

  /// A hash of all atomics' parameters, with `replacement` in the place of `name`. Empty if the model is refused.
  [[nodiscard]] std::optional<std::uint64_t> digest(const std::string& name, const Settings& replacement,
                                                    std::span<const std::string> leftOut, std::size_t scenario) const {
    Settings given = design_.setup.build.overrides;
    std::ranges::move(design_.overridesAt(scenario), std::back_inserter(given));
    model::BuildOptions options = design_.setup.build;
    options.overrides.clear();
    for (const model::Parameter& setting : given) {
      if (setting.name == name) {
        std::ranges::copy(replacement, std::back_inserter(options.overrides));
      } else if (std::ranges::count(leftOut, setting.name) == 0) {
        options.overrides.push_back(setting);
      }
    }
    try {
      const NetworkPtr network = model::buildModel(model_, library_, options).network;
      std::uint64_t hash = network->atomicCount();
      for (ComponentId id = 0; id < network->componentCount(); ++id) {
        const auto values = network->type(id) ? network->parameters(id).values() : std::span<const Value>();
        for (const Value& value : values) {
          hash = Random::substream(hash, model::exactJson(value));
        }
      }
      return hash;
    } catch (const model::ModelError&) {
      return std::nullopt;
    }
  }

  const model::Model& model_;
  const Library& library_;
  const Design& design_;
};

} // namespace

void validateSettingsHaveEffect(const model::Model& model, const Library& library, const Design& design) {
  const Reach reach(model, library, design);
  for (const model::Parameter& fixed : design.setup.build.overrides) {
    std::vector<std::string> rivals;
    for (const Sweep& sweep : design.sweeps) {
      // Setting a record and sweeping one of its fields go together.
      if (canOverride(sweep.name) && !sweep.name.starts_with(fixed.name + '.')) {
        rivals.push_back(sweep.name);
      }
    }
    reach.check(fixed.name, {fixed}, {}, rivals);
  }
  for (const Sweep& sweep : design.sweeps) {
    std::vector<std::string> rivals;
    std::ranges::transform(design.setup.build.overrides, std::back_inserter(rivals), &model::Parameter::name);
    std::ranges::transform(design.sweeps, std::back_inserter(rivals), &Sweep::name);
    std::erase_if(rivals, [&](const std::string& name) { return name == sweep.name || !canOverride(name); });
    if (sweep.values.size() > 1 && sweep.bundles.empty()) {
      reach.check(sweep.name, {{sweep.name, sweep.values.front()}}, {{sweep.name, sweep.values.back()}}, rivals);
    }
  }
}

} // namespace devs::experiment
