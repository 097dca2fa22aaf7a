#pragma once

#include <devs/atomic_type.h>

namespace devs::qss {

/// Notices a block whose steps are kept short by its own damping, and not by its quantum.
class StiffnessWatch {
public:
  static constexpr std::uint64_t interval = 256;
  /// Two steps in a row, now and then.
  static bool looksAt(std::uint64_t step) { return step % interval < 2; }

  /// `damping` is the length of a step over the state's time constant. The run's log is told when it is found.
  /// `fastState` is for a block that is stiff within itself, and not through a loop outside.
  void add(const Environment& environment, double damping, std::string_view fastState = {});
  [[nodiscard]] Value contents() const { return remedy_.isNone() ? Value() : Value::record({{"stiff", remedy_}}); }

private:
  int evidence_ = 0;
  Value remedy_;
};

/// Names those whose `contents` have the field "stiff", which says what to do.
void remarkOnStiffness(const Simulator& simulator, std::vector<Remark>& remarks);

} // namespace devs::qss
