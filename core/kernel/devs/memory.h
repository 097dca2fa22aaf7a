#pragma once

#include <devs/value.h>

#include <cstddef>

namespace devs {

/// The bytes that this process holds.
std::size_t memoryInUse();
/// The most that it can hold, given the machine, its control groups and its `ulimit`, as of the first call.
std::size_t memoryAvailable();
/// The bytes that the whole process has allocated and not freed. It is exact, but slower to ask than `memoryInUse`.
std::size_t memoryAllocated();
/// Hands what has been freed back to the system.
void releaseFreeMemory();

/// What a value takes, as if it shared nothing.
std::size_t bytesOf(const Value& value);

} // namespace devs
