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
  void add(const Environment& environment, double damping);
  [[nodiscard]] Value contents() const { return isFound_ ? Value::record({{"stiff", true}}) : Value(); }

private:
  int evidence_ = 0;
  bool isFound_ = false;
};

/// Names those whose `contents` have the field "stiff".
void remarkOnStiffness(const Simulator& simulator, std::vector<Remark>& remarks);

} // namespace devs::qss
