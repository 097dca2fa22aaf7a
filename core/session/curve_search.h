#pragma once

#include <devs/time.h>
#include <devs/value.h>

#include <functional>

namespace devs {

/// The first count of ticks, up to `longest`, at which `holds` turns true from false. It is a condition on the values
/// of `curves`, which are signals, so it is tried where those turn or pass one of `levels`, and at steps in between.
std::optional<Ticks> firstTimeTrue(std::span<const Field> curves, std::span<const double> levels,
                                   const Resolution& resolution, Ticks longest,
                                   const std::function<bool(Ticks)>& holds);

} // namespace devs
