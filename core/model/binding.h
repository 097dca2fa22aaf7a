#pragma once

#include "library/library.h"

#include <devs/calendar.h>
#include <devs/parameter.h>

#include <optional>

/// A block's parameter as a model writes it may name a time on a clock, a parameter of the enclosing type, or a table's
/// file. Binding writes those out, so that the block needs to know nothing of the model.
namespace devs::model {

struct Surroundings {
  Calendar calendar{};
  /// The model's. With none, tables are left as they are.
  std::optional<std::string> folder{};
  /// Set only for a model that is about to run.
  Consent consent{};
};

/// `enclosing` are the values for `p.name`, which with none is left as it is. Throws ParameterError, also for a value
/// that `checkParameter` refuses.
Value bindParameter(const ParameterSpec& spec, const Value& written, const Surroundings& surroundings,
                    std::optional<std::span<const Field>> enclosing);
/// Throws std::invalid_argument.
std::string bindExpression(std::string_view text, const Calendar& calendar,
                           std::optional<std::span<const Field>> enclosing);

} // namespace devs::model
