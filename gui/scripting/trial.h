#pragma once

#include "model/model.h"
#include "script/limits.h"

#include <stop_token>

namespace devs {
class Library;
}

namespace devs::gui {

/// One component, taken out of its model and fed from a table.
struct Trial {
  /// As the user typed them.
  struct Input {
    std::string time{};
    std::string port{};
    std::string value{};
  };

  model::Component component{};
  /// Those of the type that it came from, which its own parameters' expressions may use.
  std::vector<model::Parameter> enclosingParameters{};
  /// Rows with nothing in them are passed over.
  std::vector<Input> inputs{};
  std::string until{};
};

struct TrialResult {
  /// A row of the trace, or with the event "print" a line of the log.
  struct Row {
    std::string time;
    /// The path of an atomic within the component, or empty for the component itself.
    std::string part;
    std::string event;
    std::string name;
    std::string value;
  };
  static constexpr std::size_t maxRows = 2000;

  std::vector<Row> rows{};
  /// Whether the run was cut short at `maxRows`.
  bool truncated = false;
  /// With no name, it expects just what was sent. Set if the run reached its end.
  std::optional<model::Test> test{};
  std::string error{};
  /// The scripted type at fault and its line from 1, where there is one.
  std::string errorType{};
  int errorLine = 0;
};

/// Runs with the strict checks. Faults in types that the component does not use do no harm. It runs Lua, so it must
/// not run on the window's thread.
TrialResult runTrial(const Trial& trial, const model::Model& model, const Library& library,
                     const script::Limits& limits, const std::stop_token& stop);

} // namespace devs::gui
