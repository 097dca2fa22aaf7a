#pragma once

#include "powerdevs/scilab.h"
#include "powerdevs/section.h"

namespace devs::powerdevs {

/// The block that does what one of PowerDEVS does.
struct Counterpart {
  std::string type{};
  std::vector<model::Parameter> parameters{};
  /// In the order of the original's. An empty name is an input that has no effect.
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{"out"};
  /// How it differs, to follow the block's name.
  std::string difference{};
};

/// `kind` is the name of the original's header, in lower case and with no folder or suffix. Throws
/// std::invalid_argument, with a reason that can follow the block's name, if there is none.
Counterpart counterpartOf(const QString& kind, const std::vector<Setting>& settings, int inputCount, Scilab& scilab);

} // namespace devs::powerdevs
