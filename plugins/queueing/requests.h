#pragma once

#include "blocks.h"

/// The records that Seizes and Pools exchange by wires, and that a job carries in `holding`.
namespace devs::queueing::field {
inline const FieldName from("from");
inline const FieldName pool("pool");
inline const FieldName priority("priority");
inline const FieldName ticket("ticket");
inline const FieldName units("units");
} // namespace devs::queueing::field

namespace devs::queueing {

inline ParameterSpec unitsParameter(std::string help) {
  return {.name = "units",
          .kind = ParameterKind::Integer,
          .defaultValue = 1,
          .help = std::move(help),
          .minimum = 1,
          .maximum = largestSize};
}

} // namespace devs::queueing
