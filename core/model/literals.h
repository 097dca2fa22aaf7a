#pragma once

#include <devs/value.h>

#include <string>

namespace devs::model {

/// The shortest spelling that reads back as the same number, with no padding in its exponent.
std::string spellReal(double real);
/// The same, but a whole number gets ".0", so that it reads back as a real.
std::string spellAsReal(double real);
/// An expression, with no leading '=', that evaluates to `value`.
std::string spellLua(const Value& value);

} // namespace devs::model
