#pragma once

#include <devs/atomic_type.h>

#include <cstddef>

struct lua_State;

namespace devs::script {

/// Pushes a fresh copy of `value`, or nil for no value.
void pushValue(lua_State* lua, const Value& value);

/// The value at `index`, or no value for nil. Adds its rough size in memory to `bytes`, if that is given.
/// Throws std::invalid_argument with what makes it unfit, in words such as "a function".
Value takeValue(lua_State* lua, int index, std::size_t* bytes = nullptr);
/// The same for a variable of the state, where tables may contain themselves or be of any size: such a part reads
/// as a text in angle brackets.
Value takeVariable(lua_State* lua, int index, Detail detail = Detail::Whole);
/// The same for a person's eyes: whatever is unfit reads as such a text.
Value showValue(lua_State* lua, int index);

} // namespace devs::script
