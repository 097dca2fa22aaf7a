#pragma once

#include "library/library.h"
#include "model/model.h"
#include "script/limits.h"

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace devs::model {

struct Fault {
  enum class Severity : std::uint8_t { Error, Warning };

  Severity severity = Severity::Error;
  /// The key in the file, as in "types.Shop.components[2].type".
  std::string place{};
  std::string message{};
  /// The type at fault, if any, and within it a component or coupling (or 0), or a line of its script (or 0).
  std::string type{};
  Id item = 0;
  int line = 0;
};

/// The place and the message, on one line.
std::string describe(const Fault& fault);

struct Report {
  /// In file order.
  std::vector<Fault> faults{};
  /// For every component whose type exists; where its instances differ, those of the first. Components whose
  /// parameters are at fault get the ports of the defaults. Live parameters are not listed.
  std::unordered_map<Id, std::shared_ptr<const Ports>> ports{};
  /// The same for the sizes of arrays.
  std::unordered_map<Id, ArrayShape> shapes{};
};

/// The faults of `checkModel`, and the ports that follow from each component's parameters. It too runs Lua.
Report inspectModel(const Model& model, const Library& library, const script::Limits& limits = {});

/// Every fault, in file order. It runs Lua, so it must not run on the window's thread.
std::vector<Fault> checkModel(const Model& model, const Library& library, const script::Limits& limits = {});

} // namespace devs::model
