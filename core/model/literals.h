#pragma once

#include <devs/value.h>

#include <string>

namespace devs::model {

/// The shortest spelling that reads back as the same number, with no padding in its exponent.
std::string formatReal(double real);
/// The same, but a whole number gets ".0", so that it reads back as a real.
std::string formatAsReal(double real);
/// An expression, with no leading '=', that evaluates to `value`.
std::string formatLua(const Value& value);
/// Whether all its numbers are finite.
bool fitsJson(const Value& value);
/// Unlike `toJson`, it keeps 2.0 apart from 2 at any depth, as a script can.
std::string exactJson(const Value& value);

} // namespace devs::model
