#pragma once

#include <devs/value.h>

namespace devs::fmi {

enum class DataType : std::uint8_t {
  Float32,
  Float64,
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Boolean,
  String
};

struct FmuVariable {
  /// As the FMU's functions take it: a list of `count` for an array. Throws std::invalid_argument, with a reason that
  /// starts with "needs".
  [[nodiscard]] Value fitted(const Value& value) const;

  std::string name;
  std::uint32_t reference = 0;
  DataType type = DataType::Float64;
  /// What follows "Get" and "Set" in the names of its functions.
  std::string accessor{};
  bool isArray = false;
  std::size_t count = 1;
  bool isContinuous = false;
  Value start{};
};

/// What modelDescription.xml says. Binary variables and clocks are left out.
struct Description {
  /// Throws std::runtime_error, with a reason that can follow "which".
  explicit Description(const std::string& xml);

  /// 2 or 3.
  int version = 0;
  std::string token;
  /// Within the archive, for this machine.
  std::string binary;
  std::optional<double> step;
  bool savesState = false;
  bool variesSteps = false;
  /// It tells the times of its events, and can stop at them.
  bool offersEvents = false;
  bool isOncePerProcess = false;

  std::vector<FmuVariable> inputs;
  std::vector<FmuVariable> outputs;
  std::vector<FmuVariable> parameters;
  /// The other variables whose first value may be chosen.
  std::vector<FmuVariable> states;
};

} // namespace devs::fmi
