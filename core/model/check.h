#pragma once

#include "library/library.h"
#include "model/model.h"

#include <string>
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

/// Every fault, in file order. It runs Lua, so it must not run on the window's thread.
std::vector<Fault> checkModel(const Model& model, const Library& library);

} // namespace devs::model
