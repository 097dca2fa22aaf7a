#include "model/layout.h"

namespace devs::model {

Component withoutLayout(Component component) {
  component.position.reset();
  component.flipped = false;
  return component;
}

Coupling withoutLayout(Coupling coupling) {
  coupling.bends.clear();
  return coupling;
}

Type withoutLayout(Type type) {
  type.description.clear();
  type.origin.reset();
  type.notes.clear();
  type.terminals.clear();
  for (Component& component : type.components) {
    component = withoutLayout(std::move(component));
  }
  for (Coupling& coupling : type.couplings) {
    coupling = withoutLayout(std::move(coupling));
  }
  if (type.diagram) {
    for (Phase& phase : type.diagram->phases) {
      phase.position.reset();
    }
    for (Arrow& arrow : type.diagram->arrows) {
      arrow.bend.reset();
    }
  }
  return type;
}

Model withoutLayout(const Model& model) {
  Model bare{.root = model.root, .simulation = model.simulation, .folder = model.folder};
  for (const Type& type : model.types) {
    bare.types.push_back(withoutLayout(type));
  }
  return bare;
}

} // namespace devs::model
