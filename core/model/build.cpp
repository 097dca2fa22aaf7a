#include "model/build.h"

#include "model/plan.h"

#include <algorithm>

namespace devs::model {

namespace {

bool isError(const Fault& fault) { return fault.severity == Fault::Severity::Error; }

std::string listErrors(const std::vector<Fault>& faults) {
  std::string lines;
  for (const Fault& fault : faults) {
    if (isError(fault)) {
      lines += (lines.empty() ? "" : "\n") + describe(fault);
    }
  }
  return lines;
}

/// Adds the components depth first, in file order, which is the order of senders in a bag.
NetworkPtr assemble(const Instance& root, const Resolution& resolution) {
  struct Level {
    const Instance* instance;
    /// The coupled component itself, and then those of its components that were added.
    std::vector<ComponentId> ids;
  };
  NetworkBuilder builder(resolution, *root.shape->ports);
  std::vector<Level> levels{{&root, {rootComponent}}};
  while (!levels.empty()) {
    auto& [instance, ids] = levels.back();
    const std::size_t position = ids.size() - 1;
    if (position == instance->parts.size()) {
      for (const auto& [from, to] : instance->shape->links) {
        builder.couple({ids[from.component], from.side, from.port}, {ids[to.component], to.side, to.port});
      }
      levels.pop_back();
      continue;
    }
    const Component& component = instance->shape->definition->source->components[position];
    const Instance& part = *instance->parts[position];
    if (const AtomicTypePtr& type = part.shape->definition->atomic) {
      ids.push_back(builder.addAtomic(ids.front(), component.name, type, part.parameters,
                                      {component.confluence, component.stream}));
    } else {
      ids.push_back(builder.addCoupled(ids.front(), component.name, *part.shape->ports, component.stream));
      levels.push_back({&part, {ids.back()}});
    }
  }
  return builder.build();
}

} // namespace

ModelError::ModelError(std::vector<Fault> faults)
    : std::runtime_error(listErrors(faults)), faults_(std::move(faults)) {}

Runnable buildModel(const Model& model, const Library& library, const BuildOptions& options) {
  const Plan plan(model, library, options);
  std::vector<Fault> faults = plan.faults();
  if (std::ranges::any_of(faults, isError)) {
    throw ModelError(std::move(faults));
  }
  try {
    return {assemble(plan.root(), plan.settings().resolution), plan.settings().options, faults};
  } catch (const std::invalid_argument& refusal) {
    faults.push_back({.place = "root", .message = refusal.what()});
    throw ModelError(std::move(faults));
  }
}

} // namespace devs::model
