#pragma once

#include "script/bindings.h"
#include "script/heap.h"
#include "script/sandbox.h"
#include "script/script_type.h"

#include <array>

namespace devs::script {

/// The functions that a script may define.
enum class Function : std::uint8_t { Init, Ta, Output, Internal, External, Confluent };
inline constexpr std::array functionNames{"init", "ta", "output", "internal", "external", "confluent"};

/// A script whose top level has run in a sandbox of its own. Its globals are read-only from then on.
class Program {
public:
  Program(const Definition& definition, const Limits& limits, std::shared_ptr<Budget> budget);

  [[nodiscard]] bool defines(Function function) const { return lines_[static_cast<int>(function)] >= 0; }
  /// The line on which the function begins.
  [[nodiscard]] int line(Function function) const { return lines_[static_cast<int>(function)]; }
  /// Whether it has a name for so many arguments, or takes any number.
  [[nodiscard]] bool takes(Function function, int arguments) const {
    return arguments <= mostArguments_[static_cast<int>(function)];
  }

  /// The functions and the bag stay on the stack, above the sandbox's one slot, where they are quickest to reach.
  static int slotOf(Function function) { return 2 + static_cast<int>(function); }
  static constexpr int bagSlot = 2 + functionNames.size();
  /// Where `ta` is the textbook's, and only returns one variable, this has that variable's name.
  static constexpr int sigmaSlot = bagSlot + 1;
  static constexpr int lastSlot = sigmaSlot;
  [[nodiscard]] bool hasSigma() const { return hasSigma_; }

  Requests requests;
  Sandbox sandbox;
  Constants constants;
  /// A reference to a function of `s` and `p`, if there is an invariant.
  int invariant = LUA_NOREF;

private:
  void loadModules(const std::vector<Module>& modules);
  void pushFunctions(int globals);

  /// -1 for a function that is not defined.
  std::array<int, functionNames.size()> lines_{};
  std::array<int, functionNames.size()> mostArguments_{};
  bool hasSigma_ = false;
};

} // namespace devs::script
