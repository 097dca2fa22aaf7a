#include "editing/change_type.h"

#include "editing/references.h"
#include "editing/streams.h"
#include "editing/types.h"

#include <algorithm>

namespace devs {
namespace {

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

bool fits(const model::Parameter& setting, const Interface& fresh) {
  const auto spec = std::ranges::find(fresh.specs, setting.name, &ParameterSpec::name);
  try {
    if (spec != fresh.specs.end() && !model::isExpression(setting.value)) {
      checkParameter(*spec, setting.value);
    }
  } catch (const ParameterError&) {
    return false;
  }
  return lists(fresh.parameters, setting.name);
}

/// Moves `port` to its successor, and returns whether it has one.
bool followPort(std::string& port, const std::vector<std::string>& before, const std::vector<std::string>& after) {
  if (before == std::vector{port} && after.size() == 1) {
    port = after.front();
  }
  const std::size_t mark = port.find('#');
  return lists(after, port) || (mark != std::string::npos && lists(after, std::string(port).replace(mark, 1, "1")));
}

} // namespace

Notices changeType(model::Model& model, const std::string& owner, model::Id component, const std::string& type,
                   const Ports& oldPorts, const Interface& fresh) {
  model::Type& level = typeNamed(model, owner);
  model::Component& changed = componentWithId(level, component);
  Notices notices = editReferences(model, [&](Reference& reference) {
    const std::optional<std::size_t> step = reference.stepAt(level, changed.name);
    std::string& name = reference.address.name;
    if (!step || *step + 1 < reference.address.steps.size()) {
      return true;
    }
    if (reference.use == Reference::Use::Sweep) {
      return lists(fresh.parameters, name);
    }
    if (reference.source != "state" && reference.source != "input" && lists(oldPorts.outputs, name)) {
      return followPort(name, oldPorts.outputs, fresh.ports.outputs);
    }
    return reference.source == "state" || !lists(oldPorts.inputs, name) ||
           followPort(name, oldPorts.inputs, fresh.ports.inputs);
  });
  std::ranges::copy(removingLostReferences(model, [&] { changed.type = type; }), std::back_inserter(notices));
  // A group adds nothing to its members' streams, which would then be those of every other component of the new type.
  if (changed.streamNames().empty()) {
    changed.streamPath.reset();
    changed.stream = freshStream();
  }

  if (const model::Type* own = model.findType(type);
      (own != nullptr && own->isCoupled()) || changed.confluence == Confluence::Custom) {
    changed.confluence.reset();
  }
  for (model::Parameter& setting : std::exchange(changed.parameters, {})) {
    if (fits(setting, fresh)) {
      changed.parameters.push_back(std::move(setting));
    } else {
      notices.push_back("The parameter '" + setting.name + "' of '" + changed.name +
                        "' does not fit, and was removed.");
    }
  }
  std::erase_if(changed.members, [&](const model::Parameter& rows) {
    if (!lists(fresh.parameters, rows.name)) {
      notices.push_back("The members' own values for '" + rows.name + "' do not fit, and were removed.");
    }
    return !lists(fresh.parameters, rows.name);
  });
  for (model::Coupling& wire : std::exchange(level.couplings, {})) {
    const std::string text = formatEnd(wire.from) + " → " + formatEnd(wire.to);
    const bool startFits =
        wire.from.component != changed.name || followPort(wire.from.port, oldPorts.outputs, fresh.ports.outputs);
    const bool endFits = wire.to.component != changed.name || lists(fresh.liveParameters, wire.to.port) ||
                         followPort(wire.to.port, oldPorts.inputs, fresh.ports.inputs);
    if (startFits && endFits) {
      level.couplings.push_back(std::move(wire));
    } else {
      notices.push_back("The wire " + text + " does not fit, and was removed.");
    }
  }
  return notices;
}

} // namespace devs
