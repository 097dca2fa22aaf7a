#pragma once

#include <array>

namespace devs::test {

/// One step of the classical fourth-order method. `slopes` takes the time since the step began, and the state.
template <std::size_t Size, class Slopes>
void stepByRungeKutta(std::array<double, Size>& state, double step, const Slopes& slopes) {
  const auto moved = [](std::array<double, Size> from, const std::array<double, Size>& along, double length) {
    for (std::size_t index = 0; index < Size; ++index) {
      from[index] += length * along[index];
    }
    return from;
  };
  const std::array<double, Size> first = slopes(0.0, state);
  const std::array<double, Size> second = slopes(step / 2, moved(state, first, step / 2));
  const std::array<double, Size> third = slopes(step / 2, moved(state, second, step / 2));
  const std::array<double, Size> fourth = slopes(step, moved(state, third, step));
  state = moved(moved(moved(moved(state, first, step / 6), second, step / 3), third, step / 3), fourth, step / 6);
}

} // namespace devs::test
