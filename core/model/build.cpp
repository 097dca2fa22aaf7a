#include "model/build.h"

#include "model/plan.h"
#include "model/recipe.h"

#include <devs/memory.h>
#include <devs/wiring.h>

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

/// Siblings are checked in the file. Only with a `stream_path` can others meet.
void checkStreamsDiffer(const Network& network, std::vector<Fault>& faults) {
  std::unordered_map<std::uint64_t, ComponentId> owners;
  for (ComponentId id = 0; id < network.componentCount(); ++id) {
    const ComponentId owner =
        network.type(id) != nullptr ? owners.try_emplace(network.stream(id), id).first->second : id;
    if (owner != id) {
      faults.push_back({.severity = Fault::Severity::Warning,
                        .place = "root",
                        .message = network.path(owner) + " and " + network.path(id) +
                                   " have one stream, so they draw the same random numbers. Unless that is meant, give "
                                   "one another stream"});
      return;
    }
  }
}

/// Adds the components depth first, in file order, which is the order of senders in a bag.
class Assembler {
public:
  explicit Assembler(const Plan& plan)
      : plan_(plan), builder_(plan.settings().resolution, *plan.root().shape->ports, plan.settings().calendar),
        levels_{{&plan.root(), {rootComponent}}} {}

  NetworkPtr run(std::vector<Fault>& faults) {
    while (!levels_.empty()) {
      if (levels_.back().ids.size() <= levels_.back().instance->inside->parts.size()) {
        addNextPart();
      } else {
        coupleLevel();
      }
    }
    NetworkPtr network = builder_.build();
    if (hasStreamPaths_) {
      checkStreamsDiffer(*network, faults);
    }
    return network;
  }

  /// Each component of the file is reported for its first instance only.
  void addRejections(const WiringError& error, std::vector<Fault>& faults) const {
    std::unordered_map<const Component*, ComponentId> firstInstances;
    for (const auto& [id, message] : error.rejections()) {
      const auto [type, component] = sources_[id];
      if (firstInstances.try_emplace(component, id).first->second == id) {
        faults.push_back(
            {.place = Place::of(*type, *component).key, .message = message, .type = type->name, .item = component->id});
      }
    }
  }

private:
  struct Level {
    const Instance* instance;
    /// The coupled component itself, and then those of its parts that were added.
    std::vector<ComponentId> ids;
  };

  void addNextPart() {
    auto& [instance, ids] = levels_.back();
    const std::size_t index = ids.size() - 1;
    const std::size_t position = componentAt(instance->inside->spans, index);
    const Span& span = instance->inside->spans[position];
    const Type& owner = *instance->shape->definition->source;
    const Component& component = owner.components[position];
    if (span.isPopulation) {
      builder_.addPopulation(ids.front(), component.name, span.shape.sizes.front(),
                             recipeFor(*instance, position, plan_.limits(), plan_.surroundings()));
    } else if (span.isArray() && index == span.first) {
      builder_.addArray(ids.front(), component.name, span.shape);
    }
    if (!span.isPopulation && span.shape.count() == 0) {
      ids.emplace_back();
      return;
    }
    const Instance& part = *instance->inside->parts[index];
    const AtomicTypePtr& type = part.shape->definition->atomic;
    const ComponentId added =
        type ? builder_.addAtomic(ids.front(), component.name, type, part.parameters,
                                  {component.confluence, component.stream})
             : builder_.addCoupled(ids.front(), component.name, *part.shape->ports, component.stream);
    if (component.streamPath) {
      builder_.setStreamPath(added, *component.streamPath);
      hasStreamPaths_ = true;
    }
    sources_.emplace_back(&owner, &component);
    ids.push_back(added);
    if (!type) {
      levels_.push_back({&part, {added}});
    }
  }

  void coupleLevel() {
    const Level& level = levels_.back();
    for (const Shape::Link& link : level.instance->shape->links) {
      link.forEach([&](Endpoint from, Endpoint to) {
        builder_.couple({level.ids[from.component], from.side, from.port}, {level.ids[to.component], to.side, to.port});
      });
    }
    for (const Coupling* coupling : level.instance->shape->startCouplings) {
      builder_.coupleAtStart(level.ids.front(), formatEnd(coupling->from), formatEnd(coupling->to));
    }
    levels_.pop_back();
  }

  const Plan& plan_;
  NetworkBuilder builder_;
  std::vector<Level> levels_;
  /// By id: the component of the file, and the type that lists it. The root has neither.
  std::vector<std::pair<const Type*, const Component*>> sources_{1};
  bool hasStreamPaths_ = false;
};

} // namespace

NetworkPtr buildNetwork(const Plan& plan, std::vector<Fault>& faults) {
  if (std::ranges::any_of(faults, isError)) {
    return nullptr;
  }
  Assembler assembler(plan);
  try {
    return assembler.run(faults);
  } catch (const WiringError& error) {
    assembler.addRejections(error, faults);
  } catch (const std::invalid_argument& rejection) {
    faults.push_back({.place = "root", .message = rejection.what()});
  }
  return nullptr;
}

ModelError::ModelError(std::vector<Fault> faults)
    : std::runtime_error(listErrors(faults)), faults_(std::move(faults)) {}

Runnable buildModel(const Model& model, const Library& library, const BuildOptions& options) {
  const Plan plan(model, library, options, library.consent());
  std::vector<Fault> faults = plan.faults();
  NetworkPtr network = buildNetwork(plan, faults);
  if (!network) {
    throw ModelError(std::move(faults));
  }
  RunOptions runOptions = plan.settings().options;
  const std::size_t asked = options.scriptLimits.processBytes;
  runOptions.memoryLimit = asked > 0 ? asked : memoryAvailable() / 4 * 3;
  return {std::move(network), std::move(runOptions), std::move(faults), plan.root().parameters};
}

} // namespace devs::model
