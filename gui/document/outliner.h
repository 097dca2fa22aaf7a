#pragma once

#include "document/document.h"

#include <map>

namespace devs::gui {

using CheckedPorts = decltype(model::Report::ports);

/// Works out the ports of a model's components with no Lua.
class Outliner {
public:
  Outliner(const model::Model& model, const Library& library) : model_(model), library_(library) {}

  Outline outline(const model::Type& owner, const model::Component& component);
  /// To be called when the model has changed.
  void forgetCouplings() { wired_.clear(); }
  /// True if some component's ports are not what they were.
  bool refine(CheckedPorts ports);

private:
  [[nodiscard]] std::optional<Ports> nativePorts(const AtomicType& type, const model::Component& component) const;
  const Ports& wiredPorts(const model::Type& owner, const model::Component& component);

  const model::Model& model_;
  const Library& library_;
  CheckedPorts checked_;
  /// By enclosing type, then by component.
  std::map<std::string, std::map<std::string, Ports>> wired_;
};

} // namespace devs::gui
